"""A change to a counter, such as `-1d4` or `12/12`, and a list of counters: `Ammo 12/12; debt: 500`."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rules.errors import Refusal
from rules.messages import say
from rules.names import quoted
from rules.reading.cursor import Cursor

_LONGEST_VALUE = 16  # In tokens.


class Wish(NamedTuple):
    how: Literal["move", "set", "fill", "clear"]
    amount: int | str = 0  # Text is a roll.
    sign: int = 1
    maximum: int | None = None


def read_wish(text: str, largest: int) -> Wish:
    cursor = Cursor(text)
    if (word := cursor.says("counters.clear", "counters.fill")) and cursor.done:
        return Wish("clear" if word == "counters.clear" else "fill")
    if not (wish := _wish(cursor.part(0), largest)):
        raise Refusal(
            say(
                "{text} does not fit a counter. Type +2, -1, 5, 12/12 for one with a maximum, "
                "dice such as +1d6, or clear. A counter holds up to {largest:,}.",
                text=quoted(text),
                largest=largest,
            )
        )
    return wish


def read_counters(text: str, largest: int) -> Iterator[tuple[str, int, int | None]]:
    """Each name, value and any maximum."""
    for part in Cursor(text).split(",", ";", "\n"):
        for end in range(max(1, len(part.tokens) - _LONGEST_VALUE), len(part.tokens)):
            rest = part.part(end)
            is_apart = rest.take(":", "=") or not rest.peek().joined
            is_dash = rest.peek().key == "-" and not rest.peek(1).joined
            if is_apart and not is_dash and (wish := _wish(rest, largest)) and isinstance(wish.amount, int):
                yield part.typed(0, end), wish.sign * wish.amount, wish.maximum
                break
        else:
            raise Refusal(say("{text} is not a counter. Write it like Ammo 5/12.", text=quoted(part.typed())))


def _wish(cursor: Cursor, largest: int) -> Wish | None:
    is_set, mark = cursor.says("counters.set"), cursor.take("+", "-")
    wish = Wish("move" if mark and not is_set else "set", sign=-1 if mark and mark.key == "-" else 1)
    rest, is_dice = cursor.typed(cursor.at), cursor.peek().kind == "dice"
    value = cursor.number()
    maximum = (cursor.number() or 0) if value is not None and cursor.says("counters.out_of") else None
    if value is None or not cursor.done:
        return wish._replace(amount=rest) if rest and (mark or is_dice) else None
    fits = max(value, maximum or 0) <= largest and (maximum is None or (maximum and wish.how == "set"))
    return wish._replace(amount=value, maximum=maximum) if fits else None
