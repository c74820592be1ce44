"""Turns the cells of one row of a roster into a character."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from rules.dice import Dice
from rules.documents import at, shaped
from rules.errors import Refusal
from rules.files.character_file import FORMAT, CharacterFile, imported
from rules.games.system import System
from rules.messages import say
from rules.names import MENTION, fold, pick, quoted
from rules.reading.counters import read_counters
from rules.sheets.character import Character, Origin
from rules.sheets.counters import LARGEST
from rules.sheets.sheet import FIELDS, Counter, Fate, Item, Sheet, SheetField
from rules.sheets.typed_things import read_things

T = TypeVar("T")
Parts = Mapping[str, Mapping[str, str]]  # Cells, by a part of the sheet and then by key.

_SUMMARIES = {"total", "totals", "sum", "average", "mean"}
_FATES: Mapping[str, Fate] = {
    **dict.fromkeys(("no", "false", "0", "alive"), "alive"),
    **dict.fromkeys(("yes", "true", "1", "dead", "killed"), "killed"),
    "wounds": "wounds",
}


def character_of(parts: Parts, system: System, dice: Dice) -> Character:
    own = parts["own"]
    if fold(own.get("name", "")).removesuffix(":") in _SUMMARIES and "game" not in own:
        raise Refusal("This looks like a row of totals. Delete it, or fill in its Game if it is a character.")
    scores, ranks, damage, counters = (
        {key: _number(key, cell) for key, cell in parts[part].items()}
        for part in ("scores", "ranks", "damage", "counters")
    )
    rest = {key: _value(FIELDS[key], cell, system) for key, cell in parts["sheet"].items()}
    rest["counters"] = (*rest.get("counters", ()), *(Counter(*pair) for pair in counters.items()))
    file = CharacterFile(
        format=FORMAT,
        name=own.get("name", ""),
        system=system.key,
        scores=scores,
        ranks=ranks,
        damage=damage,
        fate=pick(own.get("dead", "no"), _FATES, "Dead value", "Write yes or no."),
        origin=_json(own.get("rolledwith", '{"how": "entered"}'), Origin, "Rolled with"),
        **rest,
    )
    player = _player(own.get("player", ""))
    return replace(imported(file, system, dice=dice, npc=player is None), player=player)


def stash_of(parts: Parts, system: System) -> list[Item]:
    if parts["scores"] or "gear" not in parts["sheet"]:
        raise Refusal("A row named party holds only the stash's Gear. Rename it if it is a character.")
    return [item.checked() for item in _value(FIELDS["gear"], parts["sheet"]["gear"], system)]


def _number(key: str, cell: str) -> int:
    # 8.00 and 1.3E+01 are a spreadsheet's formats, but 1.000 may be one or a thousand.
    text = "" if " " in cell else fold(cell).replace(",", ".")
    if re.fullmatch(r"[-+]?(\d{1,9}(\.0{1,2})?|\d(\.\d{1,9})?e\+?0?\d)", text) and float(text).is_integer():
        return int(float(text))
    raise Refusal(f"{quoted(cell)} under {key} is not a whole number. Correct it.")


def _player(cell: str) -> int | None:
    found = MENTION.fullmatch(cell) or re.fullmatch(r"([0-9]{17,19})", cell)
    if found and 0 < int(found[1]) < 2**63 and (cell[0] == "<" or not cell.endswith("000")):
        return int(found[1])
    if cell:
        raise Refusal(
            f"{quoted(cell)} is not a player, or is an id that the spreadsheet has rounded. "
            "Write their Discord id as <@id>, or leave the cell empty for an NPC."
        )
    return None


def _value(field: SheetField, cell: str, system: System) -> Any:
    """JSON as it is exported, or as people type: text, a plain number, or a list with commas."""
    empty = field.of(Sheet({}))
    if type(empty) is int or empty is None:
        with at(field.title):
            return shaped(_number(field.title, cell), field.annotation)
    with at(field.title):
        if type(empty) is str:
            return shaped("\n".join(cell.splitlines()), field.annotation)
        if field.shape == "entries" and not cell.startswith("["):
            return _typed_entries(field, cell, system)
    return _json(cell, field.annotation, field.title)


def _typed_entries(field: SheetField, cell: str, system: System) -> tuple[Any, ...]:
    if field.entry is Counter:
        return tuple(Counter(*counter) for counter in read_counters(cell, LARGEST))
    if field.entry is not Item:
        return tuple(field.entry(name) for name in re.split("[,;\n]", cell) if name.strip())
    gear = []
    for thing in read_things(cell, system):
        if thing.everything or not isinstance(thing.quantity, int | None):
            raise Refusal(say("Say how many {thing} there are, with a number.", thing=thing.item))
        gear.append(thing.times(thing.quantity or 1))
    return tuple(gear)


def _json(cell: str, shape: type[T], heading: str) -> T:
    with at(heading):
        try:
            return shaped(msgspec.json.decode(cell), shape)
        except (msgspec.DecodeError, RecursionError):
            raise Refusal("This cannot be read. Leave it as it was exported, or empty the cell.") from None
