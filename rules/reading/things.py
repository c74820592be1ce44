"""Things as people write them: `3 torches, Pistol (2d6, ballistic pistol), 2d6 arrows`."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from rules.dice import Expression, parse_formula
from rules.errors import Refusal
from rules.messages import later, say
from rules.names import bare, fold, one_line, quoted
from rules.reading.cursor import Cursor
from rules.reading.details import GameWords, at_commas, is_armour, pieces_of, read_details
from rules.reading.text import GAPS, Phrase, Text
from rules.reading.vocabulary import endings, vocabulary

_LONGEST = 500  # In characters, with its details.
_MOST_OFFERED = 10**6  # As a count that is only guessed at.
_GAPS = GAPS | {
    "n": lambda cursor: cursor.number(spaced=True),
    "code": lambda cursor: (key := cursor.step().key) == "df" or key.startswith("w") or None,
}
_APOSTROPHE = re.compile("['‘’ʼ`´]")
_NO_COUNT = {
    "negative": later("Leave the minus out of {text}. To take things away, use /item drop."),
    "fraction": later("Things come in whole numbers, so {text} cannot be counted. Round it."),
    "vague": later("Money is counted, so give a number in place of {text}."),
    "nameless": later("That does not say what the thing is. Write its name too, as in 3 torches."),
}


class TypedThing(NamedTuple):
    name: str
    pieces: list[str]  # Of its brackets.
    quantity: int | Expression | None = None  # None if they did not say.
    everything: bool = False
    of_uses: bool = False


def each_thing(typed: str, game: GameWords) -> list[Text]:
    things: list[Text] = []
    typed = "\n".join(_as_priced_row(line, game) for line in typed.split("\n"))
    for part in at_commas(Cursor(typed.replace("\t", " ")), ";", "\n"):
        text = _text(part)
        text.require_paired_brackets()
        last, piece = str(things[-1]) if things else "", text.trimmed("bullet", "full_stop")
        has_room = 0 < len(last) <= _LONGEST
        is_sort = has_room and text.whole("sort") and _text(f"{last} {text}").whole("with_sort")
        if is_sort or (has_room and game.is_thing(f"{last} {text}")):  # `Crossbow, light`, `Arrows, quiver`
            things[-1] = _text(f"{last} {piece}")
        elif has_room and (found := piece.whole("with_remark")):  # `Oil, for lantern`
            remark = piece.typed(found["remark"])
            things[-1] = _text(f"{last} ({remark}){str(piece).removeprefix(remark)}")
        elif has_room and piece.whole("after_comma"):
            things[-1] = _text(f"{last}, {piece}")  # For `layouts_of` to part or join.
        else:
            partings = [one.parts["and"] for one in text.each("parting") if "and" in one.parts]
            things += filter(None, (one.trimmed("bullet", "full_stop") for one in text.around(partings)))
    if long := next((str(one) for one in things if len(str(one)) > _LONGEST), None):
        raise Refusal(say("{text} is too long for one thing. Shorten it.", text=quoted(long)))
    return things


def _as_priced_row(line: str, game: GameWords) -> str:
    """A line of an equipment list, with brackets put in: `Halberd reach, 9 coins, 2 weight`.

    Its price is no gift of money. The weight after it tells such a line from a list of loot.
    """
    first, *pieces = [one_line(piece) for piece in line.split(",")]
    if len(line) > _LONGEST or "(" in line or "slots" not in read_details("", pieces[-1:], game, {}):
        return line

    def is_detail(piece: str) -> bool:
        return (
            bool(_text(piece).whole("price")) or not read_details("", [piece], game, {"count": None})["note"]
        )

    words = [] if game.is_thing(first) else first.split()
    ends = (one for one in range(max(1, len(words) - 2), len(words)) if is_detail(" ".join(words[one:])))
    if end := next(ends, 0):
        first, pieces = " ".join(words[:end]), [" ".join(words[end:]), *pieces]
    is_row = all(map(is_detail, pieces)) and any(_text(piece).whole("price") for piece in pieces)
    return f"{first} ({', '.join(pieces)})" if is_row else line


def note_text(note: str, *, with_price: bool = True) -> str:
    """A thing's note as it is shown. The part that the bot wrote is kept in English."""
    shown = []
    for piece in note.split(", "):
        if found := (text := _text(piece)).whole("other_way"):
            shown.append(say("or {dice}", dice=text.typed(found["other_die"])))
        elif with_price or not text.whole("price"):
            shown.append(piece)
    return ", ".join(shown)


