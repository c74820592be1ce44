"""Undo: from a checkpoint, the later changes are applied again without the one taken back."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from rules.errors import Refusal
from rules.messages import say
from rules.sheets.character import Character
from rules.sheets.creation import require_nothing_dropped
from rules.sheets.effects import Effect, apply
from rules.sheets.sheet import EVERY_FIELD, Sheet, TableSheet
from rules.sheets.subject import S, Subject, Table

_FEWEST_BETWEEN_CHECKPOINTS = 32
_BYTES_A_CHANGE = 8


class Checkpoint(Struct, frozen=True, omit_defaults=True):
    """The part of a subject that Undo restores."""

    name: str
    sheet: Sheet
    deleted: bool = False
    away: bool = False

    @classmethod
    def of(cls, subject: Subject) -> "Checkpoint":
        if isinstance(subject, Table):
            return TableCheckpoint(subject.name, subject.sheet)
        return cls(**{key: getattr(subject, key) for key in cls.__struct_fields__})

    def restored_to(self, subject: S) -> S:
        return replace(subject, **asdict(self))


class TableCheckpoint(Checkpoint, frozen=True):
    sheet: TableSheet  # type: ignore[assignment]

    def restored_to(self, subject: S) -> S:
        return replace(subject, sheet=self.sheet)


class PastChange(NamedTuple):
    effects: Sequence[Effect]
    checkpoint: Checkpoint | None  # The character before these effects.


class Obstacle(Refusal):
    """A later step that could not have happened as it did."""

    def __init__(self, step: int) -> None:
        super().__init__("A later change depends on that one. Undo the later one first.")
        self.step = step


def checkpoint_is_due(character: Subject) -> bool:
    """A larger sheet is saved less often, so that checkpoints add a few bytes to a change at most.

    One is also due under a new edition of the game, where the earlier effects might come out differently.
    """
    if character.edition != character.system.edition:
        return True
    if character.changes % _FEWEST_BETWEEN_CHECKPOINTS:
        return False
    if isinstance(character, Table) and character.apart:  # Each of its changes is as large as its sheet.
        return True
    spacing = 1 << (len(msgspec.json.encode(character.sheet)) // _BYTES_A_CHANGE).bit_length()
    return character.changes % spacing == 0


def without(current: Subject, steps: Sequence[PastChange], taken_back: Container[int]) -> list[Checkpoint]:
    """The character before each step, and lastly now, had some of the steps never been made.

    The first step has a checkpoint, and the last led to `current`.
    """
    start = _start(current, steps)
    try:
        whole = _replay(start, steps, ())[-1]
    except Obstacle:
        whole = None
    if whole is None or _unordered(whole.sheet) != _unordered(current.sheet):
        raise _no_longer_adds_up(current)
    *earlier, undone = _replay(start, steps, taken_back)
    # What the change had no part in stays as it is today, even where the history does not hold it.
    undone = replace(
        Checkpoint.of(current),
        **{key: value for key, value in asdict(undone).items() if value != getattr(whole, key)},
    )
    if isinstance(current, Character) and not undone.deleted:
        require_nothing_dropped(undone.restored_to(current), npc=current.npc)
    return [*earlier, undone]


def _no_longer_adds_up(subject: Subject) -> Refusal:
    if isinstance(subject, Table):
        return Refusal(
            say(
                "{name} has been changed since in a way that Undo cannot follow. Set it right by hand.",
                name=subject,
            )
        )
    return Refusal(
        say(
            "The changes since then no longer add up to {name}'s sheet, as happens after an update of "
            "the game or the bot. Set it right with /damage, /heal or /character edit.",
            name=subject,
        )
    )


def _start(current: Subject, steps: Sequence[PastChange]) -> Subject:
    """Any score that the game has gained since is filled in, as it was first known."""
    checkpoints = [step.checkpoint for step in steps if step.checkpoint]
    if not isinstance(current, Character):
        return checkpoints[0].restored_to(current)
    scores = dict(current.sheet.scores)
    for checkpoint in reversed(checkpoints):
        scores |= checkpoint.sheet.scores
    return checkpoints[0].restored_to(current).with_sheet(scores=scores)


def _replay(character: Subject, steps: Sequence[PastChange], left_out: Container[int]) -> list[Checkpoint]:
    passed = [Checkpoint.of(character)]
    for number, step in enumerate(steps):
        try:
            character = character if number in left_out else apply(character, step.effects)
        except Refusal:
            raise Obstacle(number) from None
        passed.append(Checkpoint.of(character))
    return passed


def _unordered(sheet: Sheet | TableSheet) -> list[object]:
    fields = (EVERY_FIELD[key] for key in sheet.__struct_fields__)
    return [set(field.of(sheet)) if field.shape == "entries" else field.of(sheet) for field in fields]
