"""The lines of a pasted list: the rolls that a row is for, the dice that a heading names, an entry's dice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.names import one_line
from rules.reading.cursor import Cursor
from rules.reading.tokens import Token

_RULE = re.compile(r"[-=_:|+ \t]{3,}|```\w*")  # Markdown's, as are the next two.
_PIPES = re.compile(r"\||[^|]{1,12}\|")
_TITLE = re.compile(r"#{1,6} ")
_LONGEST_LABEL = 40  # In tokens.
_LAST_LATIN = "ɏ"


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
    rolls: tuple[Rolls, ...] = ()
    marked: bool = False  # As in `2.`, `[2]` or a cell of its own, which no count is.
    start: int = 0  # Where its numbers start.
    text_start: int = 0
    text_end: int | None = None
    is_title: bool = False  # By its Markdown.

    @property
    def text(self) -> str:
        return self.whole[self.text_start : self.text_end].strip(" ")

    @property
    def ranged(self) -> bool:
        one = self.rolls[0]
        return one.first != self.rolls[-1].last or one.or_less or one.or_more


def read_lines(pieces: list[str]) -> list[Line]:
    lines: list[Line] = []
    commas = _columns_by_comma(pieces)
    for piece in pieces:
        if not _RULE.fullmatch(piece.strip()):
            whole = _cells(piece.replace(",", "\t", commas))
            lines += [_line(whole)] if whole else []
        elif "|" in piece and "-" in piece and 0 < len(lines) <= 2 and not lines[-1].rolls:
            lines[-1] = lines[-1]._replace(is_title=True)
    # Beside `2 - A bear`, the line `1 - 3 wolves` is no range.
    if any(line.marked and not line.ranged and _has_spaced_dash(line) for line in lines):
        lines = [
            _labelled(Cursor(line.whole), ranges=False) or line
            if not line.marked and _has_spaced_dash(line)
            else line
            for line in lines
        ]
    # Among rows that run from -4 to +4, a sign is the row's. Elsewhere it is a bonus, as in `+1 sword`.
    if sum(1 + (line.marked or line.ranged) for line in lines if line.rolls and line.rolls[0].first < 0) > 1:
        return lines
    return [Line(one.whole) if one.rolls and Cursor(one.whole[:1]).take("+", "-") else one for one in lines]


def rows_within(row: Line) -> Iterator[Line]:
    """Each later place in a row's line where another row could start."""
    cursor = Cursor(row.whole)
    for at, token in enumerate(cursor.tokens):
        if token.start > row.text_start + 1 and row.whole[token.start - 1].isspace():
            cursor.at = at
            if token.kind not in ("word", "break") and (found := _labelled(cursor)):
                yield found


def numbered_last(line: Line) -> Line:
    """As in `Raiders 1-3`, or with the range in the last column."""
    for found in rows_within(Line(line.whole)):
        if not found.text:
            before = Cursor(line.whole[: found.start]).tokens
            end = max((one.end for one in before if one.key not in ("\t", ":", ".", "-")), default=0)
            return Line(line.whole, found.rolls, "\t" in line.whole[end:], text_end=end)
    return Line(line.whole)


def numbered_after_words(line: Line) -> Line:
    """As in `Roll 1-3: Raiders`, in any language."""
    found = next(rows_within(Line(line.whole)), None)
    return found if found and found.text and line.whole[: found.start].count(" ") <= 2 else Line(line.whole)


def percentage(line: Line) -> int:
    """The 30 of `30% Rain`, or else 0."""
    return (
        line.rolls[0].first if line.rolls and not line.ranged and "%" in line.whole[: line.text_start] else 0
    )


def named_dice(heading: str) -> list[str]:
    """Each as it was typed, with anything that is added to it."""
    return [heading[start:end] for start, end in _dice_of_heading(Cursor(heading))]


def without_dice(heading: str) -> str:
    for die in named_dice(heading):
        heading = heading.replace(f"({die})", "", 1) if f"({die})" in heading else heading.replace(die, "", 1)
    return one_line(heading).strip(" :,")


def is_heading(line: Line) -> bool:
    """As `2d6`, `d6 Encounter` and `Roll | Who` are. `d6 wolves` may well be an entry."""
    first, *others = line.whole.split("\t")
    cursor, said = Cursor(without_dice(first)), []
    while word := cursor.says("lists.roll", "lists.bound", "lists.result") or cursor.take(":", "(", ")"):
        said.append(word)
    if line.is_title or not cursor.done:
        return line.is_title
    begins_with_roll = said[:1] in (["lists.roll"], ["lists.bound"])
    return bool(named_dice(first)) or (begins_with_roll and (bool(others) or "lists.result" in said))


def dice_in(entry: str) -> Iterator[tuple[int, int]]:
    """Where dice stand, as in `d4+1 rats` or `3d6x10gp`. Some scripts put no spaces around them."""
    cursor = Cursor("".join("·" if one > _LAST_LATIN and one.isalpha() else one for one in entry))
    while not cursor.done:
        first, end = cursor.peek(), None
        if (first.joined and _is_wordlike(cursor.peek(-1))) or not _handful(cursor):
            cursor.step()
            continue
        while True:
            at, after = cursor.at, cursor.peek()
            if not (after.joined and _is_wordlike(after)) or cursor.says("lists.units"):
                cursor.at, end = at, cursor.tokens[at - 1].end
            # A sign has spaces on both sides or on neither: `2d6 +1 arrows` adds nothing.
            sign = after.joined == cursor.peek(1).joined and cursor.take("+", "-")
            if not (sign or cursor.says("lists.times")) or not _term(cursor):
                cursor.at = at
                break
        yield from [(first.start, end)] if end else []


