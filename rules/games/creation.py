"""What a game says about making a character, beyond the dice of its abilities."""

import re
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, field

from rules.documents import NOT_A_KEY
from rules.errors import Refusal
from rules.games.fields import Rank, Section, Sentence, Whole
from rules.games.named import Keyed, keyed, title
from rules.names import LONGEST_NAME, fold

_Gear = Annotated[str, Meta(max_length=400)]
_Points = Annotated[int, Meta(ge=1, le=500)]


def choice_title(key: str) -> str:
    if not re.fullmatch(rf"[\w-]{{1,{LONGEST_NAME}}}", key) or key != fold(key):
        raise Refusal(f"A key is one word of up to {LONGEST_NAME} small letters. Put the rest in name.")
    return title(key)


class Option(Keyed, frozen=True, kw_only=True):
    about: Sentence = ""
    scores: Annotated[Mapping[str, Whole], Meta(max_length=32)] = field(default={}, name="set")
    counters: Annotated[Mapping[str, int], NOT_A_KEY] = {}  # The file has these in `set` too.
    ranks: Annotated[Mapping[str, Rank], Meta(max_length=60)] = {}
    gear: _Gear = ""


class Choice(Keyed, frozen=True, kw_only=True):
    about: Sentence = ""
    options: Annotated[Mapping[str, Option], keyed(25, choice_title, fewest=1)]


class Creation(Section, frozen=True, kw_only=True):
    array: Annotated[tuple[Whole, ...], Meta(max_length=20)] = ()
    points: _Points = 0
    most: _Points | None = None  # Of the points, in one ability.
    swaps: Annotated[int, Meta(ge=0, le=10)] | None = None  # None is any number.
    gear: _Gear = ""
    dealt: Annotated[tuple[str, ...], NOT_A_KEY] = ()  # The abilities that share the array or the points.
    choices: Annotated[Mapping[str, Choice], NOT_A_KEY] = {}  # The file has these at its top level.
