"""A character from typed numbers: a player's scores, or an NPC's stat line."""

import math
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from rules.dice import has_dice, names
from rules.doubts import ask, unasked
from rules.errors import Refusal
from rules.games.system import MOST_RANKS, GameCounter, Pool, Skill, Stat, System
from rules.messages import later, say
from rules.names import bare, fold, quoted
from rules.reading import scores, stat_lines
from rules.reading.scores import Label, Number, ScoreWords
from rules.reading.tokens import keys_of
from rules.reading.vocabulary import vocabulary
from rules.sheets import counters, creation, limits, load, stacks
from rules.sheets.character import Character, Origin, Values
from rules.sheets.game_things import words_of
from rules.sheets.sheet import LONGEST_NOTES, MOST_ARMOUR, Item, Sheet
from rules.sheets.typed_things import read_attack

_Number = Stat | Pool | Skill | GameCounter
# The two numbers that an NPC of any game can have.
_DEFENCE = Label("Defence", None, shown=later("Defence"))
_ARMOUR = Label("Armour", None, is_score=True, shown=later("Armour"))
_TOO_FEW = later("{skill} starts at {least} in this game. Give at least that, or leave it out.")
_WHICH_ARMOUR = later("Its armour is {total}, but its gear gives {worn}. Which is it?")
_OTHER_MAXIMUM = later(
    "With those scores, {pool} would be {most}, not {given}. Check them, or leave {pool} out."
)
_LONGEST_NAME = 5  # Of a weapon, in words. More is a sentence.
_MOST_USUAL_ARMOUR = 3


class StatLine(NamedTuple):
    npc: Character
    given: frozenset[str]  # The scores that the line gave.


def read_scores(text: str, system: System) -> dict[str, int]:
    if not system.stats:
        if fold(text) in ("", "-", *vocabulary().ways_to_say("none")):
            return {}
        raise Refusal(say("{game} has no scores. Type none, and then press Train for skills.", game=system))
    try:
        found = scores.read_scores(text, _words(system, npc=False))
    except Refusal:
        _require_no_choice(text, system)
        return _scores_beside_pools(text, system)
    return {label.meaning.key: number for label, number in found.items()}


def _scores_beside_pools(text: str, system: System) -> dict[str, int]:
    """A paper sheet also lists the points that follow from its scores. They only have to agree."""
    words, every = _words(system, npc=False), _words(system, npc=True).labels
    pools = {name: one for name, one in every.items() if isinstance(one.meaning, Pool)}
    found = scores.read_scores(text, words._replace(labels={**pools, **words.labels}))
    given = {one.meaning.key: number for one, number in found.items() if isinstance(one.meaning, Stat)}
    for pool in (one for one in found if isinstance(one.meaning, Pool)):
        most = creation.entered("", system, given).values.value(f"{pool.meaning.key}_max")
        if most != found[pool]:
            raise Refusal(_OTHER_MAXIMUM(pool=pool, most=most, given=found[pool]))
    return given


def _require_no_choice(text: str, system: System) -> None:
    """A class or the like is often typed with the scores."""
    words = set(keys_of(text)) - _words(system, npc=False).labels.keys()
    required = (choice for choice in system.creation.choices.values() if choice.required)
    for option in (one for choice in required for one in choice.options.values()):
        if not words.isdisjoint((bare(option.name), bare(str(option)))):
            raise Refusal(
                say("Leave {option} out of the scores. Pick it afterwards, with Arrange.", option=option)
            )


