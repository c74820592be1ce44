"""Rolling an attack. Nothing here changes a character: that waits until it is applied."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from msgspec import Struct

from rules.dice import Dice, Roll, plain_dice
from rules.errors import Refusal
from rules.games.system import Skill, Stat
from rules.macros import PlayerScope, beside_scores
from rules.names import fold
from rules.rolls import actions, rolling
from rules.rolls.advantage import Advantage
from rules.rolls.damage import Blow, Throw, edge
from rules.rolls.request import reading_of
from rules.rolls.rolling import Remembered
from rules.rolls.weapons import Weapon
from rules.sheets import health
from rules.sheets.character import Character, require_in_play
from rules.sheets.effects import Damage, Effect, Say, apply
from rules.sheets.load import worn

MOST_STRIKES = 40


class Terms(Struct, frozen=True, omit_defaults=True):
    """What was typed about an attack, apart from who and with what."""

    difficulty: str | None = None
    modifier: int = 0
    advantage: Advantage | None = None


class Strike(Struct, frozen=True, omit_defaults=True):
    """One attacker against one target."""

    attacker: int
    target: int
    weapon: str  # Empty when unarmed.
    hit: bool | None  # None when there was nothing to judge it by.
    verb: str = ""
    trait: str = ""
    outcome: str = ""  # Where the game has more to say than hit or miss.
    aim: Throw | None = None
    unused: Throw | None = None
    modifiers: tuple[tuple[str, int], ...] = ()
    difficulty: int | None = None
    damage: Throw | None = None
    rolls: tuple[tuple[str, int], ...] = ()  # The check's named ones.
    consequences: Remembered | None = None  # The roll, if its outcome has steps for the attacker.


class Attack(Struct, frozen=True, omit_defaults=True):
    table: int | None
    terms: Terms
    strikes: tuple[Strike, ...] = ()
    awaiting_weapon: tuple[int, ...] = ()  # The attacker, and then the targets.
    applied: int | None = None  # The interaction that did.

    @property
    def landing(self) -> list[Strike]:
        return [one for one in self.strikes if one.damage is not None]

    @property
    def has_effect(self) -> bool:
        return any(one.damage or one.consequences for one in self.strikes)

    @property
    def characters(self) -> list[int]:
        named = (each for one in self.strikes for each in (one.attacker, one.target))
        return list(dict.fromkeys([*named, *self.awaiting_weapon]))


def strike(
    attacker: Character, target: Character, weapon: Weapon, terms: Terms, saved: Mapping[str, str], dice: Dice
) -> Strike:
    _require_possible(attacker, target)
    saved = saved if weapon.source == "saved" else beside_scores(saved, attacker.system)
    scope, trait = PlayerScope(attacker, saved, ""), _trait(attacker, weapon)
    name, verb = (
        "" if weapon.source == "hands" else weapon.name,
        trait.verb if isinstance(trait, Skill) else "",
    )

    if trait is None:
        hit, blow = (
            _hits_unrolled(attacker, terms),
            Blow(attacker, weapon, scope, dice, edge(terms.advantage)),
        )
        damage, unused = _unrolled_damage(blow, terms.advantage)
        return Strike(attacker.id, target.id, name, hit, unused=unused, damage=damage)
    asked = reading_of(attacker.system, trait, terms.difficulty, attacker.system.attack.check)
    difficulty = asked.difficulty if asked.chose_difficulty or defence(target) is None else defence(target)
    asked = asked.with_terms(difficulty, terms.modifier + weapon.to_hit, terms.advantage)
    result = rolling.make(check := rolling.set_up(attacker, asked), dice)
    hit = result.outcome.success if result.outcome else None
    outcome = result.outcome.name if result.outcome and len(check.kind.outcomes) > 2 else ""
    aim = _throw(result.roll, result.total)
    unused = result.unused and _throw(result.unused, result.unused_total)
    blow = Blow(attacker, weapon, scope, dice, {**result.numbers, **edge(terms.advantage)})
    if hit is None and attacker.system.attack.damage_uses("margin", "target"):
        raise Refusal(
            f"The damage depends on how well {target} is hit. Add a difficulty, or give them a defence."
        )
    return Strike(
        *(attacker.id, target.id, name, hit, verb, trait.name, outcome, aim, unused),
        _causes(check, weapon, terms),
        check.target,
        None if hit is False else blow.throw(),
        tuple((name, one.total) for name, one in result.rolls.items()),
        rolling.remembered(result) if actions.steps_after(result) else None,
    )


def backlash(attacker: Character, strikes: Sequence[Strike], dice: Dice) -> list[Effect]:
    """What their rolls to hit do to the attacker."""
    effects: list[Effect] = []
    for one in strikes:
        if one.consequences and one.attacker == attacker.id:
            if one.consequences.edition != attacker.system.edition:  # The damage is known, and still lands.
                return [Say("The rules have changed since the roll, so what follows is up to the referee.")]
            result = rolling.recalled(attacker, one.consequences)
            effects += actions.consequences(apply(attacker, effects), result, dice)
    return effects


def defence(character: Character) -> int | None:
    """The one that a referee gave them, or else their game's."""
    system = character.system
    if character.sheet.defence is not None or system.attack.against is None:
        return character.sheet.defence
    armour = worn(character.sheet.gear, system.armour) if system.armour.defends else 0
    return character.values.of(system.attack.against) + armour


