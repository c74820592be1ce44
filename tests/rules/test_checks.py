from fractions import Fraction

import pytest
from msgspec.structs import replace

from rules.errors import Refusal
from rules.rolls import rolling
from rules.rolls.abilities import reads_as_check
from rules.rolls.contests import prepare_contest
from rules.rolls.odds import check_odds, compare_kinds, quick_chance
from rules.rolls.request import Request, read_request
from rules.sheets import health
from rules.sheets.sheet import Condition
from tests.dice import ScriptedDice
from tests.rules.characters import OREN, ROGUE, SEVEN, VLOBB, edited, game, hurt, made, with_condition
from tests.rules.rolled import contest

LIFE = "[pools.life]\nmax = 10\n"
UNDER = game(LIFE, 'roll = "d20"\nat_most = "score"\nalways_pass = [1]\nalways_fail = [20]')
BANDS = """outcomes = [
    {name="Great", from=5}, {name="Fair", from=0}, {name="Poor", from=-5, success=false}, {name="Awful"},
]"""
BANDED = game(
    LIFE,
    f'roll = "d20"\nadd = "score"\nat_least = "difficulty"\nalways_pass = [20]\nalways_fail = [1]\n{BANDS}',
)


def rolled(character, ability, modifier=0, dice=None, **faces):
    script = ScriptedDice(**faces)
    result = rolling.make(rolling.prepare(character, Request(ability, None, dice), modifier), script)
    assert not script.left
    return result.total, result.margin, result.outcome and result.outcome.name


def test_a_check_adds_the_whole_score_and_meets_the_difficulty():
    assert rolled(VLOBB, "agility 15", d20=[16]) == (29, 14, "Success")
    assert rolled(VLOBB, "agility 15", d20=[2]) == (15, 0, "Success")
    assert rolled(VLOBB, "agility 15", d20=[1]) == (14, -1, "Failure")
    assert rolled(VLOBB, "agility 15", 1, "1d6", d6=[1]) == (15, 0, "Success")
    assert rolled(VLOBB, "agility", dice="2d6", d6=[1, 2]) == (16, None, None)


def test_the_built_in_games_have_no_natural_results_or_penalties():
    assert rolled(hurt(VLOBB, 20), "agility 14", d20=[1]) == (14, 0, "Success")
    assert rolled(VLOBB, "agility 34", d20=[20]) == (33, -1, "Failure")


def test_a_bonus_helps_a_roll_under_check():
    assert rolled(OREN, "agility 3", 5, "d100", d100=[35]) == (35, 0, "Success")
    assert rolled(OREN, "agility 3", -5, "d100", d100=[26]) == (26, -1, "Failure")


def test_natural_results_overrule_the_margin_by_as_little_as_they_can():
    assert rolled(made(UNDER, "20"), "might", d20=[20]) == (20, 0, "Failure")
    assert rolled(made(UNDER, "1"), "might", -5, d20=[1]) == (1, -5, "Success")
    hero = made(BANDED, "10")
    cases = (
        (99, 20, "Fair"),
        (5, 20, "Great"),
        (1, 1, "Poor"),
        (99, 1, "Awful"),
        (20, 5, "Poor"),
        (20, 4, "Awful"),
    )
    for difficulty, face, outcome in cases:
        assert rolled(hero, f"might {difficulty}", d20=[face])[2] == outcome
    assert [rolled(hero, "might", d20=[face])[2] for face in (20, 10, 1)] == ["Fair", None, "Poor"]


def test_conditions_and_states_add_to_the_modifier():
    system = game(LIFE + '[states]\nhurt = { when = "life < 10", penalty = 2 }')
    hero = with_condition(hurt(made(system, "10"), 1), Condition("Blessed", modifier=4))
    assert rolling.prepare(hero, Request("might"), 1).modifiers == (
        ("modifier", 1),
        ("Blessed", 4),
        ("Hurt", -2),
    )
    assert rolled(hero, "might", 1, d20=[5])[0] == 18
    assert rolled(hero, "might", 198, d20=[5])[0] == 215
    with pytest.raises(Refusal, match="200 either way"):
        rolling.prepare(hero, Request("might"), -203)


