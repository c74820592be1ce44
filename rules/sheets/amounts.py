"""An amount of damage or healing: a number, or dice that give one total."""

from collections.abc import Callable
from functools import lru_cache

from rules.dice import Dice, Expression, Roll, Scope, bounds, is_test, roll
from rules.dice.ranges import require_throwable
from rules.doubts import unasked
from rules.errors import Refusal
from rules.games.system import MOST_POINTS
from rules.messages import say
from rules.names import quoted
from rules.reading.rolls import parse
from rules.reading.text import Text
from rules.reading.tokens import keys_of

_MOST_RECURRING = 1000


@lru_cache(maxsize=1024)
@unasked()
def read_amount(text: str) -> Expression:
    """For text that is kept, and read again when nobody is there to ask."""
    return ask_amount(text)


def ask_amount(text: str, knows: Callable[[str], bool] = bool) -> Expression:
    if keys_of(text)[:1] == ("-",):
        raise Refusal(say("An amount cannot be negative. Use /damage to take points and /heal to give them."))
    if " " in text.strip() and any(Text(text, "amounts").each("to_full")):
        raise Refusal(say("An amount is a number or dice. To /heal everything, type just “full”."))
    if is_test(expression := parse(text, knows)):
        raise Refusal("An amount is a number or dice that give one total, such as 2d6+1. Leave out the test.")
    return expression


def is_full(text: str) -> bool:
    return bool(Text(text, "amounts").whole("full"))


def roll_amount(amount: Expression, dice: Dice, scope: Scope) -> tuple[int, Roll]:
    result = roll(amount, dice, scope)
    if result.success is not None or result.total > MOST_POINTS:
        raise Refusal(f"An amount is one total, up to {MOST_POINTS:,}. Try something like 2d6+1.")
    return max(0, result.total), result


def require_always_rollable(text: str) -> None:
    """For an amount that is rolled later, when a refusal would hold up a fight."""

    def no_names(name: str, *_: int) -> tuple[int, int]:
        raise Refusal(f"Use a number or plain dice here, such as 1d4, in place of {quoted(name)}.")

    amount = read_amount(text)
    if bounds(amount, no_names, no_names)[1] > _MOST_RECURRING:
        raise Refusal(f"That could deal more than {_MOST_RECURRING:,} a round. Use fewer dice.")
    require_throwable(amount, lambda part: bounds(part, no_names, no_names))
