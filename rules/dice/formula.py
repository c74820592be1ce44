"""Works out dice-free formulas, such as a game's."""

from typing import Protocol

from rules.allowance import STEPS, spend
from rules.dice.analysis import walk
from rules.dice.arithmetic import COMPARISONS, Calculator
from rules.dice.limits import within_limit
from rules.dice.tree import Comparison, Expression, Name

_STEPS_TO_BEGIN, _STEPS_A_PART = 10, 2


class Numbers(Protocol):
    """A scope without macros."""

    def value(self, name: str) -> int: ...
    def look_up(self, name: str, argument: int) -> int: ...


def evaluate(expression: Expression, numbers: Numbers) -> int:
    """A comparison gives 1 or 0."""
    calculator = _WithNumbers(numbers)
    value = calculator.value(expression)
    spend(STEPS, _STEPS_TO_BEGIN + _STEPS_A_PART * calculator.parts)
    return within_limit(value)


def steps_for(expression: Expression) -> int:
    """What `evaluate` pays."""
    return _STEPS_TO_BEGIN + _STEPS_A_PART * sum(1 for _ in walk(expression))


class _WithNumbers(Calculator):
    scope: Numbers
    parts = 0

    def value(self, node: Expression) -> int:
        self.parts += 1
        if isinstance(node, Name):
            return self.scope.value(node.name)
        if isinstance(node, Comparison):
            return int(COMPARISONS[node.operator](self.value(node.left), self.value(node.right)))
        return super().value(node)
