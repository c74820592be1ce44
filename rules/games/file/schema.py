"""The keys of a game file, with the limits that keep every card inside a Discord message."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from rules.names import LONGEST_NAME

FORMAT = 1
ID = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")

Label = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
Labels = Label | Annotated[tuple[Label, ...], Meta(min_length=1, max_length=4)]
Sentence = Annotated[str, Meta(max_length=200)]
Number = Annotated[int, Meta(ge=-9999, le=9999)]
Count = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Rank = Annotated[int, Meta(ge=0, le=100)]
Difficulty = Annotated[int, Meta(ge=-100, le=100)]
Notes = Annotated[tuple[Sentence, ...], Meta(max_length=12)]
Gear = Annotated[str, Meta(max_length=400)]
Formula = Sentence | Number
Modifier = Annotated[int, Meta(ge=-100, le=100)]
Names = Annotated[tuple[Label, ...], Meta(max_length=25)]
Steps = Annotated[tuple[Annotated[str, Meta(max_length=300)], ...], Meta(max_length=40)]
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
    start: Number | Sentence | None = None
    damageable: bool = False
    check: Label | None = None


class Table(NamedSection, frozen=True, kw_only=True):
    rows: Annotated[dict[str, Number], Meta(min_length=1, max_length=50)]


class Derived(NamedSection, frozen=True, kw_only=True):
    formula: Formula


class Training(Section, frozen=True, kw_only=True):
    budget: Formula | None = None
    cap: Rank | Sentence = 100


class Skill(NamedSection, frozen=True, kw_only=True):
    ability: Labels | None = None
    parent: Label | None = None
    verb: Label | None = None
    base: Formula | None = None
    check: Label | None = None
    cap: Rank | Sentence | None = None


class Counter(NamedSection, frozen=True, kw_only=True):
    start: Count = 0
    range: tuple[Count, Count] = (0, 9999)
    players: bool = True


class Carrying(Section, frozen=True, kw_only=True):
    name: Label = "Slots"
    limit: Formula
    slots: Rank = 1
    sizes: Annotated[dict[str, Rank], Meta(max_length=30)] = {}
    bundles: Annotated[dict[str, Annotated[int, Meta(ge=1, le=9999)]], Meta(max_length=30)] = {}
    refuse_over: bool = False
    extra: Formula | None = None


class List(Section, frozen=True, kw_only=True):
    name: Label | None = None
    entries: str


class Pool(NamedSection, frozen=True, kw_only=True):
    max: Formula
    min: Annotated[int, Meta(ge=-9999, le=0)] | None = None
    armour: Formula | None = None
    spill: Label | None = None
    empty_when: Sentence | None = None


class State(Section, frozen=True, kw_only=True):
    name: Label | None = None
    when: Sentence | None = None
    dead: bool = False
    helpless: bool = False
    penalty: Modifier | Sentence = 0
    disadvantage: bool = False
    checks: Names = ()


class Condition(NamedSection, frozen=True, kw_only=True):
    modifier: Modifier = 0
    disadvantage: bool = False
    checks: Names = ()
    helpless: bool = False
    slots: Rank = 0
    no_healing: bool = False


class Trigger(Section, frozen=True, kw_only=True):
    when: Sentence
    do: Steps


class Action(NamedSection, frozen=True, kw_only=True):
    who: Literal["player", "referee", "offer"] = "player"
    needs: Sentence | None = None
    pick: Names = ()
    picks: Annotated[int, Meta(ge=1, le=5)] = 1
    do: Steps = ()
    check: Label | None = None
    dice: Label | None = None
    outcomes: Annotated[dict[str, Steps], Meta(max_length=8)] = {}
    after: Labels | None = None
    repeat: bool = False


class Difficulties(Section, frozen=True, kw_only=True):
    range: tuple[Difficulty, Difficulty] = (1, 100)
    default: Difficulty | None = None
    named: Annotated[dict[str, Difficulty], Meta(max_length=10)] = {}
    about: Sentence = ""


class Outcome(Section, frozen=True, kw_only=True):
    name: Label
    start: Number | None = field(default=None, name="from")
    when: Sentence | None = None
    success: bool | None = None
    do: Steps = ()


class Check(NamedSection, frozen=True, kw_only=True):
    roll: Sentence
    add: Formula | None = None
    at_least: Formula | None = None
    at_most: Formula | None = None
    difficulty: Difficulties | None = None
    always_pass: Naturals = ()
    always_fail: Naturals = ()
    outcomes: Annotated[tuple[Outcome, ...], Meta(max_length=8)] = ()
    total: Formula | None = None
    rolls: Annotated[dict[str, Sentence], Meta(max_length=4)] = {}
    no_dice: Sentence | None = None
    advantage: Sentence | None = None
    disadvantage: Sentence | None = None
    do: Steps = ()


class Contest(Section, frozen=True, kw_only=True):
    check: Label | None = None
    by: Formula | None = None
    must_succeed: bool = False
    ties: Literal["tie", "opponent"] = "tie"
    against: Formula | None = None


class Attack(Section, frozen=True, kw_only=True):
    check: Label | None = None
    ability: Labels | None = None
    against: Formula | None = None
    unarmed: Formula | None = None
    unarmed_ability: Label | None = None
    damage: Annotated[tuple[Sentence, ...], Meta(max_length=8)] = ()
    best_only: bool = False


class Armour(Section, frozen=True, kw_only=True):
    defends: bool = False
    stacks: bool = False
    cap: Rank = 100


class Fight(Section, frozen=True, kw_only=True):
    order: Literal["initiative", "sides"] = "initiative"
    first: Literal["players", "npcs", "chance"] = "players"


class Creation(Section, frozen=True, kw_only=True):
    array: Annotated[tuple[Number, ...], Meta(max_length=20)] = ()
    points: Annotated[int, Meta(ge=1, le=500)] | None = None
    most: Annotated[int, Meta(ge=1, le=500)] | None = None
    swaps: Annotated[int, Meta(ge=0, le=10)] | None = None
    gear: Gear = ""

    @property
    def deals(self) -> bool:
        return bool(self.array or self.points)


class Option(Section, frozen=True, kw_only=True):
    name: Label | None = None
    about: Sentence = ""
    set: Annotated[dict[str, Number], Meta(max_length=32)] = {}
    ranks: Annotated[dict[str, Rank], Meta(max_length=60)] = {}
    gear: Gear = ""


class Choice(Section, frozen=True, kw_only=True):
    name: Label | None = None
    about: Sentence = ""
    options: Annotated[dict[str, Option], Meta(min_length=1, max_length=25)]


class Game(Section, frozen=True, kw_only=True):
    format: int = FORMAT
    id: Label
    name: Label
    about: Sentence = ""
    credit: Annotated[str, Meta(max_length=700)] = ""
    link: Sentence = ""
    rulings: Notes = ()
    left_to_the_table: Notes = ()
    initiative: Formula | None = None
    scores: Scores = Scores()
    abilities: Annotated[dict[str, Ability], Meta(max_length=20)] = {}
    creation: Creation = Creation()
    choices: Annotated[dict[str, Choice], Meta(max_length=4)] = {}
    tables: Annotated[dict[str, Table], Meta(max_length=10)] = {}
    derived: Annotated[dict[str, Derived], Meta(max_length=20)] = {}
    training: Training = Training()
    skills: Annotated[dict[str, Skill], Meta(max_length=60)] = {}
    difficulty: Difficulties = Difficulties()
    checks: Annotated[dict[str, Check], Meta(min_length=1, max_length=10)]
    contest: Contest = Contest()
    pools: Annotated[dict[str, Pool], Meta(max_length=6)] = {}
    states: Annotated[dict[str, State], Meta(max_length=12)] = {}
    counters: Annotated[dict[str, Counter], Meta(max_length=20)] = {}
    carrying: Carrying | None = None
    conditions: Annotated[dict[str, Condition], Meta(max_length=25)] = {}
    triggers: Annotated[dict[str, Trigger], Meta(max_length=12)] = {}
    actions: Annotated[dict[str, Action], Meta(max_length=30)] = {}
    attack: Attack | None = None
    armour: Armour = Armour()
    fight: Fight = Fight()
    lists: Annotated[dict[str, List], Meta(max_length=30)] = {}
