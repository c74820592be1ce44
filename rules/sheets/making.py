"""From what someone asked for to the effects that do it. Dice are rolled and armour is read here, once."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rules import allowance
from rules.dice import NO_NAMES, Dice, names, roll
from rules.dice.analysis import fewest_dice
from rules.doubts import ask
from rules.errors import Refusal
from rules.games.creation import STANDARD
from rules.games.named import by_spelling
from rules.games.system import Pool, Skill, Stat, System, pick_named
from rules.messages import ENGLISH, language, later, say
from rules.names import captioned, fold, listing, quoted
from rules.reading.conditions import Part, is_akin, is_defence, read_condition
from rules.reading.counters import Wish
from rules.sheets import amounts, creation, health, limits
from rules.sheets.character import Character
from rules.sheets.counters import TO_FULL, CounterValue
from rules.sheets.effects import (
    Away,
    Count,
    Damage,
    Drop,
    Effect,
    EndRound,
    Place,
    Set,
    SetCount,
    Upgrade,
    Wound,
    apply,
    wounding,
)
from rules.sheets.game_things import with_keys
from rules.sheets.sheet import LONGEST_NOTES, Condition, checked_portrait


def placing(character: Character, **wanted: int | bool | str | None) -> list[Effect]:
    """An effect for each of the character's attributes, such as `table`, that is not as wanted."""
    return [Place(key, value) for key, value in wanted.items() if getattr(character, key) != value]


def end_loan(character: Character) -> list[Effect]:
    """A follower also leaves the party, though an NPC stays at its table."""
    unlent = placing(character, borrower=None, follower=False)
    return [*unlent, *leave_party(character, keeps_seat=character.npc)] if character.follower else unlent


def leave_party(character: Character, *, keeps_seat: bool = False) -> list[Effect]:
    """To be away is to be away from one party, and only its /party could mark them back."""
    back = [Away(False)] if character.away and not character.deleted else []
    return [*back, *([] if keeps_seat else placing(character, table=None))]


def damage(character: Character, pool: Pool, amount: int, dice: Dice) -> Damage:
    return Damage(pool.key, amount, min(amount, health.armour(character, pool, dice)))


def edit(character: Character, typed: str, number: int) -> Set:
    """An NPC's score may leave its range, and a pool's name sets the NPC's own maximum."""
    system, npc = character.system, character.npc
    pools = by_spelling(
        pool for key, pool in system.pools.items() if not pool.stat or key in character.sheet.maximums
    )
    named: dict[str, Stat | Skill | Pool] = {
        **system.editable,
        **(pools if npc or fold(typed) in pools else {}),
    }
    if is_defence(typed) and fold(typed) not in named:
        return defence(str(number))
    match pick_named(typed, named, later("There is no {game} ability called {typed}.", game=system)):
        case Pool() as pool:
            effect = Set("maximums", pool.key, limits.require_maximum(system, pool, number, npc=npc))
        case Stat() as stat:
            effect = Set("scores", stat.key, limits.require_score(system, stat, number, npc=npc))
        case skill:
            effect = Set("ranks", skill.key, limits.require_ranks(skill, number) or None)
    limits.require_workable(effect.applied_to(character))
    return effect


def describe(character: Character, notes: str, portrait: str) -> tuple[list[Effect], Refusal | None]:
    """A bad address is given back and not raised, so that what they wrote is not lost with it."""
    wanted, problem = {"description": notes.strip()[:LONGEST_NOTES]}, None
    try:
        wanted["portrait"] = checked_portrait(portrait)
    except Refusal as refusal:
        problem = refusal
    changed = {key: text for key, text in wanted.items() if text != getattr(character.sheet, key)}
    return [Set(key, "", text) for key, text in changed.items()], problem


def defence(typed: str) -> Set:
    if fold(typed) in ("", "none"):
        return Set("defence", "", None)
    if not re.fullmatch(r"[-+]?\d{1,4}", fold(typed)):
        raise Refusal(say("A defence is a whole number, such as 15. Leave it empty for none."))
    return Set("defence", "", int(fold(typed)))


def end_round(characters: Sequence[Character], dice: Dice, moment: EndRound | None = None) -> list[EndRound]:
    """One effect for each, with their conditions' damage rolled. `moment` says which conditions are due."""
    moment = moment or EndRound(())
    due = [wounding(character, moment.reaches) for character in characters]
    times = Counter(damage for each in due for _, damage in each)
    parsed = {damage: amounts.read_amount(damage) for damage in times}
    allowance.require(allowance.DICE, sum(fewest_dice(parsed[damage]) * times[damage] for damage in times))

    def wound(condition: str, damage: str) -> Wound:
        try:
            return Wound(condition, damage, amounts.roll_amount(parsed[damage], dice, NO_NAMES)[0])
        except Refusal as refusal:
            raise Refusal(
                say(
                    "{condition} cannot be rolled. {reason} Take it off with /condition remove.",
                    condition=condition,
                    reason=refusal,
                )
            ) from None

    return [replace(moment, wounds=tuple(wound(*each) for each in wounds)) for wounds in due]


