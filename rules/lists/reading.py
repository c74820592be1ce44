"""From text, as it was pasted or as it is kept, to a list. Where it can be read in two ways, this asks."""

import itertools
import re
from contextlib import suppress

from msgspec.structs import replace

from rules.doubts import ask, unasked
from rules.errors import Refusal
from rules.lists import columns
from rules.lists.fitting import Row, fitted, in_order
from rules.lists.layout import is_numbered, laid_out, side_by_side
from rules.lists.limits import LONGEST_ENTRY, LONGEST_LIST, MOST_ENTRIES
from rules.lists.random_list import ListDie, RandomList, die_named, die_of, written
from rules.messages import say
from rules.names import fold, quoted
from rules.reading.lists import (
    Line,
    Rolls,
    is_heading,
    named_dice,
    numbered_after_words,
    numbered_last,
    percentage,
    read_lines,
)

Headed = tuple[RandomList, list[Line]]  # With the lines that stand above it.

_WRITTEN_ROW = re.compile(r"(-?[0-9]{1,4})(?:(?:-| to )(-?[0-9]{1,4}))?: ([^\t]+)")
_MOST_TITLES = 3


def read_list(name: str, text: str, *, with_columns: bool = True) -> RandomList:
    _require_room(len(text.strip()))
    if not (one := _as_written(text.strip().splitlines())):
        table, above = _as_pasted(name, _lines(text), may_wrap="\n" in text.strip())
        one = columns.under(above[-1].whole if above and with_columns else "", table)
    parts = one.columns or [one]
    _require_room(len(written(one)), sum(len(part.entries) for part in parts))
    longest = [max((entry.text for entry in part.entries), key=len) + part.name for part in parts]
    if (length := sum(map(len, longest))) > LONGEST_ENTRY:
        raise Refusal(
            say(
                "An entry can have {most:,} characters, and {entry} has {length:,}. Shorten it.",
                most=LONGEST_ENTRY,
                entry=quoted(max(longest, key=len)),
                length=length,
            )
        )
    return replace(one, name=name)


@unasked()
def read_games_list(name: str, text: str, *, accepted: bool) -> RandomList:
    """A game that was `accepted` always opens. Numbers that were taken for text then are still text."""
    try:
        return read_list(name, text, with_columns=False)
    except Refusal:
        if not accepted:
            raise
        lines = _lines(text)
        body = list(itertools.dropwhile(is_heading, lines)) or lines
        return replace(columns.with_cells_joined(in_order([line.whole for line in body])), name=name)


def _require_room(length: int, entries: int = 0) -> None:
    if length > LONGEST_LIST or entries > MOST_ENTRIES:
        raise Refusal(
            say(
                "A list can have {entries} entries, and {length:,} characters with its row numbers. "
                "Split it in two, and let one draw from the other, as in [treasure].",
                entries=MOST_ENTRIES,
                length=LONGEST_LIST,
            )
        )


def _as_written(pieces: list[str]) -> RandomList | None:
    """What `written` gives is read with no guessing, so that an entry may hold anything."""
    parts: list[tuple[str, str, list[Row]]] = []
    for piece in pieces:
        die, _, heading = piece.partition(": ")
        if parts and (found := _WRITTEN_ROW.fullmatch(piece)):
            last = found[2] or found[1]
            parts[-1][2].append(
                (Rolls(int(found[1]), int(last), 10 ** len(last)), " ".join(found[3].split()))
            )
        elif named_dice(die) == [die]:
            parts.append((die, heading, []))
        else:
            return None
    if not parts or not all(rows and bool(heading) == (len(parts) > 1) for _, heading, rows in parts):
        return None
    read = [replace(fitted(rows, [die_named(die)]), name=heading) for die, heading, rows in parts]
    return replace(read[0], columns=tuple(read)) if read[1:] else read[0]


def _lines(text: str) -> list[Line]:
    pieces = text.strip().splitlines()
    lines = read_lines(re.split("[;；]", pieces[0]) if len(pieces) == 1 else pieces)
    # A one-line option turns pasted line breaks into spaces.
    return side_by_side(lines) if len(lines) == 1 and lines[0].rolls else lines


def _as_pasted(name: str, lines: list[Line], *, may_wrap: bool) -> Headed:
    if len(lines) > 2 and all(line.rolls for line in (*lines[:2], lines[-1])) and not lines[0].marked:
        # A title may begin with a number, as in `100 trinkets`.
        count, first = lines[0].rolls[0].first, lines[1].rolls[0].first
        if first == 1 and not lines[0].ranged and (lines[1].marked or count == lines[-1].rolls[-1].last > 2):
            lines = [Line(lines[0].whole), *lines[1:]]
    above, body = _parted(lines)
    if len(body) > 1 and sum(shares := list(map(percentage, body))) == 100 and all(shares):
        ends = itertools.pairwise(itertools.accumulate(shares, initial=0))
        shared = [(Rolls(low + 1, high), line.text) for (low, high), line in zip(ends, body, strict=True)]
        question, plain = say("Are those percentages the entries' chances?"), _plain(name, lines)
        return _chosen(question, (fitted(shared, [die_of(1, 100)]), above), plain, as_written=plain)
    if is_numbered(lines):
        return _numbered(name, above, body, may_wrap=may_wrap)
    for numbered in (numbered_after_words, numbered_last):
        above, rows = _parted(list(map(numbered, lines)))
        if len(rows) < 2 or len(above) > _MOST_TITLES or not all(row.rolls for row in rows):
            continue
        alike = len({fold(row.whole[: row.start])[:3] for row in rows}) == 1
        run_on = all(row.marked for row in rows) and is_numbered([row._replace(marked=False) for row in rows])
        if alike and (run_on or any(row.ranged for row in rows)):
            headings = [Line(one.whole.rpartition("\t")[0]) for one in above]
            return _rows_or_plain(name, lines, rows, headings, plain_if_unasked=True)
    return _plain(name, lines)


