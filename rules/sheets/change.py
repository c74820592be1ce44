"""One character's part in an act."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.sheets.character import Character
from rules.sheets.effects import Effect, apply
from rules.sheets.facts import Fact, outcome


class Change(NamedTuple):
    before: Character
    after: Character
    effects: Sequence[Effect]
    facts: Sequence[Fact]
    secret: bool  # Only the character's referees may know of it.

    @classmethod
    def preview(cls, character: Character, effects: Sequence[Effect]) -> "Change":
        after = apply(character, effects)
        return cls(character, after, effects, outcome(character, effects, after), secret=False)