def test_skills_add_to_an_ability_or_stand_alone_and_a_game_can_place_the_modifier():
    skills = '[skills]\nlift = { ability = "might" }\nluck = { base = 2 }\n'
    system = game(LIFE + skills, 'roll = "(score + rank + modifier)d6t5"\nat_least = 1')
    hero = edited(edited(made(system, "1"), system.skills["lift"], 2), system.skills["luck"], 3)
    assert rolled(hero, "might", d6=[5]) == (1, 0, "Success")
    assert rolled(hero, "lift", 1, d6=[1, 2, 5, 6]) == (2, 1, "Success")
    assert rolled(hero, "luck", d6=[1] * 5) == (0, -1, "Failure")
    assert rolled(hero, "might", -3) == (0, -1, "Failure")
    chances = [quick_chance(rolling.prepare(hero, Request("might"), bonus)) for bonus in (0, 1)]
    assert chances == [Fraction(1, 3), Fraction(5, 9)]


@pytest.mark.parametrize("character", [health.kill(VLOBB), replace(VLOBB, pending=True)])
def test_only_those_in_play_roll(character):
    with pytest.raises(Refusal, match="Vlobb is"):
        rolled(character, "agility")
    with pytest.raises(Refusal, match="Vlobb is"):
        contest(*prepare_contest(OREN, character, "agility", None), ScriptedDice())


@pytest.mark.parametrize(
    ("ability", "difficulty", "wanted"),
    [
        *(
            (text, None, 15)
            for text in ("agi15", "Agility, 15", "agility: 15", "agility DC 15", "agility >= 15")
        ),
        *(
            (text, None, 15)
            for text in ("agility vs. 15", "agility against 15", "agility difficulty:15", "agi v15")
        ),
        ("agility vs easy", None, 10),
        ("agility easy", "10", 10),
        ("agility", "EXT", 30),
        ("agility", "DC 1", 1),
        ("agility 100", None, 100),
        ("agility vs", None, None),
    ],
)
def test_reading_a_request(ability, difficulty, wanted):
    asked = read_request(ROGUE, Request(ability, difficulty))
    assert (asked.trait.key, asked.kind.key, asked.difficulty) == ("agility", "d20", wanted)


@pytest.mark.parametrize(
    ("system", "request_", "cause"),
    [
        (ROGUE, Request("agility easy", "11"), "10 and 11"),
        (ROGUE, Request("zzz 15"), "no Rogue Planet ability"),
        (ROGUE, Request("agility 0"), "1 to 100"),
        (ROGUE, Request("agility", "-5"), "1 to 100"),
        (ROGUE, Request("agility", "tough"), "easy or extreme"),
        (SEVEN, Request("agility", None, "d10"), "no d10 check"),
        (SEVEN, Request("agility 11", None, "d100"), "1 to 10"),
        (UNDER, Request("might 5"), "no difficulty"),
    ],
)
def test_requests_that_are_refused(system, request_, cause):
    with pytest.raises(Refusal, match=cause):
        read_request(system, request_)


def test_dice_can_be_spelt_with_or_without_their_one():
    assert [read_request(ROGUE, Request("agi", None, dice)).kind.key for dice in ("1D20", "d6", "2")] == [
        "d20",
        "1d6",
        "2d6",
    ]


def test_odds_tell_a_check_from_dice_and_saved_rolls():
    checks = (
        "agility 15",
        "ag",
        "per",
        "a",
        "cha1",
        "agility+2",
        "agility>15",
        "agilty 15",
        "2d6 agility 15",
    )
    dice = (
        "d20",
        "agility+1d6",
        "d20+agility>=15",
        "agility*2",
        "agility>=d20",
        "agility - d6",
        "agility+pe",
    )
    others = (
        "pe",
        "pe+2",
        "sta big",
        "life",
        "life_max",
        "adj(agi)",
        "3w6",
        "4d6 p1",
        "adv d20",
        "roll a d20",
    )
    saved = ["pe", "sta_big"]
    assert tuple(text for text in checks + dice + others if reads_as_check(ROGUE, text, saved)) == checks