def _parted(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """At the first line that has numbers."""
    above = list(itertools.takewhile(lambda line: not line.rolls, lines))
    return above, lines[len(above) :]


def _numbered(name: str, above: list[Line], body: list[Line], *, may_wrap: bool) -> Headed:
    # A table that runs over a page repeats its heading.
    rows, loose = laid_out([line for line in body if line not in above[:_MOST_TITLES]])
    if not may_wrap:  # Nor does a line of entries with semicolons often have a title.
        loose = [line for line in body if not line.rolls]
    unsure = loose or (above[_MOST_TITLES:] if may_wrap else [one for one in above if not is_heading(one)])
    if any(row.marked for row in rows):
        if unsure:
            meaning = say("It goes on from the row above") if loose else say("Leave out all above row one")
            question = say("{line} has no row number. Is this right?", line=quoted(unsure[0].whole))
            ask(question, {meaning: True}, as_written=meaning)
    elif unsure or not (_dice(above) or any(row.ranged or row.text[:1].isupper() for row in rows)):
        return _rows_or_plain(name, above + body, rows, above, plain_if_unasked=False)
    return _fitted(rows, _dice(above)), above


def _rows_or_plain(
    name: str, lines: list[Line], rows: list[Line], above: list[Line], *, plain_if_unasked: bool
) -> Headed:
    try:
        numbered = _fitted(rows, _dice(lines[: len(above)])), above
    except Refusal as refusal:
        question = say("{fault} Or are those numbers part of the entries?", fault=refusal)
        plain = _plain(name, lines)
        return _chosen(question, plain, as_written=plain if plain_if_unasked else None)
    question = say("In {line}, is the number the row's, or part of the entry?", line=quoted(rows[-1].whole))
    plain = in_order([line.whole for line in lines]), []
    return _chosen(question, numbered, plain, as_written=plain if plain_if_unasked else numbered)


def _plain(name: str, lines: list[Line]) -> Headed:
    if not lines:
        raise Refusal(
            say("That list has no entries. Put each on a line, or part them as in “rain; fog; sun”.")
        )
    whole = in_order([line.whole for line in lines])
    if len(lines) == 1:
        parts = [part.strip() for part in re.split(r", |\t", lines[0].whole) if part.strip()]
        if len(parts) < 3 or "[" in lines[0].whole:
            return whole, []
        return _chosen(say("Is that several entries, or one?"), (in_order(parts), []), (whole, []))
    if sum(named_dice(line.whole) == [line.whole] for line in lines) > 1:  # A list of dice.
        return whole, []
    if above := list(itertools.takewhile(is_heading, lines[:-1])):
        body, dice = lines[len(above) :], _dice(above)
        if dice and all(line.rolls for line in body) and len(body) != len(dice[0].rolls(1)):
            return _fitted(side_by_side(body), dice), above
        return in_order([line.whole for line in body], dice), above
    first, rest = lines[0].whole, [line.whole for line in lines[1:]]
    dice = [die for die in _usable_dice(first) if len(die.rolls(1)) == len(rest)]
    if dice or "\t" in first.strip() or first.endswith(":") or fold(first) == fold(name):
        question = say("Is {line} a heading, or the first entry?", line=quoted(first))
        return _chosen(question, (in_order(rest, dice), lines[:1]), (whole, []), as_written=(whole, []))
    return whole, []


def _chosen(question: str, *readings: Headed, as_written: Headed | None = None) -> Headed:
    meanings = {_label(one[0]): one for one in readings}
    return ask(question, meanings, as_written=as_written and _label(as_written[0]))


def _label(one: RandomList) -> str:
    first = one.entries[0]
    return say(
        "Roll {die}, where {roll} is {entry}", die=one.die, roll=first.numbers, entry=quoted(first.text)
    )


def _fitted(rows: list[Line], dice: list[ListDie]) -> RandomList:
    return fitted([(rolls, row.text) for row in rows for rolls in row.rolls], dice)


def _dice(headings: list[Line]) -> list[ListDie]:
    """Those of the nearest heading that names any. Only the first must be one that a list can have."""
    for line in reversed(headings):
        if named := named_dice(line.whole):
            return [die_named(named[0]), *_usable_dice(line.whole)[1:]]
    return []


def _usable_dice(heading: str) -> list[ListDie]:
    dice = []
    for typed in named_dice(heading)[:20]:
        with suppress(Refusal):
            dice.append(die_named(typed))
    return dice
