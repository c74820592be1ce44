"""Turns a game file's sections into a System, and refuses those that do not fit together."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping

from rules.dice import Expression, has_dice, is_name, names, parse
from rules.documents import at
from rules.errors import Refusal
from rules.names import PARTY, clean_label, fold, listing, one_line, quoted, suggestion
from rules.system import (
    MOST_POINTS,
    CheckKind,
    Derived,
    Difficulties,
    Method,
    N,
    Named,
    Outcome,
    Pool,
    Skill,
    Stat,
    State,
    System,
    Table,
    by_spelling,
)
from rules.system_file import schema

# A check's own inputs, and a roster's own columns.
_RESERVED = {"score", "rank", "difficulty", "modifier", "name", "player", "game", "conditions", "dead", PARTY}
_ROW = re.compile(r"(-?\d{1,4})(?:(?:-|\.\.|to)(-?\d{1,4})|(\+|ormore)|(orless))?")
_PASS_OR_FAIL = (Outcome("Success", 0, True), Outcome("Failure", -math.inf, False))


def build(game: schema.Game, source: str) -> System:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", game.id):
        raise Refusal('id: use small letters, digits and hyphens, as in "my-game".')
    abilities = {key: _ability(key, section, game.scores) for key, section in game.abilities.items()}
    tables = {key: _table(key, section) for key, section in game.tables.items()}
    checks = {key: _check(key, section, game.difficulty) for key, section in game.checks.items()}
    skills = {key: _skill(key, game, abilities, checks) for key in game.skills}
    derived = {
        key: Derived(*_named("derived", key, section), _formula(section.formula, f"derived.{key}.formula"))
        for key, section in game.derived.items()
    }
    pools, rolled_maximums = _pools(game, abilities)
    own_pools = [pool for key, pool in pools.items() if key in game.pools]
    _require_distinct([*abilities.values(), *skills.values(), *derived.values(), *own_pools], _RESERVED)
    _require_distinct(checks.values(), set())
    _require_distinct(tables.values(), set())
    beside = game.scores.beside
    return System(
        key=game.id,
        name=clean_label(game.name, "game's name"),
        aliases=(),
        about=one_line(game.about),
        credit=one_line(game.credit),
        source=source,
        abilities=abilities,
        stats=abilities | rolled_maximums,
        skills=skills,
        budget=_optional(game.training.budget, "training.budget"),
        derived=derived,
        tables=tables,
        beside=_refer(beside, tables.values(), "scores.beside") if beside else None,
        pools=pools,
        states=tuple(_state(key, section, pools) for key, section in game.states.items()),
        checks=checks,
        initiative=_optional(game.initiative, "initiative"),
    )


def _formula(text: str | int, place: str) -> Expression:
    with at(place):
        return parse(str(text))


def _optional(text: str | int | None, place: str) -> Expression | None:
    return None if text is None else _formula(text, place)


def _title(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _named(group: str, key: str, section: schema.NamedSection) -> tuple[str, str, tuple[str, ...], str]:
    with at(f"{group}.{key[:40]}"):
        if not is_name(key) or key != key.lower() or key.endswith("_max"):
            raise Refusal("A key is one word in small letters, as in hit_points, and not dice or *_max.")
        name = clean_label(section.name or _title(key), "name")
        aliases = tuple(clean_label(alias, "name") for alias in section.aliases)
        return key, name, aliases, one_line(section.about)


def _require_distinct(things: Iterable[Named], reserved: set[str]) -> None:
    owners: dict[str, Named] = {}
    for thing in things:
        for spelling in thing.spellings:
            if spelling in reserved:
                raise Refusal(f"{thing.key}: the bot uses the word “{spelling}” itself. Pick another name.")
            if owners.setdefault(spelling, thing) is not thing:
                raise Refusal(
                    f"{owners[spelling].key} and {thing.key} are both called “{spelling}”. Rename one."
                )


def _refer(name: str, things: Iterable[N], place: str) -> N:
    known = by_spelling(things)
    if fold(name) not in known:
        keys = dict.fromkeys(thing.key for thing in known.values())
        hint = suggestion(name, known) or f" The choices are: {listing(keys, 'or')}."
        raise Refusal(f"{place}: the file does not define {quoted(name)}.{hint}")
    return known[fold(name)]


def _ability(key: str, section: schema.Ability, shared: schema.Scores) -> Stat:
    key, name, aliases, about = _named("abilities", key, section)
    place, span = f"abilities.{key}", section.range or shared.range
    if span is None or span[0] > span[1]:
        raise Refusal(f"{place}: give a range, lowest first, here or under [scores]: range = [1, 20].")
    rolls: dict[Method, Expression] = {}
    if section.start is None:
        dice = shared if section.roll is None else section
        if dice.roll is None:
            raise Refusal(f'{place}: give its dice, here or under [scores]: roll = "3d6".')
        rolls["standard"] = _formula(dice.roll, f"{place}.roll")
        kind = dice.kind_roll if section.kind_roll is None else section.kind_roll
        rolls["kind"] = _optional(kind, f"{place}.kind_roll") or rolls["standard"]
    elif not span[0] <= section.start <= span[1] or section.roll is not None:
        raise Refusal(f"{place}.start: give a number inside the range, and no roll.")
    with at(place):
        short, group = clean_label(section.short or name, "short name"), one_line(section.group or "")
    return Stat(key, name, (short, *aliases), about, short, group, *span, rolls, section.start)


def _table(key: str, section: schema.Table) -> Table:
    named, rows = _named("tables", key, section), []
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
    return Table(*named, tuple(rows))


def _skill(
    key: str, game: schema.Game, abilities: Mapping[str, Stat], checks: Mapping[str, CheckKind]
) -> Skill:
    section, place = game.skills[key], f"skills.{key}"
    named = _named("skills", key, section)
    ability = _refer(section.ability, abilities.values(), f"{place}.ability").key if section.ability else None
    check = _refer(section.check or next(iter(checks)), checks.values(), f"{place}.check")
    if ability and section.base is not None:
        raise Refusal(f"{place}: give it an ability to add to, or a base of its own, but not both.")
    if ability and "rank" not in check.inputs:
        raise Refusal(
            f'{place}: checks.{check.key} never adds its ranks. Put rank in it: add = "score + rank".'
        )
    cap = game.training.cap if section.cap is None else section.cap
    return Skill(*named, ability, _optional(section.base, f"{place}.base"), check.key, cap)


def _pools(game: schema.Game, abilities: Mapping[str, Stat]) -> tuple[dict[str, Pool], dict[str, Stat]]:
    pools, rolled_maximums = {}, {}
    labels = {key: _named("pools", key, section) for key, section in game.pools.items()}
    targets = [*(Named(*label) for label in labels.values()), *abilities.values()]
    for key, section in game.pools.items():
        place, maximum = f"pools.{key}", _formula(section.max, f"pools.{key}.max")
        stat = f"{key}_max" if has_dice(maximum) else None
        if stat:
            _, name, aliases, about = labels[key]
            rolls: dict[Method, Expression] = {"standard": maximum, "kind": maximum}
            rolled_maximums[stat] = Stat(stat, name, (key, *aliases), about, name, "", 1, 9999, rolls)
        spill = _refer(section.spill, targets, f"{place}.spill").key if section.spill else None
        floor = section.min if section.min is not None else 0 if spill else -MOST_POINTS
        armour = _optional(section.armour, f"{place}.armour")
        pools[key] = Pool(*labels[key], None if stat else maximum, stat, floor, armour, spill)
    spilt_into = {pool.spill for pool in pools.values()}
    for key, ability in abilities.items():
        if key not in pools and (key in spilt_into or game.abilities[key].damageable):
            pools[key] = Pool(key, ability.name, ability.aliases, "", None, key, min(0, ability.lowest))
    _require_spills_end(pools)
    return pools, rolled_maximums


def _require_spills_end(pools: Mapping[str, Pool]) -> None:
    if not pools:
        raise Refusal("pools: give damage somewhere to go, as in [pools.health] with max = 10.")
    for key, pool in pools.items():
        for _ in pools:
            pool = pools[pool.spill] if pool.spill else pool
        if pool.spill:
            raise Refusal(f"pools.{key}.spill: the damage would spill in a circle. Remove one spill.")


def _state(key: str, section: schema.State, pools: Mapping[str, Pool]) -> State:
    place = f"states.{key[:40]}"
    when, known = _optional(section.when, f"{place}.when"), by_spelling(pools.values())
    if when is None and section.dead:
        raise Refusal(f'{place}: say when a character dies, as in when = "health <= 0".')
    watched = [known[name].key for name in (names(when) if when else ()) if name in known]
    with at(place):
        name = clean_label(section.name or _title(key), "name")
    # Authors write a penalty as 2 or as -2, and mean the same.
    return State(name, [*watched, *pools][0], when, section.dead, -abs(section.penalty))


def _check(key: str, section: schema.Check, shared: schema.Difficulties) -> CheckKind:
    place, under = f"checks.{key[:40]}", section.at_most is not None
    if under and section.at_least is not None:
        raise Refusal(f"{place}: give at_least or at_most, but not both.")
    target = _optional(section.at_most if under else section.at_least, place)
    if target is None and not section.outcomes:
        raise Refusal(f'{place}: say what succeeds, with at_least = "difficulty", at_most or outcomes.')
    if set(section.always_pass) & set(section.always_fail):
        raise Refusal(f"{place}: a result is in both always_pass and always_fail. Take it out of one.")
    with at(place):
        labels = [clean_label(label, "name") for label in (key, section.name or key, *section.aliases)]
    return CheckKind(
        key=key,
        name=labels[1],
        aliases=tuple(labels[2:]),
        about=one_line(section.about),
        roll=_formula(section.roll, f"{place}.roll"),
        add=_optional(section.add, f"{place}.add"),
        target=target,
        under=under,
        difficulties=_difficulties(section.difficulty or shared, f"{place}.difficulty"),
        always_pass=section.always_pass,
        always_fail=section.always_fail,
        outcomes=_outcomes(section.outcomes, f"{place}.outcomes") if section.outcomes else _PASS_OR_FAIL,
    )


def _difficulties(section: schema.Difficulties, place: str) -> Difficulties:
    lowest, highest = section.range
    for number in (lowest, section.default or lowest, *section.named.values()):
        if not lowest <= number <= highest:
            raise Refusal(
                f"{place}: {number} is outside the range {lowest} to {highest}. Change one of them."
            )
    with at(place):
        named = {
            clean_label(name.replace("_", " "), "name"): number for name, number in section.named.items()
        }
    return Difficulties(lowest, highest, section.default, named, one_line(section.about))


def _outcomes(sections: tuple[schema.Outcome, ...], place: str) -> tuple[Outcome, ...]:
    outcomes = []
    for section in sections:
        success = section.start is not None if section.success is None else section.success
        with at(place):
            name = clean_label(section.name, "name")
        outcomes.append(Outcome(name, -math.inf if section.start is None else section.start, success))
    starts = {outcome.start for outcome in outcomes}
    if len(starts) < max(2, len(outcomes)) or -math.inf not in starts:
        raise Refusal(f"{place}: give each outcome a different `from`, and leave it off the worst one.")
    return tuple(sorted(outcomes, key=lambda outcome: -outcome.start))
