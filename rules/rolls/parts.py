"""What instructions, in the same words as `/r` takes, make of a check."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rules.dice import names
from rules.dice.analysis import walk
from rules.dice.tree import Handful
from rules.errors import Refusal
from rules.games.checks import CheckKind
from rules.games.named import Named, by_spelling
from rules.games.roll_options import RollOption
from rules.games.steps import Action
from rules.games.system import Skill, Stat, System
from rules.messages import later, per_language, say
from rules.names import bare, listing, near
from rules.reading.cursor import Cursor
from rules.reading.instructions import Follow, Instruction, Line, or_comment, refusing
from rules.reading.text import Take
from rules.reading.vocabulary import Phrases, vocabulary
from rules.rolls.advantage import Advantage
from rules.rolls.roll_options import require_no_repeat

_LIKE_A_LEVEL = 0.75
_FEWEST_FOR_A_DIFFICULTY = 5  # Where difficulties run to 20, a smaller number before a word may count things.
_ONE_ABILITY = later("A check uses one ability or skill. A /contest takes the other side's as an option.")
_ONLY_ITS_DICE = later(
    "A check rolls only the game's dice and adds the score itself. It takes a difficulty, "
    "a bonus such as +2, and adv or dis. For other dice, use /r."
)


class Parts(NamedTuple):
    """A check while its line is being read."""

    system: System
    trait: Stat | Skill
    kind_option: CheckKind | None = None  # What the `dice` option gives.
    move: Action | None = None
    kind: CheckKind | None = None
    difficulty: int | str | None = None  # A number, or the game's name for one.
    bonuses: tuple[int, ...] = ()
    advantage: Advantage | None = None
    secret: bool = False
    options: tuple[RollOption, ...] = ()

    @property
    def rolled(self) -> CheckKind:
        key = (self.move and self.move.kind) or self.trait.check or next(iter(self.system.checks))
        return self.kind or self.kind_option or self.system.checks[key]

    @property
    def number(self) -> int | None:
        named = self.rolled.difficulties.named
        return named.get(self.difficulty) if isinstance(self.difficulty, str) else self.difficulty

    @property
    def modifier(self) -> int | None:
        return sum(self.bonuses) if self.bonuses else None

    def plus(self, number: int) -> "Parts":
        return self._replace(bonuses=(*self.bonuses, number))


Outcomes = Sequence[Parts | None]
_cannot: Follow[Parts] = refusing(_ONLY_ITS_DICE)


@per_language
def gaps_of(system: System) -> dict[str, Take]:
    """The game's words, for the vocabulary's patterns."""
    named = [
        (typed, name, kind.difficulties.named[name])
        for kind in system.checks.values()
        for typed, name in kind.typed_levels.items()
    ]
    # Books write a level with its number: Good (+3).
    levels = {typed + tail: name for typed, name, n in named for tail in ("", f" ({n:+})", f" ({n})")}
    # Not the other spellings, which begin with everyday words.
    by_key = {bare(typed): name for _, name, _ in named for typed in (system.worded(name), name)}

    def near_level(cursor: Cursor) -> str | None:
        word = cursor.step().key
        like = [key for key in by_key if key.startswith(word)] or near(word, by_key, _LIKE_A_LEVEL)
        return by_key[like[0]] if like and len(word) > 2 else None

    def kind_dice(cursor: Cursor) -> CheckKind | None:
        count = cursor.step().key if cursor.peek().kind == "number" and cursor.peek(1).key[:1] == "d" else ""
        return kind_rolling(system, count + dice.key) if (dice := cursor.kind("dice")) else None

    usual = next(iter(system.checks.values())).difficulties.named
    own = (each for key in system.standalone for each in system.checks[key].typed_levels.items())
    options = dict.fromkeys(system.typed_options.values())
    return {
        "level": _phrase(levels),
        "standalone_level": _phrase({typed: name for typed, name in own if name not in usual}),
        "game_option": _named(options),
        "label_option": _named(one for one in options if one.is_label),
        "near_level": near_level,
        "begun_ability": lambda cursor: _begins_one(cursor, map(bare, system.traits)),
        "cut_short": _cut_short,
        "kind": _named(system.checks.values()),
        "kind_dice": kind_dice,
        **dict.fromkeys(["ability", "name"], _named(system.traits.values())),
        **dict.fromkeys(["product", "one_factor", "whole_sum"], lambda one: one.kind("dice") or one.number()),
        "in_check": lambda cursor: True,
    }


def _begins_one(cursor: Cursor, keys: Iterable[str]) -> bool | None:
    word = cursor.step().key
    return (len(word) > 1 and any(key.startswith(word) for key in keys)) or None


def _cut_short(cursor: Cursor) -> bool | None:
    words = vocabulary()
    whole = (one for word in words.spellings["rolls.cut_short_from"] for one in words.ways_to_say(word))
    return _begins_one(cursor, map(bare, whole))


def _named(things: Iterable[Named]) -> Take:
    return _phrase({name: one for one in things for name in one.typed_names})


def _phrase(meanings: Mapping[str, object]) -> Take:
    phrases = Phrases({text.replace("_", " "): meaning for text, meaning in meanings.items()})
    return lambda cursor: cursor.phrase(phrases)


def kind_rolling(system: System, dice: str) -> CheckKind | None:
    """The kind that is named for these dice, or else the usual one or the only one that rolls them."""
    kinds, plain = by_spelling(system.checks.values()), re.sub(r"^1(?=d)", "", dice.replace("%", "100"))
    spellings = (dice, plain, f"1{plain}" if plain[0] == "d" else plain)
    rolling = [kind for kind in system.checks.values() if str(kind.roll) in spellings]
    named = (kinds[spelling] for spelling in spellings if spelling in kinds)
    is_clear = len(rolling) == 1 or next(iter(system.checks.values())) in rolling
    return next(named, rolling[0] if is_clear else None)


def choices(kind: CheckKind) -> str:
    ends = {"lowest": kind.difficulties.lowest, "highest": kind.difficulties.highest}
    if not kind.difficulties.named:
        return say("Give a number from {lowest} to {highest}.", **ends)
    levels = listing(map(kind.worded, kind.difficulties.named), "or", 12)
    return say("Give a number from {lowest} to {highest}, or {names}.", names=levels, **ends)


def _difficulty(parts: Parts, said: Instruction) -> Outcomes:
    """A number or a name with nothing to say what it is."""
    given = said.get("level", "digits", "n")
    changed = parts._replace(difficulty=given)
    if parts.difficulty is not None and changed.number == parts.number:
        return [parts]
    if isinstance(given, str):
        if parts.system.standalone and given not in parts.rolled.difficulties.named:
            return []  # As in `wits, likely a trap`.
        if parts.difficulty is None:
            return [changed]
        return [changed, None] if said.first and said.last else []
    if parts.difficulty is not None or not said.sure:
        return _stray(parts, said._replace(found=(("digits", given),)))
    is_small = given < _FEWEST_FOR_A_DIFFICULTY and parts.rolled.difficulties.highest >= 20
    return [changed, parts.plus(given)] if is_small and not said.last else [changed]


def _stray(parts: Parts, said: Instruction) -> Outcomes:
    if (number := said.get("digits")) is None:
        return _cannot(parts, said)
    changed = [parts._replace(difficulty=number), parts.plus(number), parts.plus(-number)]
    return changed if parts.difficulty is None else [*changed[1:], changed[0]]


def _test(parts: Parts, said: Instruction) -> Outcomes:
    """A comparison is taken only where it is just what the check does."""
    given = said.get("level", "n", "signed", "digits", "whole_sum")
    changed, kind = parts._replace(difficulty=given), parts.rolled
    if not isinstance(given, int | str):
        return _cannot(parts, said)
    comparison = said.comparison or said.side or "="
    if comparison != "=" and (str(kind.target) != "difficulty" or (comparison[0] == "<") != kind.under):
        return [changed, None]
    if "=" not in comparison and changed.number is not None:
        return [changed, parts._replace(difficulty=changed.number + (-1 if kind.under else 1))]
    return or_comment([changed], parts.difficulty is not None and parts.number != changed.number)


def _add(parts: Parts, said: Instruction) -> Outcomes:
    number = said.get("product", "n", "digits", otherwise=1 if said.has("one") else None)
    if not isinstance(number, int):
        return _ability(parts, said) if said.has("name") else _cannot(parts, said)
    signed = -number if said.has("minus", "penalty") else number
    is_odds = parts.trait.key in parts.system.standalone and parts.difficulty == 100 + signed
    if is_odds and signed < 0 and parts.modifier is None:  # As in `oracle 50-50` and `oracle 70-30`.
        return [parts] if parts.difficulty == number else [parts, parts.plus(signed)]
    if said.has("loose_dash") and parts.difficulty is None:
        return [parts.plus(signed), parts._replace(difficulty=number)]
    if said.has("after_a_level") and signed in parts.rolled.difficulties.named.values():
        return [parts._replace(difficulty=signed), parts.plus(signed)]  # Its name and its number disagree.
    if isinstance(parts.difficulty, str) and parts.number == signed and said.first:  # As in Fate's `good +3`.
        return [parts, parts.plus(signed)]
    # The dash of `15 - 3 guards chase me` may only open the comment.
    is_clear = said.last or said.has("sourced") or (said.first and not said.has("loose_dash"))
    return or_comment([parts.plus(signed)], not is_clear)


def _extra_dice(parts: Parts, said: Instruction) -> Outcomes:
    """In some games a modifier is so many dice."""
    counts = (node.count for node in walk(parts.rolled.roll) if isinstance(node, Handful))
    if not any("modifier" in names(count) for count in counts):
        return _cannot(parts, said)
    number = said.get("n", otherwise=1) * (-1 if said.has("minus", "penalty") else 1)
    return or_comment([parts.plus(number)], not said.has("plus", "minus"))


def _advantage(parts: Parts, said: Instruction) -> Outcomes:
    meant = Advantage.WORSE if said.has("disadvantage") else Advantage.BETTER
    if (own := parts.system.typed_options.get(meant.value)) and not said.has("either_way", "digits"):
        return _taking(parts, own) or [parts._replace(advantage=meant)]  # The game has its own rule for it.
    if said.has("either_way"):
        return [parts._replace(advantage=one) for one in Advantage]
    if parts.advantage not in (None, meant):
        return [parts._replace(advantage=None), None]
    changed = parts._replace(advantage=meant)
    # The digits are those of `adv15`.
    return _stray(changed, said) if said.has("digits") else or_comment([changed], said.has("doubly"))


def _kind(parts: Parts, said: Instruction) -> Outcomes:
    kind = said.get("kind", "kind_dice")
    if said.has("kind") and kind is parts.rolled and not said.sure:  # As in `group action`.
        return []
    if kind is not parts.rolled and parts.trait.key in parts.system.standalone:
        return []
    if kind.key in parts.system.standalone and kind.outcomes != parts.rolled.outcomes:
        return [parts._replace(kind=kind), None] if said.first or said.sure else []  # As in `dex reaction`.
    if said.has("kind") and len(parts.system.checks) == 1:
        return [parts]
    return or_comment([parts._replace(kind=kind)], parts.kind not in (None, kind))


def _option(parts: Parts, said: Instruction) -> Outcomes:
    """Mid-sentence, as in `climb the great wall`, it is comment."""
    return _taking(parts, said.get("game_option")) if said.first or said.last else []


def _taking(parts: Parts, option: RollOption) -> Outcomes:
    if not parts.system.goes_with(option, parts.trait, parts.rolled):
        return []
    require_no_repeat(parts.system, option, parts.options)
    return [parts if option in parts.options else parts._replace(options=(*parts.options, option))]


def _unknown_level(parts: Parts, said: Instruction) -> Outcomes:
    if "difficulty" not in parts.rolled.inputs:
        return []
    if level := said.get("level", "near_level"):
        return [parts._replace(difficulty=level), None]
    raise Refusal(say("No difficulty is called that. {choices}", choices=choices(parts.rolled)))


def _odds(parts: Parts, said: Instruction) -> Outcomes:
    """Words that say how likely something is, but not by the game's name for it."""
    if parts.difficulty is not None and not (said.last and said.end > said.start + 1):  # As in `even odds`.
        return []
    return [*(parts._replace(difficulty=level) for level in parts.rolled.difficulties.named), None]


