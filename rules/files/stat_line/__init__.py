"""Reads an NPC as books print one: `4 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL, spear (d8)`.

`words` cuts the line into tokens, `numbers` pairs the game's names with their numbers, `slips` catches
a misspelt name, and `leftovers` makes gear and notes of the rest.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from rules.errors import Refusal
from rules.files.stat_line import leftovers, numbers, words
from rules.files.stat_line.words import ARMOUR, DEFENCE, Label
from rules.files.typed_scores import read_scores
from rules.games.system import GameCounter, Pool, Skill, Stat, System
from rules.sheets import counters, creation, limits, stacks
from rules.sheets.character import Character, Origin
from rules.sheets.sheet import LONGEST_NOTES, MOST_ARMOUR, Item, Sheet

_BOOK_ORDER = re.compile(r"[\W\d]*[,;](?!\d{3}\b)|[\W\d]+$")


class StatLine(NamedTuple):
    npc: Character
    given: frozenset[str]  # The scores that the line gave.


def read_stat_line(text: str, system: System) -> StatLine:
    labels = words.labels_of(system)
    found, rest = _plain_scores(text, system)
    rest = words.without_markup(rest)
    tokens = words.tokens_of(rest, labels)
    found, used = numbers.paired(tokens, found, labels)
    gear, notes = leftovers.read(rest, tokens, used, system)
    if len(description := "\n".join(notes)) > LONGEST_NOTES:
        raise Refusal(f"That leaves a note of over {LONGEST_NOTES:,} characters. Shorten the line.")
    gear = _with_armour_placed(gear, found, labels["armour"])
    npc = Character("That NPC", system, Sheet({}, description=description), Origin("entered"))
    for item in gear:
        npc = npc.with_sheet(gear=stacks.stacked(npc.sheet.gear, item, npc.name))
    for label, number in found.items():
        npc = _with_number(npc, label, number)
    whole = replace(npc, sheet=creation.with_ordinary_scores(system, npc.sheet))
    return StatLine(creation.checked(whole, npc=True), frozenset(npc.sheet.scores))


def _plain_scores(text: str, system: System) -> tuple[dict[Label, int], str]:
    """What is read as a player's scores are (a whole set, or bare numbers at the start), and the rest."""
    with suppress(Refusal):
        scores = read_scores(text, system)
        if all(key in scores for key, stat in system.stats.items() if stat.start is None):
            return {system.stats[key]: score for key, score in scores.items()}, ""
    start = found[0] if (found := _BOOK_ORDER.match(text)) else ""
    return {system.stats[key]: score for key, score in read_scores(start, system).items()}, text[len(start) :]


def _with_armour_placed(gear: list[Item], found: dict[Label, int], armour: Label) -> list[Item]:
    """Armour is kept in one place, so that it cannot count twice. A total in the line includes the pieces."""
    worn = [item for item in gear if item.armour and not item.stowed]
    pieces = sum(item.armour for item in worn)
    if not worn or (armour == ARMOUR and found.get(armour, pieces) == pieces):
        if worn:
            found.pop(armour, None)
        return gear
    found.setdefault(armour, pieces)
    return [replace(item, armour=0) if item.armour and not item.stowed else item for item in gear]


def _with_number(npc: Character, label: Label, number: int) -> Character:
    sheet, system = npc.sheet, npc.system
    match label:
        case Stat(key=key):
            score = limits.require_score(system, label, number, npc=True)
            return npc.with_sheet(scores=sheet.scores | {key: score})
        case Pool(key=key):
            return npc.with_sheet(maximums=sheet.maximums | {key: number})
        case Skill(key=key):
            return npc.with_sheet(ranks=sheet.ranks | {key: number}) if number else npc
        case GameCounter(key=key):
            return counters.set_to(npc, key, number, None)
    lowest, highest = (-limits.LARGEST, limits.LARGEST) if label == DEFENCE else (0, MOST_ARMOUR)
    if not lowest <= number <= highest:
        raise Refusal(f"{label} runs from {lowest} to {highest}, so {number} does not fit. Correct it.")
    if label == DEFENCE:
        return npc.with_sheet(defence=number)
    return (
        npc.with_sheet(gear=stacks.stacked(sheet.gear, Item(ARMOUR, armour=number), npc.name))
        if number
        else npc
    )
