"""A check that the referee asks of several characters at once."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import Dice, plain_dice
from rules.documents import at
from rules.errors import Refusal
from rules.names import fold, listing, quoted
from rules.namesakes import labels
from rules.rolls import rolling
from rules.rolls.abilities import split_ability
from rules.rolls.advantage import Advantage
from rules.rolls.parts import Wording
from rules.rolls.request import Request, read_request
from rules.rolls.spelling import QUOTED
from rules.sheets.character import Character, require_in_play

_BETWEEN_NAMES = re.compile(r"^for |,| and |&| (?=@)")


class Answer(Struct, frozen=True):
    dice: str
    total: int
    margin: int | None
    outcome: str | None
    success: bool | None
    modifiers: tuple[tuple[str, int], ...]
    unused: str | None = None  # The other roll's dice, with advantage or disadvantage.


class Called(Struct, frozen=True):
    character: int
    name: str
    player: int | None
    table: int | None
    answer: Answer | None = None
    excused: bool = False  # Died or left before rolling.
    withheld: rolling.Remembered | None = None  # A blind roll, whose consequences would tell its result.

    @property
    def runner(self) -> int | None:
        return self.player

    @property
    def waiting(self) -> bool:
        return self.answer is None and not self.excused


class Call(Struct, frozen=True):
    title: str
    request: Request
    called: tuple[Called, ...]
    blind: bool
    reason: str
    table: int | None
    modifier: int = 0
    advantage: Advantage | None = None
    compares: bool = False  # A call stored without this took `agility>15` to mean `agility 15`.

    @property
    def finished(self) -> bool:
        return not any(one.waiting for one in self.called)

    @property
    def tally(self) -> Counter[str]:
        return Counter(one.answer.outcome for one in self.called if one.answer and one.answer.outcome)


def open_call(
    characters: Sequence[Character], request: Request, *, blind: bool, reason: str, table: int | None
) -> Call:
    if len({character.system for character in characters}) == 1:
        read_request(characters[0].system, request)  # A fault in the line is no one character's.
    prepared = []
    for character in characters:
        require_in_play(character)
        with at(character.name):
            prepared.append(rolling.prepare(character, request))
    _require_alike(prepared, request)
    asked = prepared[0].asked
    wording = Wording(characters[0].system, reason)
    if (run := wording.run_from(0)).parts and run.stop == len(wording.text):
        raise Refusal(
            f"As a reason, {quoted(reason)} would only be shown. "
            f"Put it in the ability option, as in “{asked.trait} {reason}”."
        )
    if reason and asked.reason and fold(reason) != fold(asked.reason):
        raise Refusal(f"That gives two reasons, {quoted(asked.reason)} and {quoted(reason)}. Give just one.")
    names = labels(characters)
    called = tuple(Called(one.id, names[one.id], one.player, one.table) for one in characters)
    reason, modifier = reason or asked.reason, asked.modifier or 0
    return Call(_title(prepared), request, called, blind, reason, table, modifier, asked.advantage, True)


def require_no_target_meant(call: Call, players: Iterable[str]) -> None:
    """For a call that went to the party by default, as `agility 15 Vlobb` would."""
    names = {fold(name) for name in (*players, *(one.name for one in call.called))}
    listed = [piece.strip() for piece in _BETWEEN_NAMES.split(call.reason) if piece.strip()]
    is_name = [fold(piece).lstrip("@") in names or re.fullmatch(r"@\S+", piece) for piece in listed]
    if (fold(call.reason) in names or (listed and all(is_name))) and not QUOTED.search(call.request.ability):
        raise Refusal(
            f"That would call the whole party, with {quoted(call.reason)} as the reason. "
            "Put who should roll in the target option, or party for everyone."
        )


def _require_alike(checks: Sequence[rolling.Check], request: Request) -> None:
    """Characters of several games may each find something else in the same words."""
    meant = {check.trait.name for check in checks}
    typed = fold(split_ability(checks[0].character.system, request.ability)[0])
    if len(meant) > 1 and not all(typed in check.trait.spellings for check in checks):
        raise Refusal(
            f"Among these characters, that could be {listing(sorted(meant), 'or')}. Type more of the name."
        )
    if len({(check.asked.modifier, check.asked.advantage, check.asked.reason) for check in checks}) > 1:
        raise Refusal("These characters' games read that differently. Make a call for each game.")


def _title(checks: Sequence[rolling.Check]) -> str:
    first = checks[0]
    title = f"{first.trait}{f' {first.kind}' if first.asked.chose_kind else ''} check"
    asked = (check.asked.difficulty for check in checks if "difficulty" in check.kind.inputs)
    difficulties = {difficulty for difficulty in asked if difficulty is not None}
    return title + (f", difficulty {listing(sorted(difficulties), 'or')}" if difficulties else "")


def answer(
    call: Call, called: Called, character: Character | None, dice: Dice
) -> tuple[Call, rolling.Result | None]:
    result = None
    if character is None or character.dead or character.deleted or character.pending:
        answered = replace(called, excused=True)
    else:
        request = call.request
        if not call.compares:
            request = replace(request, ability=request.ability.replace(">", " ").replace("=", " "))
        result = rolling.make(rolling.prepare(character, request), dice)
        withheld = rolling.remembered(result) if call.blind and character.system.follows_checks else None
        answered = replace(called, answer=_answer(result), withheld=withheld)
    return replace(call, called=tuple(answered if one == called else one for one in call.called)), result


def _answer(result: rolling.Result) -> Answer:
    name, success = (result.outcome.name, result.outcome.success) if result.outcome else (None, None)
    unused = plain_dice(result.unused) if result.unused else None
    dice = "; ".join(map(plain_dice, (result.roll, *result.rolls.values())))
    return Answer(dice, result.total, result.margin, name, success, result.check.modifiers, unused)
