"""Proves that a game's formulas work for every character it allows, so that none fails mid-scene."""

from collections.abc import Mapping

from rules.dice import Expression, bounds, has_dice, is_test, names
from rules.documents import at
from rules.errors import Refusal
from rules.names import quoted, suggestion
from rules.system import MOST_MODIFIER, MOST_POINTS, MOST_RANKS, CheckKind, Derived, Pool, Skill, Stat, System

Span = tuple[int, int]

_DEEPEST_REFERENCE = 5


class _Spans:
    """The lowest and highest value of each name."""

    def __init__(self, system: System) -> None:
        self.system = system
        self._known: dict[tuple[str, bool], tuple[Span, int]] = {}
        self._open: list[str] = []
        self._deepest = 0

    def of(
        self, formula: Expression, inputs: Mapping[str, Span] | None = None, *, undamaged: bool = False
    ) -> Span:
        given = inputs or {}
        return bounds(formula, lambda name: given.get(name) or self._name(name, undamaged), self.table)

    def plain(self, formula: Expression | None, place: str, inputs: Mapping[str, Span] | None = None) -> Span:
        """For a formula that is neither rolled nor a comparison."""
        if formula is None:
            return 0, 0
        with at(place):
            if has_dice(formula) or is_test(formula):
                raise Refusal("This is worked out, not rolled or compared. Use numbers and names only.")
            return self.of(formula, inputs)

    def rolled(self, formula: Expression, inputs: Mapping[str, Span] | None = None) -> Span:
        if is_test(formula):
            raise Refusal("This should give a number. Take the comparison out.")
        return self.of(formula, inputs)

    def table(self, name: str, lowest: int, highest: int) -> Span:
        if name not in self.system.tables:
            raise Refusal(
                f"There is no table {quoted(name)}.{suggestion(name, self.system.tables) or ' Add it.'}"
            )
        table = self.system.tables[name]
        for end in (lowest, highest):
            if not table.rows[0][0] <= end <= table.rows[-1][1]:
                raise Refusal(f"tables.{name} has no row for {end}, which can come up here. Add one.")
        results = [result for start, end, result in table.rows if start <= highest and end >= lowest]
        return min(results), max(results)

    def maximum(self, pool: Pool) -> Span:
        if pool.maximum is None:
            stat = self.system.stats[pool.stat or ""]
            return stat.lowest, stat.highest
        lowest, highest = self._follow(f"{pool.key}_max", pool.maximum, undamaged=True)
        return max(0, lowest), max(0, highest)

    def _name(self, name: str, undamaged: bool) -> Span:
        if name in self.system.maximums:
            return self.maximum(self.system.maximums[name])
        match self.system.values.get(name):
            case Stat(key=key, lowest=lowest, highest=highest):
                damageable = key in self.system.pools and not undamaged
                return self.system.pools[key].floor if damageable else lowest, highest
            case Skill():
                return 0, MOST_RANKS
            case Derived(key=key, formula=formula):
                return self._follow(key, formula, undamaged)
            case Pool() as pool if not undamaged:
                return pool.floor, self.maximum(pool)[1]
            case Pool(key=key):
                raise Refusal(f"This cannot depend on {key}, which damage changes. Use an ability.")
        keys = {spelling: value.key for spelling, value in self.system.values.items()}
        raise Refusal(f"The file does not define {quoted(name)}.{suggestion(name, keys) or ' Add it.'}")

    def _follow(self, key: str, formula: Expression, undamaged: bool) -> Span:
        if key in self._open:
            raise Refusal(f"{key} refers to itself ({' → '.join([*self._open, key])}). Break the circle.")
        if (key, undamaged) not in self._known and len(self._open) < _DEEPEST_REFERENCE:
            outer, self._deepest = self._deepest, 0
            self._open.append(key)
            span = self.of(formula, undamaged=undamaged)
            self._open.pop()
            self._known[key, undamaged], self._deepest = (span, self._deepest + 1), outer
        span, depth = self._known.get((key, undamaged), ((0, 0), 1))
        if len(self._open) + depth > _DEEPEST_REFERENCE:
            raise Refusal(f"Formulas can build on each other {_DEEPEST_REFERENCE} deep. Merge some of them.")
        self._deepest = max(self._deepest, depth)
        return span


