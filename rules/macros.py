"""Saved rolls, and the names that a player's own dice can use."""

import re
from collections.abc import Container, Iterable, Mapping

from rules.dice import Command, Expression, Scope, is_name, names, parse_command, roll_on_one_line
from rules.dice.resolver import Resolver
from rules.dice.scope import unclaimed
from rules.dice.tree import Handful
from rules.errors import Refusal
from rules.games.named import Named
from rules.games.system import System, gives_way
from rules.names import LONGEST_NAME, fold, pick, quoted, suggestion
from rules.sheets.character import Character, Values

MOST_MACROS = 100
_AROUND_A_NAME = re.compile(
    r"^(?:(?:with|using|my|an?|the) )+|(?: (?:mod|modifier|bonus|score|check|test|roll|save|saving|throw))+$"
)
_LINK_AND_NAME = re.compile(r"\b(?:and|with|using|vs\.?|versus|against|under|over) (?:my )?(\w+)$")


class PlayerScope:
    """The player's saved rolls, which a game that came later does not displace, then their numbers."""

    def __init__(self, character: Character | None, macros: Mapping[str, str], no_character: str) -> None:
        self.character, self._values = character, character.values if character else None
        self._macros, self._no_character = macros, no_character
        self.used = False  # The character's numbers have been asked for.

    def value(self, name: str) -> int | Expression:
        if (saved := self.saved_roll(name)) is not None:
            return saved
        try:
            score = self._character(name).value(name)
        except Refusal:
            if dice := unclaimed(fold(name)):
                return dice
            if hint := suggestion(name, {macro: macro for macro in self._macros}):
                raise Refusal(f"There is no score or saved roll called {quoted(name)}.{hint}") from None
            raise
        self.used = True
        return score

    def saved_roll(self, name: str) -> Expression | None:
        key = fold(name)
        return _as_one_roll(key, self._macros[key]) if key in self._macros else None

    def look_up(self, name: str, argument: int) -> int:
        self.used = True
        return self._character(name).look_up(name, argument)

    def _character(self, name: str) -> Values:
        if self._values is None:
            raise Refusal(f"{quoted(name)} is not dice, such as 2d6+1, or a saved roll. {self._no_character}")
        return self._values


def _claims(system: System, name: str) -> Named | None:
    value = system.values.get(name)
    return None if value is None or gives_way(value) else value


def beside_scores(macros: Mapping[str, str], system: System) -> dict[str, str]:
    """For a formula that the player may not have written, such as a weapon's, where a score comes first."""
    return {name: text for name, text in macros.items() if not _claims(system, name)}


def macro_name(typed: str, systems: Iterable[System]) -> str:
    name = macro_key(typed)
    if len(name) > LONGEST_NAME or not is_name(name):
        raise Refusal(
            f"{quoted(typed)} cannot name a saved roll. Use one word of up to {LONGEST_NAME} letters and "
            "digits that does not read as dice, such as pistol."
        )
    for system in systems:
        if shadowed := _claims(system, name) or system.lookups.get(name) or system.maximums.get(name):
            raise Refusal(f"“{name}” already means {shadowed} in {system}. Pick another name.")
    return name


def checked_macro(name: str, text: str, macros: Mapping[str, str], scope: Scope) -> str:
    """The text to save, once its names and its size have been found in order."""
    if name not in macros and len(macros) >= MOST_MACROS:
        raise Refusal(f"You have {MOST_MACROS} saved rolls, the most allowed. Use /macro delete first.")
    command, resolver = parse_command(text), Resolver(scope)
    _require_no_circle(name, command, macros)
    for expression, times in command.rolls:
        resolver.resolve(expression, times)
    return roll_on_one_line(text)


def saved_command(text: str) -> Command:
    """The whole of a saved roll. Its comment was not typed just now, so it does not stop its odds."""
    return parse_command(text)._replace(unread="")


def require_no_name_meant(command: Command, known: Container[str]) -> None:
    """`d20 under strength` asks for something and `d20 under fire` does not. Only the known names tell."""
    (first, _), *_ = command.rolls
    meant = map(fold, [command.unread, _AROUND_A_NAME.sub("", command.unread.lower())])
    if (name := next((one for one in meant if one in known), "")) and isinstance(first, Handful):
        raise Refusal(
            f"{quoted(command.unread)} would be only a comment. Write {first}+{name} to add it, or use "
            "/check for a check. If it is a comment, put it in quotes."
        )
    for words in command.leading:
        if name := next((word for word in map(fold, [words, *words.split()]) if word in known), ""):
            raise Refusal(
                f"{quoted(words)} would be only a comment. To add it, write 1d20+{name}. "
                "If it is a comment, put it after the dice, in quotes."
            )
    found = _LINK_AND_NAME.search(command.unread.lower())
    if found and (name := fold(found[1])) in known:
        raise Refusal(
            f"{quoted(found[0])} would be only a comment. Write 1d20+{name} to add it, or 1d20>={name} or "
            f"1d20<={name} to test against it. If it is a comment, put it in quotes."
        )


def _require_no_circle(name: str, command: Command, macros: Mapping[str, str]) -> None:
    waiting, seen = [command], set[str]()
    while waiting:
        used = {fold(each) for expression in waiting.pop().expressions for each in names(expression)}
        if name in used:
            raise Refusal(f"That would make {name} call itself. Write its dice out instead.")
        waiting += [parse_command(macros[key]) for key in (used - seen) & macros.keys()]
        seen |= used


def _as_one_roll(name: str, text: str) -> Expression:
    (expression, times), *others = parse_command(text).rolls
    if others or times > 1:
        raise Refusal(f"{name} makes several rolls, so it cannot be part of another. Use /r {name} alone.")
    return expression


def find_macro(typed: str, macros: Mapping[str, str]) -> str:
    return pick(macro_key(typed), {name: name for name in macros}, "saved roll", "See /macro list.")


def macro_key(typed: str) -> str:
    return fold("_".join(typed.split()))