def _ability(parts: Parts, said: Instruction) -> Outcomes:
    if (other := said.get("ability", "name")) is not parts.trait and said.has("vs", "under", "over"):
        raise Refusal(_ONE_ABILITY)
    return [] if other is parts.trait else [parts._replace(trait=other), None]


def _multiply(parts: Parts, said: Instruction) -> Outcomes:
    """Some checks have a multiplier for their difficulty."""
    number = None if said.has("divide") else said.get("n", "one_factor")
    kinds = dict.fromkeys([parts.rolled, *([] if parts.kind else parts.system.checks.values())])
    multiplied = [one for one in kinds if str(one.target) in ("score * difficulty", "difficulty * score")]
    if not (multiplied and isinstance(number, int)):
        return _cannot(parts, said)
    changed = parts._replace(kind=multiplied[0], difficulty=number)
    return or_comment([changed], multiplied[0] is not parts.rolled or parts.difficulty is not None)


def _if_clear(parts: Parts, said: Instruction) -> Outcomes:
    is_clear = said.last and (said.first or said.sure) and not said.has("sneaking")  # As in `keep low`.
    return _cannot(parts, said) if is_clear else []


MEANINGS: dict[str, Follow[Parts]] = {
    "secret": lambda parts, said: [parts._replace(secret=True)],
    "filler": lambda parts, said: [parts],
    "option": _option,
    "kind": _kind,
    "difficulty": _difficulty,
    "unknown_level": _unknown_level,
    "advantage": _advantage,
    "test": _test,
    "add": _add,
    "extra_dice": _extra_dice,
    "ability": _ability,
    "stray": _stray,
    **dict.fromkeys(["select", "scale", "explode", "count", "limit"], _if_clear),
    **dict.fromkeys(["reroll", "repeat", "more_dice", "unclear"], _cannot),
    **dict.fromkeys(["multiply", "repeat_or_multiply"], _multiply),
}
# There, `low` and a slip for a level's name are odds too.
_OF_AN_ORACLE = {name: one for name, one in MEANINGS.items() if name not in ("select", "unknown_level")}
_OF_AN_ORACLE["odds"] = _odds


def meanings_for(parts: Parts) -> Mapping[str, Follow[Parts]]:
    return _OF_AN_ORACLE if parts.system.is_oracle(parts.rolled) else MEANINGS


def beside_a_question(line: Line, instructions: Iterable[Instruction]) -> Iterator[Instruction]:
    """An oracle's question may be about anything, so nothing that may be part of it is sure."""
    is_apart, end = True, None
    for one in instructions:
        follows_a_question = bool(line.longest(one.start - 1, "question_mark"))
        is_apart = is_apart if one.start == end else one.first or follows_a_question
        is_asked, end = any(line.each("question_mark", within=(one.end, len(line)))), one.end
        if one.has("level") and line.longest(one.end, "denial"):
            yield one._replace(meaning="odds", sure=False)
        elif one.meaning != "advantage" or not is_asked or line.has_number(one):
            yield one._replace(sure=one.sure and is_apart)
        elif is_apart:  # Otherwise it is plainly the question's: `do they have the advantage?`
            yield one._replace(sure=False)
