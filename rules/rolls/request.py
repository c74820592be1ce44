"""Reads what was asked for in `/check agility 15 +2 adv leap the gap`, wherever Discord put each word."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from rules.errors import Refusal
from rules.games.checks import CheckKind
from rules.games.named import by_spelling
from rules.games.system import Skill, Stat, System, gives_way, pick_named
from rules.names import fold, listing, pick, quoted
from rules.rolls.abilities import Ability, find_ability
from rules.rolls.advantage import Advantage
from rules.rolls.parts import DICE, Part, Wording
from rules.rolls.reasons import Doubt, UnknownDifficulty, sort_out

_MOST_TYPED_MODIFIER = 100

_DICE = re.compile(DICE)
_QUOTE_IT = "If it is only a reason, put it in quotes."


class Request(Struct, frozen=True):
    """As typed. `ability` is the whole line."""

    ability: str
    difficulty: str | None = None
    dice: str | None = None


class Reading(Struct, frozen=True):
    """What a request means in one game."""

    trait: Stat | Skill
    kind: CheckKind
    difficulty: int | None
    chose_kind: bool  # As against leaving it to the game.
    chose_difficulty: bool
    modifier: int | None = None
    advantage: Advantage | None = None
    reason: str = ""

    def with_terms(self, difficulty: int | None, modifier: int, advantage: Advantage | None) -> "Reading":
        return replace(self, difficulty=difficulty, modifier=modifier, advantage=advantage)


def read_request(system: System, request: Request, modifier: int | None = None) -> Reading:
    reading = _read(system, request)
    if modifier is None:
        return reading
    if reading.modifier not in (None, modifier):
        raise Refusal(f"That gives two modifiers, {reading.modifier:+} and {modifier:+}. Give just one.")
    return replace(reading, modifier=modifier)


def reading_of(system: System, trait: Stat | Skill, difficulty: str | None, kind: str | None) -> Reading:
    """For a check that a rule asks for, and that has no line."""
    return _settled(system, trait, [], "", Request("", difficulty, kind))


def _read(system: System, request: Request) -> Reading:
    found = find_ability(system, request.ability)
    reason, comma, check = request.ability.partition(",")
    if comma and not _is_sure(system, found) and fold(find_ability(system, check).name) in system.traits:
        found = find_ability(system, f"{check}, {reason}")  # As in `sneak past, agility 19`.
    if not found.name:
        example = next(iter(system.traits.values())).key
        raise Refusal(f"Start with an ability, as in “{example} +2”. To roll other dice, use /r.")
    trait = pick_named(found.name, system.traits, f"{system} ability")
    try:
        return _read_rest(system, trait, found.rest, request)
    except Doubt as doubt:
        raise Refusal(_explained(doubt, system, trait, found.rest, request)) from None


def _is_sure(system: System, found: Ability) -> bool:
    """A reason can easily begin as a skill does: `sneak past the guards`."""
    if not found.fits or fold(found.name) in system.traits:
        return found.fits
    return any(key.startswith(fold(found.name)) for key, one in system.traits.items() if not gives_way(one))


def _read_rest(system: System, trait: Stat | Skill, rest: str, request: Request) -> Reading:
    if not rest:
        return _settled(system, trait, [], "", request)
    if rest.isdecimal():
        return _settled(system, trait, [Part("difficulty", rest, 0, len(rest), False)], "", request)
    wording = Wording(system, rest)
    parts, reason = sort_out(wording, has_difficulty=bool(request.difficulty))
    _require_one_meaning(wording, trait, parts)
    return _settled(system, trait, parts, reason, request)


def _explained(doubt: Doubt, system: System, trait: Stat | Skill, rest: str, request: Request) -> str:
    """Names only a form that works."""
    parts = Wording(system, rest).run_from(0).parts
    sure = _settled(system, trait, parts, "", request)
    if isinstance(doubt, UnknownDifficulty):
        _require_takes_difficulty(sure.kind)
        return f"There is no difficulty called {doubt.words}. {_choices(sure.kind)} {_QUOTE_IT}"
    advice = doubt.advice.format(
        _line(trait, (part for part in parts if part.role in ("difficulty", "kind")))
    )
    if doubt.form:
        with suppress(Refusal):
            _read_rest(system, trait, doubt.form, request)
            advice = f"If it is part of the check, type “{trait} {doubt.form}”."
    return f"Not sure what to do with {doubt.words}. {advice} {_QUOTE_IT}"


def _line(trait: Stat | Skill, parts: Iterable[Part]) -> str:
    return " ".join([trait.name, *(part.value for part in parts)])


def _require_one_meaning(wording: Wording, trait: Stat | Skill, parts: Sequence[Part]) -> None:
    dashes = [part.value for part in parts if wording.text.startswith("- ", part.start)]
    if dashes and wording.takes_difficulty and all(part.role != "difficulty" for part in parts):
        raise Refusal(
            f"That dash could be a minus sign. Type “{trait} {dashes[0]}” for a penalty, "
            f"or “{trait} {dashes[0][1:]}” for a difficulty."
        )
    for number, dice in pairwise(parts):
        joined = wording.text[number.start : dice.end].replace(" ", "")
        if dice.value[0] == "d" and _DICE.fullmatch(joined) and _rolling(wording.system, joined):
            raise Refusal(
                f"Type “{trait} {joined}” for that kind of check, "
                f"or “{trait} {dice.value} {number.value}” if {number.value} is the difficulty."
            )


def _settled(
    system: System, trait: Stat | Skill, parts: Sequence[Part], reason: str, request: Request
) -> Reading:
    typed_kinds = [*(part.value for part in parts if part.role == "kind"), request.dice]
    kinds = list(dict.fromkeys(_kind(system, typed) for typed in typed_kinds if typed))
    if len(kinds) > 1:
        raise Refusal(f"That gives two kinds of check, {listing(kinds)}. Give just one.")
    own = trait.check or next(iter(system.checks))
    kind = kinds[0] if kinds else system.checks[own]
    given = {_compared(trait, kind, part, parts) for part in parts if part.role == "difficulty"}
    if request.difficulty:
        given.add(_difficulty(kind, request.difficulty))
    if len(given) > 1:
        raise Refusal(
            f"That gives two difficulties, {listing(sorted(given))}. "
            "Give just one, with any bonus as +2 and any reason in quotes."
        )
    difficulty = min(given, default=kind.difficulties.default)
    return Reading(
        trait, kind, difficulty, bool(kinds), bool(given), _modifier(parts), _advantage(parts), reason
    )


def _modifier(parts: Sequence[Part]) -> int | None:
    numbers = [int(part.value) for part in parts if part.role == "modifier"]
    if abs(sum(numbers)) > _MOST_TYPED_MODIFIER:
        raise Refusal(f"A modifier can be up to {_MOST_TYPED_MODIFIER} either way. Give a smaller one.")
    return sum(numbers) if numbers else None


def _advantage(parts: Sequence[Part]) -> Advantage | None:
    words = {part.value for part in parts if part.role == "advantage"}
    if len(words) > 1:
        raise Refusal("That gives both adv and dis. Give just one, or neither if they cancel.")
    return Advantage(words.pop()) if words else None


def _kind(system: System, typed: str) -> CheckKind:
    # Dice are never matched by prefix: d10 is not short for d100.
    if not _DICE.fullmatch(key := fold(typed)):
        return pick(typed, by_spelling(system.checks.values()), f"{system} check")
    if kind := _rolling(system, key):
        return kind
    raise Refusal(f"{system} has no {key[:12]} check. Choose {listing(system.checks.values(), 'or')}.")


def _rolling(system: System, dice: str) -> CheckKind | None:
    """The kind that is named for these dice, or else the only one that rolls them."""
    kinds = by_spelling(system.checks.values())
    plain = re.sub(r"^1(?=d)", "", dice.replace("%", "100"))
    spellings = (dice, plain, f"1{plain}" if plain[0] == "d" else plain)
    rolling = [kind for kind in system.checks.values() if str(kind.roll) in spellings]
    named = (kinds[spelling] for spelling in spellings if spelling in kinds)
    return next(named, rolling[0] if len(rolling) == 1 else None)


def _compared(trait: Stat | Skill, kind: CheckKind, part: Part, parts: Sequence[Part]) -> int:
    """A comparison is taken only where it is just what the check does."""
    number = _difficulty(kind, part.value)
    if not part.comparison:
        return number
    others = _line(trait, (other for other in parts if other.role != "difficulty"))
    if str(kind.target) != "difficulty" or (part.comparison[0] == "<") != kind.under:
        raise Refusal(
            f"The {kind} check does not test for {quoted(f'{part.comparison}{number}')}. "
            f"Give its difficulty with no comparison, as in “{others} {number}”."
        )
    if "=" not in part.comparison:
        raise Refusal(
            f"A check succeeds when it meets its difficulty. Type “{others} {number}” if {number} is enough, "
            f"or “{others} {number + (-1 if kind.under else 1)}” if it is not."
        )
    return number


def _difficulty(kind: CheckKind, text: str) -> int:
    allowed = kind.difficulties
    _require_takes_difficulty(kind)
    if found := re.fullmatch(r"(?:vs\.?|dc)?([-+]?\d{1,15})", fold(text)):
        if allowed.lowest <= int(found[1]) <= allowed.highest:
            return int(found[1])
        advice = f"Give a difficulty from {allowed.lowest} to {allowed.highest}, not {found[1]}."
        raise Refusal(f"{allowed.about} {advice}".strip())
    return allowed.named[
        pick(text, {fold(name): name for name in allowed.named}, "difficulty", _choices(kind))
    ]


def _require_takes_difficulty(kind: CheckKind) -> None:
    if "difficulty" not in kind.inputs:
        raise Refusal(f"The {kind} check has no difficulty. Leave it out; +2 or -2 can help or hinder.")


def _choices(kind: CheckKind) -> str:
    allowed = kind.difficulties
    return (
        f"Give {listing([f'a number from {allowed.lowest} to {allowed.highest}', *allowed.named], 'or', 11)}."
    )
