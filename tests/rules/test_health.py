import pytest

from rules.dice import NO_NAMES
from rules.errors import Refusal
from rules.reading.rolls import parse
from rules.sheets import amounts, health, making
from rules.sheets.character import state_names
from tests.dice import ScriptedDice
from tests.rules.characters import OREN, ROGUE, VLOBB, edited, game, healed, hurt, made, points

LAYERED = game("""
plate = { range = [-2, 3], start = 2 }
[pools]
shield = { max = 4, armour = "plate", spill = "guard" }
guard = { max = 3, spill = "might" }
[states]
dead = { when = "might <= 0", dead = true }
""")


def amount(text, **faces):
    return amounts.roll_amount(amounts.read_amount(text), ScriptedDice(**faces), NO_NAMES)[0]


def test_amounts():
    assert (amount("1d4-6", d4=[4]), amount("2d6+1", d6=[3, 5]), amount("1000000")) == (0, 9, 1_000_000)
    for text, cause in ((" -1", "negative"), ("−1", "negative"), ("1>0", "test"), ("1000001", "1,000,000")):
        with pytest.raises(Refusal, match=cause):
            amount(text)


def test_a_saved_test_is_no_amount():
    class Saved:
        def value(self, name):
            return parse("3>2")

    with pytest.raises(Refusal, match="one total"):
        amounts.roll_amount(parse("hit"), None, Saved())


def test_a_recurring_amount_must_always_roll():
    amounts.require_always_rollable("10d100")
    for text, cause in (("10d100+1", "1,000 a round"), ("luck", "plain dice"), ("6/(1d4-1)", "zero")):
        with pytest.raises(Refusal, match=cause):
            amounts.require_always_rollable(text)


def test_healing_stops_at_the_maximum_and_does_not_reach_the_dead():
    assert points(healed(hurt(VLOBB, 5), 4)) == [15]
    assert healed(hurt(VLOBB, 5), 6) == VLOBB
    with pytest.raises(Refusal, match="cannot be healed"):
        healed(hurt(VLOBB, 24), 1)


def test_damage_past_a_floor_is_not_owed():
    assert points(healed(hurt(OREN, 50, "fatigue"), 1, "fatigue")) == [20, 1]


@pytest.mark.parametrize(
    ("dealt", "left"),
    [(1, [4, 3, 10]), (3, [3, 3, 10]), (7, [0, 2, 10]), (10, [0, 0, 9]), (99, [0, 0, 0])],
)
def test_armour_comes_off_once_and_the_rest_spills_down(dealt, left):
    assert points(hurt(made(LAYERED, "10"), dealt)) == left


def test_armour_never_adds_damage_and_can_be_pierced():
    knight, shield = made(LAYERED, "10"), LAYERED.main_pool
    assert [making.damage(knight, shield, amount, None).stopped for amount in (1, 5)] == [1, 2]
    assert points(hurt(made(LAYERED, "might 10, plate -2"), 1)) == [3, 3, 10]
    assert points(health.damage(knight, shield, 3)) == [1, 3, 10]


def test_a_changed_score_keeps_the_damage_and_can_kill_but_not_raise():
    stamina = ROGUE.stats["stamina"]
    assert points(edited(hurt(VLOBB, 10), stamina, 10)) == [10]
    assert edited(hurt(VLOBB, 10), stamina, 3).dead
    assert state_names(edited(hurt(VLOBB, 24), stamina, 20)) == "Dead"


def test_a_rolled_maximum_keeps_its_die_and_follows_the_score():
    system = game('[pools.life]\nmax = "1d8 + might"')
    assert points(edited(made(system, "10 15"), system.stats["might"], 12)) == [17]


def test_killing_and_reviving():
    killed = health.kill(OREN)
    assert (killed.sheet.fate, state_names(killed), points(killed)) == ("killed", "Dead", [20, 20])
    assert hurt(health.kill(VLOBB), 99).sheet.fate == "killed"
    assert points(health.revive(killed)) == [1, 20] and not health.revive(killed).dead
    assert points(health.revive(hurt(VLOBB, 99))) == [1]
    assert points(health.revive(hurt(made(LAYERED, "10"), 99))) == [1, 0, 1]
    for rule, character, cause in ((health.kill, killed, "already dead"), (health.revive, OREN, "not dead")):
        with pytest.raises(Refusal, match=cause):
            rule(character)


def test_reviving_where_one_point_is_still_dead():
    frail = game('[pools.life]\nmax = 9\n[states]\ndead = { when = "life <= might", dead = true }')
    assert points(health.revive(hurt(made(frail, "3"), 7))) == [9]
    with pytest.raises(Refusal, match="kill them again"):
        health.revive(made(frail, "9"))


def test_reviving_where_either_of_two_pools_can_kill():
    pools = "[pools]\nbody = { max = 5 }\nmind = { max = 5 }\n"
    system = game(pools + '[states]\ndead = { when = "min(body, mind) <= 0", dead = true }')
    assert points(health.revive(hurt(made(system, "3"), 9, "mind"))) == [1, 1]


def test_who_counts_as_fallen():
    assert [health.fallen(hurt(VLOBB, dealt)) for dealt in (15, 16, 17, 24)] == [False, False, True, True]
    assert [health.fallen(hurt(OREN, dealt)) for dealt in (19, 20)] == [False, True]
    assert health.fallen(health.kill(OREN)) and not health.fallen(hurt(made(LAYERED, "10"), 12))
    stateless = made(game("[pools.life]\nmax = 5"), "10")
    assert [health.fallen(hurt(stateless, dealt)) for dealt in (4, 5)] == [False, True]


def test_the_fallen_are_those_whose_last_pool_is_spent():
    pools = '[pools]\nguard = { max = 3, spill = "life" }\nlife = { max = 5 }\n'
    hero = made(game(pools), "10")
    assert [health.fallen(hurt(hero, dealt)) for dealt in (3, 7, 8)] == [False, False, True]
    hero = made(
        game(pools + '[states]\nreeling = { when = "life <= 1" }\nout = { when = "life < -3" }'), "10"
    )
    assert not health.fallen(hurt(hero, 8))


def test_a_declared_death_is_a_fall_even_where_no_points_is_not():
    assert health.fallen(health.kill(hurt(VLOBB, 16)))


def test_filling_a_pool_can_kill():
    cursed = game(
        "[pools]\nlife = { max = 9 }\nrage = { max = 5 }\n"
        '[states]\nburst = { when = "rage > life", dead = true }'
    )
    calm = hurt(hurt(made(cursed, "10"), 5, "rage"), 6)
    assert [healed(calm, gained, "rage").dead for gained in (3, 4)] == [False, True]


def test_a_pool_records_only_the_points_it_lost():
    assert healed(hurt(VLOBB, 5), 5) == VLOBB
    fatigue = health.find_pool(OREN.system, "fatigue")
    assert health.shift(OREN, fatigue, -50) == hurt(OREN, 20, "fatigue")


def test_reviving_takes_nothing_from_a_pool_that_was_not_spent():
    pools = "[pools]\nbody = { max = 5 }\nmind = { max = 5 }\nluck = { max = 5 }\n"
    system = game(pools + '[states]\ndead = { when = "min(body, mind) <= 0", dead = true }')
    assert points(health.revive(hurt(made(system, "3"), 9, "mind"))) == [1, 1, 5]


def test_a_state_can_join_comparisons():
    system = game('[pools.life]\nmax = 9\n[states]\nodd = { when = "life < 8 and life > 4 or life = 1" }')
    assert [lost for lost in range(10) if hurt(made(system, "10"), lost).values.states()] == [2, 3, 4, 8]
