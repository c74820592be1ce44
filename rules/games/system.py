"""A game and its parts, each declared with the keys that a game's file gives it.

Where one part names another, the file may use any of its names, and a built game has its key.
"""

import itertools
import math
import re
import zlib
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, field

from rules.dice import Expression, is_name, lookups, names
from rules.dice.analysis import die_sizes, names_behind
from rules.dice.tree import Name, Negation, Number
from rules.documents import NOT_A_KEY, Fault, read_with
from rules.errors import Refusal
from rules.games.checks import CHECK_INPUTS, CHECKED, DICE_NAMES, CheckKind, ContestRules
from rules.games.creation import Creation
from rules.games.fields import (
    ONE_LINE,
    Formula,
    Label,
    Labels,
    Modifier,
    OneOrMany,
    OneOrSeveral,
    Ranged,
    Rank,
    Section,
    Sentence,
    Text,
    Title,
    WhenOrBlank,
    Whole,
    built_from,
    formula_at,
    when_at,
)
from rules.games.named import N, Named, by_spelling, keyed, title
from rules.games.roll_options import RollOption
from rules.games.steps import (
    AGAIN,
    EXCESS,
    IN_FIGHT,
    Action,
    FirstThatHolds,
    Step,
    Steps,
    Trigger,
    names_read,
)
from rules.games.things import CARRIED, OF_WEAPON, WEAPON_NUMBERS, Term, Terms, terms_by_name
from rules.lists.random_list import RandomList
from rules.messages import COVER, ENGLISH, Later, game_spellings, language, per_language, say, speaking
from rules.names import fold, number_blind, pick, quoted, uninflected

First = Literal["players", "npcs", "chance"]  # Which side acts first in a round.

MOST_POINTS = 1_000_000
MOST_RANKS = 100
MOST_MODIFIER = 200
LOAD, LOAD_MAX, WORN, WEAPON = "load", "load_max", "worn", "weapon"
WORN_BONUS = "worn_bonus"
THEIR = "their_"  # In an attack, before a number of the other side's.
ROLL_NUMBERS = ("natural", "total", "margin")  # What each side of an attack is told of the other's roll.
WEAPON_USES, ARMOUR_USES = "weapon_uses", "armour_uses"  # An attack's steps can lower these.
_ROW = re.compile(r"(-?\d{1,4})(?:(?:-|\.\.|to)(-?\d{1,4})|(\+|ormore)|(orless))?")
_Points = Annotated[int, Meta(ge=-MOST_POINTS, le=MOST_POINTS)]
_Notes = Annotated[
    tuple[Sentence, ...], Meta(max_length=12), read_with(lambda notes, _: tuple(filter(None, notes)))
]


class Stat(Named, Ranged, frozen=True, kw_only=True):
    """A number kept on the sheet: an ability, or the rolled maximum of a pool."""

    short: str
    group: str
    range: tuple[int, int]
    rolls: Mapping[str, Expression]  # By the standard method, and the kind.
    start: int | None = None  # Set for a number such as armour, which is not checked. Any `rolls` replace it.
    check: str = ""  # Its own kind of check, if it has one.


class Skill(Named, frozen=True, kw_only=True):
    """Its ranks add to the highest of its abilities. With no ability, it is rolled itself."""

    abilities: OneOrSeveral = field(default=(), name="ability")
    parent: Label | None = None  # The general skill of a specialisation.
    verb: Label = ""  # For an attack made with it.
    base: Formula | None = None
    check: Label = ""
    cap: Annotated[Expression, read_with(formula_at, Rank | Text)] | None = None


class GameCounter(Named, Ranged, frozen=True, kw_only=True):
    """A number that play moves, such as experience or stress."""

    start: _Points = 0
    range: tuple[_Points, _Points] = (0, 9999)
    players: bool = True  # They may move their own.
    common: bool = field(default=False, name="table")  # The table has one, in place of one on each sheet.
    check: Label = ""  # The kind of check that it can be rolled with.
    sizes: tuple[_Points, ...] = ()  # For a die that the game steps up and down.


