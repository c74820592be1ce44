"""Turns a game file's sections into a System, and refuses those that do not fit together."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence

from rules.dice import Expression, has_dice, names
from rules.dice.tree import Negation
from rules.documents import at, inside
from rules.errors import Refusal
from rules.games.file import campaign, combat, schema, step_lines
from rules.games.file.check_kinds import check_kind, contest, difficulties, with_own_checks
from rules.games.file.creation import creation
from rules.games.file.entries import (
    formula_at,
    named_by,
    optional_at,
    refer,
    require_distinct,
    title,
    when_at,
)
from rules.games.named import Named, by_spelling
from rules.games.system import (
    LOAD,
    LOAD_MAX,
    MOST_POINTS,
    ArmourRules,
    Derived,
    Lookup,
    Method,
    Pool,
    Skill,
    Stat,
    State,
    System,
)
from rules.names import PARTY, clean_label, fold, one_line, quoted

# A check's own inputs, and a roster's own columns.
_RESERVED = {"score", "rank", "difficulty", "modifier", PARTY}
_RESERVED |= {"name", "player", "game", "conditions", "dead", "rolledwith"}
_LARGEST_ROLLED = 9999  # The most that /character edit takes.
_LINK = re.compile(r"https://(?:[a-z0-9-]+\.)+[a-z]{2,24}(?:[/?#][\w\-.~+,;=:/?%#&()]*)?", re.ASCII | re.I)
_ROW = re.compile(r"(-?\d{1,4})(?:(?:-|\.\.|to)(-?\d{1,4})|(\+|ormore)|(orless))?")


def build(game: schema.Game, source: str, *, accepted: bool = False) -> System:
    if not schema.ID.fullmatch(game.id):
        raise Refusal('id: use small letters, digits and hyphens, as in "my-game".')
    abilities = {key: _ability(key, section, game) for key, section in game.abilities.items()}
    tables = {key: _table(key, section) for key, section in game.tables.items()}
    shared = difficulties(game.difficulty, "difficulty")
    checks = {key: check_kind(key, section, shared) for key, section in game.checks.items()}
    abilities = with_own_checks(abilities, game.abilities, checks)
    skills, counters = campaign.skills(game, abilities, checks), campaign.counters(game)
    derived = {
        key: Derived(
            *named_by("derived", key, section), formula_at(section.formula, f"derived.{key}.formula")
        )
        for key, section in game.derived.items()
    }
    pools, rolled_maximums = _pools(game, abilities)
    traits: list[Stat | Skill] = [*abilities.values(), *skills.values()]
    conditions = step_lines.conditions(game, traits)
    own_pools = [pool for key, pool in pools.items() if key in game.pools]
    of_pools = {name + end for pool in pools.values() for name in pool.spellings for end in ("lost", "_max")}
    values = [
        *abilities.values(),
        *skills.values(),
        *derived.values(),
        *own_pools,
        *counters.values(),
        *conditions.values(),
    ]
    require_distinct(values, _RESERVED | of_pools | ({LOAD, LOAD_MAX} if game.carrying else set()))
    watchable = {name: one.key for name, one in by_spelling([*pools.values(), *counters.values()]).items()}
    watchable |= {LOAD: LOAD} if game.carrying else {}
    require_distinct(checks.values(), set())
    require_distinct(tables.values(), set())
    beside = game.scores.beside
    return System(
        key=game.id,
        name=clean_label(game.name, "game's name"),
        aliases=(),
        about=one_line(game.about),
        credit=one_line(game.credit),
        link=_link(game.link),
        rulings=tuple(filter(None, map(one_line, game.rulings))),
        left_to_the_table=tuple(filter(None, map(one_line, game.left_to_the_table))),
        creation=creation(game, abilities, skills, counters),
        source=source,
        abilities=abilities,
        stats=abilities | rolled_maximums,
        skills=skills,
        budget=optional_at(game.training.budget, "training.budget"),
        derived=derived,
        lookups=tables,
        beside=refer(beside, tables.values(), "scores.beside") if beside else None,
        pools=pools,
        states=tuple(
            _state(key, section, watchable, derived, traits) for key, section in game.states.items()
        ),
        checks=checks,
        contest=contest(game.contest, checks),
        initiative=optional_at(game.initiative, "initiative"),
        counters=counters,
        carrying=campaign.carrying(game.carrying) if game.carrying else None,
        lists=campaign.lists(game, accepted=accepted),
        attack=combat.attack(game.attack, traits, list(checks.values())),
        conditions=conditions,
        actions=step_lines.actions(game, traits, list(checks.values())),
        triggers=step_lines.triggers(game),
        armour=ArmourRules(game.armour.defends, game.armour.stacks, game.armour.cap),
        by_sides=game.fight.order == "sides",
        first_side=game.fight.first,
    )


def _link(address: str) -> str:
    if address and not _LINK.fullmatch(address):
        raise Refusal('link: give one address that starts with https://, as in "https://example.org/rules".')
    return address


def _ability(key: str, section: schema.Ability, game: schema.Game) -> Stat:
    key, name, aliases, about = named_by("abilities", key, section)
    place, span = f"abilities.{key}", section.range or game.scores.range
    if span is None or span[0] > span[1]:
        raise Refusal(f"{place}: give a range, lowest first, here or under [scores]: range = [1, 20].")
    rolls = _rolls(place, section, game)
    if isinstance(section.start, int) and not span[0] <= section.start <= span[1]:
        raise Refusal(
            f"{place}.start: {section.start} is outside the range {span[0]} to {span[1]}. Change one of them."
        )
    with at(place):
        short, group = clean_label(section.short or name, "short name"), one_line(section.group or "")
    start = span[0] if isinstance(section.start, str) else section.start
    return Stat(key, name, (short, *aliases), about, short, group, *span, rolls, start)


def _rolls(place: str, section: schema.Ability, game: schema.Game) -> dict[Method, Expression]:
    """There are none for a plain start, or for a score that [creation] deals."""
    if section.start is not None:
        if section.roll is not None or section.kind_roll is not None:
            raise Refusal(f"{place}: an ability with a start is not rolled. Take out the start or the roll.")
        start = formula_at(section.start, f"{place}.start") if isinstance(section.start, str) else None
        return {"standard": start, "kind": start} if start else {}
    if game.creation.deals and section.roll is None and section.kind_roll is None:
        return {}
    dice = game.scores if section.roll is None else section
    if dice.roll is None:
        raise Refusal(f'{place}: give its dice, here or under [scores]: roll = "3d6".')
    standard = formula_at(dice.roll, f"{place}.roll" if dice is section else "scores.roll")
    kind = dice if section.kind_roll is None else section
    kind_place = f"{place}.kind_roll" if kind is section else "scores.kind_roll"
    return {"standard": standard, "kind": optional_at(kind.kind_roll, kind_place) or standard}


def _table(key: str, section: schema.Table) -> Lookup:
    named, rows = named_by("tables", key, section), []
    for label, result in section.rows.items():
        found = _ROW.fullmatch(fold(label))
        if not found or (found[2] and int(found[2]) < int(found[1])):
            raise Refusal(f'tables.{key}: write the row {quoted(label)} as "4", "4-5", "6+" or "3 or less".')
        start = -math.inf if found[4] else int(found[1])
        rows.append((start, math.inf if found[3] else int(found[2] or found[1]), result))
    rows.sort()
    for (_, end, _), (start, _, _) in itertools.pairwise(rows):
        if start > end + 1:
            raise Refusal(f"tables.{key}: there is a gap, with no row for {end + 1}. Add one.")
        if start <= end:
            raise Refusal(f"tables.{key}: two rows overlap at {max(start, -9999)}. Give each number one row.")
    return Lookup(*named, tuple(rows))


def _pools(game: schema.Game, abilities: Mapping[str, Stat]) -> tuple[dict[str, Pool], dict[str, Stat]]:
    pools, rolled_maximums = {}, {}
    labels = {key: named_by("pools", key, section) for key, section in game.pools.items()}
    targets = [*(Named(*label) for label in labels.values()), *abilities.values()]
    for key, section in game.pools.items():
        place, maximum = f"pools.{key}", formula_at(section.max, f"pools.{key}.max")
        stat = f"{key}_max" if has_dice(maximum) else None
        if stat:
            _, name, aliases, about = labels[key]
            rolls: dict[Method, Expression] = {"standard": maximum, "kind": maximum}
            rolled_maximums[stat] = Stat(
                stat, name, (key, *aliases), about, name, "", 1, _LARGEST_ROLLED, rolls
            )
        spill = refer(section.spill, targets, f"{place}.spill").key if section.spill else None
        floor = section.min if section.min is not None else 0 if spill else -MOST_POINTS
        armour = optional_at(section.armour, f"{place}.armour")
        empty = when_at(section.empty_when, f"{place}.empty_when") if section.empty_when else None
        pools[key] = Pool(*labels[key], None if stat else maximum, stat, floor, armour, spill, empty)
    spilt_into = {pool.spill for pool in pools.values()}
    for key, ability in abilities.items():
        if key not in pools and (key in spilt_into or game.abilities[key].damageable):
            pools[key] = Pool(key, ability.name, ability.aliases, "", None, key, min(0, ability.lowest))
    _require_spills_end(pools)
    return pools, rolled_maximums


def _require_spills_end(pools: Mapping[str, Pool]) -> None:
    for key, pool in pools.items():
        for _ in pools:
            pool = pools[pool.spill] if pool.spill else pool
        if pool.spill:
            raise Refusal(f"pools.{key}.spill: the damage would spill in a circle. Remove one spill.")


def _state(
    key: str,
    section: schema.State,
    watchable: Mapping[str, str],
    derived: Mapping[str, Derived],
    traits: Sequence[Stat | Skill],
) -> State:
    place = inside("states", key)
    when = None if section.when is None else when_at(section.when, f"{place}.when", bare_names=False)
    if when is None and section.dead:
        raise Refusal(f'{place}: say when a character dies, as in when = "health <= 0".')
    if when is None and (section.penalty or section.helpless or section.disadvantage):
        raise Refusal(f'{place}: say when its penalty applies, as in when = "health <= 2".')
    with at(place):
        name = clean_label(section.name or title(key), "name")
    # Authors write a penalty as 2 or as -2, and mean the same.
    size = abs(section.penalty) if isinstance(section.penalty, int) else section.penalty
    penalty = Negation(formula_at(size, f"{place}.penalty")) if size else None
    effect = step_lines.hindrance(section, penalty, traits, place)
    return State(name, _watched(when, watchable, derived), when, section.dead, effect)


def _watched(when: Expression | None, known: Mapping[str, str], derived: Mapping[str, Derived]) -> str:
    """The first of `known` that a state depends on, even through derived values, or else the main pool."""
    unopened = by_spelling(derived.values())
    waiting = list(names(when) if when else ())
    for name in map(fold, waiting):
        if name in known:
            return known[name]
        if name in unopened:
            waiting += names(unopened.pop(name).formula)
    return next(iter(known.values()), "")
