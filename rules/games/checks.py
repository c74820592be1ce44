"""A game's kinds of check."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rules.dice import Expression, names
from rules.games.named import Named
from rules.games.steps import Step


@dataclass(frozen=True)
class Outcome:
    name: str
    start: float
    success: bool
    when: Expression | None = field(default=None, hash=False)  # In place of `start`.
    steps: tuple[Step, ...] = field(default=(), hash=False)


@dataclass(frozen=True)
class Difficulties:
    lowest: int
    highest: int
    default: int | None
    named: Mapping[str, int]
    about: str


@dataclass(frozen=True, eq=False)
class CheckKind(Named):
    roll: Expression
    add: Expression | None
    target: Expression | None
    under: bool
    difficulties: Difficulties
    always_pass: tuple[int, ...]
    always_fail: tuple[int, ...]
    outcomes: tuple[Outcome, ...]  # Best first, or with `when`, as in the file.
    total: Expression | None = None
    rolls: Mapping[str, Expression] = field(default_factory=dict)
    no_dice: Expression | None = None
    advantage: Expression | None = None
    disadvantage: Expression | None = None
    steps: tuple[Step, ...] = ()

    @cached_property
    def throws(self) -> Mapping[str, Expression]:
        """`roll`, and what may take its place."""
        keys = ("roll", "no_dice", "advantage", "disadvantage")
        return {key: formula for key in keys if (formula := getattr(self, key))}

    @cached_property
    def judged_by(self) -> tuple[Expression, ...]:
        """The formulas that see the dice."""
        return tuple(filter(None, (self.total, *(outcome.when for outcome in self.outcomes))))

    @cached_property
    def plain(self) -> bool:
        """The total of `roll` is all that there is to know."""
        return not (self.judged_by or self.rolls or len(self.throws) > 1)

    @cached_property
    def adds_rank_to_score(self) -> bool:
        formulas = filter(None, (self.roll, self.add, self.total, self.target))
        return {"score", "rank"} <= {name for formula in formulas for name in names(formula)}

    @cached_property
    def rolled_with(self) -> tuple[str, ...]:
        return names(self.roll)

    @cached_property
    def needs_difficulty(self) -> bool:
        formulas = (self.target, *(outcome.when for outcome in self.outcomes))
        return any("difficulty" in names(formula) for formula in formulas if formula)

    @cached_property
    def inputs(self) -> frozenset[str]:
        formulas = (*self.throws.values(), *self.rolls.values(), self.add, self.target, *self.judged_by)
        return frozenset(name for formula in formulas if formula is not None for name in names(formula))

    @cached_property
    def fingerprint(self) -> int:
        """Changes with how the check is rolled and judged, and with its steps, but not with its wording."""
        outcomes = [(one.name, one.start, one.success, str(one.when)) for one in self.outcomes]
        steps = [
            [(str(step.when), step.verb, step.subject, str(step.amount)) for step in each]
            for each in (self.steps, *(one.steps for one in self.outcomes))
        ]
        formulas = [*self.throws.values(), *self.rolls.values(), self.add, self.target, self.total]
        rules = list(map(str, formulas)), self.under, self.always_pass, self.always_fail, outcomes, steps
        return zlib.crc32(repr(rules).encode())
