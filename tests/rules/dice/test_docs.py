"""The examples in docs/dice.md, run as written."""

import re
from pathlib import Path

import pytest

from bot.cards.roll_text import percent
from rules.dice import budget, command_odds, limits, plain_dice, roll_command
from rules.reading.rolls import parse_command
from tests.rules.dice.support import HERO
from tests.rules.reading.lines import offered

PAGE = (Path(__file__).parents[3] / "docs" / "dice.md").read_text(encoding="utf-8")


def table(first_heading):
    lines = PAGE.split(f"\n| {first_heading} |")[1].split("\n\n")[0].splitlines()[2:]
    assert lines
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def code(cell):
    return re.findall(r"`(.+?)`", cell)


@pytest.mark.parametrize(("typed", "meaning", "shown", "expected"), table("Type"))
def test_notation(typed, meaning, shown, expected):
    faces = iter(int(face.strip("()")) + (2 if "dF" in typed else 0) for face in shown.split())
    rolls = roll_command(parse_command(*code(typed)), lambda sides: next(faces), HERO).rolls
    verdicts = {None: "", True: " Success", False: " Failure"}
    assert "; ".join(f"{roll.total}{verdicts[roll.success]}" for roll in rolls) == expected
    assert " ".join(map(plain_dice, rolls)) == shown


@pytest.mark.parametrize(("worded", "notation"), table("In words"))
def test_words(worded, notation):
    for typed in code(worded):
        assert parse_command(typed) == parse_command(*code(notation))


@pytest.mark.parametrize(("typed", "suggestions"), table("Asked about"))
def test_questions(typed, suggestions):
    assert {*code(suggestions)} <= offered(parse_command, *code(typed)).keys()


def test_limits():
    assert [int(limit.replace(",", "")) for _, limit in table("What")] == [
        limits.MAX_CHARACTERS,
        limits.MAX_DICE,
        limits.MAX_SIDES,
        limits.MAX_ROLLS,
        limits.MAX_NESTING,
        limits.MAX_INSTRUCTIONS,
        limits.MAX_NUMBER,
        limits.MAX_MACRO_DEPTH,
        limits.MAX_PARTS,
        limits.EXPLOSION_DEPTH,
        budget.MAX_OUTCOMES,
    ]


@pytest.mark.parametrize(("typed", "mean", "span", "chance"), table("Odds of"))
def test_odds(typed, mean, span, chance):
    (result,) = command_odds(parse_command(*code(typed)))
    totals = result.distribution
    assert f"{float(totals.mean):.2f}" == mean
    assert (f"{totals.lowest} to {totals.highest}", percent(result.chance)) == (span, chance)


@pytest.mark.parametrize("typed", [typed for row in table("From") for typed in code(row[-1])])
def test_what_newcomers_are_told_to_write_is_read(typed):
    parse_command(typed)