class ClockKind(Named, frozen=True, kw_only=True):
    """A kind of clock, such as one rank of vow: `size` boxes of so many `ticks`."""

    size: Annotated[int, Meta(ge=1, le=20)]
    ticks: Annotated[int, Meta(ge=1, le=10)] = 1
    mark: Annotated[int, Meta(ge=1, le=200)] = 1  # In ticks.
    check: Label = ""  # A skill, which is rolled with the full boxes as its score.

    @property
    def maximum(self) -> int:
        return self.size * self.ticks


def _by_thing(numbers: Mapping[str, int], _: str) -> dict[str, int]:
    return {number_blind(word.replace("_", " ")): number for word, number in numbers.items()}


_Bundle = Annotated[int, Meta(ge=1, le=9999)]
_BY_THING = Meta(max_length=30), read_with(_by_thing)


class Carrying(Named, frozen=True, kw_only=True):
    """How much gear a character can have. In a formula, `load` is what they do have."""

    key: Annotated[str, NOT_A_KEY] = LOAD
    name: Title = "Slots"
    aliases: Annotated[tuple[str, ...], NOT_A_KEY] = ()
    about: Annotated[str, NOT_A_KEY] = ""
    limit: Formula
    slots: Rank = 1  # For each thing of no other size.
    sizes: Annotated[Mapping[str, Rank], *_BY_THING] = {}  # By a thing's name or a word in its note.
    bundles: Annotated[Mapping[str, _Bundle], *_BY_THING] = {}  # How many of a thing are counted as one.
    mixed: Annotated[tuple[Label, ...], Meta(max_length=30)] = ()  # These can share a bundle, as coins do.
    uses: Rank = 0  # Of a weapon or armour that gives none.
    refuse_over: bool = False
    extra: Formula | None = None


class Derived(Named, frozen=True, kw_only=True):
    formula: Formula


class Pool(Named, frozen=True, kw_only=True):
    """Points that damage takes away. An ability that can be damaged is a pool too, with the same key."""

    maximum: Formula | None = field(name="max")
    stat: Annotated[str | None, NOT_A_KEY] = None  # The stat that holds the maximum, if no formula gives it.
    floor: Annotated[int, Meta(ge=-9999, le=0)] = field(default=-MOST_POINTS, name="min")
    armour: Formula | None = None
    spill: Label | None = None
    empty_when: WhenOrBlank = None


def _modifier(number: int, _: str) -> Expression | None:
    return Number(number) if number else None


def _penalty(written: int | str, place: str) -> Expression | None:
    """Authors write a penalty as 2 or as -2, and mean the same."""
    size = abs(written) if isinstance(written, int) else written
    return Negation(formula_at(size, place)) if size else None


def _state_when(text: str, place: str) -> Expression:
    return when_at(text, place, bare_names=False)


_Penalty = Annotated[Expression | None, read_with(_penalty, Modifier | Text)]


class Hindrance(Named, frozen=True, kw_only=True):
    """A state or a condition, and what it does to whoever has it."""

    modifier: Annotated[Expression | None, read_with(_modifier, Modifier)] = None
    disadvantage: bool = False
    checks: Labels = ()  # The abilities and skills that those two touch; empty for all.
    helpless: bool = False

    def touches(self, trait: Stat | Skill) -> bool:
        return not self.checks or _is_among(trait, self.checks)


def _is_among(trait: Stat | Skill, keys: Labels) -> bool:
    """An ability stands for its skills too, and a general skill for its specialisations."""
    through = (*trait.abilities, trait.parent) if isinstance(trait, Skill) else ()
    return not {trait.key, *through}.isdisjoint(keys)


