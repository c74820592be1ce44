"""From lines to rows, as a page lays them out: wrapped, side by side, or under From and To."""

import itertools

from rules.errors import Refusal
from rules.messages import say
from rules.reading.cursor import Cursor
from rules.reading.lists import Line, rows_within


def is_numbered(lines: list[Line]) -> bool:
    rows = [line for line in lines if line.rolls]
    if len(rows) < 2 or lines[0].marked or sum(row.marked for row in rows) > 1:
        return bool(rows) and (lines[0].marked or len(rows) > 1)
    ranges = sum(row.ranged for row in rows)
    if (ranges and len(rows) >= len(lines) - 1) or ranges * 2 > len(lines):
        return True
    expected = {1, *(number for row in rows for number in _numbers_after(row))}
    running_on = len(expected & {row.rolls[0].first for row in rows})
    return running_on > 1 and running_on * 2 > len(rows)


def laid_out(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The rows, and the lines that were joined to the row above with no sign that they belong there."""
    rows, loose, coming = [lines[0]], [], None
    for place, line in enumerate(lines[1:], 1):
        if place == 1 or line is coming:
            coming = next(
                (lines[later] for later in range(place + 1, len(lines)) if lines[later].rolls), None
            )
        above = rows[-1]
        if line.rolls and not _is_count(line, above, coming):
            rows.append(line)
            continue
        rows[-1] = above._replace(whole=f"{above.whole} {line.whole}")
        belongs = not line.ranged if line.rolls else line.whole[:1].islower()
        if above.text and not (belongs or (coming and _follows(coming, above))):
            loose.append(line)
    joined = list(map(_with_to_cell, rows))
    is_even = len({row.text.strip("\t").count("\t") for row in joined}) == 1
    spread = side_by_side(rows if _run_on(rows) and not (_run_on(joined) and is_even) else joined)
    if len(spread) > len(rows) and len(lines) > len(rows):
        raise Refusal(
            say(
                "That looks like columns side by side, with entries that run over a line. "
                "Paste one column below the other."
            )
        )
    return spread, loose


def side_by_side(rows: list[Line]) -> list[Line]:
    """The rows of every column, where each column carries on from the foot of the one before."""
    done: list[Line] = []
    column, within = rows, list(map(rows_within, rows))
    while True:
        right: list[Line] = []
        for row, later in zip(column, within, strict=False):
            earlier = right[-1] if right else column[-1]
            if not (
                found := next((one for one in later if _follows(one, earlier) and _is_like(one, row)), None)
            ):
                break
            right.append(found)
        if len(right) < max(1, len(column) - 1):  # The last column may be a row short.
            break
        done += [row._replace(text_end=beside.start) for row, beside in zip(column, right, strict=False)]
        done, column = done + column[len(right) :], right
    # A few bare numbers among small letters may run on by chance.
    is_faint = not any(row.marked or row.ranged or row.text[:1].isupper() for row in rows)
    if len(done) + len(column) - len(rows) < (3 if is_faint else min(2, len(rows))):
        return rows
    return [
        Line(
            row.whole[row.start : row.text_end].strip(), row.rolls, row.marked, 0, row.text_start - row.start
        )
        for row in done + column
    ]


def _numbers_after(row: Line) -> tuple[int, ...]:
    """On a d66, 21 comes after 16; on a d100, 00 comes after 99."""
    number = row.rolls[-1].last
    if number > 10 and number % 10 == 6:
        return number + 1, number + 5
    return (number + 1, 0) if number in (9, 99, 999) else (number + 1,)


def _follows(row: Line, earlier: Line) -> bool:
    return row.rolls[0].first in _numbers_after(earlier)


def _run_on(rows: list[Line]) -> bool:
    return all(_follows(row, earlier) for earlier, row in itertools.pairwise(rows))


def _is_mid_sentence(line: Line, row: Line) -> bool:
    return row.text[:1].isupper() and line.text[:1].islower()


def _is_like(found: Line, row: Line) -> bool:
    return (
        bool(found.text) and found.marked == row.marked and (row.marked or not _is_mid_sentence(found, row))
    )


def _is_count(line: Line, above: Line, coming: Line | None) -> bool:
    """A line break may fall just before one: `A chest of` and then `10 gold`."""
    signs = above.marked + _is_mid_sentence(line, above) + (bool(line.text) and not above.text)
    if line.marked or coming:
        return not line.marked and signs > 0 and coming is not None and _follows(coming, above)
    return signs > _follows(line, above)


def _with_to_cell(row: Line) -> Line:
    """A second column of numbers may end each range, with a column of dashes before it."""
    cursor = Cursor(row.whole[row.text_start :])
    if cursor.peek(1).key == "\t" and cursor.take("-"):
        cursor.step()
    digits, last = cursor.peek().key, cursor.digits()
    if row.ranged or last is None or not (tab := cursor.take("\t")):
        return row
    rolls = row.rolls[0]._replace(last=last, zeros=10 ** len(digits))
    return row._replace(rolls=(rolls,), text_start=row.text_start + tab.end)
