"""The lines of a pasted list: the rolls that a row is for, the dice that a heading names, an entry's dice.

The grammar is `[lists]` in the vocabulary. `rules.lists` decides what the lines mean together.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from rules.names import one_line
from rules.reading.cursor import Cursor
from rules.reading.patterns import Matcher

_RULE = re.compile(r"[-=_:|+ \t]{3,}|```\w*")  # Markdown's, as are the next two.
_PIPES = re.compile(r"\||[^|]{1,12}\|")
_TITLE = re.compile(r"#{1,6} ")
_NOT_LATIN = re.compile(r"[^\W\d\x00-ɏ]")


class Rolls(NamedTuple):
    """`4`, `1-3`, `3 or less` or `6+`."""

    first: int
    last: int
    zeros: int = 10  # What a last number of 0 may stand for: 10, or 100 for 00.
    or_less: bool = False
    or_more: bool = False


class Line(NamedTuple):
    """Its numbers may yet prove to say how many, as in `2 goblins`."""

    whole: str  # Tabs part its cells.
    text: str  # What follows its numbers.
    rolls: tuple[Rolls, ...] = ()
    marked: bool = False  # As in `2.`, `[2]` or a cell of its own, which no count is.
    start: int = 0  # Where its numbers start.
    is_title: bool = False  # By its Markdown.

    @property
    def ranged(self) -> bool:
        one = self.rolls[0]
        return one.first != self.rolls[-1].last or one.or_less or one.or_more

    @property
    def is_firm(self) -> bool:
        """Whether its numbers are more like a row's than a count."""
        return self.marked or self.ranged or self.text[:1].isupper()

    @property
    def next_numbers(self) -> tuple[int, ...]:
        """On a d66, 21 comes after 16; on a d100, 00 comes after 99."""
        number = self.rolls[-1].last
        if number > 10 and number % 10 == 6:
            return number + 1, number + 5
        return (number + 1, 0) if number in (9, 99, 999) else (number + 1,)

    def follows(self, earlier: "Line") -> bool:
        return self.rolls[0].first in earlier.next_numbers


def read_lines(pieces: list[str]) -> list[Line]:
    lines: list[Line] = []
    for piece in pieces:
        if not _RULE.fullmatch(piece.strip()):
            lines += [_line(whole)] if (whole := _cells(piece)) else []
        elif "|" in piece and "-" in piece and 0 < len(lines) <= 2 and not lines[-1].rolls:
            lines[-1] = lines[-1]._replace(is_title=True)
    # Among rows that run from -4 to +4, a sign is the row's. Elsewhere it is a bonus, as in `+1 sword`.
    if sum(1 + (line.marked or line.ranged) for line in lines if line.rolls and line.rolls[0].first < 0) > 1:
        return lines
    return [plain(one.whole) if one.rolls and Cursor(one.whole[:1]).take("+", "-") else one for one in lines]


def plain(whole: str) -> Line:
    return Line(whole, whole)


def with_one_roll(line: Line) -> Line:
    """`1 - 3 wolves` as row 1, where it was taken for rows 1 to 3."""
    return (line.rolls and _Text(line.whole).row("lists.row_of_one_roll", 0)) or line


def rows_within(line: Line) -> Iterator[Line]:
    """Each place after the first word of its text where another row could start, read in each way."""
    text = _Text(line.whole)
    for at, token in enumerate(text.tokens):
        is_apart = token.start > len(line.whole) - len(line.text) and line.whole[token.start - 1].isspace()
        if is_apart and token.kind != "word":
            yield from filter(None, (text.row(one, at) for one in ("lists.row", "lists.row_of_one_roll")))


def numbered_after_words(line: Line) -> Line:
    found = next(rows_within(plain(line.whole)), None)
    return found if found and found.text and line.whole[: found.start].count(" ") <= 2 else plain(line.whole)


def numbered_last(line: Line) -> Line:
    """A heading loses its last cell, as the rows do."""
    if not (found := next((one for one in rows_within(plain(line.whole)) if not one.text), None)):
        return Line(line.whole, line.whole.rpartition("\t")[0])
    before = line.whole[: found.start]
    return Line(line.whole, before.rstrip(" \t:.-–—"), found.rolls, before.endswith("\t"))


def is_heading(line: Line) -> bool:
    """As `2d6`, `d6 Encounter` and `Roll | Who` are. `d6 wolves` may well be an entry."""
    return line.is_title or bool(_Text(line.whole).matcher.matches("lists.heading", 0))