def read_stat_line(text: str, system: System) -> StatLine:
    words, found, gear, notes = _words(system, npc=True), _whole_set(text, system), list[Item](), list[str]()
    if not found:
        thing, is_named = partial(_fighting_gear, system), words_of(system).is_thing
        found, gear, notes = stat_lines.read_stat_line(text, words, thing, is_named)
        notes += _lone_number(text, found, words, system)
        found = _with_defence_settled(found, words.labels["armour"], system)
    notes = _with_the_games_numbers(found, notes, system)
    if len(description := "\n".join(notes)) > LONGEST_NOTES:
        raise Refusal(say("That leaves a note of over {most:,} characters. Shorten it.", most=LONGEST_NOTES))
    npc = Character(say("That NPC"), system, Sheet({}, description=description), Origin("entered"))
    for item in _with_armour_placed(gear, found, words.labels["armour"], system):
        npc = npc.with_sheet(gear=stacks.stacked(npc.sheet.gear, item, npc.name))
    for label, number in found.items():
        npc = _with_number(npc, label, number)
    sheet = replace(npc.sheet, scores={**system.npcs.left_out, **npc.sheet.scores})
    whole = _with_skills_as_totals(replace(npc, sheet=creation.with_ordinary_scores(system, sheet)), found)
    return StatLine(creation.checked(whole, npc=True), frozenset(npc.sheet.scores))


def parted_from_name(typed: str, system: System) -> tuple[str, str | None]:
    """A name, and any stat line that was typed on the end of it: `Wyvern extreme`."""
    words = typed.split()
    for start, number in product(range(max(1, len(words) - 2), len(words)), system.npcs.numbers.values()):
        name, line = " ".join(words[:start]).rstrip(","), " ".join(words[start:])
        if not stat_lines.among_notes([line], number.typed_as, number.typed_words)[1]:
            meanings = {say("Its scores"): (name, line), say("Part of its name"): (typed, None)}
            return ask(say("Is {text} the NPC's scores, or part of its name?", text=quoted(line)), meanings)
    return typed, None


def _lone_number(text: str, found: dict[Label, int], words: ScoreWords, system: System) -> list[str]:
    """Where foes have no scores, one number with no name is their own. It leaves `found`, and is named."""
    given, numbers = [one for one in words.in_order if one in found], [*system.npcs.numbers.values()]
    if len(given) != 1 or not numbers or not text.partition(",")[0].strip().isdecimal():
        return []
    is_for_npcs = given[0].meaning.key not in system.sheet.not_for_npcs
    if is_for_npcs or any(one.meaning and one.meaning.key in numbers[0].meaning for one in found):
        return []
    return [f"{numbers[0].name} {found.pop(given[0])}"]


def _with_the_games_numbers(found: dict[Label, int], notes: list[str], system: System) -> list[str]:
    """Adds what a number such as `HD 2` stands for, where the line leaves that out. Gives the notes left."""
    own: dict[str, _Number] = {**system.counters, **system.skills, **system.stats}
    own |= {key: system.stats[pool.stat] if pool.stat else pool for key, pool in system.pools.items()}
    for number in system.npcs.numbers.values():
        value, notes = stat_lines.among_notes(notes, number.typed_as, number.typed_words)
        if value is None:
            continue
        ends = math.floor(value), math.ceil(value)  # Half a hit die gives what is midway, rounded down.
        limits.require_within(number.shown_name, ends[1], 0, MOST_RANKS)
        for key, formula in number.meaning.items():
            meant = sum(Values(system, Sheet({}), {number.key: end}).of(formula) for end in ends) // 2
            found.setdefault(_label(own[key], system, npc=True), meant)
    return notes


def _with_skills_as_totals(npc: Character, found: dict[Label, int]) -> Character:
    """A book prints a skill with a base as the whole of its number. General skills come before their own."""
    given = {one.meaning: total for one, total in found.items() if isinstance(one.meaning, Skill)}
    based = (one for one in given if one.base and not one.abilities)
    for skill in sorted(based, key=lambda one: bool(one.parent)):
        others = {key: ranks for key, ranks in npc.sheet.ranks.items() if key != skill.key}
        least = npc.values.of(skill.base) + others.get(skill.parent or "", 0)
        if (more := given[skill] - least) < 0:
            raise Refusal(_TOO_FEW(skill=skill, least=least))
        npc = npc.with_sheet(ranks=others | {skill.key: more} if more else others)
    return npc