def check_formulas(system: System) -> None:
    spans = _Spans(system)
    for key, derived in system.derived.items():
        spans.plain(derived.formula, f"derived.{key}.formula")
    for key, ability in system.abilities.items():
        with at(f"abilities.{key}"):
            _check_ability(spans, ability)
    for key, pool in system.pools.items():
        with at(f"pools.{key}.max"):
            _check_maximum(spans, pool)
        spans.plain(pool.armour, f"pools.{key}.armour")
    for state in system.states:
        with at(f"states.{state.name.lower()}.when"):
            if state.when is not None:
                if has_dice(state.when) or not is_test(state.when):
                    raise Refusal('Write a comparison without dice, as in "health <= 0".')
                spans.of(state.when)
    spans.plain(system.budget, "training.budget")
    if system.budget is not None:
        with at("training.budget"):
            spans.of(system.budget, undamaged=True)
    if system.initiative is not None:
        with at("initiative"):
            spans.rolled(system.initiative)
    for kind in system.checks.values():
        _check_kind(spans, kind)


def _check_ability(spans: _Spans, ability: Stat) -> None:
    for formula in ability.rolls.values():
        if names(formula):
            raise Refusal("An ability's roll holds dice and numbers only. Put the rest under [derived].")
        lowest, highest = spans.rolled(formula)
        if lowest < ability.lowest or highest > ability.highest:
            raise Refusal(
                f"{formula} gives {lowest} to {highest}, but the range is {ability.lowest} to "
                f"{ability.highest}. Widen the range or change the dice."
            )
    if spans.system.beside and ability.start is None:
        spans.table(spans.system.beside.key, ability.lowest, ability.highest)


def _check_maximum(spans: _Spans, pool: Pool) -> None:
    system = spans.system
    if pool.key in system.abilities:
        return
    formula = pool.maximum or system.stats[pool.stat or ""].rolls["standard"]
    spans.rolled(formula)
    if spans.of(formula, undamaged=True)[1] > MOST_POINTS:
        raise Refusal(f"A pool can hold {MOST_POINTS:,} points. Make the formula smaller.")
    spans.maximum(pool)


def _check_kind(spans: _Spans, kind: CheckKind) -> None:
    place, system, difficulties = f"checks.{kind.key}", spans.system, kind.difficulties
    scores = [
        (min(stat.lowest, system.pools[key].floor if key in system.pools else stat.lowest), stat.highest)
        for key, stat in system.abilities.items()
        if stat.start is None or any(skill.ability == key for skill in system.skills.values())
    ]
    for key, skill in system.skills.items():
        lowest, highest = spans.plain(skill.base, f"skills.{key}.base")
        if not skill.ability and skill.check == kind.key:
            scores.append((lowest, highest + MOST_RANKS))
    if not scores:
        raise Refusal("abilities: there is nothing to check. Give one ability a roll in place of start.")
    inputs = {
        "score": (min(lowest for lowest, _ in scores), max(highest for _, highest in scores)),
        "rank": (0, MOST_RANKS if system.skills else 0),
        "modifier": (-MOST_MODIFIER, MOST_MODIFIER),
        "difficulty": (difficulties.lowest, difficulties.highest),
    }
    with at(f"{place}.roll"):
        spans.rolled(kind.roll, inputs)
        if not has_dice(kind.roll):
            raise Refusal('A check needs dice, as in "d20".')
        if (kind.always_pass or kind.always_fail) and names(kind.roll):
            raise Refusal("Natural results are read from roll, so keep only the dice here and use add.")
    spans.plain(kind.add, f"{place}.add", inputs)
    spans.plain(kind.target, f"{place}.{'at_most' if kind.under else 'at_least'}", inputs)
    if difficulties.default is None and "difficulty" in names(kind.roll) + names(kind.add or kind.roll):
        raise Refusal(f"{place}: its roll needs a difficulty every time. Give difficulty a default.")
