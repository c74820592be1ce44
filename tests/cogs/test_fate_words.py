"""Fate Accelerated, typed as its book prints it."""

import pytest

from bot.cards.card import Tone
from tests.cogs.test_roll_life import met, playing
from tests.cogs.test_two_sides import BLANK, value


@pytest.fixture
async def ash(table):
    return await playing(table, "fate-accelerated", "3 2 1 1 2 0")


@pytest.mark.parametrize(
    "typed",
    [
        {"ability": "quick Terrible (-2)"},
        {"ability": "quickly terrible"},
        {"ability": "quick", "difficulty": "terrible"},
    ],
)
async def test_the_ladder_ends_at_terrible(table, ash, typed):
    table.dice.add(d3=BLANK)
    card = await ash("check", **typed)
    assert "Success with style" in card and "+ 2 = 2" in card


async def test_an_adverb_names_an_attacks_approach(table, ash):
    await met(table, "Thug", scores="quick 1", system="fate-accelerated")
    table.dice.add(d3=BLANK * 2)
    assert "Flashy: 4dF" in await ash("attack", target="Thug", weapon="flashily")


@pytest.mark.parametrize(("typed", "amount"), [("d6", "1d6"), ("+1 damage", "1")])
async def test_a_weapons_damage_is_said_to_be_ignored(table, ash, typed, amount):
    await met(table, "Thug", scores="quick 1", system="fate-accelerated")
    ignored = f"{amount} damage, ignored in this game"
    assert ignored in await ash("item add", item=f"Club ({typed})") and ignored in await ash("sheet")
    table.dice.add(d3=BLANK * 4)
    assert ignored in await ash("attack", target="Thug", weapon="Club")
    assert "ignored" not in (await ash("attack", target="Thug", weapon="unarmed")).text


async def test_a_defence_that_beats_an_attack_is_good_news(table, ash):
    await met(table, "Thug", scores="quick 1", system="fate-accelerated")
    table.dice.add(d3=BLANK * 2)
    card = await ash.choose(await table.referee("attack", target="Ash", character="Thug"), "Careful")
    assert "Defended" in card and "Failure" not in card.text
    assert card.messages[0].embeds[0].colour.value == Tone.GOOD


async def test_a_minor_milestone_is_not_taken_for_a_major_one(ash):
    card = await ash("do", action="minor milestone")
    assert "Swap approaches" in card and "Major" not in card.text


@pytest.mark.parametrize(
    ("line", "boxes"),
    [
        ("Stress: None (first hit takes them out)", 0),
        ("Stress: None", 0),
        ("Stress: 0", 0),
        ("Stress: O", 1),
        ("Quick 2, Stress: OO", 2),
        ("2 stress boxes", 2),
        ("no stress boxes", 0),
        ("boxes 1", 1),
        ("Quick 2", 3),
        ("Quick 2, Stunts: None", 3),
        ("Quick 2, no fear", 3),
    ],
)
async def test_a_mooks_stress_gives_its_boxes(table, line, boxes):
    await met(table, "Kid", scores=line, system="fate-accelerated")
    assert await value(table, "Kid", "boxes") == boxes


async def test_reviving_someone_taken_out_names_the_way_back(table, ash):
    await table.referee("damage", target="Ash", amount="16")
    (await table.referee("revive", target="Ash")).refuses("Taken out", "/condition remove")
    await table.referee("condition remove", target="Ash", name="Taken out")
    assert await value(table, "Ash", "taken_out") == 0


@pytest.mark.parametrize(
    ("game", "scores", "pool", "points"),
    [("fate-accelerated", "3 2 1 1 2 0", "room", 15), ("ironsworn", "3 2 2 1 1", "health", 1)],
)
async def test_coming_back_to_life_is_no_wound(table, game, scores, pool, points):
    await playing(table, game, scores)
    await table.referee("kill", target="Ash")
    assert (await table.referee("revive", target="Ash")).buttons == ["Undo"]
    assert await value(table, "Ash", pool) == points