class GameCondition(Hindrance, frozen=True, kw_only=True):
    """A hindrance that is given and taken away. In a formula, it is 1 for whoever has it."""

    slots: Rank = 0
    no_healing: bool = False
    sits_out: bool = False  # They lose their turns and attacks, but have not fallen.
    ends_with_fight: bool = False
    ends_with_death: bool = False  # So whoever is revived is rid of it.


class State(Hindrance, frozen=True, kw_only=True):
    """A hindrance that follows from a character's numbers."""

    aliases: Annotated[tuple[str, ...], NOT_A_KEY] = ()
    about: Annotated[str, NOT_A_KEY] = ""
    modifier: _Penalty = field(default=None, name="penalty")
    when: Annotated[Expression, read_with(_state_when, Text)] | None = None
    dead: bool = False
    watched: Annotated[str, NOT_A_KEY] = ""  # A pool, a counter or the load. Each gives one state at a time.


def _rows(results: Mapping[str, int], place: str) -> tuple[tuple[float, float, int], ...]:
    rows = []
    for label, result in results.items():
        found = _ROW.fullmatch(fold(label))
        if not found or (found[2] and int(found[2]) < int(found[1])):
            raise Fault(
                place, say('write the row {label} as "4", "4-5", "6+" or "3 or less".', label=quoted(label))
            )
        start = -math.inf if found[4] else int(found[1])
        rows.append((start, math.inf if found[3] else int(found[2] or found[1]), result))
    rows.sort()
    for (_, end, _), (start, _, _) in itertools.pairwise(rows):
        if start > end + 1:
            raise Fault(place, say("there is a gap, with no row for {number}. Add one.", number=end + 1))
        if start <= end:
            raise Fault(
                place,
                say("two rows overlap at {number}. Give each number one row.", number=max(start, -9999)),
            )
    return tuple(rows)


class Lookup(Named, frozen=True, kw_only=True):
    """One of the [tables] in a game's file, such as the adjustment for each score."""

    rows: Annotated[
        tuple[tuple[float, float, int], ...],  # From, to and result, in order and without gaps.
        read_with(_rows, Annotated[dict[str, Whole], Meta(min_length=1, max_length=50)]),
    ]

    def look_up(self, number: int) -> int:
        for start, end, result in self.rows:
            if start <= number <= end:
                return result
        raise Refusal(
            say(
                "The table {key} has no row for {number}. Give it a number that it covers.",
                key=self.key,
                number=number,
            )
        )


class AttackRules(Section, frozen=True, kw_only=True):
    """With none in its file, a game rolls to hit only for a weapon that names a skill."""

    about: Sentence = ""  # Stands in the rules for who rolls what, and for the damage.
    always_hits: Annotated[bool, NOT_A_KEY] = False
    check: Label | None = None
    abilities: OneOrSeveral = field(default=(), name="ability")  # The highest, for a weapon that names none.
    pick: OneOrMany = ()  # What an attacker may choose to roll instead.
    against: Formula | None = None
    unarmed: Formula | None = None
    unarmed_ability: Label = ""
    damage: FirstThatHolds = ()  # The amount of the first whose condition holds.
    best_only: bool = False
    blast_rolls_for_each: bool = False
    one_roll: bool = False  # For all of its targets, whatever the weapon.
    when: WhenOrBlank = None  # For an attacker to roll the check. Any other hits, unless they are parried.
    steps: Steps = field(default=(), name="do")  # For the attacker, once it is applied.

    @property
    def needs_no_dice(self) -> bool:
        """Anything can be a weapon, since the game gives damage without one."""
        is_given = self.damage and (self.unarmed == Number(0) or not self.damage[-1].speaks_of(WEAPON))
        return bool(is_given) or self.damage_uses("margin")

    @property
    def adds_weapon(self) -> bool:
        """A weapon's damage is a bonus to what the game gives without one."""
        return self.needs_no_dice and any(step.speaks_of(WEAPON) for step in self.damage[-1:])

    @property
    def ignores_weapon(self) -> bool:
        """A weapon's own damage counts for nothing."""
        read = (WEAPON, OF_WEAPON + "damage", OF_WEAPON + "dice")
        steps = (*self.damage, *self.steps)
        return bool(self.damage) and not any(step.speaks_of(name) for step in steps for name in read)

    def damage_uses(self, *wanted: str) -> bool:
        return any(step.speaks_of(name) for step in self.damage for name in wanted)


