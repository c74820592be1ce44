"""Damage, healing, death and revival."""

from rules.dice import Dice, has_dice, roll
from rules.errors import Refusal
from rules.games.named import by_spelling
from rules.games.system import MOST_POINTS, Pool, System
from rules.messages import later
from rules.names import fold, pick
from rules.sheets.character import Character


def find_pool(system: System, typed: str | None) -> Pool:
    if not typed:
        return system.main_pool
    missing = later("There is no {game} pool called {typed}.", game=system)
    return pick(typed, by_spelling(system.pools.values()), missing)


def armour(character: Character, pool: Pool, dice: Dice) -> int:
    formula, values = pool.armour, character.values
    return max(0, roll(formula, dice, values).total if formula and has_dice(formula) else values.of(formula))


def excesses(character: Character, pool: Pool, amount: int) -> dict[str, int]:
    """How much of this damage gets past the pool, and past each that it spills into."""
    past = max(0, amount - (character.values.points(pool) - pool.floor))
    further = excesses(character, character.system.pools[pool.spill], past) if pool.spill else {}
    return {pool.key: past, **further}


def unhealable(character: Character) -> str | None:
    """The condition that stops their healing."""
    held = character.values.conditions() if character.system.conditions else ()
    return next((one.name for one in held if one.no_healing), None)


def damage(character: Character, pool: Pool, amount: int) -> Character:
    """`amount` is what got past any armour."""
    values, left = character.values, amount
    while left:
        taken = min(left, values.points(pool) - pool.floor)
        character, left = shift(character, pool, -taken), left - taken
        if not pool.spill:
            break
        pool = character.system.pools[pool.spill]
    return settle(character)


def heal(character: Character, pool: Pool, amount: int) -> Character:
    if character.dead:
        raise Refusal(
            later("{name} is dead and cannot be healed. A referee can use /revive or Undo.", name=character)
        )
    return character if unhealable(character) else settle(shift(character, pool, amount))


def kill(character: Character) -> Character:
    if character.dead:
        raise Refusal(later("{name} is already dead. /revive brings them back.", name=character))
    return character.with_sheet(fate="killed")


def revive(character: Character) -> Character:
    """Leaves 1 point in the main pool, and restores no more of the rest than living and acting take.

    A main pool keeps what it has if it only shields another, or only helps the game to work a hit out.
    """
    if not character.dead:
        if stopped := next((one for one in character.values.conditions() if one.helpless), None):
            raise Refusal(
                later(
                    "{name} is not dead. To end “{condition}”, use /condition remove.",
                    name=character,
                    condition=stopped,
                )
            )
        raise Refusal(later("{name} is not dead. Use /heal to give them points.", name=character))
    pools = character.system.pools
    for main in list(pools.values())[:1]:
        change = 1 - character.values.kept(main)
        keeps = main.spill or not character.system.sheet.shows(main.key, npc=character.npc)
        character = shift(character, main, max(0, change) if keeps else change)
    for key in pools:
        values = character.values
        if any(one.helpless and one.watched == key and values.holds(one) for one in character.system.states):
            character = shift(character, pools[key], max(0, 1 - values.kept(pools[key])))
    for keys, least in ((_fatal_pools(character), 1), (pools, 1), (pools, MOST_POINTS)):
        for key in (key for key in keys if key in pools):
            character = shift(character, pools[key], max(0, least - character.values.kept(pools[key])))
        if not _fatal_pools(character):
            return character.with_sheet(fate="alive")
    raise Refusal(
        later("{name}'s numbers would kill them again. Use /character edit or /track first.", name=character)
    )


def ended_by_death(character: Character) -> list[str]:
    """The names of the conditions that they do not bring back to life."""
    known, names = character.system.condition_spellings, (one.name for one in character.sheet.conditions)
    return [name for name in names if (its := known.get(fold(name))) and its.ends_with_death]


def fallen(character: Character) -> bool:
    """Dead or helpless. If a game names no such state, it is one that comes with losing the last point."""
    values, system = character.values, character.system
    helpless = [state for state in system.states if state.helpless]
    if helpless or not system.pools or any(one.helpless for one in system.conditions.values()):
        stopped = any(one.helpless for one in values.conditions()) if system.conditions else False
        return character.dead or stopped or any(map(values.holds, helpless))
    pool = system.main_pool
    while pool.spill:
        pool = character.system.pools[pool.spill]
    if character.dead or values.points(pool) > 0:
        return character.dead
    barely_standing = shift(character, pool, 1 - values.points(pool))
    return not character.system.states or values.states() != barely_standing.values.states()


def shift(character: Character, pool: Pool, change: int) -> Character:
    """Moves a pool's points, stopping at its floor and its maximum."""
    if not change:
        return character
    values = character.values
    lost = values.maximum(pool) - max(pool.floor, values.kept(pool) + change)
    damage = {key: taken for key, taken in (character.sheet.damage | {pool.key: lost}).items() if taken > 0}
    return character.with_sheet(damage=damage)


def settle(character: Character) -> Character:
    """Records a death that the character's numbers call for."""
    dies = not character.dead and _fatal_pools(character)
    return character.with_sheet(fate="wounds") if dies else character


def _fatal_pools(character: Character) -> list[str]:
    values = character.values
    return [state.watched for state in character.system.states if state.dead and values.holds(state)]