def _whole_set(text: str, system: System) -> dict[Label, int]:
    """All of a player's scores and nothing else, which can be laid out in more ways than a stat line."""
    words = _words(system, npc=False)
    with suppress(Refusal), unasked():
        found = scores.read_scores(text, words)
        if all(label in found for label in words.in_order):
            return found
    return {}


def _words(system: System, *, npc: bool) -> ScoreWords:
    """An NPC has more numbers, and may come from a book whose adjustments are another game's."""
    pools = [pool for pool in system.pools.values() if not pool.stat]
    own = [one for one in system.counters.values() if not one.common]
    named: list[_Number] = [*own, *system.skills.values(), *pools] if npc else []
    named += system.stats.values()
    labels = {
        spelling: _label(one, system, npc=npc)
        for one in named
        for name in map(str.lower, (one.key.replace("_", " "), *one.typed_names, *one.spellings))
        for spelling in vocabulary().ways_to_say(name)
    }
    order = [_label(stat, system, npc=npc) for stat in system.stats.values() if stat.start is None]
    ladder = {
        typed: kind.difficulties.named[name]
        for kind in system.checks.values()
        for typed, name in kind.typed_levels.items()
    }

    def is_adjustment(score: int, beside: Number) -> bool:
        rows = system.beside.rows if system.beside else ()
        is_the_games = any(low <= score <= high and result == beside.value for low, high, result in rows)
        return is_the_games or (npc and (beside.sign in ("plus", "minus") or beside.value == 0))

    return ScoreWords(_with_usual_names(labels, system) if npc else labels, order, ladder, is_adjustment)


def _label(one: _Number, system: System, *, npc: bool) -> Label:
    label = Label(one.shown_name, one, isinstance(one, Stat | Pool), getattr(one, "lowest", 0) < 0)
    if npc:
        is_points = isinstance(one, Pool) or any(pool.stat == one.key for pool in system.pools.values())
        general = system.skills[one.parent] if isinstance(one, Skill) and one.parent else None
        label = label._replace(is_points=is_points, general=general)
    if not isinstance(one, Stat) or one.start is not None or one.lowest < 0:
        return label
    is_adjusted = system.beside is not None and one.key in system.abilities
    is_bonus = not is_adjusted and one.lowest == 0 and one.highest <= scores.LEAST_DEFENCE
    return label._replace(takes_sign=not (is_adjusted or (npc and one.lowest > 0)), is_bonus=is_bonus)


def _with_usual_names(labels: dict[str, Label], system: System) -> dict[str, Label]:
    """The words that books use mean the game's own number, if it has one for the purpose."""
    usual = {"defence": _DEFENCE, "armour_class": _DEFENCE, "armour": _ARMOUR}
    if main := next(iter(system.pools.values()), None):
        usual["points"] = _label(system.stats[main.stat] if main.stat else main, system, npc=True)
        used = names(main.armour) if main.armour else ()
        stopping = system.values.get(fold(used[0])) if used else None
        if isinstance(stopping, Stat) and stopping.start is not None:
            usual["armour"] = _label(stopping, system, npc=True)
    for meaning, otherwise in usual.items():
        words = vocabulary()
        spellings = [one for it in words.spellings[f"stat_lines.{meaning}"] for one in words.ways_to_say(it)]
        meant = next((labels[one] for one in spellings if one in labels), otherwise)
        labels = dict.fromkeys(spellings, meant) | labels
    if labels["def"] == _DEFENCE and not system.reads_defence:
        labels["def"] = labels["armour"]
    return labels


def _with_defence_settled(found: dict[Label, int], armour: Label, system: System) -> dict[Label, int]:
    """Where the game's attacks have no defence to beat, a small one is likely to be armour."""
    if system.reads_defence or armour in found or not 0 < found.get(_DEFENCE, 0) <= _MOST_USUAL_ARMOUR:
        return found
    as_written = f"{_DEFENCE} {found[_DEFENCE]}"
    as_armour = {armour if label == _DEFENCE else label: number for label, number in found.items()}
    meanings = {f"{armour} {found[_DEFENCE]}": as_armour, as_written: found}
    return ask(say("What is {text}?", text=quoted(as_written)), meanings, as_written=as_written)