def upgrade(character: Character, dice: Dice) -> Upgrade:
    """Rolls whatever their game has and their sheet lacks."""
    whole = creation.roll_missing(character, STANDARD, dice)
    scores = {key: score for key, score in whole.sheet.scores.items() if key not in character.sheet.scores}
    formulas, faces = (
        {key: notes[key] for key in scores if key in notes}
        for notes in (whole.origin.formulas, whole.origin.dice)
    )
    return Upgrade(scores, formulas, faces)


def upgrades(characters: Sequence[Character], system: System, dice: Dice) -> list[tuple[Character, Upgrade]]:
    """What each needs under a new version of their game, unless it would cost any of them something."""
    creation.require_dice_for(system, [character.sheet.scores for character in characters])
    needed, harmed = [], defaultdict(list)
    for character in (replace(one, system=system) for one in characters):
        try:
            creation.require_nothing_dropped(character, npc=character.npc)
            effect = upgrade(character, dice)
            limits.require_workable(effect.applied_to(character))
            if apply(character, [effect]).dead and not character.dead:
                raise Refusal(say("Their wounds would kill them. Heal them first."))
            needed += [(character, effect)] if effect.scores else []
        except Refusal as refusal:
            harmed[str(refusal)].append(character)
    if harmed:
        faults = (captioned(listing(group, most=len(group)), cause) for cause, group in harmed.items())
        heading = say("Nothing was changed, because this version does not fit these characters.")
        raise Refusal("\n".join([heading, *faults]))
    return needed


def track(wish: Wish, counter: CounterValue, amount: int) -> list[Effect]:
    """Changes a counter. `amount` is the number that was typed, or what its dice came to."""
    match wish.how:
        case "move" if wish.sign < 0 and not (counter.held or counter.defined):
            return []
        case "move":
            return [Count(counter.key, wish.sign * amount)]
        case "set":
            return [SetCount(counter.key, wish.sign * amount, wish.maximum)]
        case "fill":
            return [Count(counter.key, TO_FULL)]
        case "clear" if counter.defined and counter.is_the_tables:
            return [SetCount(counter.key, counter.defined.start, None)]
        case "clear":
            return [Drop("counters", counter.key)] if counter.held else []


def _new_or_the_games(name: str, targets: Sequence[Character]) -> str:
    """`Hunger` may be meant for the game's Hungry, and by another name would have none of its rules."""
    meanings = {
        each.shown_name: each.name
        for system in dict.fromkeys(one.system for one in targets)
        for each in system.conditions.values()
        if any(is_akin(name, spelling) for spelling in each.typed_names)
    }
    question = (
        say("Which do you mean by {typed}?", typed=quoted(name)) if meanings else _counted(name, targets)
    )
    if not question:
        return name
    new = say("A new condition: {name}", name=name)
    return ask(question, meanings | {new: name}, as_written=new)


def _counted(name: str, targets: Sequence[Character]) -> str:
    """What to say if the game keeps it as a counter, as Cairn does for `fatigued`. Otherwise nothing."""
    for who in {one.system: one for one in targets}.values():
        for counter in who.system.counters.values():
            if any(is_akin(name, spelling) for spelling in counter.typed_names):
                return say(
                    "{name} is a counter on {who}'s sheet. Move it with /track.", name=counter, who=who
                )
    return ""


def condition(
    targets: Sequence[Character], name: str, dice: Dice, options: Mapping[Part, int | str | None]
) -> tuple[Condition, str]:
    """The condition that was typed, and the dice that were rolled for its rounds, if any were."""
    known = {fold(held.name) for one in targets for held in one.sheet.conditions}
    known.update(*(each.spellings for one in targets for each in one.system.conditions.values()))
    name, parts = read_condition(name, {part: str(value) for part, value in options.items() if value}, known)
    for one in targets:
        name = one.system.condition_as_stored(name)
    if fold(name) not in known:
        name = _new_or_the_games(name, targets)
    lasting, rounds = parts.get("rounds", ""), None
    rolled = "" if lasting.isdecimal() else lasting
    if lasting:
        rounds = max(1, roll(amounts.read_amount(rolled), dice, NO_NAMES).total) if rolled else int(lasting)
    modifier, cover = int(parts.get("modifier", 0)), int(parts.get("defence", 0))
    made = Condition(name, rounds, parts.get("damage"), modifier, defence=cover).checked()
    if made.damage and language() != ENGLISH:  # It is kept in notation, which any table reads.
        amount = amounts.read_amount(made.damage)
        damage = str(amount)
        for one in targets:
            damage = with_keys(one.system, damage, names(amount))
        made = replace(made, damage=damage).checked()
    return made, rolled
