"""From the change that someone typed for a counter to its effect."""

import re
from typing import Literal, NamedTuple

from rules.amounts import read_amount
from rules.dice import Expression
from rules.errors import Refusal
from rules.names import fold, one_line, quoted
from rules.sheets.counters import LARGEST, TO_FULL, CounterValue
from rules.sheets.effects import Count, Drop, Effect, SetCount

_FORMS = "Type +2, -1, 5, 12/12 for one with a maximum, dice such as +1d6, or clear."
_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}
_NUMBER = r"\d{1,3}(?:,\d{3})+|\d+"


class Wish(NamedTuple):
    how: Literal["move", "set", "fill", "clear"]
    amount: int | Expression = 0
    sign: int = 1
    maximum: int | None = None


def read_wish(text: str) -> Wish:
    if fold(text) in ("clear", "remove", "delete"):
        return Wish("clear")
    if fold(text) in ("full", "max"):
        return Wish("fill")
    setting, sign, rest = re.findall(r"(?i)(= ?|to )?([-+−–]?) ?(.*)", one_line(text))[0]
    how: Literal["move", "set"] = "move" if sign and not setting else "set"
    if plain := re.fullmatch(rf"({_NUMBER})(?: ?(?:/|of) ?({_NUMBER}))?", rest):
        value, maximum = (int(part.replace(",", "")) if part else None for part in plain.groups())
        if max(value or 0, maximum or 0) > LARGEST or maximum == 0 or (maximum and how == "move"):
            raise Refusal(f"{quoted(text)} does not fit a counter, which holds up to {LARGEST:,}. {_FORMS}")
        return Wish(how, value or 0, _SIGNS.get(sign, 1), maximum)
    try:
        if sign or re.match(r"(?i)\d*d\d", rest):
            return Wish(how, read_amount(rest), _SIGNS.get(sign, 1))
    except Refusal:
        pass
    raise Refusal(f"Could not read {quoted(text)}. {_FORMS}")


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