def _is_wordlike(token: Token) -> bool:
    return token.kind in ("word", "number", "dice") or token.key == "_"


def _handful(cursor: Cursor) -> bool:
    if not cursor.kind("dice"):
        return False
    at = cursor.at
    if not (cursor.peek().joined and cursor.says("lists.keep") and cursor.peek().joined and cursor.digits()):
        cursor.at = at
    return True


def _term(cursor: Cursor) -> bool:
    return _handful(cursor) or (cursor.peek().kind == "number" and cursor.number() is not None)


def _dice_of_heading(cursor: Cursor) -> Iterator[tuple[int, int]]:
    while not cursor.done:
        before, first = cursor.peek(-1), cursor.step()
        if first.key == "d" and cursor.peek().joined and cursor.peek(2).key == ")":
            cursor.at += 3  # d(66) has 66 faces, where d66 is two dice.
        elif first.kind != "dice":
            continue
        at = cursor.at
        if not ((cursor.take("+") or (cursor.peek().joined and cursor.take("-"))) and _term(cursor)):
            cursor.at = at
        if not any(
            one.joined and _is_wordlike(other) for one, other in ((first, before), (cursor.peek(),) * 2)
        ):
            yield first.start, cursor.peek(-1).end


def _columns_by_comma(pieces: list[str]) -> int:
    """How many commas of each line part its cells, under a heading such as `d100, CP, SP, GP`."""
    commas = pieces[0].count(",") if pieces else 0
    if commas < 2 or len(pieces) < 3 or any(piece.count(",") != commas for piece in pieces if piece.strip()):
        return 0
    return (
        commas if is_heading(Line(pieces[0].replace(",", "\t"))) or len(named_dice(pieces[0])) > commas else 0
    )


def _cells(piece: str) -> str:
    piece = piece.replace("**", "").strip(" \ufeff\u200b")
    if _PIPES.match(piece):
        piece = piece.removeprefix("|").replace("|", "\t")
    return "\t".join(map(one_line, piece.split("\t"))).rstrip("\t")


def _line(whole: str) -> Line:
    if title := _TITLE.match(whole):
        return Line(whole[title.end() :], is_title=True)
    cursor = Cursor(whole)
    while cursor.take("\t"):
        pass
    bullet = cursor.says("lists.bullet") or (
        whole[cursor.peek().end :][:1] == " " and cursor.take("-", "*", "+")
    )
    if bullet and not cursor.done:
        cursor = Cursor(whole := whole[cursor.peek().start :])
    found = _labelled(cursor)
    return found if found and (found.marked or found.ranged or not bullet) else Line(whole)


def _has_spaced_dash(line: Line) -> bool:
    cursor = Cursor(line.whole[:_LONGEST_LABEL])
    return (
        cursor.digits() is not None
        and not cursor.peek().joined
        and bool(cursor.says("common.to"))
        and not cursor.peek().joined
    )


def _labelled(line: Cursor, *, ranges: bool = True) -> Line | None:
    """The row that starts at the cursor: `1.`, `01-90%`, `[1-3]` or `1, 3 or 5`."""
    tokens = line.tokens[line.at : line.at + _LONGEST_LABEL]
    cursor = Cursor(line.text, [one for one in tokens if not (one.key == "%" and one.joined)])
    cursor.take("(", "[", "#")
    if not (rolls := _rolls(cursor, ranges=ranges)):
        return None
    marked, last = _mark(cursor), cursor.peek(-1)
    end = last.end + line.text.startswith("%", last.end)
    if marked or not line.text[end : end + 1].strip():
        return Line(line.text, rolls, marked, tokens[0].start, end)
    return _labelled(line, ranges=False) if ranges else None


def _rolls(cursor: Cursor, *, ranges: bool) -> tuple[Rolls, ...]:
    start = cursor.at
    found = cursor.range() if ranges else (cursor.digits(),) * 2
    ends, keys = (
        [end for end in found or () if end is not None],
        [one.key for one in cursor.tokens[start : cursor.at]],
    )
    if not found or not ends or max(map(abs, ends)) > 9999:
        return ()
    if keys[1:3] in (["-", "+"], ["-", "-"]) and "--" not in cursor.typed(start, cursor.at):  # 1 - +1 sword
        cursor.at = start
        return _rolls(cursor, ranges=False)
    digits = next(filter(str.isdecimal, reversed(keys)))
    first, last = ends[0], ends[-1] if ends[0] < 0 else abs(ends[-1])
    or_less = found[0] is None or (first == last and cursor.peek(1).key in (":", "\t") and cursor.take("-"))
    rolls = [Rolls(first, last, 10 ** len(digits), bool(or_less), found[1] is None)]
    while ranges and len(digits) <= 2:
        at = cursor.at
        joins = cursor.take(",", "/") or cursor.says("common.or")
        if not joins or len(digits := cursor.peek().key) > 2 or (number := cursor.digits()) is None:
            cursor.at = at
            break
        first = rolls.pop().first if number == rolls[-1].last + 1 else number
        rolls.append(Rolls(first, number, 10 ** len(digits)))
    return tuple(rolls)


def _mark(cursor: Cursor) -> bool:
    """1.5 gallons, 1:30 and 10-foot pole have none."""
    mark, after = cursor.peek(), cursor.peek(1)
    typed, following = cursor.text[mark.start : mark.end], cursor.text[mark.end : mark.end + 1]
    if mark.key in (":", "=", "-") and not following.strip():
        found = True
    elif mark.key in (",", "-"):
        found = mark.joined and after.kind != "number" and (typed != "-" or following.isupper())
    else:
        found = mark.key in (".", ":", ")", "]", "\t") and mark.joined
    if found and cursor.step().key != "\t" and after.joined:
        cursor.take(")", ":", "\t")
    return found
