"""The keys of a game file, with the limits that keep every card inside a Discord message."""

import re
import tomllib
from typing import Annotated

from msgspec import Meta, Struct, field

from rules.documents import shaped
from rules.errors import Refusal
from rules.names import LONGEST_NAME, quoted

FORMAT = 1
LONGEST_SOURCE = 30_000
_LONGEST_LINE = 1_000

Label = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
Sentence = Annotated[str, Meta(max_length=200)]
Number = Annotated[int, Meta(ge=-9999, le=9999)]
Rank = Annotated[int, Meta(ge=0, le=100)]
Difficulty = Annotated[int, Meta(ge=1, le=100)]
Formula = Sentence | Number
Naturals = Annotated[tuple[Number, ...], Meta(max_length=20)]


class Section(Struct, frozen=True, kw_only=True):
    pass


class NamedSection(Section, frozen=True, kw_only=True):
    name: Label | None = None
    aliases: Annotated[tuple[Label, ...], Meta(max_length=5)] = ()
    about: Sentence = ""


class Scores(Section, frozen=True, kw_only=True):
    range: tuple[Number, Number] | None = None
    roll: Formula | None = None
    kind_roll: Formula | None = None
    beside: Label | None = None


class Ability(NamedSection, frozen=True, kw_only=True):
    short: Annotated[str, Meta(min_length=1, max_length=8)] | None = None
    group: Label | None = None
    range: tuple[Number, Number] | None = None
    roll: Formula | None = None
    kind_roll: Formula | None = None
    start: Number | None = None
    damageable: bool = False


class Table(NamedSection, frozen=True, kw_only=True):
    rows: Annotated[dict[str, Number], Meta(min_length=1, max_length=50)]


class Derived(NamedSection, frozen=True, kw_only=True):
    formula: Formula


class Training(Section, frozen=True, kw_only=True):
    budget: Formula | None = None
    cap: Rank = 100


class Skill(NamedSection, frozen=True, kw_only=True):
    ability: Label | None = None
    base: Formula | None = None
    check: Label | None = None
    cap: Rank | None = None


class Pool(NamedSection, frozen=True, kw_only=True):
    max: Formula
    min: Annotated[int, Meta(ge=-9999, le=0)] | None = None
    armour: Formula | None = None
    spill: Label | None = None


class State(Section, frozen=True, kw_only=True):
    name: Label | None = None
    when: Sentence | None = None
    dead: bool = False
    penalty: Annotated[int, Meta(ge=-100, le=100)] = 0


class Difficulties(Section, frozen=True, kw_only=True):
    range: tuple[Difficulty, Difficulty] = (1, 100)
    default: Difficulty | None = None
    named: Annotated[dict[Label, Difficulty], Meta(max_length=10)] = {}
    about: Sentence = ""


class Outcome(Section, frozen=True, kw_only=True):
    name: Label
    start: Number | None = field(default=None, name="from")
    success: bool | None = None


class Check(NamedSection, frozen=True, kw_only=True):
    roll: Sentence
    add: Formula | None = None
    at_least: Formula | None = None
    at_most: Formula | None = None
    difficulty: Difficulties | None = None
    always_pass: Naturals = ()
    always_fail: Naturals = ()
    outcomes: Annotated[tuple[Outcome, ...], Meta(max_length=8)] = ()


class Game(Section, frozen=True, kw_only=True):
    format: int = FORMAT
    id: Label
    name: Label
    about: Sentence = ""
    credit: Sentence = ""
    initiative: Formula | None = None
    scores: Scores = Scores()
    abilities: Annotated[dict[str, Ability], Meta(min_length=1, max_length=20)]
    tables: Annotated[dict[str, Table], Meta(max_length=10)] = {}
    derived: Annotated[dict[str, Derived], Meta(max_length=20)] = {}
    training: Training = Training()
    skills: Annotated[dict[str, Skill], Meta(max_length=60)] = {}
    difficulty: Difficulties = Difficulties()
    checks: Annotated[dict[str, Check], Meta(min_length=1, max_length=10)]
    pools: Annotated[dict[str, Pool], Meta(max_length=6)] = {}
    states: Annotated[dict[str, State], Meta(max_length=12)] = {}


def read(source: str) -> Game:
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
    return shaped(document, Game)


def _syntax_advice(error: str, lines: list[str]) -> str:
    found = re.search(r" \(at line (\d+), column \d+\)", error)
    if not found:
        return f"The file is not TOML: {error[:120]}. Look for a quote or bracket left open."
    line, cause = lines[int(found[1]) - 1], error[: found.start()][:120]
    if re.search("[“”‘’]", line):
        fix = 'Replace its curly quotes with straight ones (").'
    elif re.search("twice|overwrite|Duplicate", cause):
        fix = "Give each key and section once."
    else:
        fix = 'Write key = "text", with text and dice in straight quotes.'
    return f"Line {found[1]}, {quoted(line)}: {cause}. {fix}"
