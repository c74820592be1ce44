"""Finds the ability or skill in a check's line, and tells such a line from dice."""

import re
from collections.abc import Container, Mapping
from typing import NamedTuple

from rules.errors import Refusal
from rules.games.system import System, gives_way
from rules.macros import macro_key
from rules.names import bare, fold, one_line, suggestion
from rules.rolls.parts import DICE, Wording

# Most lines are just this, which is quick to read and has no room for a reason.
USUAL_LINE = re.compile(r"([A-Za-z]+)(?: ([1-9][0-9]{0,2}))?")

_LONGEST_LINE = 500

_LEAD_IN = re.compile(
    r"(?:[/!]?(?:check|call|roll|r)|rolling|make|do|test|save|i|an?|for|me|my|everyone|all|please)[ ,:]+"
    r"|(?:what(?:'s| is| are) (?:the|my) )?(?:odds|chances?) (?:of|to|on) (?:pass(?:ing)? |making )?"
    r"|(?:ability|skill): ?|on (?=\d*d\d)"
)
_QUOTED_NAME = re.compile(r"^[\"“]([^\"“”]*)[\"”]")
_PUNCTUATION = re.compile(r"^(?:[ ,:]|\.(?!\d))+")
_WORD = re.compile(r"[^\W\d]+")
_DICE = re.compile(DICE, re.IGNORECASE)
_ARITHMETIC = re.compile(
    r"(?: ?[-+] ?\d+\b)* ?(?:[*/×÷\[]|x ?\d|(?:[-+<>=≥≤;]+|plus |minus ) ?"
    rf"(?:{DICE}|\d*df|\(|\d+ ?[*/×÷]|(?!dc|adv_*\b|dis_*\b)[^\W\d]))"
)


class Ability(NamedTuple):
    before: str  # The parts that came first, as in `15 agility`.
    name: str  # Empty if the line has only parts.
    after: str
    fits: bool  # It is a name of the game's, or begins one.

    @property
    def rest(self) -> str:
        return f"{self.before} {_PUNCTUATION.sub('', self.after)}".strip()


def split_ability(system: System, text: str) -> tuple[str, str]:
    """The ability as far as it is typed, and all the rest: `15 agi+2` gives `agi` and `15 +2`."""
    found = find_ability(system, text)
    return (found.name, found.rest) if found.name else (one_line(text), "")


def find_ability(system: System, text: str) -> Ability:
    if len(text) > _LONGEST_LINE:
        raise Refusal(f"A check can have {_LONGEST_LINE} characters. Shorten the reason.")
    if fold(text) in system.traits:
        return Ability("", one_line(text), "", True)
    if (usual := USUAL_LINE.fullmatch(text)) and _begun(system.traits, usual[1].lower()):
        return Ability("", usual[1], usual[2] or "", True)
    wording = Wording(system, _QUOTED_NAME.sub(r"\1 ", one_line(text)).strip())
    found = _past_lead_in(wording)
    if not found.fits and not _DICE.search(found.before):
        # What seemed a lead-in may be the start of a name, as in `a 15`.
        end = _name_end(wording, 0)
        if end and wording.ends_phrase(end):
            return Ability("", wording.typed[:end], wording.typed[end:], True)
    return found


def _past_lead_in(wording: Wording) -> Ability:
    """As in `make a DC 15 strength check`."""
    typed, before, at = wording.typed, [], 0
    while not wording.name_end(at, wording.system.traits):
        if lead_in := _LEAD_IN.match(wording.text, at):
            at = lead_in.end()
        elif (part := wording.part_at(at)) and typed[part.end : part.end + 1] in " ,:":
            before.append(typed[at : part.end])
            at = wording.past_separators(part.end)
        else:
            break
    end = _name_end(wording, at)
    stop = end or _unknown_end(wording, at)
    return Ability(" ".join(before), typed[at:stop], typed[stop:], bool(end))


def _name_end(wording: Wording, at: int) -> int | None:
    """The longest name that fits, except that a partial one takes no word that has another use."""
    traits = _unaccented(wording.system.traits)
    fitting = [(key, end) for key, end in wording.names_from(at, traits) if _begun(traits, key)]
    while fitting:
        key, end = fitting.pop()
        if key in traits or not fitting:
            return end
        shorter, shorter_end = fitting[-1]
        narrows = shorter not in traits and _begun(traits, shorter) != _begun(traits, key)
        if narrows or (
            wording.ends_phrase(end) and not wording.part_at(wording.past_separators(shorter_end))
        ):
            return end
    return None


def _unaccented(named: Mapping[str, object]) -> dict[str, object]:
    return {bare(name): thing for name, thing in named.items()}


def _begun(named: Mapping[str, object], key: str) -> set[object]:
    """Area 5 is not the start of Area 51."""
    return {
        thing
        for name, thing in named.items()
        if name.startswith(key)
        and (name == key or (key[-1:].isalnum() and not name[len(key) - 1 : len(key) + 1].isdigit()))
    }


def _unknown_end(wording: Wording, at: int) -> int:
    """One word, or as many as lie inside a name, which the suggestions can then complete."""
    if _DICE.match(wording.text, at) or not (word := _WORD.match(wording.typed, at)):
        return at
    inside = wording.names_from(at, wording.system.traits)
    return max([word.end(), *(end for key, end in inside if key.isalpha())])


def reads_as_check(system: System, text: str, macros: Container[str]) -> bool:
    """True for `agility 15`, `agi+2` and `agilty`, as against dice, other scores and saved rolls."""
    first = fold(re.split(r"\W", text.strip())[0])
    if first in macros and first in system.traits and gives_way(system.traits[first]):
        return bool(re.match(r"\w+ +\w", text.strip()))  # As in `stealth 15`, which no saved roll takes.
    if fold(text) in system.traits:
        return True
    if len(text) > _LONGEST_LINE or _starts_with_another_name(system, text, macros):
        return False
    found = find_ability(system, text)
    key = fold(found.name)
    if bare(key) not in _unaccented(system.traits):
        # After dice, `e5` and `min 3` are notation however the game's abilities begin.
        if key in ("", "d", "df") or key in macros or _DICE.search(found.before):
            return False
        if not found.fits and (_begun(system.values, key) or not suggestion(key, system.traits)):
            return False
    return not _goes_on_as_dice(Wording(system, found.after))


def _starts_with_another_name(system: System, text: str, macros: Container[str]) -> bool:
    first = fold(re.split(r"\W", text.strip())[0])
    is_function = first in ("min", "max", *system.lookups) and fold(text).startswith(f"{first}(")
    is_known = any(first in names for names in (macros, system.values, system.maximums))
    return macro_key(text) in macros or is_function or (is_known and first not in system.traits)


def _goes_on_as_dice(rest: Wording) -> bool:
    """`agility+1d6` and `agility*2` work the score into a roll of their own. `agility>=easy` does not."""
    parts, _, stop = rest.run_from(0)
    is_all_parts = stop == len(rest.text) and not any(part.role == "kind" for part in parts[:1])
    return not is_all_parts and bool(_ARITHMETIC.match(rest.text))
