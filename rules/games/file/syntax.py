"""Reads a game file's TOML, with advice for the slips that people make in it."""

import re
import tomllib
from typing import Any

from rules.documents import declared_keys, inside, require_text
from rules.errors import Refusal
from rules.games.file.schema import FORMAT, Game
from rules.names import quoted

LONGEST_SOURCE = 30_000
_LONGEST_LINE = 1_000
_FIRST_KEYS = {"checks": "roll", "pools": "max", "derived": "formula", "lists": "entries"}
_FIRST_KEYS |= {"states": "when", "triggers": "when"}
_TOP_KEYS: dict[str, tuple[type, ...]] = dict.fromkeys(("format", "id", "credit", "initiative"), (str, int))
_TOP_KEYS |= {"link": (str,), "rulings": (list,), "left_to_the_table": (list,)}


def read(source: str) -> dict[str, Any]:
    require_text(source, "TOML from a text editor")
    if len(source) > LONGEST_SOURCE:
        raise Refusal(f"A game file can have {LONGEST_SOURCE:,} characters. Shorten this one.")
    lines = re.split(r"\r\n|\r|\n", source)
    for number, line in enumerate(lines, 1):
        # tomllib's time grows with the square of a dotted key's length.
        if len(line) > _LONGEST_LINE:
            raise Refusal(f"Line {number} is over {_LONGEST_LINE:,} characters. Split it.")
    try:
        document = tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        raise Refusal(_syntax_advice(str(error), lines)) from None
    except RecursionError:
        raise Refusal("The file's brackets are nested too deeply. Start from /system export.") from None
    if isinstance(version := document.get("format"), int) and version != FORMAT:
        raise Refusal(
            f"format: this bot reads format {FORMAT}. Correct the number, or ask the host to update."
        )
    _require_keys_in_place(document)
    return document


def _require_keys_in_place(document: dict[str, Any]) -> None:
    """Two slips that would otherwise be reported as a value of the wrong kind."""
    for group, section in document.items():
        if group not in declared_keys(Game) or not isinstance(section, dict):
            continue
        if group in _FIRST_KEYS and isinstance(section.get(_FIRST_KEYS[group]), str | int):
            raise Refusal(f"{group}: each of these needs a key of its own. Head it [{group}.my_key].")
        # A line added at the end of a file lands in its last section.
        entries = {inside(group, key): entry for key, entry in section.items() if isinstance(entry, dict)}
        for place, keys in {group: section, **entries}.items():
            for key, kinds in _TOP_KEYS.items():
                if isinstance(keys.get(key), kinds):
                    raise Refusal(f"{place}: {key} is the whole game's. Move it above the first [section].")


def _syntax_advice(error: str, lines: list[str]) -> str:
    found = re.search(r"\(at line (\d+), column (\d+)\)$", error)
    number = int(found[1]) if found else len("\n".join(lines).rstrip().split("\n"))
    line = lines[number - 1]
    stumbled_on = line[int(found[2]) - 1 :][:1] if found else ""
    # Quoted text and comments may hold anything, so only the rest of the line gives clues.
    bare = re.sub(r"""("(\\.|[^"\\])*"|'[^']*'|#.*)""", "", line)
    if line.startswith("```"):
        advice = "This marks a code block in a chat, and is no part of the file. Delete it."
    elif re.search("twice|overwrite|Duplicate|mutate|redefine", error):
        advice = "This key or section is already in the file. Give each once."
    elif re.search("[“”„‘’]", bare):
        advice = 'It has curly quotes. Replace them with straight ones (").'
    elif re.search("[−–—]", stumbled_on) or re.search("[−–—]\\d", bare):
        advice = "It has a long dash. Replace it with a plain minus (-)."
    elif stumbled_on and not stumbled_on.isprintable():
        advice = "It has an invisible character, perhaps from copying. Type the line and its spaces again."
    elif re.search("backslash|Unescaped|hex value|Escaped", error):
        advice = "It has a backslash. Write two, or take it out."
    elif re.search("[\"']", bare):
        advice = "A quote is left open. Close it on the same line."
    elif bare.count("{") > bare.count("}") or re.search(r",\s*}", bare):
        advice = "Curly brackets must close on the same line, with no comma before the }. Correct them."
    elif re.search("Unclosed|Expected ']", error) and not re.search(r"\dd\d", bare):
        advice = "A bracket is left open or a comma is missing, here or just above. Add it."
    else:
        advice = 'This is not key = value. Text and dice need quotes, and so does a key such as "18+".'
    return f"Line {number}, {quoted(line)}: {advice}"
