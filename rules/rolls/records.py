"""What a change keeps of an action or an outcome, so that Undo can run its steps again."""

from collections.abc import Sequence
from typing import Literal

from rules.dice import Roll
from rules.games.checks import CheckKind
from rules.games.steps import Action, Step
from rules.games.system import System
from rules.rolls.results import Result
from rules.sheets import fingerprints
from rules.sheets.consequences import Run
from rules.sheets.effects import PastRoll, RanAction, RanOutcome, Throws

WhichSteps = Literal["all", "costs", "rest"]


def of_action(run: Run, action: Action, picked: Sequence[str], result: Result | None) -> RanAction:
    return RanAction(
        *(action_rules(run.character.system, action), run.thrown, len(run.effects)),
        *(action.key, tuple(picked), of_roll(result) if result else None),
        {name: number - result.numbers[name] for name, number in run.changed.items()} if result else {},
        tuple(run.rerolled),
    )


def of_outcome(run: Run, result: Result, taken: Sequence[Action], part: WhichSteps) -> RanOutcome:
    rules = outcome_rules(run.character.system, result.check.kind, taken)
    return RanOutcome(
        rules, run.thrown, len(run.effects), of_roll(result), tuple(one.key for one in taken), part
    )


def of_roll(result: Result) -> PastRoll:
    check, asked = result.check, result.check.asked
    return PastRoll(
        *(check.version, check.trait.key, check.kind.key, asked.difficulty, asked.modifier),
        asked.advantage and asked.advantage.name,
        tuple(_throws(one) for one in (result.roll, result.unused) if one),
        {name: _throws(one) for name, one in result.rolls.items()},
        result.changed,
        result.shift,
    )


def action_rules(system: System, action: Action) -> bytes:
    return fingerprints.of(system, (action.needs, action.steps))


def outcome_rules(system: System, kind: CheckKind, taken: Sequence[Action]) -> bytes:
    return fingerprints.of(system, ("", kind.steps), *by_outcome(kind, taken))


def by_outcome(kind: CheckKind, taken: Sequence[Action]) -> list[tuple[str, Sequence[Step]]]:
    """The steps that wait on how a check comes out, each list after its outcome's name."""
    every = [(one.name, one.steps) for one in kind.outcomes]
    every += [pair for action in taken for pair in action.outcomes.items()]
    return [(name, steps) for name, steps in every if steps]


def _throws(rolled: Roll) -> Throws:
    """As the dice gave them, where a Fate die runs from 1 to 3."""
    dice = ((handful.die, one.face) for handful, throws in rolled.handfuls for one in throws)
    return tuple(number for die, face in dice for number in (die.sides, face + 2 * die.fate))