def layouts_of(text: Text) -> list[list[Text]]:
    """Its things as it is written, and then with the brackets or commas that may have been left out."""

    def bracketed(one: Phrase) -> str:
        return (
            f" ({text.typed(one.parts['loose_detail'])}) " if "loose" in one.parts else text.typed(one.span)
        )

    def parted(one: Phrase) -> str:
        return text.typed(one.span) if "details" in one.parts else ", "

    layouts = [str(text), whole := text.rewritten(bracketed, "loose", "details")]
    layouts.append(_text(whole).rewritten(lambda _: ", ", "dash"))
    layouts += [text.rewritten(parted, one, "details") for one in ("no_comma", "no_comma_after_count")]
    layouts.append(with_bonus_in_brackets(str(text)))
    if priced := text.whole("price_last"):
        layouts.append(f"{text.typed(priced['text'])} ({text.typed(priced['price'])})")
    return [[_text(part) for part in at_commas(Cursor(one))] for one in dict.fromkeys(layouts)]


def with_bonus_in_brackets(typed: str) -> str:
    """`Cannon (2d8) +6` becomes `Cannon (2d8) (+6 to hit)`."""

    def bracketed(one: Phrase) -> str:
        bonus = one.parts["signed"]
        return f"{text.typed((one.start, bonus[0]))} ({text.typed(bonus)} to hit)"

    return (text := _text(typed)).rewritten(bracketed, "bonus_last")


def readings_of(text: Text) -> list[TypedThing]:
    """Each way to take one thing. Where nobody can be asked, it is the first."""
    if drawn := text.whole("drawn"):
        text = _text(f"{drawn['digits']} {text.typed(drawn['rest'])}")
    pieces = [piece for one in text.each("details") for piece in pieces_of(one.parts["brackets"])]
    if (outside := text.rewritten(lambda _: " ", "details")) != str(text):
        text = _text(one_line(outside))
    if pieces and text.whole("food") and (days := [one for one in pieces if _text(one).whole("for_days")]):
        text, pieces = _text(f"{days[0]} of {text}"), [one for one in pieces if one != days[0]]
    if last := text.whole("damage_last"):
        text, pieces = text.part(*last["text"]), [text.typed(last["rolled"]), *pieces]
    for place, both in enumerate(map(_text, pieces)):
        if either := both.whole("either_damage"):
            dice = both.typed(either["one_die"]), both.typed(either["other_die"])
            ways = (
                [*pieces[:place], one, f"or {other}", *pieces[place + 1 :]]
                for one, other in (dice, dice[::-1])
            )
            return [reading for way in ways for reading in _counted(text, way)]
    if not (found := text.whole("after_the")):
        return [*_counted(text, pieces), *_other_counts(text, pieces)]
    readings, whole = _counted(text.part(*found["rest"]), pieces), TypedThing(str(text), pieces)
    if readings[0].name != text.typed(found["rest"]):
        return readings
    # With capitals, the word is more likely part of a name: `The Times`.
    return [whole, *readings] if text.whole("title") else [*readings, whole]


