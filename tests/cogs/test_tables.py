import pytest

from tests.table import VLOBB


@pytest.fixture
async def seated(table):
    """A table whose referee has no other rights, with Ash seated and Birch not."""
    den = table.server.create_text_channel("den")
    runner = table.person("Runner").at(den)
    await table.players[0].create("Ash")
    await table.players[1].create("Birch")
    opened = await table.referee.at(den)("table open", referee=runner.member, system="seven-attributes")
    await table.players[0].at(den).press(opened, "Join")
    return den, runner


async def test_a_tables_referee_has_powers_there_and_nowhere_else(table, seated):
    den, runner = seated
    assert "damage to Ash\n" in await runner("damage", target="party", amount="1")
    assert not (await runner.at(await table.thread(den))("damage", target="Ash", amount="1")).private
    for command, options in (
        ("damage", {"target": "Birch", "amount": "1"}),
        ("kill", {"target": "Birch"}),
        ("call", {"ability": "agility", "target": "Birch"}),
        ("initiative start", {"target": "Birch"}),
        ("condition add", {"target": "Birch", "name": "Dazed"}),
        ("character edit", {"character": "Birch", "ability": "str", "score": 1}),
    ):
        (await runner(command, **options)).refuses("Birch is not at your table")
    (await runner("settings", self_service=True)).refuses("whole server")
    (await runner("table open")).refuses("whole server")
    (await runner.at(table.channel)("damage", target="Ash", amount="1")).refuses("referee")
    elsewhere = await table.referee.at(den)("damage", target="Birch", amount="1")
    (await runner.press(elsewhere, "Undo")).refuses("Birch is not at your table")


async def test_a_tables_npcs_are_its_own(table, seated):
    _, runner = seated
    await table.referee("npc create", name="Dragon")
    await runner("npc create", name="Goblin")
    assert await runner.suggest("sheet", "character") == ["Ash", "Goblin"]
    assert await runner.suggest("sheet", "character", "b") == ["Goblin"]
    assert await runner.suggest("sheet", "character", "bir") == ["Birch"]
    assert await runner.suggest("sheet", "character", "dra") == []
    assert "Constitution" in await runner("sheet", character="Goblin")
    await table.referee("damage", target="Dragon", amount="1")
    (await runner("sheet", character="Dragon")).refuses("Only the referee sees")
    assert "Dragon" not in await runner("npc list") and "Goblin" in await table.referee("npc list")
    assert "→" not in await runner("log", character="Dragon") and "STR" in await runner(
        "log", character="Goblin"
    )
    roster = await (await runner("roster export")).file()
    assert b"Goblin" in roster and b"Ash" in roster and b"Dragon" not in roster and b"Birch" not in roster


async def test_players_roll_as_the_character_they_joined_with(table, seated):
    den, _ = seated
    ash, birch, _ = table.players
    await ash.create("Spare")
    assert "Ash · Agility" in await ash.at(den)("check", ability="agility")
    assert "Spare · Agility" in await ash("check", ability="agility")
    (await birch.at(den)("check", ability="agility")).refuses("/table join")
    await ash.at(den)("table join", character="Spare")
    party = await birch.at(den)("party")
    assert "Spare" in party and "Ash" not in party and "Birch" not in party


async def test_a_new_character_uses_the_tables_game_and_takes_the_seat(table, seated):
    den, runner = seated
    assert "Constitution" in await table.players[0].at(den)("roll character", name="Oren")
    assert "damage to Oren\n" in await runner("damage", target="party", amount="1")
    (await runner("damage", target="Ash", amount="1")).refuses("not at your table")


