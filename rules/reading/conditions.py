"""A condition as it is said: `Bleeding for 2 rounds`, or `Poisoned (1d4 damage a round, -2 to checks)`."""

from collections.abc import Container
from typing import Literal, NamedTuple

from rules.doubts import ask
from rules.errors import Refusal
from rules.messages import say
from rules.names import fold, quoted
from rules.reading.cursor import Cursor

Part = Literal["rounds", "damage", "modifier"]

_AROUND_A_NAME = ("(", ")", "[", "]", ",", ";", ":", "-", ".")


class TypedCondition(NamedTuple):
    name: str
    parts: dict[Part, str]  # Each is a whole number in digits, or dice.


class _Clause(NamedTuple):
    first: int
    end: int
    amount: str
    readings: tuple[Part, ...]
    sure: bool


def read_condition(typed: str, given: dict[Part, str], known: Container[str] = ()) -> TypedCondition:
    """`given` is what the command's options say. A `known` name, folded, may hold numbers."""
    cursor, clauses = Cursor(typed), list[_Clause]()
    while not cursor.done and fold(typed) not in known:
        if clause := _clause(cursor):
            clauses.append(clause)
        elif cursor.quoted() is None:
            cursor.step()
    parts, taken = dict(given), [one for one in clauses if one.sure]
    for clause in taken:
        if (other := parts.setdefault(clause.readings[0], clause.amount)) != clause.amount:
            words = quoted(cursor.typed(clause.first, clause.end))
            raise Refusal(
                say("That gives both {words} and {other}. Give just one.", words=words, other=other)
            )
    for clause in clauses if fold(_name(cursor, taken)) not in known else ():
        if not clause.sure:
            meanings: dict[str, Part | None] = {
                _label(one, clause.amount): one for one in clause.readings if one not in parts
            }
            as_written, words = say("It is part of the name"), quoted(cursor.typed(clause.first, clause.end))
            question = say("What is {words} in {typed}?", words=words, typed=quoted(typed))
            if part := ask(question, meanings | {as_written: None}, as_written=as_written):
                parts[part], taken = clause.amount, [*taken, clause]
    return TypedCondition(_name(cursor, taken), parts)


def _clause(cursor: Cursor) -> _Clause | None:
    first = cursor.at
    cursor.says("conditions.lasting")
    if cursor.says("conditions.this_round"):
        return _Clause(first, cursor.at, "1", ("rounds",), sure=False)
    is_lasting, in_digits = cursor.at > first, not cursor.peek().key.isalpha()
    if (amount := "1" if cursor.says("common.a") else _amount(cursor)) is None:
        cursor.at = first + (cursor.peek().kind == "number" and not is_lasting)  # As in 1.5.
        return _Clause(first, cursor.at, "", (), sure=False) if cursor.at > first else None
    is_signed = amount[0] in "+-"
    if not is_signed and cursor.says("conditions.rounds"):
        return _Clause(first, cursor.at, amount, ("rounds",), sure=True)
    if is_signed and amount[1:].isdecimal() and cursor.says("conditions.to_checks"):
        return _Clause(first, cursor.at, amount.lstrip("+"), ("modifier",), sure=True)
    is_damage, is_each_round = cursor.says("conditions.damage"), cursor.says("conditions.each_round")
    if is_damage or is_each_round:  # `+2 damage` and `2 a round` may well be a blessing.
        sure = bool(is_damage and is_each_round and not is_signed)
        return _Clause(first, cursor.at, amount.lstrip("+-"), ("damage",), sure)
    if cursor.says("conditions.turns"):  # In some games, a turn is ten minutes.
        return _Clause(first, cursor.at, amount.lstrip("+-"), ("rounds",), sure=False)
    if not in_digits:  # A number in words counts only beside an instruction.
        cursor.at = first
        return None
    if is_signed:
        return _Clause(
            first, cursor.at, amount.lstrip("+"), ("modifier",) if amount[1:].isdecimal() else (), sure=False
        )
    # As in `10 minutes`, which no part of a condition can count.
    is_counting = cursor.peek().kind == "word" and not _is_clause(cursor.part(cursor.at))
    return _Clause(first, cursor.at, amount, () if is_counting else ("rounds", "damage"), sure=False)


def _is_clause(cursor: Cursor) -> bool:
    return bool(cursor.says("conditions.lasting", "common.and"))


def _amount(cursor: Cursor) -> str | None:
    start = cursor.at
    is_apart = not cursor.peek().joined or cursor.peek(-1).kind == "mark"
    sign = cursor.take("+", "-") if is_apart and cursor.peek(1).joined else None
    if cursor.kind("dice"):
        while (
            cursor.peek().key in ("+", "-")
            and cursor.peek().joined
            and cursor.peek(1).kind in ("dice", "number")
        ):
            cursor.at += 2
        return "".join(token.key for token in cursor.tokens[start : cursor.at])
    if (number := cursor.number()) is None:
        cursor.at = start
        return None
    return f"{sign.key if sign else ''}{number}"


def _label(part: Part, amount: str) -> str:
    if part == "modifier":
        return say("{amount:+} to checks", amount=int(amount))
    if part == "damage":
        return say("{amount} damage a round", amount=amount)
    return say("It lasts a round") if amount == "1" else say("It lasts {amount} rounds", amount=amount)


def _name(cursor: Cursor, taken: list[_Clause]) -> str:
    """What the clauses leave, without the marks and words that joined them to it."""
    edges = [0, *sorted(edge for one in taken for edge in (one.first, one.end)), len(cursor.tokens)]
    pieces = []
    for first, end in zip(edges[::2], edges[1::2], strict=True):
        rest = cursor.part(first, end)
        while first and (rest.take(*_AROUND_A_NAME) or rest.says("common.and", "conditions.of")):
            pass
        while end < len(cursor.tokens) and rest.at < len(rest.tokens) and _is_joiner(rest.part(-1)):
            rest.tokens = rest.tokens[:-1]
        pieces.append(rest.typed(rest.at))
    name = Cursor(" ".join(filter(None, pieces)))
    inside = name.quoted()
    return inside if inside is not None and name.done else name.text


def _is_joiner(cursor: Cursor) -> bool:
    return bool(cursor.take("(", "[", ",", ";", ":", "-") or cursor.says("common.and"))