def _counted(text: Text, pieces: list[str]) -> list[TypedThing]:
    whole = TypedThing(str(text), pieces)
    found = text.whole("plainly_counted", *_NO_COUNT, "enchanted", "count_first", "count_last")
    if fault := next((one for one in _NO_COUNT if one in found), "" if text else "nameless"):
        raise Refusal(_NO_COUNT[fault](text=quoted(whole.name)))
    if not found or "enchanted" in found:
        return [whole]
    name = text.part(*found.get("rest") or found.get("text") or found["money"])
    count = found.get("n", 2 if "pair" in found else 1) * (1000 if "thousand" in found else 1)
    counted = TypedThing(
        str(name), pieces, None if "all" in found else count, "all" in found, "uses_of" in found
    )
    if "formula" in found:
        rolled = counted._replace(quantity=parse_formula(text.formula(found["rolled"])))
        may_be_damage = text.whole("maybe_damage") and not (pieces or any(map(is_plural, str(name).split())))
        return [rolled, TypedThing(str(name), [text.typed(found["rolled"])])] if may_be_damage else [rolled]
    if counted.quantity and (again := name.whole("counted_again")):
        return [counted, TypedThing(name.typed(again["text"]), pieces, count * again["n"])]
    if "spelt" in found and whole.name.istitle() and not text.whole("no_title"):
        # Past a dozen, or with one, it is more likely a name: `Hundred Year Egg`, `One Ring`.
        return [counted, whole] if 2 <= count <= 12 else [whole, counted]
    return [counted]


def _other_counts(text: Text, pieces: list[str]) -> list[TypedThing]:
    """`1.5k credits`, `2-3 torches`, `Potions of healing (3)`, `torch (3)`."""
    found, counts = text.whole("thousands", "either_count", "maybe_two"), []
    if "decimal" in found:
        counts = [int(Decimal(text.formula(found["decimal"])) * 1000)]
    elif "pair" in found:
        counts = [2]
    elif found:
        counts = [int(text.typed(found["fewest"])), found["number"]]
    elif (alone := [one for one in pieces if one.isdecimal()]) and text.whole("uncounted"):
        *first_words, last = map(is_plural, str(text).split())
        may_count = any(first_words) or (len(pieces) == 1 and not is_armour(str(text)))
        counts = [int(alone[0])] if may_count and not last else []
        pieces = [one for one in pieces if one != alone[0]]
    name = text.typed(found["rest"]) if found else str(text)
    return [TypedThing(name, pieces, count) for count in counts if 0 < count <= _MOST_OFFERED]


def split_count(typed: str) -> tuple[str, str]:
    """Any count that a half-typed thing starts with, and the rest."""
    count, space, rest = typed.partition(" ")
    is_count = count.isdecimal() or (space and _text(count).at(0, "begun_count"))
    return (count, rest.lstrip()) if is_count else ("", typed)


def is_plural(name: str) -> bool:
    word = bare(name)
    return word.endswith(endings("common.plural")) and not word.endswith(endings("common.singular"))


def names_several(name: str) -> bool:
    """`potions of healing` does, and `pair of boots` does not."""
    text = _text(name)
    linking = next(text.each("linking"), None)
    return is_plural(text.typed((0, linking.start)) if linking else name)


def is_money(name: str) -> bool:
    return bool(_text(name).whole("coinage"))


def in_either_number(typed: str, names: Iterable[str]) -> str:
    """The name that this is the singular or plural of in the table's language, or else itself.

    An apostrophe may be typed as a space, or left out.
    """
    forms = [one.split(":") for one in vocabulary().spellings["common.plural_forms"]]

    def is_plural_of(many: str, one: str) -> bool:
        return many == one or any(many.endswith(a) and many.removesuffix(a) + b == one for a, b in forms)

    def fits(name: str, apostrophe: str) -> bool:
        ours, theirs = (map(bare, _APOSTROPHE.sub(apostrophe, one).split()) for one in (typed, name))
        pairs = zip_longest(ours, theirs, fillvalue=" ")
        return all(is_plural_of(a, b) or is_plural_of(b, a) for a, b in pairs)

    def is_meant(name: str) -> bool:
        if _APOSTROPHE.search(typed + name):
            return fits(name, " ") or fits(name, "")
        return bool(forms) and fits(name, "")

    fitting = list(filter(is_meant, names))
    return typed if fold(typed) in map(fold, fitting) else next(iter(fitting), typed)


def _text(typed: str | Cursor) -> Text:
    return Text(typed, "things", _GAPS)
