"""One character as a JSON file."""

import json
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import conditions
from rules.character import Character, Condition, Fate, Origin, Sheet
from rules.creation import checked
from rules.documents import at, shaped
from rules.errors import Refusal
from rules.names import clean_name, one_line
from rules.system import System

FORMAT = 1
_LONGEST_NOTE = 250
_LONGEST_TEXT = 100_000

Numbers = Annotated[dict[str, Annotated[int, Meta(ge=-(10**9), le=10**9)]], Meta(max_length=100)]


class CharacterFile(Struct, frozen=True, kw_only=True):
    format: int
    name: str
    system: str
    scores: Numbers
    ranks: Numbers = {}
    damage: Numbers = {}
    conditions: tuple[Condition, ...] = ()
    fate: Fate = "alive"
    origin: Origin = Origin("entered")


def write_character(character: Character) -> bytes:
    file = CharacterFile(
        format=FORMAT,
        name=character.name,
        system=character.system.key,
        origin=character.origin,
        **msgspec.structs.asdict(character.sheet),
    )
    return msgspec.json.format(msgspec.json.encode(file)) + b"\n"


def read_character_file(text: str) -> CharacterFile:
    advice = "Use a file made by /character export."
    if len(text) > _LONGEST_TEXT:
        raise Refusal(f"That file is too long to be one character. {advice}")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
        msgspec.json.encode(document)  # Refuses half of a surrogate pair, which no database would take.
    except json.JSONDecodeError as error:
        raise Refusal(f"Line {error.lineno} is not JSON: {error.msg}. {advice}") from None
    except (ValueError, RecursionError):
        raise Refusal(f"That file holds something that is not a character. {advice}") from None
    if not isinstance(document, dict) or not isinstance(document.get("format"), int):
        raise Refusal(f"That file is not a Tablekeeper character. {advice}")
    if document["format"] != FORMAT:
        raise Refusal(f"This bot reads character files of format {FORMAT}. Ask the host to update it.")
    return shaped(document, CharacterFile)


def imported(file: CharacterFile, system: System, name: str | None = None) -> Character:
    origin = file.origin
    formulas, dice = (
        {key: one_line(note)[:_LONGEST_NOTE] for key, note in notes.items() if key in system.stats}
        for notes in (origin.formulas, origin.dice)
    )
    ranks, damage = (
        {key: number for key, number in part.items() if number} for part in (file.ranks, file.damage)
    )
    character = Character(
        clean_name(name or file.name),
        system,
        Sheet(file.scores, ranks, damage, (), file.fate),
        replace(origin, formulas=formulas, dice=dice, imported=True),
    )
    with at("conditions"):
        for one in file.conditions:
            character = conditions.add(character, conditions.new_condition(*msgspec.structs.astuple(one)))
    return checked(character)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise Refusal(f"The key {key[:40]!a} is given twice. Keep one of them.")
        found[key] = value
    return found