async def test_leaving_and_closing(table, seated):
    den, runner = seated
    ash = table.players[0].at(den)
    await runner("npc create", name="Goblin", scores=VLOBB, system="rogue")
    await runner("initiative start")
    (await ash("table leave")).refuses("in a fight")
    (await ash("table close")).refuses("Only a referee")
    await runner("initiative end")
    assert "Ash leaves" in await ash("table leave")
    await ash("table join")
    await runner("initiative start")
    asked = await runner("table close")
    assert "end the fight?" in asked and "Round 1" in await runner("initiative show")
    assert "its fight is over" in await runner.press(asked, "Close")
    (await runner("npc list")).refuses("Only a referee")
    (await ash("table join")).refuses("no table")
    (await table.referee.at(den)("initiative next")).refuses("no fight")
    assert "Goblin" in await table.referee("npc list") and "Birch" in await ash("party")


async def test_a_tables_referee_approves_its_newcomers(table, seated):
    den, runner = seated
    await table.referee("settings", approval=True)
    waiting = await table.players[0].at(den).create("Oren", system="rogue")
    assert "Ash" in await runner("party")
    await runner.press(waiting, "Approve")
    party = await runner("party")
    assert "Oren" in party and "Ash" not in party


async def test_undo_and_back_do_not_follow_a_character_to_another_table(table, seated):
    den, runner = seated
    loft = table.server.create_text_channel("loft")
    await table.referee.at(loft)("table open")
    await table.players[1].at(den)("table join")
    await runner("condition add", target="Ash", name="Bleeding", damage="1", rounds=1)
    await runner("initiative start")
    for _ in range(2):
        await runner("initiative next")
    hit = await runner("damage", target="Ash", amount="3")
    await runner("initiative remove", target="Ash")
    assert "leaves their other table" in await table.players[0].at(loft)("character switch", character="Ash")
    (await runner.press(hit, "Undo")).refuses("Ash is not at your table")
    (await runner("undo")).refuses("taking someone out of a fight", "Ash is not at your table")
    fight = await runner("initiative show")
    while "Back" in (own := await runner.press(fight, "Referee")).buttons:
        fight = await runner.press(own, "Back")
    assert "12/16" in await table.stands("Ash")


async def test_a_death_undone_after_a_successor_sat_down(table, seated):
    den, runner = seated
    ash = table.players[0].at(den)
    await runner("initiative start")
    hit = await runner("damage", target="Ash", amount="99")
    await ash("roll character", name="Heir")
    (await runner.press(hit, "Undo")).refuses("Ash is not at your table", "/table join")
    await ash("table join", character="Ash")
    await runner.press(hit, "Undo")
    assert "Ash · Agility" in await ash("check", ability="agility")


async def test_an_npc_joins_the_table_where_it_is_used(table, seated):
    den, runner = seated
    await table.referee("npc create", name="Dragon")
    await table.referee.at(den)("check", ability="agility", character="Dragon")
    assert "Dragon" in await runner("npc list")


async def test_a_deleted_channel_frees_its_characters(table, seated):
    den, runner = seated
    await runner("initiative start")
    with table.env.time_context():
        await table.env.bot.get_channel(den.id).delete()
    await table.env.settle()
    assert "Table in" not in await table.referee("settings")
    assert "Round 1" in await table.referee("initiative start")
    (await table.referee("table open")).refuses("A fight is on")


async def test_a_deleted_npc_does_not_pass_to_the_next_table_in_its_channel(table, seated):
    den, runner = seated
    await runner("npc create", name="Dragon")
    await runner.answer(await runner("character delete", character="Dragon"), "Delete")
    await runner("table close")
    successor = table.person("Successor").at(den)
    await table.referee.at(den)("table open", referee=successor.member)
    assert (await successor("character restore", character="Dragon")).refused
    assert not (await table.referee("character restore", character="Dragon")).refused
    assert (await successor("sheet", character="Dragon")).refused


async def test_a_character_at_a_table_leaves_the_one_in_the_servers_own_game_in_play(table):
    player, side = table.players[0], table.server.create_text_channel("side")
    await player.create("Ash")
    await table.referee.at(side)("table open", system="ironsworn")
    await player.at(side)("roll character", name="Kira")
    assert "Kira" in await player.at(side)("sheet")
    assert "Ash" in await player("check", ability="agility")
    party = await table.referee("party")
    assert "Ash" in party and "Kira" not in party
