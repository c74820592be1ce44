"""Counts of the ways to reach each total, as polynomials with exact integer coefficients.

The total is the exponent, so adding independent rolls is multiplying their tallies. A `Sketch` has the
same operations but holds only sizes: running an algorithm on sketches prices it before any work is done.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from math import log2
from operator import add, sub
from typing import Protocol, Self

from rules.dice.budget import Budget, addition_cost, check_size, product_cost

Run = tuple[range, int]
"""Consecutive totals, and the ways to reach each one."""

OPERATION_COST = 3_500
_EMPTY_COST = 1_000


class Polynomial(Protocol):
    def __bool__(self) -> bool: ...
    def __add__(self, other: Self) -> Self: ...
    def __mul__(self, other: Self) -> Self: ...
    def __pow__(self, exponent: int) -> Self: ...
    def scaled(self, factor: int, shift: int = 0) -> Self: ...
    def plus(self, ways: int) -> Self: ...


class Tally:
    __slots__ = ("low", "ways")

    def __init__(self, low: int, ways: list[int]) -> None:
        self.low = low
        self.ways = ways

    @classmethod
    def of(cls, runs: Sequence[Run]) -> Tally:
        low, length = _extent(runs)
        steps = [0] * (length + 1)
        for totals, ways in runs:
            steps[totals.start - low] += ways
            steps[totals.stop - low] -= ways
        return cls(low, list(accumulate(steps[:-1])))

    def possible(self) -> dict[int, int]:
        return {total: ways for total, ways in enumerate(self.ways, self.low) if ways}

    def __bool__(self) -> bool:
        return bool(self.ways)

    def __add__(self, other: Tally) -> Tally:
        if not self.ways or not other.ways:
            return self or other
        lower, upper = (self, other) if self.low <= other.low else (other, self)
        start = upper.low - lower.low
        stop = start + len(upper.ways)
        ways = lower.ways + [0] * (stop - len(lower.ways))
        ways[start:stop] = map(add, ways[start:stop], upper.ways)
        return Tally(lower.low, ways)

    def __mul__(self, other: Tally) -> Tally:
        """Multiplies by the shorter one's steps and sums them up again: a fair die has only two steps."""
        long, short = (self, other) if len(self.ways) >= len(other.ways) else (other, self)
        if len(short.ways) <= 1:
            return long.scaled(short.ways[0], short.low) if short.ways else short
        length = len(long.ways)
        changes = [0] * (length + len(short.ways))
        for start, step in enumerate(short.steps()):
            if step:
                changes[start : start + length] = _add_multiple(
                    changes[start : start + length], long.ways, step
                )
        changes.pop()
        return Tally(self.low + other.low, list(accumulate(changes)))

    def __pow__(self, exponent: int) -> Tally:
        """Each coefficient of f = pⁿ follows from a few earlier ones, by p·f′ = n·p′·f.

        Both sides are multiplied by (1 − x)², which cancels the terms wherever p is level.
        """
        if exponent <= 1 or not self.ways:
            return self if exponent else Tally(0, [1])
        steps = [*self.steps(), 0]
        terms = []
        for back in range(1, len(steps)):
            step, earlier = steps[back], steps[back - 1]
            if step or earlier:
                fixed = exponent * (back * step - (back - 2) * earlier) + back * (step - earlier)
                terms.append((-back, fixed, step - earlier))
        ways = [0] * len(steps) + [steps[0] ** exponent]
        for index in range(1, (len(self.ways) - 1) * exponent + 1):
            total = 0
            for back, fixed, slope in terms:
                total += (fixed - slope * index) * ways[back]
            ways.append(total // (index * steps[0]))
        return Tally(self.low * exponent, ways[len(steps) :])

    def scaled(self, factor: int, shift: int = 0) -> Tally:
        return Tally(self.low + shift, self.ways if factor == 1 else [ways * factor for ways in self.ways])

    def plus(self, ways: int) -> Tally:
        """With this many more ways to reach zero."""
        return (
            self + Tally(0, [ways]) if self.low <= 0 else Tally(0, [ways, *[0] * (self.low - 1), *self.ways])
        )

    def steps(self) -> list[int]:
        return list(map(sub, [*self.ways, 0], [0, *self.ways]))


class Sketch:
    """The size of a tally. Each operation charges the budget for what the real one would cost."""

    __slots__ = ("bits", "budget", "length", "low", "steps")

    def __init__(self, budget: Budget, low: int, length: int, steps: int, bits: float, cost: float) -> None:
        check_size(length, bits)
        budget.spend(OPERATION_COST + cost)
        self.budget = budget
        self.low = low
        self.length = length
        self.steps = steps if steps <= length else length + 1
        self.bits = bits

    @classmethod
    def of(cls, budget: Budget, runs: Sequence[Run]) -> Sketch:
        low, length = _extent(runs)
        bits = log2(sum(len(totals) * ways for totals, ways in runs) or 1)
        return cls(
            budget, low, length, 2 * len(runs), bits, 2 * OPERATION_COST + length * addition_cost(bits)
        )

    def __bool__(self) -> bool:
        return self.length > 0

    def __add__(self, other: Sketch) -> Sketch:
        if not self.length or not other.length:
            self.budget.spend(_EMPTY_COST)
            return self or other
        low = min(self.low, other.low)
        length = max(self.low + self.length, other.low + other.length) - low
        bits = max(self.bits, other.bits)
        cost = (other if self.low <= other.low else self).length * addition_cost(bits) + length * 10
        return Sketch(self.budget, low, length, self.steps + other.steps, bits, cost)

    def __mul__(self, other: Sketch) -> Sketch:
        long, short = (self, other) if self.length >= other.length else (other, self)
        if not short.length:
            self.budget.spend(_EMPTY_COST)
            return short
        low, length, bits = self.low + other.low, self.length + other.length - 1, self.bits + other.bits
        product = product_cost(long.bits, short.bits)
        if short.length == 1:
            return Sketch(self.budget, low, length, long.steps, bits, length * product)
        addition = addition_cost(bits)
        cost = short.steps * (500 + long.length * (product + addition)) + (length + short.length) * addition
        return Sketch(self.budget, low, length, length + 1, bits, cost)

    def __pow__(self, exponent: int) -> Sketch:
        if exponent <= 1 or not self.length:
            return self if exponent else Sketch(self.budget, 0, 1, 2, 0, 0)
        length, bits = (self.length - 1) * exponent + 1, self.bits * exponent
        term = 50 + product_cost(bits, self.bits + 10) + addition_cost(bits)
        terms = min(2 * self.steps - 1, self.length + 1)
        cost = product_cost(bits / 2, bits / 2) + self.length * 150 + (length - 1) * (terms + 2) * term
        return Sketch(self.budget, self.low * exponent, length, length + 1, bits, cost)

    def scaled(self, factor: int, shift: int = 0) -> Sketch:
        extra = abs(factor).bit_length() - 1
        cost = 0 if factor == 1 else self.length * product_cost(self.bits, extra)
        return Sketch(self.budget, self.low + shift, self.length, self.steps, self.bits + extra, cost)

    def plus(self, ways: int) -> Sketch:
        low = min(self.low, 0)
        length = max(self.low + self.length, 1) - low
        bits = max(self.bits, ways.bit_length())
        return Sketch(self.budget, low, length, self.steps + 2, bits, length * 20 + product_cost(bits, 500))


def _extent(runs: Sequence[Run]) -> tuple[int, int]:
    if not runs:
        return 0, 0
    low = min([totals.start for totals, _ in runs])
    return low, max([totals.stop for totals, _ in runs]) - low


def _add_multiple(totals: list[int], ways: list[int], factor: int) -> list[int]:
    if factor in (1, -1):
        return list(map(add if factor == 1 else sub, totals, ways))
    return [total + each * factor for total, each in zip(totals, ways, strict=True)]
