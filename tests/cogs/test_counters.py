"""Counters that the game defines, and those that a table invents."""

import pytest

STRESSED = b"""id = "tense"\nname = "Tense"\nabilities.nerve = { range = [1, 6], roll = "d6" }
checks.test = { roll = "d6", add = "score - stress", at_least = 4 }\npools.life.max = 5
counters.stress = { range = [0, 9], start = 1 }\nstates.shaken = { when = "stress >= 9" }"""


async def test_a_table_invents_a_counter(table, vlobb):
    assert "new counter: Ammo 12/12" in await vlobb("track", name="Ammo", change="12/12")
    assert "Ammo 12/12 → 9/12" in await vlobb("track", name="ammo", change="-3")
    assert "Ammo 9/12 → 12/12\nAmmo stops at 12." in await vlobb("track", name="ammo", change="+5")
    assert "Ammo 12/12 → 5/12" in await vlobb("track", name="ammo", change="5")
    table.dice.add(d4=[2], d6=[1])
    spent = await vlobb("track", name="ammo", change="-1d4+1")
    assert "5/12 → 2/12" in spent
    (await vlobb.press(spent, "Undo")).refuses("referee")
    assert "= 15" in await vlobb("r", expression="d6+ammo+ammo_max")
    assert "Ammo 2/12" in await vlobb("sheet") and "Experience" not in await vlobb("sheet")
    assert "2/12 → 12/12" in await vlobb("track", name="ammo", change="full")
    assert "Ammo cleared" in await vlobb("track", name="ammo", change="clear")
    assert "Ammo 12/12" in await vlobb("undo")
    assert "new counter: debt -1,500" in await vlobb("track", name="debt", change="=-1,500")


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("ammo", "13", "13/13 for a new maximum"),
        ("ammo", "lots", "Type +2"),
        ("ammo", "+1/2", "does not fit"),
        ("life", "-1", "/damage"),
        ("hp", "-1", "/damage"),
        ("fuel", "-1", "no fuel on"),
        ("agility", "5", "/character edit"),
        ("torch", "-1", "/item"),
        ("torches", "100", "/item"),
        ("torch", "12/12", "/item"),
        ("xp", "+1", "only a referee"),
        ("heat", "clear", "no heat on"),
    ],
)
async def test_a_slip_makes_no_counter(vlobb, name, change, cause):
    await vlobb("track", name="Ammo", change="12/12")
    await vlobb("item add", item="3 torches")
    (await vlobb("track", name=name, change=change)).refuses(cause)


async def test_a_name_near_a_counters_asks_which(vlobb):
    await vlobb("track", name="Ammo", change="12/12")
    asked = await vlobb("track", name="amo", change="-1")
    assert asked.meanings == ["Ammo", "Start a new counter: amo"]
    assert "11/12" in await vlobb.answer(asked, "Ammo")
    await vlobb.answer(await vlobb("track", name="amo", change="+2"), "Start")
    assert "amo 2" in await vlobb("sheet")


async def test_a_gift_makes_no_second_amount_beside_a_counter(table, vlobb):
    birch = table.players[1]
    await birch.create("Birch")
    await birch("track", name="Ammo", change="12/12")
    await vlobb("item add", item="rope, 20 ammo")
    (await vlobb("item give", item="rope, 5 ammo", to="Birch")).refuses("Ammo is a counter on Birch's")
    await vlobb("item give", item="5 ammo", to="party")
    (await birch("item give", item="5 ammo", to="Birch", character="party")).refuses("Ammo is a counter")
    assert "ammo ×15" in await vlobb("sheet") and "rope" not in await birch("sheet")


async def test_party_means_each_of_them(table, vlobb):
    await table.players[1].create("Birch")
    (await vlobb("track", name="luck", change="1", target="party")).refuses("Only Birch's")
    given = await table.referee("track", name="xp", change="+2", target="party")
    assert "Birch · Experience 0 → 2\nVlobb · Experience 0 → 2" in given
    assert "Vlobb · Experience 2 → 0" in await table.referee("undo")


async def test_a_games_counter_has_bounds_and_works_in_its_formulas(table):
    player = table.players[0]
    await table.referee("system add", file=("tense.toml", STRESSED))
    assert "Stress 1/9" in await player.create("Tam", "5", system="tense")
    assert "Stress 1/9 → 9/9 · now Shaken" in await player("track", name="stress", change="+12")
    table.dice.add(d6=[6])
    assert "1d6 (6) − 4 = 2" in await player("check", ability="nerve")
    (await player("track", name="stress", change="3/20")).refuses("sets the bounds")
    assert "Stress 9/9 → 1/9" in await player("track", name="stress", change="clear")


async def test_undo_makes_no_second_amount_of_one_thing(table, vlobb):
    await vlobb("item add", item="20 ammo")
    dropped = await vlobb("item drop", item="all ammo")
    await vlobb("track", name="Ammo", change="12/12")
    (await vlobb.press(dropped, "Undo")).refuses("could not have happened")

    cleared = await vlobb("track", name="Ammo", change="clear")
    await vlobb("item add", item="5 ammo")
    (await vlobb.press(cleared, "Undo")).refuses("could not have happened")
    sheet = await vlobb("sheet")
    assert "ammo ×5" in sheet and "12/12" not in sheet