class DefenceRules(Section, frozen=True, kw_only=True):
    check: Label | None = None
    abilities: OneOrMany = field(default=(), name="ability")  # The defender picks one.
    when: WhenOrBlank = None  # For a defender to roll it.
    against: Formula | None = None  # Of the attacker's.
    shown: bool = False  # The table sees an NPC's total, where it is the attack's difficulty.
    steps: Steps = field(default=(), name="do")  # For whoever is hit.


class NpcNumber(Named, frozen=True, kw_only=True):
    """One that a book gives a foe, such as hit dice, and that stands for some of the game's own."""

    named: Annotated[Mapping[Label, Rank], Meta(max_length=10)] = {}
    meaning: Annotated[Mapping[str, Formula], Meta(min_length=1, max_length=32)] = field(name="set")

    @property
    def typed_as(self) -> list[str]:
        return [one.lower() for one in (self.key.replace("_", " "), *self.typed_names)]

    @property
    def typed_words(self) -> dict[str, int]:
        """`named`, in the language in force too."""
        return {typed: n for word, n in self.named.items() for typed in self.ways_to_type(title(word))}


class NpcRules(Section, frozen=True, kw_only=True):
    """How a stat line is read."""

    left_out: Annotated[Mapping[str, Whole], Meta(max_length=32)] = {}
    numbers: Annotated[Mapping[str, NpcNumber], keyed(6)] = {}


class ArmourRules(Section, frozen=True, kw_only=True):
    defends: bool = False
    stacks: bool = False
    stacked: bool = False  # It did in version 0.2, which kept no plus on a piece.
    cap: Rank = 100


class FightRules(Section, frozen=True, kw_only=True):
    order: Literal["initiative", "sides"] = "initiative"
    first: First = "players"
    attacks_spend_uses: bool = False


_GuideLine = Annotated[str, Meta(min_length=1, max_length=100), ONE_LINE]


class Guide(Section, frozen=True, kw_only=True):
    """What a table does every evening. A line has what to type in `backticks`, or to press in **stars**."""

    players: Annotated[tuple[_GuideLine, ...], Meta(min_length=1, max_length=8)]
    referee: Annotated[tuple[_GuideLine, ...], Meta(max_length=4)] = ()
    short_credit: Sentence = ""  # Stands under the guide in place of the game's, where its licence allows.


_Keys = Annotated[tuple[Label, ...], Meta(max_length=60)]


class SheetRules(Section, frozen=True, kw_only=True):
    """The numbers that are kept, but not shown."""

    helpers: _Keys = ()
    only_for_npcs: _Keys = ()
    not_for_npcs: _Keys = ()

    def shows(self, key: str, *, npc: bool) -> bool:
        return key not in self.helpers and key not in (self.not_for_npcs if npc else self.only_for_npcs)


Value = Stat | Skill | Derived | Pool | GameCounter | Carrying | GameCondition


def gives_way(thing: Named) -> bool:
    """A game has many of these, with everyday names. An ability's prefix or a saved roll comes first."""
    return isinstance(thing, Skill | GameCounter | Carrying | GameCondition)


def pick_named(typed: str, things: Mapping[str, N], missing: Later, advice: str = "") -> N:
    return pick(typed, things, missing, advice, yields=gives_way)