def _fighting_gear(system: System, text: str) -> Item | None:
    with suppress(Refusal):  # Anything else is kept as a note.
        if not (thing := read_attack(text, system)):
            return None
        is_plain = not thing.everything and len(thing.item.name.split()) <= _LONGEST_NAME
        if is_plain and isinstance(thing.quantity, int | None):
            return thing.times(thing.quantity or 1)
    return None


def _with_armour_placed(
    gear: list[Item], found: dict[Label, int], armour: Label, system: System
) -> list[Item]:
    """A total in the line includes the pieces. They keep their armour, and only the rest is the NPC's own."""
    if not (pieces := [item.armour for item in gear if item.armour and not item.stowed]):
        return gear
    worn, unarmoured = load.worn(gear, system.armour), _defence_without_armour(system)
    if (total := found.get(armour, worn)) >= unarmoured and armour in found:
        worn += unarmoured
    if total < worn:
        meanings = {f"{armour} {one}": one for one in (worn, total)}
        total = ask(_WHICH_ARMOUR(total=total, worn=worn), meanings, as_written=f"{armour} {total}")
        found[armour] = total
    if armour != _ARMOUR and not _counts_gear(system):  # The score is all that /damage reads.
        found.setdefault(armour, sum(pieces))
        return [item if item.stowed else replace(item, armour=0, adds=False) for item in gear]
    if total < worn:
        return [replace(item, stowed=True) if item.armour else item for item in gear]
    if total == worn:
        found.pop(armour, None)
    else:
        enough = (own for own in range(MOST_ARMOUR) if _armour_with(own, gear, armour, system) >= total)
        found[armour] = next(enough, total)
    return gear


def _defence_without_armour(system: System) -> int:
    """Where a book prints armour as the whole number to beat: 14 for chain that adds 3 to 11."""
    against = system.attack.against
    return _ordinary(system, Sheet({})).of(against) if system.worn_in(against) else 0


def _counts_gear(system: System) -> bool:
    formula = system.main_pool.armour if system.pools else None
    return bool(formula and system.worn_in(formula) and not has_dice(formula))


def _armour_with(own: int, gear: list[Item], armour: Label, system: System) -> int:
    if not isinstance(armour.meaning, Stat):
        return load.worn([*gear, Item("", armour=own)], system.armour)
    return _ordinary(system, Sheet({armour.meaning.key: own}, gear=tuple(gear))).of(system.main_pool.armour)


def _ordinary(system: System, sheet: Sheet) -> Values:
    return Values(system, creation.with_ordinary_scores(system, sheet))


def _with_number(npc: Character, label: Label, number: int) -> Character:
    sheet, system = npc.sheet, npc.system
    match label.meaning:
        case Stat(key=key):
            score = limits.require_score(system, label.meaning, number, npc=True)
            return npc.with_sheet(scores=sheet.scores | {key: score})
        case Pool(key=key):
            return npc.with_sheet(maximums=sheet.maximums | {key: number})
        case Skill(key=key):
            return npc.with_sheet(ranks=sheet.ranks | {key: number}) if number else npc
        case GameCounter(key=key):
            return counters.set_to(npc, key, number, None)
    if label == _DEFENCE:
        return npc.with_sheet(
            defence=limits.require_within(str(label), number, -limits.LARGEST, limits.LARGEST)
        )
    limits.require_within(str(label), number, 0, MOST_ARMOUR)
    hide = Item(str(label), armour=number)  # In the table's language, like the gear that was typed with it.
    return npc.with_sheet(gear=stacks.stacked(sheet.gear, hide, npc.name)) if number else npc
