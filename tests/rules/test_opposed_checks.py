"""Setting up a contest, and who wins it."""

import pytest
from msgspec.structs import replace

from rules.doubts import Doubt
from rules.errors import Refusal
from rules.rolls.contests import prepare_contest
from tests.dice import ScriptedDice
from tests.rules.characters import OREN, VLOBB, game, made
from tests.rules.rolled import contest
from tests.rules.test_checks import LIFE, UNDER


def test_a_roll_under_contest_goes_to_the_wider_margin():
    strong, weak = made(UNDER, "15", "Strong", 1), made(UNDER, "5", "Weak", 2)
    for faces, name in (
        ([10, 2], "Strong"),
        ([14, 2], "Weak"),
        ([12, 2], None),
        ([15, 6], "Strong"),
        ([15, 4], "Weak"),
    ):
        _, winner = contest(*prepare_contest(strong, weak, "might", None), ScriptedDice(d20=faces))
        assert (winner and winner.check.character.name) == name


def test_contests_need_comparable_checks():
    with pytest.raises(Refusal, match="different kinds"):
        contest(*prepare_contest(OREN, made(UNDER, "5"), "strength", "might"), ScriptedDice())
    system = game(LIFE, 'roll = "d100"\nat_most = "score * difficulty"')
    sides = made(system, "5", "One", 1), made(system, "6", "Two", 2)
    with pytest.raises(Refusal, match="needs a difficulty"):
        contest(*prepare_contest(*sides, "might", None), ScriptedDice())
    assert [check.target for check in prepare_contest(*sides, "might 3", None)] == [15, 18]


def test_a_contest_goes_to_the_higher_total_and_needs_two_characters():
    for faces, name in (([5, 9], "Oren"), ([5, 7], "Vlobb"), ([5, 8], None)):
        _, winner = contest(*prepare_contest(VLOBB, OREN, "agility", None), ScriptedDice(d20=faces))
        assert (winner and winner.check.character.name) == name
    with pytest.raises(Refusal, match="someone else"):
        contest(*prepare_contest(VLOBB, VLOBB, "agility", None), ScriptedDice())


def sides(line, other_line=None, first=VLOBB, second=OREN):
    return [
        (
            check.trait.key,
            check.kind.key,
            check.asked.modifier,
            check.asked.advantage and check.asked.advantage.value,
        )
        for check in prepare_contest(first, second, line, other_line)
    ]


def test_in_a_contest_a_modifier_or_advantage_is_one_sides_and_the_kind_is_shared():
    assert sides("agi +2 adv 2d6") == [("agility", "2d6", 2, "adv"), ("agility", "2d6", None, None)]
    assert sides("agi", "str d6 dis -1") == [("agility", "1d6", None, None), ("strength", "1d6", -1, "dis")]
    assert sides("agi", "+3 adv") == [("agility", "d20", None, None), ("agility", "d20", 3, "adv")]
    other = replace(OREN, id=3)
    assert [check.target for check in prepare_contest(OREN, other, "agl 3", "str d100")] == [30, 33]
    assert [check.target for check in prepare_contest(OREN, other, "agl d100 3", "str 4")] == [30, 44]


@pytest.mark.parametrize(
    ("line", "other_line", "cause"),
    [
        ("agility 15", None, "no difficulty"),
        ("agility", "easy", "no difficulty"),
        ("agility 2d6", "agility d6", "different kinds"),
        ("agility vs strength", None, "one ability"),
        ("agility", "agility +1d4", "only the game's dice"),
        ("agility", "d100", "no d100 check"),
    ],
)
def test_a_contest_drops_no_part(line, other_line, cause):
    with pytest.raises((Doubt, Refusal), match=cause):
        contest(*prepare_contest(VLOBB, OREN, line, other_line), ScriptedDice())
