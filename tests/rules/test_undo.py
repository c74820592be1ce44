import random

import pytest
from msgspec.structs import replace

from rules import advancement, conditions, health
from rules.character import Condition
from rules.errors import Refusal
from rules.undo import Snapshot, undo
from tests.rules.characters import OREN, ROGUE, VLOBB, healed, hurt, points

STAMINA = ROGUE.stats["stamina"]


def undone(current, before, after):
    return undo(current, Snapshot.of(before), Snapshot.of(after))


def test_undo_is_exact_when_nothing_came_between():
    chance = random.Random(4)
    changes = [
        lambda one: hurt(one, chance.randint(0, 30), chance.choice(list(one.system.pools))),
        lambda one: healed(one, chance.randint(0, 30)),
        lambda one: advancement.edit(
            one, chance.choice(list(one.system.stats.values())), chance.randint(1, 20)
        ),
        lambda one: conditions.add(one, Condition(chance.choice("abc"), chance.choice([None, 1, 3]), "1")),
        lambda one: conditions.end_round(one, None),
        lambda one: health.revive(one) if one.dead else health.kill(one),
    ]
    for before in (VLOBB, OREN):
        for _ in range(1500):
            try:
                after = chance.choice(changes)(before)
            except Refusal:
                continue
            assert undone(after, before, after) == before
            before = after


def test_undo_gives_back_only_what_moved_and_stops_at_the_maximum():
    low = hurt(OREN, 18, "fatigue")
    spent = hurt(low, 9, "fatigue")
    assert points(undone(healed(spent, 5, "fatigue"), low, spent)) == [20, 7]
    hit = hurt(VLOBB, 10)
    assert points(undone(healed(hit, 8), VLOBB, hit)) == [16]


def test_undoing_any_wound_that_helped_to_kill_brings_them_back():
    first = hurt(VLOBB, 10)
    second = hurt(first, 15)
    assert not undone(second, VLOBB, first).dead and points(undone(second, VLOBB, first)) == [1]
    overkill = hurt(second, 30)
    still_dead = undone(overkill, first, second)
    assert still_dead.dead and not undone(still_dead, second, overkill).dead


def test_undoing_a_healing_can_kill():
    low = hurt(VLOBB, 20)
    better = healed(low, 10)
    assert undone(hurt(better, 10), low, better).dead


def test_an_edit_is_not_undone_over_a_later_one():
    once = advancement.edit(VLOBB, STAMINA, 10)
    assert points(undone(hurt(once, 3), VLOBB, once)) == [13]
    with pytest.raises(Refusal, match="changed again"):
        undone(advancement.edit(once, STAMINA, 12), VLOBB, once)


def test_later_conditions_and_names_stand():
    dazed = conditions.add(VLOBB, Condition("Dazed", 3))
    ticked = conditions.end_round(dazed, None)
    later = conditions.add(conditions.end_round(ticked, None), Condition("Wet"))
    assert undone(later, VLOBB, dazed).sheet.conditions == (Condition("Wet"),)
    assert undone(later, dazed, ticked).sheet.conditions == (Condition("Dazed", 2), Condition("Wet"))
    replaced = conditions.add(dazed, Condition("Dazed", modifier=-2))
    assert undone(replaced, VLOBB, dazed) == replaced
    assert undone(replace(VLOBB, name="Third"), VLOBB, replace(VLOBB, name="Second")).name == "Third"
