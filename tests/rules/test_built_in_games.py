import pytest

from rules.files.game_file import load_game
from rules.sheets import creation
from rules.sheets.character import state_names
from tests.dice import ScriptedDice
from tests.rules.characters import OREN, ROGUE, SEVEN, VLOBB, hurt, points
from tests.rules.game_files import SHELF


def test_every_row_of_the_adjustment_table():
    assert [ROGUE.lookups["adj"].look_up(score) for score in range(1, 21)] == [
        *(-5, -4, -4, -3, -3, -2, -2, -1, -1, 0),
        *(0, 1, 1, 2, 2, 3, 3, 4, 4, 5),
    ]


@pytest.mark.parametrize(
    ("left", "state"),
    [
        *((16, "Healthy"), (9, "Healthy"), (8, "Injured"), (0, "Injured")),
        *((-1, "Unconscious"), (-7, "Unconscious"), (-8, "Dead"), (-50, "Dead")),
    ],
)
def test_rogue_planets_state_boundaries(left, state):
    vlobb = hurt(VLOBB, 16 - left)
    assert (points(vlobb), state_names(vlobb), vlobb.dead) == ([left], state, state == "Dead")


@pytest.mark.parametrize(
    ("wounds", "effort", "left", "state"),
    [
        (19, 19, [1, 1], "Conscious"),
        (20, 0, [0, 20], "Unconscious"),
        (500, 0, [-480, 20], "Unconscious"),
        (0, 20, [20, 0], "Exhausted"),
        (20, 99, [0, 0], "Unconscious, Exhausted"),
    ],
)
def test_seven_attributes_state_boundaries(wounds, effort, left, state):
    oren = hurt(hurt(OREN, wounds), effort, "fatigue")
    assert (points(oren), state_names(oren), oren.dead) == (left, state, False)


@pytest.mark.parametrize(
    ("system", "method", "dice", "scores"),
    [
        (ROGUE, "standard", 24, [3] * 8),
        (ROGUE, "kind", 32, [3] * 8),
        (SEVEN, "standard", 17, [3, 8, 3, 8, 8, 3, 8]),
        (SEVEN, "kind", 24, [3, 8, 3, 8, 8, 3, 8]),
    ],
)
def test_each_method_rolls_the_books_dice(system, method, dice, scores):
    script = ScriptedDice(d6=[1] * dice)
    assert list(creation.rolled("Ash", system, method, script).sheet.scores.values()) == scores
    assert not script.left


def test_the_books_names_and_order():
    assert (
        " ".join(ability.short for ability in ROGUE.abilities.values()) == "STR COO AGI STA PER INT WIL CHA"
    )
    assert " ".join(ability.short for ability in SEVEN.abilities.values()) == "STR CON AGL PCN INT WIL PER"
    assert ROGUE.traits["intelligence"].name == "Intellect"
    assert points(hurt(VLOBB, 1, "wound points")) == [15]


@pytest.mark.parametrize("key", SHELF)
def test_a_built_in_game_passes_the_proofs_that_an_upload_must(key):
    assert load_game(SHELF[key].source).key == key