def named_dice(heading: str) -> list[str]:
    """Each as it was typed, with anything that is added to it."""
    return [heading[start:end] for start, end in _Text(heading).find("lists.die")]


def dice_in(entry: str) -> Iterator[tuple[int, int]]:
    """Where dice stand, as in `d4+1 rats` or `3d6x10gp`. Some scripts put no spaces around them."""
    return _Text(_NOT_LATIN.sub("·", entry).replace("_", "a")).find("lists.sum")


def _cells(piece: str) -> str:
    piece = piece.replace("**", "").strip(" \ufeff\u200b")
    if _PIPES.match(piece):
        piece = piece.removeprefix("|").replace("|", "\t")
    return "\t".join(map(one_line, piece.split("\t"))).rstrip("\t")


def _line(whole: str) -> Line:
    if title := _TITLE.match(whole):
        return plain(whole[title.end() :])._replace(is_title=True)
    text = _Text(whole)
    if (at := text.matcher.longest(0, "lists.bullet")) and at < len(text.tokens):
        text = _Text(whole := text.typed(at))
    row = text.row("lists.row", len(whole) - len(whole.lstrip("\t")))
    return row if row and (row.marked or row.ranged or not at) else plain(whole)


_WORDLIKE = ("word", "number", "dice")
# Gaps that take no token. Each tests the cursor.
_PLACES: dict[str, Callable[[Cursor], bool]] = {
    "end": lambda here: here.done,
    "space": lambda here: not here.done and not here.peek().joined,
    "tight": lambda here: here.peek().joined,
    "glued": lambda here: here.peek().joined and {here.peek(-1).kind, here.peek().kind} <= {*_WORDLIKE},
}


def _roll(here: Cursor, most_digits: int = 4, *, signed: bool = False) -> str | None:
    """As typed, since 00 and 0 differ. A percent sign after it makes no difference."""
    sign = here.take("+", "-") if here.peek(1).joined else None
    if bool(sign) != signed or len(digits := here.peek().key) > most_digits or here.digits() is None:
        return None
    if here.peek().joined:
        here.take("%")
    return (sign.key if sign else "") + digits


def _dash(here: Cursor) -> bool:
    """A long one, or a hyphen before a capital."""
    dash = here.take("-")
    return bool(dash and (here.text[dash.start] != "-" or here.text[dash.end : dash.end + 1].isupper()))


_GAPS: dict[str, Callable[[Cursor], Any]] = _PLACES | {
    "n": _roll,
    "signed": partial(_roll, signed=True),
    "two_digits": partial(_roll, most_digits=2),
    "digits": lambda here: here.peek().kind == "number" and here.number() is not None,
    "dice": lambda here: here.kind("dice"),
    "tab": lambda here: here.take("\t"),
    "dash": _dash,
}


class _Text(Cursor):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.matcher = Matcher(self.tokens, {name: partial(self._gap, name) for name in _GAPS})

    def _gap(self, name: str, at: int) -> list[tuple[Any, int]]:
        self.at = at
        return [(value, self.at)] if (value := _GAPS[name](self)) else []

    def find(self, meaning: str) -> Iterator[tuple[int, int]]:
        end = 0
        for at, token in enumerate(self.tokens):
            if (
                at >= end
                and (token.kind != "word" or token.key == "d")
                and (end := self.matcher.longest(at, meaning) or 0)
            ):
                yield token.start, self.tokens[end - 1].end

    def row(self, meaning: str, at: int) -> Line | None:
        if (end := self.matcher.longest(at, meaning)) is None:
            return None
        found = self.matcher.matches(meaning, at)[end]
        said, rolls = dict(found), list[Rolls]()
        or_less = "lists.or_less" in said or "lists.at_most" in said
        or_more = "lists.or_more" in said or "lists.at_least" in said
        is_range = "lists.range" in said or "lists.signed_range" in said
        for typed in (value for name, value in found if name in ("n", "signed", "two_digits")):
            first = last = int(typed)
            if rolls and (is_range or last == rolls[-1].last + 1):
                first = rolls.pop().first
            rolls.append(Rolls(first, last, 10 ** len(typed), or_less, or_more))
        text = self.text[self.tokens[end - 1].end :].strip(" ")
        return Line(self.text, text, tuple(rolls), "lists.mark" in said, self.tokens[at].start)
