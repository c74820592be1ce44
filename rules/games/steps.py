"""What a game makes happen: steps, and the triggers and actions that hold them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from rules.dice import Expression, names
from rules.games.named import Named

Who = Literal["player", "referee", "offer"]


Verb = Literal[
    "=",
    "+=",
    "-=",
    "let",
    "gain",
    "lose",
    "item",
    "spend",
    "draw",
    "take",
    "offer",
    "do",
    "say",
    "refuse",
    "die",
    "reroll",
]


@dataclass(frozen=True)
class Step:
    place: str  # In the game's file.
    when: Expression | None
    verb: Verb
    subject: str
    amount: Expression | None = None
    kept_faces: tuple[int, ...] = ()  # In a reroll.

    def speaks_of(self, alias: str) -> bool:
        used = [self.subject, *(name for part in (self.when, self.amount) if part for name in names(part))]
        return not {alias, f"{alias}_max"}.isdisjoint(used)


@dataclass(frozen=True)
class Trigger:
    place: str
    when: Expression
    steps: tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class Action(Named):
    who: Who
    needs: Expression | None
    pick: tuple[str, ...]
    picks: int
    steps: tuple[Step, ...]
    check: str | None  # An ability or skill, checked after the steps.
    kind: str | None
    outcomes: Mapping[str, tuple[Step, ...]]  # By folded name.
    after: tuple[str, ...]  # The kinds of check whose roll it can change.
    repeat: bool  # Taking it leaves the roll open to another second chance.
