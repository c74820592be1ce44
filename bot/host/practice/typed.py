"""Reads a command that was typed whole. All that it knows of commands comes from their registered form."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import comb
from typing import Any

from discord import AppCommandOptionType as Kind

from rules.names import near

Option = Mapping[str, Any]
Suggest = Callable[[str, str], Awaitable[Sequence[str]]]  # An option's suggestions for some text.

_GAP = re.compile(r"(?<![,\s])(?<!\s[-+*])\s+(?![-+*]\s|\s)")  # Not within `a, b` or `2d6 + 1`.
_NUMBERS = re.compile(r"[-+=]?d?\d[-+\d\s,/d]*")
# Any text with a mention or a range in it is suggested back, so words beside one prove nothing.
_RUNS_ON = re.compile(r"(>|\d-\d+)\s|[^,\s]\s+<")
_MOST_WAYS = 100
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Unreadable(Exception):
    """Says what to type instead."""


@dataclass(frozen=True)
class Command:
    name: str
    options: Sequence[Option]

    def unreadable(self, fault: str) -> Unreadable:
        needed = [one for one in self.options if one.get("required")]
        if any(one["type"] == Kind.attachment.value for one in needed):
            return Unreadable(
                f"That needs a file. Type `/{self.name}`, pick it from the list, and choose one."
            )
        line = " ".join([f"/{self.name}", *(f"{one['name']}:…" for one in needed)])
        lines = [f"{fault} Type `{line}`", *(f"`{one['name']}`: {one['description']}" for one in needed)]
        if others := [f"`{one['name']}:…`" for one in self.options if one not in needed]:
            lines.append(f"You can add {', '.join(others)}")
        return Unreadable("\n".join(lines))


def find(line: str, commands: Sequence[Command]) -> tuple[Command, str]:
    """The command that a line begins with, and the rest of the line."""
    for command in commands:
        if named := re.match(
            r"/\s*" + r"\s+".join(map(re.escape, command.name.split())) + r"(\s+|$)", line, re.I
        ):
            return command, line[named.end() :]
    words, names = line[1:].lower().split(), [command.name for command in commands]
    begun = " ".join(words[:2])
    meant = (
        near(begun, names, 0.85)[:1]
        or [name for name in names if words and words[0] in name.split()]
        or near("".join(words[:1]), names, 0.7)
    )
    offer = f"Try {', '.join(f'`/{name}`' for name in meant)}." if meant else "Try `/help`."
    raise Unreadable(f"That is not a command. {offer} Type `/` alone for the list.")


async def read(command: Command, text: str, suggest: Suggest) -> dict[str, str]:
    """Text before any `option:` fills the required options in order, or else the first that is left."""
    labels = "|".join(re.escape(one["name"]) for one in command.options)
    bare, *labelled = re.split(rf"(?<!\S)({labels}):", text, flags=re.I) if labels else [text]
    given: dict[str, str] = {}
    for name, value in zip(map(str.lower, labelled[::2]), labelled[1::2], strict=True):
        if name in given or not value.strip():
            raise command.unreadable(f"Give `{name}` one value.")
        given[name] = value.strip()
    left = [one for one in command.options if one["name"] not in given]
    needed = [one for one in left if one.get("required")]
    if bare := bare.strip():
        if not left:
            raise command.unreadable("That is more than it takes.")
        given |= await _share(command, needed or left[:1], bare, suggest)
    if missing := [one["name"] for one in needed if one["name"] not in given]:
        raise command.unreadable(f"`{missing[0]}` is missing.")
    return given


async def _share(command: Command, options: Sequence[Option], text: str, suggest: Suggest) -> dict[str, str]:
    """Cuts where the bot's own suggestions account for the most, so `Raider 1 2d6` keeps its name whole."""
    names, gaps = [one["name"] for one in options], [gap.start() for gap in _GAP.finditer(text)]
    cuts = min(len(options) - 1, len(gaps))
    if comb(len(gaps), cuts) > _MOST_WAYS:
        raise command.unreadable("It is not clear where each part ends.")
    ways = [
        [text[start:end].strip() for start, end in pairwise([0, *places, len(text)])]
        for places in combinations(gaps, cuts)
    ]
    fits = [await _fit(options, way, suggest) for way in ways] if len(ways) > 1 else [(0, False)]
    return dict(zip(names, ways[fits.index(max(fits))], strict=False))


async def _fit(options: Sequence[Option], parts: Sequence[str], suggest: Suggest) -> tuple[int, bool]:
    known = 0
    for option, part in zip(options, parts, strict=True):
        if option.get("autocomplete") and not _RUNS_ON.search(part):
            offered = await suggest(option["name"], part)
            known += len(part) * any(_squeezed(one).startswith(_squeezed(part)) for one in offered)
    words_then_numbers = _NUMBERS.fullmatch(parts[-1]) and not re.search(r"\d", "".join(parts[:-1]))
    return known, bool(words_then_numbers)


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def value_of(command: Command, option: Option, text: str, mentioned: Mapping[str, object]) -> object:
    """Holds a value to its option's type and bounds, as Discord's own message box does."""
    kind, value, wanted = Kind(option["type"]), None, "a file"
    if choices := {one["name"].lower(): one["value"] for one in option.get("choices") or ()}:
        value, wanted = choices.get(text.lower()), " or ".join(choices)
    elif kind is Kind.string:
        least, most = option.get("min_length", 1), option.get("max_length", 6000)
        value, wanted = text if least <= len(text) <= most else None, f"{least} to {most} characters"
    elif kind is Kind.boolean:
        value, wanted = _TRUTHS.get(text.lower()), "true or false"
    elif kind in (Kind.integer, Kind.number):
        value, wanted = _number(option, text.replace("−", "-"))
    elif kind is not Kind.attachment:
        value, wanted = mentioned.get(text), "a mention, such as `@Player 1`"
    if value is None:
        raise command.unreadable(f"`{option['name']}` takes {wanted}.")
    return value


def _number(option: Option, text: str) -> tuple[float | None, str]:
    whole = option["type"] == Kind.integer.value
    least, most = option.get("min_value", -(2**53) + 1), option.get("max_value", 2**53 - 1)
    wanted = "a whole number" if whole else "a number"
    wanted += f" from {least}" * ("min_value" in option) + f" up to {most}" * ("max_value" in option)
    try:
        number = int(text) if whole else float(text)
    except ValueError:
        return None, wanted
    return number if least <= number <= most else None, wanted