class GameKeys(Named, frozen=True, kw_only=True):
    """What a game keeps in the form in which its file gives it."""

    key: Label = field(name="id")
    name: Title
    aliases: Annotated[tuple[str, ...], NOT_A_KEY] = ()
    credit: Annotated[str, Meta(max_length=700), ONE_LINE] = ""
    link: Text = ""
    rulings: _Notes = ()
    left_to_the_table: _Notes = ()
    guide: Guide | None = None
    sheet: SheetRules = SheetRules()
    initiative: Formula | None = None
    creation: Creation = Creation()
    lookups: Annotated[Mapping[str, Lookup], keyed(10)] = field(default={}, name="tables")
    derived: Annotated[Mapping[str, Derived], keyed(20)] = {}
    skills: Annotated[Mapping[str, Skill], keyed(60)] = {}
    contest: ContestRules = ContestRules()
    pools: Annotated[Mapping[str, Pool], keyed(6)] = {}
    counters: Annotated[Mapping[str, GameCounter], keyed(20)] = {}
    clocks: Annotated[Mapping[str, ClockKind], keyed(12)] = {}
    carrying: Carrying | None = None
    things: Terms = field(default={})
    tags: Terms = field(default={})
    conditions: Annotated[Mapping[str, GameCondition], keyed(25)] = {}
    actions: Annotated[Mapping[str, Action], keyed(80)] = {}
    options: Annotated[Mapping[str, RollOption], keyed(25)] = {}
    defence: DefenceRules = DefenceRules()
    npcs: NpcRules = NpcRules()
    armour: ArmourRules = ArmourRules()
    fight: FightRules = FightRules()


