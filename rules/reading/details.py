"""What a thing's brackets hold. A piece is a rule only if all of it reads as one, or if it starts with dice.

To add a detail, list its forms under [details] in the vocabulary, and give `Item` a field of that name.
It is then read, held to the field's bounds and written back. Add it to `Item.key` and to the card as well.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from rules.reading.cursor import Cursor
from rules.reading.vocabulary import vocabulary

Details = dict[str, Any]  # By the name of a thing's field.

_OPERATORS = "+", "-", "*", "/"
_KEEP = {"things.best": "kh1", "things.worst": "kl1"}


class GameWords(NamedTuple):
    is_name: Callable[[str], bool]  # Whether a formula can use it, as in `d6+str`.
    damage: Callable[[str], str | None]  # A formula as it is kept, if it can be damage.
    details: Callable[[str], Details]  # What a whole piece means in this game, such as a skill.


def read_details(name: str, pieces: Iterable[str], game: GameWords) -> Details:
    """What is not understood is kept as a note, as is a second value for the same field."""
    details, notes, words = Details(), list[str](), Cursor(name)
    heals = any(words.part(place).says("things.healing") for place in range(len(words.tokens)))
    last_word = words.typed(-1)
    for piece in pieces:
        whole = f"{last_word} {piece}" if piece.isdecimal() else piece  # `Leather armour (1)`
        found = _rule(Cursor(whole), game) or _damage(Cursor(piece), game)
        if not found or found.keys() & details.keys() or (heals and "damage" in found):
            found = {"note": piece}
        notes += filter(None, [found.pop("note", "")])
        details |= found
    return details | {"note": ", ".join(notes)}


def _rule(piece: Cursor, game: GameWords) -> Details:
    form, numbers = list[str](), list[int]()
    while not piece.done:
        if piece.peek().kind == "number" and (number := piece.number()) is not None:
            form.append("#")
            numbers.append(number)
        elif not piece.take(":"):
            form.append(piece.step().key)
    match vocabulary().section("details").meanings.get(tuple(form)), numbers:
        case "uses", [left, uses]:
            return {"uses": uses, "used": uses - left} if 1 <= left <= uses else {}
        case "damage", [number]:
            return {"damage": str(number)}
        case "worn", []:
            return {"stowed": False}
        case field, _ if field and len(numbers) == form.count("#"):
            return {field: numbers[0] if numbers else True}
    return game.details(piece.typed())


def _damage(piece: Cursor, game: GameWords) -> Details:
    """`2d6 shooting`, `d4 and poisoned`, `b[2d8]+2 damage`."""
    if piece.says("things.damage"):
        piece.take(":")
    keep = _KEEP.get(piece.says(*_KEEP) or "", "")
    dice = piece.bracketed() if keep else Cursor(piece.text, [piece.step()])
    if not (dice and dice.kind("dice")):
        return {}
    start = piece.at
    while _continues_formula(piece.part(piece.at), game):
        piece.take(*_OPERATORS)
        if not piece.bracketed():
            piece.step()
    damage = game.damage(dice.typed(0, 1) + keep + dice.typed(1) + piece.typed(start, piece.at))
    if not damage or piece.says("things.not_damage", "things.healing"):
        return {}
    piece.says("things.damage")
    rest = piece.part(piece.at)
    if rest.part(-1).says("things.damage") and not game.details(sort := rest.typed(0, -1)):
        return {"damage": damage, "note": sort}  # `d6 fire damage`
    return (_rule(rest, game) or {"note": rest.typed()}) | {"damage": damage}


def _continues_formula(rest: Cursor, game: GameWords) -> bool:
    """The `/d8` in `d6/d8` is other dice, and `+1 to hit` is no damage."""
    if not (operator := rest.take(*_OPERATORS)):
        return rest.peek().joined and not rest.says("things.damage")
    operand = rest.step()
    if operand.kind == "word":
        return game.is_name(operand.key) or rest.peek().key in ("(", "_")
    is_other_dice = operator.key == "/" and operand.kind == "dice"
    return bool(operand.key) and not is_other_dice and not rest.says("things.bonus_for")
