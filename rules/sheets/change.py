"""One subject's part in an act."""

from collections.abc import Sequence
from typing import Generic, NamedTuple

from typing_extensions import TypeVar

from rules.sheets.character import Character
from rules.sheets.effects import Effect, apply
from rules.sheets.facts import Fact, outcome
from rules.sheets.subject import Subject

# A plain `Change` is to a character. `Change[Subject]` may be to a table.
Changed_co = TypeVar("Changed_co", bound=Subject, default=Character, covariant=True)


class Change(NamedTuple, Generic[Changed_co]):
    before: Changed_co
    after: Changed_co
    effects: Sequence[Effect]
    facts: Sequence[Fact]
    secret: bool  # Only the subject's referees may know of it.

    @staticmethod
    def preview(character: Character, effects: Sequence[Effect]) -> "Change":
        after = apply(character, effects)
        return Change(character, after, effects, outcome(character, effects, after), secret=False)
