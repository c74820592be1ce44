"""An attack that still waits, when the number that it was judged against is taken back."""

import pytest

from tests.cogs.test_hits import labels
from tests.cogs.test_roll_life import met, playing
from tests.cogs.test_two_sides import value


@pytest.fixture
async def ash(table):
    """With Brute 1 and a helmet, Ash adds 2 to an unarmed roll against a toad of difficulty 8."""
    await met(table, "Toad", scores="8 HP", system="tunnel-goons")
    player = await playing(table, "tunnel-goons", "1 1 1")
    await table.referee("item add", item="helmet", character="Ash")
    return player


async def punch(table, ash, *faces, **options):
    table.dice.add(d6=list(faces))
    return await ash("attack", target="Toad", weapon="unarmed", **options)


async def health(table):
    return [await value(table, name, "health") for name in ("Ash", "Toad")]


@pytest.mark.parametrize(("faces", "left"), [((3, 3), [10, 8]), ((4, 5), [10, 5]), ((1, 2), [7, 8])])
async def test_a_waiting_hit_faces_the_health_that_undo_gave_back(table, ash, faces, left):
    await table.referee("damage", target="Toad", amount="6")
    card = await punch(table, ash, *faces)
    assert "+1 for armour" in card
    await table.referee("undo")
    assert ("Miss" in card) == (left[0] < 10)
    assert "against 8" in await table.referee.press(card, "Referee")
    await table.referee.press(card, "Apply")
    assert await health(table) == left


async def test_changes_made_after_the_roll_do_not_move_its_difficulty(table, ash):
    first = await table.referee("damage", target="Toad", amount="6")
    card = await punch(table, ash, 4, 4)
    await table.referee("damage", target="Toad", amount="1")
    await table.referee("heal", target="Toad", amount="1")
    await table.referee("undo")
    assert "against 2" in await table.referee.press(card, "Referee")
    await table.referee.press(first, "Undo")
    await table.referee.press(card, "Apply")
    assert await health(table) == [10, 5]


async def test_a_typed_difficulty_stays(table, ash):
    await table.referee("damage", target="Toad", amount="6")
    card = await punch(table, ash, 3, 3, difficulty="5")
    await table.referee("undo")
    await table.referee.press(card, "Apply")
    assert await health(table) == [10, 5]


async def test_it_follows_an_earlier_hit_that_is_undone_applied_again_or_halved(table, ash):
    first = await punch(table, ash, 5, 5)
    await table.referee.press(first, "Apply")
    second = await punch(table, ash, 4, 4)
    await table.referee.press(first, "Undo")
    assert "against 8" in await table.referee.press(second, "Referee")
    await table.referee.press(first, "Apply")
    assert "against 4" in await table.referee.press(second, "Referee")
    panel = await table.referee.press(first, "Referee")
    await table.referee.press(panel, next(one for one in labels(panel) if "Hal" in one or "½" in one))
    assert "against 6" in await table.referee.press(second, "Referee")


async def test_a_defence_faces_the_health_that_undo_gave_back(table, ash):
    hurt = await table.referee("damage", target="Toad", amount="6")
    card = await table.referee("attack", target="Ash", character="Toad")
    table.dice.add(d6=[1, 2])
    await ash.choose(card, "Brute")
    await table.referee.press(card, "Undo")
    await table.referee.press(hurt, "Undo")
    await table.referee.press(card, "Apply")
    assert await health(table) == [7, 8]


async def test_a_hit_becomes_a_miss_when_the_armour_that_was_dropped_is_back(table):
    await met(table, "Rat", scores="health 6", system="maze-rats")
    await table.referee("item add", item="plate (armour 9)", character="Rat")
    player = await playing(table, "maze-rats", "2 1 0")
    await table.referee("item drop", item="plate", character="Rat")
    table.dice.add(d6=[4, 4])
    card = await player("attack", target="Rat", weapon="unarmed")
    assert "Apply" in labels(card)
    await table.referee("undo")
    assert "Miss" in card and "Apply" not in labels(card)


async def test_a_goon_who_rolls_to_defend_shows_no_defence(table, ash):
    card = await table.referee("initiative start", target="Ash, Toad")
    panel = await table.referee.press(card, "Referee")
    assert panel.text.count("defence\u00a0") == 1 and "defence\u00a08" in panel


async def test_old_hits_that_nobody_applied_do_not_stop_an_undo(table, ash):
    await met(table, "Wall", scores="900 HP", system="tunnel-goons")
    for _ in range(30):
        table.dice.add(d6=[6, 6])
        await ash("attack", target="Wall", weapon="unarmed", difficulty="13")
    for _ in range(20):
        table.dice.add(d6=[6, 6])
        card = await ash("attack", target="Wall", weapon="unarmed", difficulty="13")
        await table.referee.press(card, "Apply")
    await table.referee("damage", target="Wall", amount="5")
    assert await value(table, "Wall", "health") == 875
    assert "Undid" in await table.referee("undo")
    assert await value(table, "Wall", "health") == 880
