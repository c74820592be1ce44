"""From the change that someone typed for a counter to its effect."""

from rules.reading.counters import Wish
from rules.sheets.counters import TO_FULL, CounterValue
from rules.sheets.effects import Count, Drop, Effect, SetCount


def effects(wish: Wish, counter: CounterValue, amount: int) -> list[Effect]:
    """`amount` is the wish's, with any dice rolled."""
    match wish.how:
        case "move" if wish.sign < 0 and not (counter.held or counter.defined):
            return []
        case "move":
            return [Count(counter.key, wish.sign * amount)]
        case "set":
            return [SetCount(counter.key, wish.sign * amount, wish.maximum)]
        case "fill":
            return [Count(counter.key, TO_FULL)]
        case "clear":
            return [Drop("counters", counter.key)] if counter.held else []
