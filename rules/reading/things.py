"""Things as people write them: `3 torches, Pistol (2d6, ballistic pistol), 2d6 arrows`."""

from typing import NamedTuple

from rules.dice import Expression, parse_formula
from rules.errors import Refusal
from rules.messages import say
from rules.names import one_line, quoted
from rules.reading.cursor import Cursor
from rules.reading.details import Details, GameWords, read_details
from rules.reading.shapes import Shape, Term, shape_of

_LONGEST = 500  # In characters, with its details.
_MEANINGS = "things.all", "things.times", "things.uses_of", "things.money", "things.size", "things.sort"
_COUNT = "[number spelt dice a all]"
# `and` parts two things after a bracket or before a count, and so not in `flint and steel`.
_AND = f"(?<=brackets) space and | space and (?=space {_COUNT} times? space)"
_THING = f"(?![comma space]) ([and minus star bullet] space)? (?P<it> ((?!space? comma | {_AND}) .)+)"
_COUNT_FIRST = (
    f"plus? (?P<count> {_COUNT}) ((?<=all) space the)?"
    "(space? star space? | space? times space | space (?!size (?!number)) | (?=money $))"
    "(?P<uses> uses_of space (the space)?)? (?P<name> .+)"
)
_COUNT_LAST = "(?P<name> .+?) ((space [times star] | colon) space? | star) (?P<count> [number dice])"
_MONEY = "(?P<name> money) space? (?P<count> number)"
_AFTER_PLURAL = "(?P<name> .+) space (?P<count> number)"
_BEFORE_SORT = ".{0,30} [word capital money size sort]"
_DAMAGE_LAST = "(?P<name> .* [^number dice times star colon]) space (?P<dice> dice)"


class TypedThing(NamedTuple):
    name: str
    details: Details
    quantity: int | Expression | None = None  # None if they did not say.
    everything: bool = False
    of_uses: bool = False


def each_thing(text: str) -> list[Shape]:
    things: list[Shape] = []
    for part in _shape(text.replace("\t", " ")).parts(_THING):
        if len(str(part)) > _LONGEST:
            raise Refusal(say("{text} is too long for one thing. Shorten it.", text=quoted(str(part))))
        part = part[:-1] if str(part).endswith(".") else part
        is_sort = things and part.fits("sort (space? brackets .*)?") and things[-1].fits(_BEFORE_SORT)
        if is_sort and text[: part.terms[0].start].rstrip().endswith(","):
            part = _shape(f"{things.pop()} {part}")
        things.append(part)
    return things


def readings_of(shape: Shape, game: GameWords) -> list[TypedThing]:
    """Each way to take one thing. Where nobody can be asked, it is the first."""
    if drawn := shape.fits("dice space (?P<rolled> brackets) space (?P<name> [word capital money] .*)"):
        rolled = str(drawn["rolled"])[1:-1]  # As /draw shows `2d6 (7) arrows`.
        shape = _shape(f"{rolled} {drawn['name']}") if rolled.isdecimal() else shape
    insides = [Cursor(one_line(str(brackets)[1:-1])) for brackets in shape.parts("brackets")]
    pieces = [piece.typed() for inside in insides for piece in inside.split(",", ";")]
    if insides:
        shape = _shape(one_line(" ".join(map(str, shape.parts("[^brackets]+")))))
    if last := shape.fits(_DAMAGE_LAST):
        shape, pieces = last["name"], [str(last["dice"]), *pieces]
    if not (found := _counted(shape)):
        return [_uncounted(shape, pieces, game)]
    name, (count,) = str(found["name"]), found["count"].terms
    quantity = parse_formula(count.value) if count.kind == "dice" else {"a": 1}.get(count.kind, count.value)
    counted = TypedThing(
        name, read_details(name, pieces, game), quantity, count.kind == "all", bool(found.get("uses"))
    )
    if count.kind == "dice" and count.text[0].isalpha() and not (pieces or _is_plural(name)):
        return [counted, TypedThing(name, read_details(name, [count.text], game))]  # `d8 sword`
    if count.kind == "spelt" and str(shape).istitle():
        # Past a dozen, or with one, it is more likely a name: `Hundred Year Egg`, `One Ring`.
        whole = TypedThing(str(shape), counted.details)
        return [counted, whole] if 2 <= count.value <= 12 else [whole, counted]
    return [counted]


def _counted(shape: Shape) -> dict[str, Shape]:
    text = quoted(str(shape))
    if shape.fits("minus [number dice] .*"):
        raise Refusal(say("Leave the minus out of {text}. To take things away, use /item drop.", text=text))
    if shape.fits("number [stop slash] number space .*"):
        raise Refusal(say("Things come in whole numbers, so {text} cannot be counted. Round it.", text=text))
    if shape.fits("[number dice all]?"):
        raise Refusal(say("That does not say what the thing is. Write its name too, as in 3 torches."))
    if shape.fits("plus number space .*") and 1 <= shape.terms[1].value <= 5 and not _is_plural(str(shape)):
        return {}  # `+1 sword`
    found = shape.fits(_AFTER_PLURAL)
    after_plural = found if found and _is_plural(str(found["name"])) else {}
    return shape.fits(_COUNT_FIRST) or shape.fits(_COUNT_LAST) or shape.fits(_MONEY) or after_plural


def _uncounted(shape: Shape, pieces: list[str], game: GameWords) -> TypedThing:
    """A number alone in brackets may count it: `Arrows (20)`, `rope (x2)`."""
    name = str(shape)
    for piece in (one for one in pieces if one[-1].isdecimal()):
        found = _shape(piece).fits("(?P<marked> [times star])? (?P<count> number)")
        if found and (found["marked"] or _is_plural(name)):
            rest = [one for one in pieces if one is not piece]
            return TypedThing(name, read_details(name, rest, game), found["count"].terms[0].value)
    return TypedThing(name, read_details(name, pieces, game))


def split_count(text: str) -> tuple[str, str]:
    """Any count that a half-typed thing starts with, and the rest."""
    count, space, rest = text.partition(" ")
    is_count = Cursor(count).peek().kind in ("number", "dice") or Cursor(count).says("things.all")
    return (count, rest.lstrip()) if count.isdecimal() or (space and is_count) else ("", text)


def _shape(text: str) -> Shape:
    return shape_of(text, _number, *_MEANINGS, "common.a", "common.and", "common.the", spaces=True)


def _number(cursor: Cursor) -> Term | None:
    """`twelve`, `1,500`, `1 500` or `2k`."""
    start, is_spelt = cursor.at, cursor.peek().kind == "word"
    if (number := cursor.number()) is None or (is_spelt and not number):
        cursor.at = start
        return None
    while len(cursor.peek(-1).key) <= 3 == len(cursor.peek().key) and (group := cursor.digits()) is not None:
        number = number * 1000 + group
    is_thousands = cursor.peek().joined and cursor.says("things.thousand")
    return Term("spelt" if is_spelt else "number", number * 1000 if is_thousands else number)


def _is_plural(name: str) -> bool:
    return name.lower().endswith("s")
