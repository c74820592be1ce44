"""What a stat line holds besides its numbers: attacks and armour become gear, and the rest is a note."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress

from msgspec.structs import replace

from rules.errors import Refusal
from rules.files.stat_line.words import HEADING, Token
from rules.games.system import System
from rules.names import one_line
from rules.sheets.sheet import Item
from rules.sheets.typed_things import read_things

_LONGEST_NAME = 5  # In words. More is a sentence.
_LEAD_IN = re.compile(
    rf"(?:[-|:=/&+>#.\s]|(?:or|and)\b|(?:(?:attacks?|weapons?|gear|skills?|{HEADING})\b\s*)+(?=[:|]|$))*",
    re.IGNORECASE,
)
# `Hit: 5 (1d6+2)` and `takes 7 (2d6)` give an average, and name no weapon.
_SENTENCE = re.compile(r"[^(]*(?::|\s\d+\s*\()")
_TIMES = re.compile(r"\s*[x×] ?\d")


def read(
    text: str, tokens: list[Token], used: Container[int], system: System
) -> tuple[list[Item], list[str]]:
    gear: list[Item] = []
    notes: list[tuple[int, int]] = []
    last = -1  # The last token of the latest note.
    for first, final in _phrases(text, tokens, used):
        start, end = tokens[first].start, tokens[final].end
        lead_in = _LEAD_IN.match(text, start, end)
        core = text[lead_in.end() if lead_in else start : end].rstrip("-|=/ ")
        if not core:
            continue
        if item := _item(core, system):
            gear.append(item)
            continue
        if notes and all(token.kind in ("stop", "mark") for token in tokens[last + 1 : first]):
            start = notes.pop()[0]  # A sentence keeps its commas.
        elif tokens[first].kind == "aside" and first and tokens[first - 1].start in used:
            start = tokens[max(0, first - 2)].start  # `(4d8 + 4)` means little without `Hit Points 22`.
        notes.append((start, end))
        last = final
    return gear, [one_line(text[start:end]).strip("-|:=/ ").removeprefix(". ") for start, end in notes]


def _phrases(text: str, tokens: list[Token], used: Container[int]) -> Iterator[tuple[int, int]]:
    """The first and last token of each. One ends at a comma, a full stop, a bracket, or dice before `or`."""
    first = None
    for place, token in enumerate(tokens):
        if token.start in used or token.kind == "stop":
            yield from [] if first is None else [(first, place - 1)]
            first = None
            continue
        first = place if first is None else first
        following = tokens[place + 1] if place + 1 < len(tokens) else None
        if following is None or _ends_phrase(text, token, following):
            yield first, place
            first = None


def _ends_phrase(text: str, token: Token, following: Token) -> bool:
    if token.kind == "aside":
        return following.kind != "aside" and not _TIMES.match(text, token.end)
    if token.kind == "dice":
        return following.text.lower() in ("or", "and")
    return token.text in (".", "|") and following.start > token.end


def _item(text: str, system: System) -> Item | None:
    if _SENTENCE.match(text):
        return None
    with suppress(Refusal):  # What is no weapon is kept as a note.
        things = read_things(text, system)
        item, count, everything, _ = things[0]
        is_plain = len(things) == 1 and not everything and len(item.name.split()) <= _LONGEST_NAME
        if is_plain and (item.damage or item.armour) and isinstance(count, int | None):
            return replace(item, count=count or 1, used=item.used * (count or 1))
    return None