class System(GameKeys, frozen=True, kw_only=True, dict=True, weakref=True):
    """A game, once its file has been read and its parts joined up."""

    source: str
    abilities: Mapping[str, Stat]
    stats: Mapping[str, Stat]  # The abilities, then the rolled maximums.
    budget: Expression | None
    beside: Lookup | None
    checks: Mapping[str, CheckKind]
    states: tuple[State, ...]
    triggers: tuple[Trigger, ...]
    attack: AttackRules
    lists: Mapping[str, RandomList]  # By folded name.

    @cached_property
    def edition(self) -> int:
        """Differs for each version of the game's file."""
        return zlib.crc32(self.source.encode()) + 1

    @property
    @per_language
    def traits(self) -> Mapping[str, Stat | Skill]:
        """What a check can be made with."""
        rolled = [ability for ability in self.abilities.values() if ability.start is None]
        return by_spelling(
            [*rolled, *self.skills.values(), *self._rolled_counters, *self.standalone.values()]
        )

    @cached_property
    def _rolled_counters(self) -> list[Skill]:
        return [
            built_from(one, Skill, base=Name(key), cap=Number(0))
            for key, one in self.counters.items()
            if one.check
        ]

    @cached_property
    def common(self) -> Mapping[str, GameCounter]:
        """The counters that are the table's."""
        return {key: one for key, one in self.counters.items() if one.common}

    def is_oracle(self, kind: CheckKind) -> bool:
        """A check that needs no character and names its difficulties is a question, and they are its odds."""
        return kind.key in self.standalone and bool(kind.difficulties.named)

    @cached_property
    @speaking(ENGLISH)
    def standalone(self) -> Mapping[str, Skill]:
        """Kinds of check that read nothing of a sheet, and that nothing else is rolled with, by key.

        Each is asked for by its own name, as a skill would be.
        """
        taken = {one.check for one in self.abilities.values()} | {one.check for one in self.skills.values()}
        taken |= {next(iter(self.checks)), self.attack.check or "", self.contest.check or ""}
        taken |= {one.check for one in self.counters.values()} | {self.defence.check or ""}
        taken |= {action.kind or "" for action in self.actions.values()}
        return {
            key: built_from(kind, Skill, check=key)
            for key, kind in self.checks.items()
            if key not in taken
            and is_name(key)
            and kind.spellings.isdisjoint(self.values)
            and not self.needs_a_sheet(kind, scored=True)
        }

    @cached_property
    @speaking(ENGLISH)
    def needing_nobody(self) -> set[Skill]:
        """What can be checked with no character: those kinds, and any skill whose score is no one's own."""
        return {*self.standalone.values()} | {
            skill
            for skill in (*self.skills.values(), *self._rolled_counters)
            if not self.needs_a_sheet(self.checks[skill.check], scored=self._is_personal(skill))
        }

    @cached_property
    def names_deciding_states(self) -> tuple[str, ...] | None:
        """The names of the numbers that decide which states hold. None if a look-up table has a say too."""
        formulas = [state.when for state in self.states if state.when is not None]
        maximums = (f"{state.watched}_max" for state in self.states if state.watched in self.pools)
        return None if any(map(lookups, formulas)) else tuple(dict.fromkeys([*names(*formulas), *maximums]))

    @cached_property
    def known_states(self) -> dict[tuple[int, ...], list[State]]:
        """The states that were found to hold, by the values of those names. Nearly every card shows one."""
        return {}

    def _is_personal(self, skill: Skill) -> bool:
        has_ranks = skill.parent or skill.cap != Number(0)
        return bool(skill.abilities or has_ranks) or self._any_on_a_sheet(names(skill.base))

    def needs_a_sheet(self, kind: CheckKind, *, scored: bool) -> bool:
        """With `scored`, its score and rank come from one."""
        read = kind.inputs.union(names_read(*kind.step_lists))
        return (
            any(step.verb not in ("let", "say", "draw") for steps in kind.step_lists for step in steps)
            or any(kind.key in action.after for action in self.actions.values())
            or (scored and not read.isdisjoint(("score", "rank", *CHECKED)))
            or self._any_on_a_sheet(read)
        )

    def _any_on_a_sheet(self, read: Iterable[str]) -> bool:
        own = set(map(fold, read)) - by_spelling(self.common.values()).keys()
        return not own.isdisjoint((*self.values, *self.maximums, LOAD_MAX, WORN, "npc"))

    @property
    @per_language
    def editable(self) -> Mapping[str, Stat | Skill]:
        return by_spelling([*self.stats.values(), *self.skills.values()])

    @property
    @per_language
    def values(self) -> Mapping[str, Value]:
        """What a name in a formula can mean. A damageable ability's name means the ability."""
        named: list[Value] = [*self.pools.values(), *self.abilities.values(), *self.skills.values()]
        named += [*self.derived.values(), *self.counters.values(), *self.conditions.values()]
        return by_spelling(named) | ({LOAD: self.carrying} if self.carrying else {})

    @cached_property
    def maximums(self) -> Mapping[str, Pool]:
        return {f"{key}_max": pool for key, pool in self.pools.items()}

    @cached_property
    def main_pool(self) -> Pool:
        if not self.pools:
            raise Refusal(
                say("{game} has no points to lose or regain. Use /condition add, /track or /do.", game=self)
            )
        return next(iter(self.pools.values()))

    @cached_property
    def _terms(self) -> tuple[Mapping[str, Term], Mapping[str, Term]]:
        return terms_by_name(self.things.values()), terms_by_name(self.tags.values())

    def thing_called(self, name: str) -> Term | None:
        return self._terms[0].get(number_blind(name))

    def tag_called(self, name: str) -> Term | None:
        return self._terms[1].get(number_blind(name))

    def thing_key(self, name: str) -> str:
        """The form in which two names for a thing are equal: `torch` and `Torches`, or `gp` and `gold`."""
        thing = self.thing_called(name)
        return number_blind(thing.name if thing else name)

    @cached_property
    def carried(self) -> Mapping[str, Term]:
        """By the name in a formula for how many of it they have."""
        return {CARRIED + key: thing for key, thing in self.things.items()}

    @cached_property
    def weapon_names(self) -> frozenset[str]:
        """What a check's formulas and steps, and an attack's damage, can read of the weapon."""
        keys = (*WEAPON_NUMBERS, *(key for key, tag in self.tags.items() if not tag.is_wording))
        return frozenset(OF_WEAPON + key for key in keys).difference(self.values)

    @cached_property
    def their_names(self) -> Mapping[str, str]:
        """Each name in the file for a number on the other side's sheet, with its name on that sheet."""
        attack, defence = self.attack, self.defence
        read = {*names(attack.when, attack.against, defence.when, defence.against)}
        read.update(names_read(attack.damage, attack.steps, defence.steps))
        read.update(names_read(*(one.steps for one in self.actions.values() if one.after)))
        for kind in self.checks.values():
            read.update(kind.inputs, names_read(*kind.step_lists))
        known = {*self.values, *self.maximums, *self.carried, WORN, WORN_BONUS, "npc"}
        found = (name for name in sorted(read) if name.startswith(THEIR) and name not in self.values)
        return {name: own for name in found if (own := name.removeprefix(THEIR)) in known}

    @cached_property
    def unset_in_attack(self) -> dict[str, int]:
        """The numbers that are 0 unless a roll, or the other side, gives them."""
        kind = self.checks.get(self.attack.check or "")
        rolled = (*CHECK_INPUTS, *DICE_NAMES, *(kind.rolls if kind else ()))
        told = (*rolled, *(THEIR + name for name in ROLL_NUMBERS))
        return {name: 0 for name in told if name not in self.values}

    @cached_property
    def has_two_sides(self) -> bool:
        """An attack must keep each side's numbers, for a roll or for steps that come later."""
        return bool(self.defence.check or self.defence.steps or self.attack.steps)

    @cached_property
    def is_opposed(self) -> bool:
        """Where both sides roll, the defender's total is the attack's difficulty."""
        kind = self.checks.get(self.attack.check or "")
        is_opposable = kind and kind.takes_late_difficulty and not kind.under
        return bool(self.defence.check and is_opposable and not self.attack.against)

    @cached_property
    def reads_defence(self) -> bool:
        """Whether a target's defence can make a difference to an attack."""
        kind = self.checks.get(self.attack.check or "")
        return bool(self.pools) and not self.attack.always_hits and (not kind or kind.needs_difficulty)

    @cached_property
    def attack_options(self) -> list[RollOption]:
        """Those that go with no check, and so only with an attack."""
        return [one for one in self.options.values() if one.checks == () and not one.when]

    def worn_in(self, formula: Expression | None) -> set[str]:
        """Which of the names for what they wear it is worked out from."""
        return {WORN, WORN_BONUS}.intersection(names_behind(formula, self.derived_formula))

    def derived_formula(self, name: str) -> Expression | None:
        return derived.formula if isinstance(derived := self.values.get(fold(name)), Derived) else None

    @cached_property
    @speaking(ENGLISH)
    def condition_spellings(self) -> Mapping[str, GameCondition]:
        return by_spelling(self.conditions.values())

    def condition_as_stored(self, typed: str) -> str:
        """Rules know the game's conditions by the names in its file, so a translated one is kept as that."""
        if language() == ENGLISH or fold(typed) in self.condition_spellings:
            return typed
        names = (*(one.name for one in self.conditions.values()), COVER)
        translated = {
            uninflected(it): name
            for name in names
            for it in game_spellings(self.built_in, name)
            if it != name
        }
        return translated.get(uninflected(typed), typed)

    @property
    @per_language
    def action_spellings(self) -> Mapping[str, Action]:
        return by_spelling(self.actions.values())

    @property
    @per_language
    def moves(self) -> Mapping[str, Action]:
        """The actions that can be typed as a check, by each of their names."""
        rolled = (one for one in self.actions.values() if one.check and not one.pick and one.who != "offer")
        return by_spelling(one for one in rolled if all(fold(key) in self.traits for key in one.check))

    @property
    @per_language
    def signposts(self) -> Mapping[str, Action]:
        return by_spelling(one for one in self.actions.values() if one.is_signpost)

    @property
    @per_language
    def traits_and_moves(self) -> Mapping[str, Stat | Skill | Action]:
        return {**self.traits, **self.moves}

    @property
    @per_language
    def typed_options(self) -> Mapping[str, RollOption]:
        return by_spelling(one for one in self.options.values() if not one.when)

    def goes_with(self, option: RollOption, trait: Stat | Skill, kind: CheckKind) -> bool:
        if option.checks is None:
            return kind.key not in self.standalone
        return kind.key in option.checks or _is_among(trait, option.checks)

    def option_numbers(self, taken: Container[RollOption]) -> dict[str, int]:
        return {key: int(one in taken) for key, one in self.options.items()}

    @cached_property
    def die_sizes(self) -> frozenset[str]:
        """The keys of the counters that its checks and steps roll as a die."""
        rolled = [kind.roll for kind in self.checks.values()]
        rolled += [step.amount for step in self._steps_in_play() if step.amount]
        return frozenset(name for one in rolled for name in die_sizes(one) if name in self.counters)

    def action_named(self, name: str) -> Action:
        return self.action_spellings[fold(name)]

    def offered_by(self, step: Step) -> list[Action]:
        """Empty for `offer again`, unless the game has an action of that name."""
        if step.verb != "offer" or (step.subject == AGAIN and AGAIN not in self.action_spellings):
            return []
        return [self.action_named(name) for name in step.subject.split(" or ")]

    def _steps_in_play(self) -> list[Step]:
        actions = self.actions.values()
        lists = [self.attack.steps, self.defence.steps, *(one.steps for one in self.triggers)]
        lists += [one.steps for one in actions] + [one.steps for one in self.options.values()]
        lists += [steps for kind in self.checks.values() for steps in kind.step_lists]
        lists += [steps for one in actions for steps in one.outcomes.values()]
        return [step for steps in lists for step in steps]

    @cached_property
    def _read_in_play(self) -> set[str]:
        """The names in its steps, triggers and needs, but for those that it defines."""
        needs = (part for one in self.actions.values() for part in (one.needs, one.referee_when))
        read = *names_read(self._steps_in_play()), *names(*(one.when for one in self.triggers), *needs)
        return set(read) - self.values.keys()

    @cached_property
    def asks_about_fights(self) -> bool:
        return IN_FIGHT in self._read_in_play

    @cached_property
    def excesses(self) -> list[str]:
        """The pools and counters whose excess it reads."""
        return [key for key in (*self.pools, *self.counters) if key + EXCESS in self._read_in_play]

    @cached_property
    def gains(self) -> list[str]:
        """The counters whose rise it reads. A value of the game's own keeps a name such as `xp_gained`."""
        read = (key for key in self.counters if f"{key}_gained" in self._read_in_play)
        return [key for key in read if f"{key}_gained" not in self.values]

    @cached_property
    def watches_changes(self) -> bool:
        """Any change to a sheet may set off a trigger, or end the need for an offer."""
        offered = (one for step in self._steps_in_play() for one in self.offered_by(step))
        return bool(self.triggers) or any(one.needs for one in offered)

    @cached_property
    def settable(self) -> Mapping[str, tuple[str, str]]:
        """What a step can change, by its name in a formula: a part of the sheet, and a key in it."""
        parts = {"scores": self.stats, "ranks": self.skills, "counters": self.counters, "pools": self.pools}
        found = {key: (part, key) for part, keys in parts.items() for key in keys}
        return found | {f"{key}_max": ("scores", key) for key in self.pools if key in self.abilities}

    @cached_property
    def has_second_chances(self) -> bool:
        return any(one.after for one in self.actions.values())

    @cached_property
    def can_hinder(self) -> bool:
        return bool(self.conditions) or any(state.modifier or state.disadvantage for state in self.states)
