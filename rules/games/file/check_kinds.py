"""Turns a game file's [checks] into kinds of check."""

import math
from collections.abc import Mapping
from dataclasses import replace

from rules.dice import Expression
from rules.dice.analysis import rolled_under
from rules.documents import at, inside
from rules.errors import Refusal
from rules.games.check_terms import ContestRules
from rules.games.checks import CheckKind, Difficulties, Outcome
from rules.games.file import schema
from rules.games.file.entries import formula_at, named_by, optional_at, refer, when_at
from rules.games.file.step_lines import steps_at
from rules.games.system import Stat
from rules.names import clean_label, fold, one_line, quoted

_PASS_OR_FAIL = (Outcome("Success", 0, True), Outcome("Failure", -math.inf, False))


def check_kind(key: str, section: schema.Check, shared: Difficulties) -> CheckKind:
    place, under = inside("checks", key), section.at_most is not None
    if under and section.at_least is not None:
        raise Refusal(f"{place}: give at_least or at_most, but not both.")
    target = optional_at(
        section.at_most if under else section.at_least, f"{place}.{'at_most' if under else 'at_least'}"
    )
    if target is None and not section.outcomes:
        raise Refusal(f'{place}: say what succeeds, with at_least = "difficulty", at_most or outcomes.')
    if set(section.always_pass) & set(section.always_fail):
        raise Refusal(f"{place}: a result is in both always_pass and always_fail. Take it out of one.")
    with at(place):
        labels = [clean_label(label, "name") for label in (key, section.name or key, *section.aliases)]
    own = section.difficulty and difficulties(section.difficulty, f"{place}.difficulty")
    kind = CheckKind(
        key=key,
        name=labels[1],
        aliases=tuple(labels[2:]),
        about=one_line(section.about),
        roll=formula_at(section.roll, f"{place}.roll"),
        add=optional_at(section.add, f"{place}.add"),
        target=target,
        under=under,
        difficulties=own or shared,
        always_pass=section.always_pass,
        always_fail=section.always_fail,
        outcomes=_outcomes(section.outcomes, f"{place}.outcomes", by_margin=target is not None),
    )
    return _with_dice(kind, section, place)


def _with_dice(kind: CheckKind, section: schema.Check, place: str) -> CheckKind:
    def dice(text: str | None, key: str) -> Expression | None:
        formula = optional_at(text, f"{place}.{key}")
        return rolled_under(formula) if formula and kind.under else formula

    if section.total is not None and section.add is not None:
        raise Refusal(f'{place}: total replaces add. Move the sum into it, as in total = "natural + score".')
    for name in section.rolls:
        named_by(f"{place}.rolls", name, schema.NamedSection())
    return replace(
        kind,
        roll=rolled_under(kind.roll) if kind.under else kind.roll,
        total=optional_at(section.total, f"{place}.total"),
        rolls={name: formula_at(text, f"{place}.rolls.{name}") for name, text in section.rolls.items()},
        no_dice=dice(section.no_dice, "no_dice"),
        advantage=dice(section.advantage, "advantage"),
        disadvantage=dice(section.disadvantage, "disadvantage"),
        steps=steps_at(section.do, f"{place}.do"),
    )


def with_own_checks(
    abilities: Mapping[str, Stat], sections: Mapping[str, schema.Ability], checks: Mapping[str, CheckKind]
) -> dict[str, Stat]:
    found = dict(abilities)
    for key, section in sections.items():
        if section.check:
            kind = refer(section.check, checks.values(), f"abilities.{key}.check")
            found[key] = replace(found[key], check=kind.key)
    return found


def contest(section: schema.Contest, checks: Mapping[str, CheckKind]) -> ContestRules:
    kind = refer(section.check, checks.values(), "contest.check") if section.check else None
    if section.against is not None:
        if section.by is not None or section.must_succeed or section.ties != "tie":
            raise Refusal("contest: with against, the one roll decides. Take out by, must_succeed and ties.")
        if not any("difficulty" in one.inputs for one in ([kind] if kind else checks.values())):
            raise Refusal('contest.against: the check has no difficulty. Give it at_least = "difficulty".')
    by, against = optional_at(section.by, "contest.by"), optional_at(section.against, "contest.against")
    return ContestRules(
        kind.key if kind else None, by, section.must_succeed, section.ties == "opponent", against
    )


def difficulties(section: schema.Difficulties, place: str) -> Difficulties:
    lowest, highest = section.range
    if lowest > highest:
        raise Refusal(f"{place}.range: put the lowest first, as in [{highest}, {lowest}].")
    for number in (lowest if section.default is None else section.default, *section.named.values()):
        if not lowest <= number <= highest:
            raise Refusal(
                f"{place}: {number} is outside the range {lowest} to {highest}. Change one of them."
            )
    with at(place):
        named = {
            clean_label(name.replace("_", " "), "name"): number for name, number in section.named.items()
        }
    for name in named:
        if any(letter.isdigit() for letter in name) or sum(fold(other) == fold(name) for other in named) > 1:
            raise Refusal(f"{place}.named: {quoted(name)} would be misread. Use words, and each name once.")
    return Difficulties(lowest, highest, section.default, named, one_line(section.about))


def _outcomes(sections: tuple[schema.Outcome, ...], place: str, *, by_margin: bool) -> tuple[Outcome, ...]:
    if not sections:
        return _PASS_OR_FAIL
    by_when = any(section.when is not None for section in sections)
    if by_when and any(section.start is not None for section in sections):
        raise Refusal(f'{place}: use “when” or “from”, but not both. from = 7 is when = "total >= 7".')
    if by_when and (sections[-1].when is not None or any(section.when is None for section in sections[:-1])):
        raise Refusal(f"{place}: give each outcome a “when”, except the last, which takes what is left.")
    outcomes = []
    for number, section in enumerate(sections, 1):
        item, start = f"{place}, item {number}", -math.inf if section.start is None else section.start
        when = None if section.when is None else when_at(section.when, f"{item}.when")
        earned = when is not None or (section.start is not None and (start >= 0 or not by_margin))
        with at(place):
            name = clean_label(section.name, "name")
        success = earned if section.success is None else section.success
        outcomes.append(Outcome(name, start, success, when, steps_at(section.do, f"{item}.do")))
    starts = {outcome.start for outcome in outcomes}
    if not by_when and (len(starts) < max(2, len(outcomes)) or -math.inf not in starts):
        raise Refusal(
            f"{place}: give two or more outcomes, each with a different “from”, but none on the worst."
        )
    return tuple(sorted(outcomes, key=lambda outcome: -outcome.start))
