"""What a character has picked for each of their game's choices."""

import re

from rules.errors import Refusal
from rules.games.creation import Choice, Option
from rules.games.system import System
from rules.names import fold, quoted
from rules.sheets.character import Character
from rules.sheets.sheet import Pick


def pick_of(character: Character, choice: Choice) -> Pick | None:
    return next((one for one in character.sheet.choices if one.name == choice.key), None)


def option_of(character: Character, choice: Choice) -> Option | None:
    held = pick_of(character, choice)
    return choice.options.get(held.option) if held else None


def in_words(held: Pick, system: System | None) -> tuple[str, str]:
    """The choice and the option. Keys stand for those that the game no longer has."""
    choice = system.creation.choices.get(held.name) if system else None
    option = choice.options.get(held.option) if choice else None
    return choice.name if choice else held.name, option.name if option else held.option


def from_file(held: Pick, system: System) -> Pick:
    """One typed into a roster, as `Fighter` or `Class: Fighter`, names the option and gives nothing."""
    if held.option:
        return held
    *named, typed = map(fold, re.split("[:=]", held.name))
    for choice in system.creation.choices.values():
        for option in choice.options.values():
            if typed in (option.key, fold(option.name)) and {*named} <= {choice.key, fold(choice.name)}:
                return Pick(choice.key, option.key)
    raise Refusal(f"{system} has no option {quoted(held.name)}. /system show lists its choices.")
