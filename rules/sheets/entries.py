"""Putting entries, such as conditions, on a sheet and taking them off."""

from collections.abc import Sequence

from rules.errors import Refusal
from rules.names import fold, pick
from rules.sheets.character import Character
from rules.sheets.sheet import FIELDS, Entry


def holds(character: Character, field: str, name: str) -> bool:
    return any(fold(entry.name) == fold(name) for entry in FIELDS[field].of(character.sheet))


def find(characters: Sequence[Character], field: str, typed: str) -> str:
    """The name of the entry that is meant, among those that any of them holds."""
    held = {fold(entry.name): entry.name for one in characters for entry in FIELDS[field].of(one.sheet)}
    advice = "" if held else "There are none to remove; see /party."
    name: str = pick(typed, held, FIELDS[field].entry.__name__.lower(), advice)
    return name


def put(character: Character, field: str, entry: Entry) -> Character:
    """An entry with the same key is replaced."""
    others = [held for held in FIELDS[field].of(character.sheet) if held.key != entry.key]
    if len(others) >= entry.most:
        raise Refusal(f"{character} has {entry.most} {field}, the most allowed. Remove one first.")
    return character.with_sheet(**{field: (*others, entry)})


def drop(character: Character, field: str, name: str) -> Character:
    if not holds(character, field, name):
        raise Refusal(f"{character} does not have {name}. See their /sheet.")
    others = (entry for entry in FIELDS[field].of(character.sheet) if fold(entry.name) != fold(name))
    return character.with_sheet(**{field: tuple(others)})