def armour(character: Character, dice: Dice) -> int:
    """What comes off an attack's damage. A game's own armour score and gear describe one thing."""
    rules = character.system.armour
    gear = 0 if rules.defends else worn(character.sheet.gear, rules)
    return max(gear, health.armour(character, character.system.main_pool, dice))


def wounds(target: Character, strikes: Sequence[Strike], dice: Dice) -> list[Damage]:
    amounts = [one.damage.total for one in strikes if one.damage and one.target == target.id]
    if target.system.attack.best_only and amounts:
        amounts = [max(amounts)]
    return [
        Damage(target.system.main_pool.key, amount, min(amount, armour(target, dice))) for amount in amounts
    ]


def _require_possible(attacker: Character, target: Character) -> None:
    require_in_play(attacker)
    if health.fallen(attacker):
        raise Refusal(f"{attacker} has fallen, and cannot attack. They need healing first.")
    if not target.system.pools:
        raise Refusal(f"{target.system} has no points to lose. Make a /check or a /contest for an attack.")
    if attacker.id == target.id:
        raise Refusal(f"{attacker} cannot attack themselves. Name someone else as the target.")
    if target.dead:
        raise Refusal(f"{target} is already dead. Pick another target.")


def _trait(attacker: Character, weapon: Weapon) -> Stat | Skill | None:
    """What they roll to hit with, if they roll."""
    system, rules = attacker.system, attacker.system.attack
    if rules.always_hits:
        return None
    if named := system.editable.get(fold(weapon.skill)):
        return named
    usual = [system.editable[key] for key in rules.abilities]
    return max(usual, key=lambda one: attacker.values.value(one.key), default=None)


def _causes(check: rolling.Check, weapon: Weapon, terms: Terms) -> tuple[tuple[str, int], ...]:
    """The check took the weapon's bonus as part of the typed modifier, which it lists first."""
    others = check.modifiers[1:] if terms.modifier + weapon.to_hit else check.modifiers
    own = (weapon.name, weapon.to_hit), ("modifier", terms.modifier)
    return (*(one for one in own if one[1]), *others)


def _hits_unrolled(attacker: Character, terms: Terms) -> bool | None:
    if terms.difficulty or terms.modifier:
        advice = "" if attacker.system.attack.always_hits else " Or name a skill: 2d6 shooting."
        raise Refusal(
            f"That attack has no roll to hit, so leave out the difficulty and the modifier.{advice}"
        )
    return attacker.system.attack.always_hits or None


def _unrolled_damage(blow: Blow, advantage: Advantage | None) -> tuple[Throw, Throw | None]:
    """With no roll to hit, advantage is on the damage: the game's own rule, or else two rolls."""
    if advantage is None or blow.system.attack.damage_uses("advantage", "disadvantage"):
        return blow.throw(), None
    used, unused = sorted(
        (blow.throw(), blow.throw()), key=attrgetter("total"), reverse=advantage is Advantage.BETTER
    )
    return used, unused


def _throw(roll: Roll, total: int) -> Throw:
    return Throw(str(roll.expression), plain_dice(roll), total - roll.total, total)