def test_the_chance_of_a_check_counts_every_face():
    hero = made(BANDED, "10")
    odds = check_odds(rolling.prepare(hero, Request("might 20"), 1))
    assert {outcome.name: chance * 20 for outcome, chance in odds.outcomes.items()} == {
        "Great": 7,
        "Fair": 5,
        "Poor": 5,
        "Awful": 3,
    }
    assert (odds.chance, odds.totals.mean, odds.totals.lowest, odds.totals.highest) == (
        Fraction(3, 5),
        21.5,
        12,
        31,
    )
    assert [odds.succeeds(total) for total in (19, 20)] == [False, True]
    assert quick_chance(rolling.prepare(hero, Request("might"))) is None
    assert [each.check.kind.key for each in compare_kinds(OREN, Request("agility", None, "2d6"), 0)] == [
        "2d6",
        "d20",
        "1d6",
    ]


def graded(rules):
    return made(game(LIFE, f'roll = "d12"\nadd = "score"\n{rules}'), "5")


def test_a_check_with_no_target_is_judged_by_its_total():
    hero = graded('outcomes = [{name="Hit", from=11}, {name="Miss"}]')
    assert [rolled(hero, "might", d12=[face]) for face in (5, 6)] == [(10, None, "Miss"), (11, None, "Hit")]


def test_a_natural_result_with_no_outcome_of_its_kind_takes_the_nearest():
    bands = 'outcomes = [{name="High", from=14, ?}, {name="Fair", from=11, ?}, {name="Low", ?}]'
    doomed = graded("always_pass = [1]\n" + bands.replace("?", "success=false"))
    blessed = graded("always_fail = [12]\n" + bands.replace("?", "success=true"))
    assert (rolled(doomed, "might", d12=[1])[2], rolled(blessed, "might", d12=[12])[2]) == ("High", "Low")


def test_a_result_says_when_it_is_a_natural_one():
    check = rolling.prepare(made(BANDED, "10"), Request("might 15"))
    assert [rolling.make(check, ScriptedDice(d20=[face])).natural for face in (1, 10, 20)] == [
        True,
        False,
        True,
    ]


def test_only_what_moves_a_check_is_listed_as_a_modifier():
    system = game(LIFE + '[states]\nhurt = { when = "life < 10", penalty = 2 }\nfine = {}')
    hero = with_condition(hurt(made(system, "10"), 1), Condition("Wet"))
    assert rolling.prepare(hero, Request("might")).modifiers == (("Hurt", -2),)


def test_a_games_own_names_are_read_whole_and_in_any_case():
    system = game(
        LIFE + '[skills]\nlore = { name = "Area 51", base = 2, check = "study" }\n'
        '[difficulty]\nnamed = { "Very Hard" = 25 }\n'
        '[checks.plain]\nroll = "d6"\nat_least = 4\n[checks.study]\nroll = "d8"\nat_least = "difficulty"'
    )
    for typed, wanted in (("Area 51", None), ("AREA 51 VERY hard", 25)):
        asked = read_request(system, Request(typed))
        assert (asked.trait.key, asked.kind.key, asked.difficulty) == ("lore", "study", wanted)


def test_a_whole_ability_comes_before_a_saved_roll_and_a_saved_roll_before_a_part():
    saved = ["agility", "ag2"]
    assert reads_as_check(ROGUE, "AGILITY", saved) and not reads_as_check(ROGUE, "AG2", saved)


def test_the_odds_of_a_check_are_drawn_over_its_totals():
    odds = check_odds(rolling.prepare(VLOBB, Request("agility")))
    assert list(odds.totals.weights) == list(range(14, 34)) and not odds.succeeds(33)
