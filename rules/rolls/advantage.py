"""Advantage: the better of two whole rolls. Disadvantage is the worse.

These are its odds for a plain check. results.py chooses between two rolls, and cases.py has the other odds.
"""

from collections.abc import Callable
from enum import Enum

from rules.dice import Distribution
from rules.dice.budget import Budget, check_size, product_cost

Merit = Callable[[int], tuple[int, ...]]
"""How good a total of the dice is. No two totals are equally good."""

_RANKING_COST = 3_000


class Advantage(Enum):
    BETTER = "adv"
    WORSE = "dis"

    def odds(self, once: Distribution, merit: Merit, budget: int) -> Distribution:
        bits = once.total.bit_length()
        check_size(len(once.weights), 2 * bits)
        Budget(budget).spend(len(once.weights) * (_RANKING_COST + product_cost(bits, bits)))
        weights, beaten = dict(once.weights), 0
        for total in sorted(weights, key=merit, reverse=self is Advantage.WORSE):
            # It counts if both rolls show it, or either does and the other gives way to it.
            ways = weights[total]
            weights[total] = ways * (ways + 2 * beaten)
            beaten += ways
        return Distribution.of(weights, once.cut)
