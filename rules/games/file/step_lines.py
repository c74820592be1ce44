"""Reads a game file's steps, such as `if hp = 0: gain injured`, and the sections that hold them."""

import re
from collections.abc import Sequence
from typing import cast, get_args

from rules.dice.tree import Expression, Number
from rules.documents import at, inside
from rules.errors import Refusal
from rules.games.checks import CheckKind
from rules.games.file import schema
from rules.games.file.entries import formula_at, named_by, refer, several, when_at
from rules.games.steps import Action, Step, Trigger, Verb
from rules.games.system import GameCondition, Hindrance, Skill, Stat
from rules.messages import say
from rules.names import fold, listing, one_line, quoted

_CONDITIONAL = re.compile(r"if (.+?): *(.+)", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"(let )?(\w+) *([-+]?=) *(.+)")
_WORDS = [verb for verb in get_args(Verb) if verb.isalpha()]


def steps_at(lines: Sequence[str], place: str) -> tuple[Step, ...]:
    return tuple(_step(one_line(line), f"{place}, step {number}") for number, line in enumerate(lines, 1))


def amounts_at(lines: Sequence[str], place: str) -> tuple[Step, ...]:
    """Formulas, of which the first whose condition holds is meant."""
    found = []
    for number, line in enumerate(lines, 1):
        when, amount = _condition(one_line(line), item := f"{place}, item {number}")
        if (when is None) != (number == len(lines)):
            raise Refusal(
                f"{item}: begin each with a condition, as in “if advantage: 1d12”, except the last."
            )
        found.append(Step(item, when, "let", "", formula_at(amount, item)))
    return tuple(found)


def _condition(line: str, place: str) -> tuple[Expression | None, str]:
    conditional = _CONDITIONAL.fullmatch(line)
    return (when_at(conditional[1], place), conditional[2]) if conditional else (None, line)


def _step(line: str, place: str) -> Step:
    when, line = _condition(line, place)
    if found := _ASSIGNMENT.fullmatch(line):
        if found[1] and found[3] != "=":
            raise Refusal(f"{place}: let gives a name its value, as in “let roll = 2d6”.")
        return Step(
            place,
            when,
            cast(Verb, "let" if found[1] else found[3]),
            fold(found[2]),
            formula_at(found[4], place),
        )
    verb, _, rest = line.partition(" ")
    if verb not in _WORDS or verb == "let" or bool(rest) == (verb == "die"):
        raise Refusal(
            f"{place}: could not read {quoted(line)}. Write a change such as “xp += 1”, or begin with "
            f"{listing(_WORDS, 'or', most=20)}. A condition goes first, with a colon: “if hp = 0: die”."
        )
    if verb == "reroll" and (
        kept := re.fullmatch(r"(\w+) except (\d{1,4}(?:(?:,? and |, ?| )\d{1,4})*)", rest)
    ):
        return Step(place, when, "reroll", kept[1], None, tuple(map(int, re.findall(r"\d+", kept[2]))))
    if verb == "draw" and (row := re.fullmatch(r"(.+?) at (.+)", rest)):
        return Step(place, when, "draw", row[1], formula_at(row[2], place))
    return Step(place, when, cast(Verb, verb), rest)


def actions(
    game: schema.Game, traits: Sequence[Stat | Skill], kinds: Sequence[CheckKind]
) -> dict[str, Action]:
    return {key: _action(key, section, traits, kinds) for key, section in game.actions.items()}


def _action(
    key: str, section: schema.Action, traits: Sequence[Stat | Skill], kinds: Sequence[CheckKind]
) -> Action:
    place, named = inside("actions", key), named_by("actions", key, section)
    pick = tuple(dict.fromkeys(refer(name, traits, f"{place}.pick").key for name in section.pick))
    if pick and section.picks > len(pick):
        raise Refusal(f"{place}.picks: that is more than there is to pick from. Lower it.")
    if ((section.outcomes and not section.after) or section.dice) and not section.check:
        raise Refusal(f'{place}: say what is checked, as in check = "strength".')
    if section.repeat and not section.after:
        raise Refusal(
            say(
                "{place}: repeat is for an action that comes after a roll. Add after, or take it out.",
                place=place,
            )
        )
    if section.after and (section.check or section.pick):
        raise Refusal(
            f"{place}: an action that comes after a roll cannot have a check or a pick. Take it out."
        )
    trait = section.check and refer(section.check, traits, f"{place}.check")
    kind = refer(section.dice, kinds, f"{place}.dice") if section.dice else None
    if trait:
        _require_outcomes(
            section, kind or next((one for one in kinds if one.key == trait.check), kinds[0]), place
        )
    after = [refer(name, kinds, f"{place}.after") for name in several(section.after)]
    for one in after:
        _require_outcomes(section, one, place)
    return Action(
        *named,
        who=section.who,
        needs=when_at(section.needs, f"{place}.needs") if section.needs else None,
        pick=pick,
        picks=section.picks,
        steps=steps_at(section.do, f"{place}.do"),
        check=trait.key if trait else None,
        kind=kind.key if kind else None,
        outcomes={
            fold(name): steps_at(lines, inside(f"{place}.outcomes", name))
            for name, lines in section.outcomes.items()
        },
        after=tuple(one.key for one in after),
        repeat=section.repeat,
    )


def _require_outcomes(section: schema.Action, kind: CheckKind, place: str) -> None:
    known = [outcome.name for outcome in kind.outcomes]
    for name in section.outcomes:
        if fold(name) not in map(fold, known):
            raise Refusal(
                f"{place}.outcomes: the {kind} check has no {quoted(name)}. Use {listing(known, 'or')}."
            )


def triggers(game: schema.Game) -> tuple[Trigger, ...]:
    places = {inside("triggers", key): section for key, section in game.triggers.items()}
    return tuple(
        Trigger(place, when_at(section.when, f"{place}.when"), steps_at(section.do, f"{place}.do"))
        for place, section in places.items()
    )


def conditions(game: schema.Game, traits: Sequence[Stat | Skill]) -> dict[str, GameCondition]:
    found = {}
    for key, section in game.conditions.items():
        named, place = named_by("conditions", key, section), inside("conditions", key)
        effect = hindrance(section, Number(section.modifier) if section.modifier else None, traits, place)
        found[key] = GameCondition(*named, effect, section.slots, section.no_healing)
    return found


def hindrance(
    section: schema.State | schema.Condition,
    modifier: Expression | None,
    traits: Sequence[Stat | Skill],
    place: str,
) -> Hindrance:
    with at(place):
        touched = frozenset(refer(name, traits, "checks").key for name in section.checks)
    return Hindrance(modifier, section.disadvantage, touched, section.helpless)
