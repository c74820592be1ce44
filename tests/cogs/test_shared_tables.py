"""Tables with no referee, and what may not leak into or out of one."""

import json

import pytest

from tests.table import VLOBB
from tests.wire.bulk import repeating_latest_event

STATS = "edge 3, heart 2, iron 2, shadow 1, wits 1"


@pytest.fixture
async def den(table):
    return table.server.create_text_channel("den")


@pytest.fixture
async def pair(table, den):
    """The players of Ash, who opened the shared table in the den, and of Birch."""
    ash, birch = (one.at(den) for one in table.players[:2])
    assert "A shared table is open" in await ash("table open", shared=True)
    await ash.create("Ash")
    await birch.create("Birch")
    return ash, birch


async def test_ironsworn_with_no_referee_is_told_of_the_shared_table_and_can_then_play(table):
    kira, other = table.players[:2]
    await kira.create("Kira", STATS, system="ironsworn")
    await other.create("Oda", STATS, system="ironsworn")
    needed = [
        ("damage", {"target": "Kira", "amount": "1"}),
        ("condition add", {"target": "Kira", "name": "Wounded"}),
        ("npc create", {"name": "Wolf", "scores": "foe rank 2"}),
        ("list save", {"name": "Omens", "entries": "ash; frost"}),
    ]
    for command, options in [*needed, ("table open", {})]:
        (await kira(command, **options)).refuses("/table open shared:True")
    opened = await other("table open", system="ironsworn", shared=True)
    for command, options in needed:
        (await kira(command, **options)).refuses("/table join")
    await kira.press(opened, "Join")
    for command, options in needed:
        assert not (await kira(command, **options)).refused
    assert "Health 4/5" in await kira("sheet")


async def test_everyone_seated_does_what_a_referee_does_and_nothing_is_hidden(table, pair):
    ash, birch = pair
    await ash("npc create", name="Raider", scores=f"{VLOBB}, (fears fire)")
    hit = await birch("damage", target="Raider", amount="3")
    assert "16/16 → 13/16" in hit.public_text and len(hit.messages) == 1
    assert not (await birch("item add", item="rope", character="Raider")).private
    watcher = table.players[2].at(ash.channel)
    assert "fears fire" in (await watcher("sheet", character="Raider")).public_text
    assert "13/16" in await watcher("log")
    await birch("list save", name="Omens", entries="ash; frost")
    assert "frost" in await watcher("list show", name="Omens")
    (await watcher("damage", target="Raider", amount="3")).refuses("/table join")
    assert "Killed Ash" in await birch("kill", target="Ash")
    assert "Revived Ash" in await ash("revive", target="Ash")
    (await table.players[2]("sheet", character="Raider")).refuses("Raider")


async def test_a_new_npc_can_be_undone_and_the_seat_goes_with_leaving(pair):
    birch = pair[1]
    await birch("npc create", name="Raider")
    assert "Undid the making" in await birch("undo")
    await birch("table leave")
    (await birch("npc create", name="Raider")).refuses("/table join")


async def test_deleting_and_renaming_stay_the_owners(table, pair):
    ash, birch = pair
    for command, options in (("delete", {}), ("rename", {"name": "Twig"}), ("notes", {})):
        (await ash(f"character {command}", character="Birch", **options)).refuses("who owns Birch")
    await birch.create("Cedar")
    gone = await birch.answer(await birch("character delete", character="Birch"), "Delete")
    assert "Deleted Birch" in gone
    (await ash("character restore", character="Birch")).refuses()
    assert "Twig" in await table.referee.at(ash.channel)("character rename", character="Cedar", name="Twig")
    exported = await (await ash("roster export")).file()
    roster = ("roster.csv", exported.replace(b"Twig", b"Elm"))
    (await ash("roster import", file=roster)).refuses("each player imports their own")


async def test_nothing_of_the_server_or_another_table_opens(table, pair):
    ash = pair[0]
    await table.players[2].create("Cedar")
    await table.referee("npc create", name="Spy", scores=f"{VLOBB}, (a traitor)")
    await table.referee("list save", name="Plots", entries="poison; arson")
    (await ash("sheet", character="Spy")).refuses()
    seen = await table.referee.at(ash.channel)("damage", target="Spy", amount="3")
    assert "13/16" not in seen.public_text
    (await ash("sheet", character="Spy")).refuses("Only the referee sees")
    assert "13/16" not in await ash("log") and "Spy" not in await ash("npc list")
    assert b"traitor" not in await (await ash("roster export")).file()
    (await ash("list show", name="Plots")).refuses("whole server")
    (await ash("settings", approval=True)).refuses("whole server")
    (await ash("kill", target="Cedar")).refuses("not at your table")
    (await ash.at(table.channel)("kill", target="Ash")).refuses("Only a referee")


async def test_only_its_opener_changes_or_closes_it_and_cannot_make_themselves_its_referee(pair):
    ash, birch = pair
    (await birch("table close")).refuses("whoever opened")
    (await birch("table open", system="cairn")).refuses("whoever opened")
    for options in ({"shared": False}, {"referee": ash.member}):
        (await ash("table open", **options)).refuses("whole server")
    (await ash("table open", shared=True, referee=ash.member)).refuses("has no referee")
    assert "Cairn" in await ash("table open", system="cairn")
    await ash("list save", name="Omens", entries="ash; frost")
    await ash("npc create", name="Raider")
    assert "closed" in await ash("table close")
    assert "A shared table is open" in await birch("table open", shared=True)
    assert "frost" in await birch("list show", name="Omens")
    assert "Raider" in await birch("npc list")


async def test_a_player_cannot_open_one_over_a_referees_game(table, vlobb, den):
    await table.referee("damage", target="Vlobb", amount="1")
    await table.referee.at(den)("table open")
    for place in (table.channel, den, await table.thread(den)):
        (await vlobb.at(place)("table open", shared=True)).refuses("another game")
    await table.referee.at(den)("table close")
    plain = await vlobb.at(den)("table open", shared=True)
    await table.referee.at(den)("table open")
    await table.referee.at(den)("list save", name="Plots", entries="poison; arson")
    await table.referee.at(den)("table close")
    over_a_secret = await vlobb.at(den)("table open", shared=True)
    assert over_a_secret.refused and over_a_secret.text == plain.text


async def test_a_member_can_have_three(table):
    opened = [
        await table.players[0].at(table.server.create_text_channel(f"t{n}"))("table open", shared=True)
        for n in range(4)
    ]
    assert [one.refused for one in opened] == [False, False, False, True]


@pytest.mark.parametrize(
    ("command", "options", "named"),
    [
        ("npc create", {"name": "Spy"}, "NPCs"),
        ("list save", {"name": "Plots", "entries": "poison; arson"}, "lists"),
        ("clock", {"name": "Doom", "change": "6", "secret": True}, "secret clocks or notes"),
        ("note", {"text": "He lies", "secret": True}, "secret clocks or notes"),
        ("call", {"ability": "agility", "blind": True}, "secret rolls"),
    ],
)
async def test_sharing_a_table_that_hides_something_asks_first(table, command, options, named):
    runner, player = table.person("Runner"), table.players[0]
    await table.referee("table open", referee=runner.member)
    await player.create("Ash")
    await runner(command, **options)
    question = await runner("table open", shared=True)
    assert question.meanings == ["Share it"] and f"This table hides {named}." in question
    (await player("npc list")).refuses("Only a referee")
    assert "A shared table is open" in (await runner.answer(question, "Share it")).public_text
    assert not (await player("npc list")).refused


async def test_naming_a_referee_for_a_closed_table_that_hides_something_asks_first(table):
    first, second = table.person("First"), table.person("Second")
    await table.referee("table open", referee=first.member)
    await table.referee("table close")
    assert not (await table.referee("table open", referee=first.member)).meanings
    await first("note", text="He lies", secret=True)
    await first("table close")
    question = await table.referee("table open", referee=second.member)
    assert question.meanings == ["Open it again"] and "still hides secret clocks or notes" in question
    (await second.press(await second("recap"), "Referee")).refuses("referee")
    await table.referee.answer(question, "Open it again")
    assert "He lies" in await second.press(await second("recap"), "Referee")


async def test_gains_wait_for_approval_wherever_there_is_a_referee(table, pair):
    ash, hall = pair[0], pair[0].at(table.channel)
    await ash("character edit", character="Ash", ability="climb", score=18)
    assert "Ash" not in await table.referee("party")
    (await hall("check", ability="agility", character="Ash")).refuses("gains from a shared table")
    waiting = await hall.answer(await hall("character switch", character="Ash"), "Bring them")
    assert "Waiting for a referee" in waiting and "Ranks in Climbing: 18" in waiting
    (await pair[1].press(await pair[1]("sheet", character="Ash"), "Approve")).refuses("not at your table")
    assert "joins the table" in await ash("table join", character="Ash")
    await table.referee("table open")
    waiting = await hall.answer(await hall("table join", character="Ash"), "Bring them")
    await table.referee.press(waiting, "Approve")
    assert not (await hall("check", ability="agility")).refused


async def test_only_what_was_gained_there_counts(table, vlobb, pair):
    ash = pair[0]
    await table.referee("character edit", character="Vlobb", ability="climb", score=18)
    await table.referee("damage", target="Vlobb", amount="2")
    await ash("table join", character="Vlobb")
    await ash("damage", target="Vlobb", amount="5")
    await ash("heal", target="Vlobb", amount="5")
    await ash("item add", item="rope")
    assert "now plays Vlobb" in await vlobb("character switch", character="Vlobb")
    assert "Vlobb" not in await ash("party")
    await ash("table join", character="Vlobb")
    await ash("heal", target="Vlobb", amount="2")
    waiting = await vlobb.answer(await vlobb("character switch", character="Vlobb"), "Bring them")
    assert "Healing of the Life points" in waiting and "Climbing: 18" not in waiting


async def test_a_weapon_from_there_is_not_one_that_a_referee_has_seen(table, pair):
    ash, hall = pair[0], pair[0].at(table.channel)
    await table.referee("settings", attacks="apply")
    for referee, name in ((ash, "Dummy"), (table.referee, "Raider")):
        await referee("npc create", name=name, scores=f"{VLOBB}, defence 2")
    await ash("item add", item="pin (d6)")
    table.dice.add(d20=[19], d6=[4])
    await ash("attack", target="Dummy")
    assert "16/16" not in await ash("sheet", character="Dummy")
    await hall("character switch", character="Ash")
    await table.referee("check", ability="agility", character="Raider")
    table.dice.add(d20=[19], d6=[4])
    assert "Apply" in (await hall("attack", target="Raider")).buttons
    assert "16/16" in await table.stands("Raider")


async def test_sharing_shows_the_secret_clocks(table, vlobb):
    await table.referee("table open")
    await table.referee("clock", name="Doom", change="6", secret=True)
    await table.referee.answer(await table.referee("table open", shared=True), "Share it")
    assert "Doom" in (await vlobb("party")).public_text


async def test_a_borrower_has_a_seat_but_only_an_owner_lends_or_undoes_a_loan(table, pair):
    ash, birch, guest = *pair, table.players[2].at(pair[0].channel)
    (await ash("character lend", character="Birch", to=guest.member)).refuses("who owns Birch")
    lent = await birch("character lend", character="Birch", to=guest.member)
    (await ash.press(lent, "Undo")).refuses("who owns Birch")
    assert not (await guest("damage", target="Birch", amount="1")).refused
    assert "no longer runs Birch" in await guest("table leave")
    (await guest("damage", target="Birch", amount="1")).refuses("/table join")


async def test_a_death_is_not_undone_by_a_visit(table, vlobb, pair):
    await table.referee("kill", target="Vlobb")
    await pair[0]("table join", character="Vlobb")
    await pair[0]("revive", target="Vlobb")
    await pair[0]("table close")
    waiting = await vlobb.answer(await vlobb("character switch", character="Vlobb"), "Bring them")
    assert "A return from the dead" in waiting


async def test_deleting_and_restoring_does_not_bring_gains_into_play(table, pair):
    ash, hall = pair[0], pair[0].at(table.channel)
    await ash("character edit", character="Ash", ability="climb", score=18)
    await ash.answer(await ash("character delete", character="Ash"), "Delete")
    await ash("table close")
    await hall("character restore", character="Ash")
    (await hall("check", ability="agility")).refuses("None of your characters is active")


async def test_a_referee_who_takes_the_table_over_approves_its_gains(table, pair):
    ash, birch = pair
    await ash("character edit", character="Ash", ability="climb", score=18)
    opened = await table.referee.at(ash.channel)("table open", shared=False)
    assert "gains from the shared table: Ash." in opened
    (await ash("check", ability="agility")).refuses("waiting for approval")
    assert not (await birch("check", ability="agility")).refused
    (await birch("kill", target="Birch")).refuses("Only a referee")


async def test_a_table_reopens_with_its_game_and_its_vows(table, den):
    kira = table.players[0].at(den)
    await kira("table open", shared=True, system="ironsworn")
    await kira.create("Kira", STATS)
    await kira("clock", name="Heir", change="dangerous")
    await kira("clock", name="Heir", change="+3")
    await kira("table close")
    assert "Ironsworn" in await kira("table open", shared=True)
    await kira("table join", character="Kira")
    assert "8/10" in await kira("clock", name="Heir", change="+1")


async def test_a_thread_of_a_referees_closed_table_is_not_free_to_share(table, den):
    await table.referee.at(den)("table open")
    await table.referee.at(den)("table close")
    in_thread = table.players[0].at(await table.thread(den))
    (await in_thread("table open", shared=True)).refuses("another game here")


async def test_an_npc_stops_following_when_the_table_gets_a_referee(table, den, pair):
    ash, _ = pair
    await ash("npc create", name="Pal", scores="life 999")
    await ash("character lend", character="Pal", to=ash.member)
    opened = await table.referee.at(den)("table open", referee=table.referee.member)
    assert "No longer following" in opened and "Pal" in opened and "Pal" not in await ash("party")
    assert (await ash("check", ability="strength", character="Pal")).refused


async def test_someone_with_no_seat_is_told_to_join_to_move_a_clock(table, den, pair):
    await pair[0]("clock", name="Alarm", change="4")
    (await table.players[2].at(den)("clock", name="Alarm", change="+1")).refuses("/table join")


async def test_a_referees_channel_is_not_free_to_share_however_busy_the_server_has_been(table, vlobb, den):
    await table.referee.at(den)("damage", target="Vlobb", amount="1")
    await vlobb("item add", item="rope")
    async with table.database.transaction(table.server.id) as transaction:
        for statement in repeating_latest_event(table.server.id, 2_500):
            await transaction.run(statement)
    (await vlobb.at(den)("table open", shared=True)).refuses("another game here")
    assert "A shared table is open" in await vlobb("table open", shared=True)


async def test_a_channel_is_free_to_share_again_until_a_referee_plays_there(table, vlobb, den):
    referee, member = table.referee.at(den), vlobb.at(den)
    await referee("damage", target="Vlobb", amount="1")
    await referee("table open", shared=True)
    await referee("table close")
    assert "A shared table is open" in await member("table open", shared=True)
    await member("table close")
    await referee("damage", target="Vlobb", amount="1")
    (await member("table open", shared=True)).refuses("another game here")


async def rolled_in_cairn(player, name):
    """Gives a Strength that they could have rolled, and did not."""
    await player("roll character", name=name, system="cairn")
    document = json.loads(await (await player("character export", character=name)).file())
    return 17 if document["scores"]["str"] == 18 else 18


@pytest.mark.parametrize("approval", [True, False])
@pytest.mark.parametrize("made_there", [True, False])
async def test_an_edited_score_waits_though_it_could_have_been_rolled(table, den, approval, made_there):
    hall, there = table.players[0], table.players[0].at(den)
    await table.referee("settings", approval=approval)
    await there("table open", shared=True)
    score = await rolled_in_cairn(there if made_there else hall, "Mo")
    await there("table join", character="Mo")
    await there("character edit", character="Mo", ability="str", score=score)
    await there("table leave")
    waiting = await hall.answer(await hall("character switch", character="Mo"), "Bring them")
    assert f"Strength: {score} in place of" in waiting
    await table.referee.press(waiting, "Approve")
    assert "Mo" in await hall("party")


@pytest.mark.parametrize("edited", [True, False])
async def test_a_reroll_there_is_no_gain_and_hides_none(table, den, edited):
    hall, there = table.players[0], table.players[0].at(den)
    await there("table open", shared=True)
    card = await there("roll character", name="Mo", system="rogue-planet")
    if edited:
        await there("track", name="experience", change="50", target="Mo")
        await there("item add", item="rope")
    assert not (await there.press(card, "Reroll")).refused
    assert ("gains from a shared table" in await hall("character switch", character="Mo")) == edited


@pytest.mark.parametrize("closed_first", [True, False])
async def test_players_approval_does_not_pass_to_a_referee_in_the_same_channel(table, den, closed_first):
    ash = table.players[0].at(den)
    await table.referee("settings", approval=True)
    await ash("table open", shared=True)
    assert "Approve" not in (await ash.create("Ash")).buttons
    if closed_first:
        await ash("table close")
    await table.referee.at(den)("table open", shared=False)
    if closed_first:
        await ash("table join", character="Ash")
    assert "Waiting for a referee" in await ash("sheet", character="Ash")


async def test_someone_with_no_seat_is_not_left_waiting_at_a_shared_table(table, den, vlobb):
    there = vlobb.at(den)
    await table.referee("settings", approval=True)
    await there("table open", shared=True)
    assert "Approve" not in (await there("roll character", name="Lou")).buttons
    assert not (await there("check", ability="agility")).refused
    assert "Waiting for a referee" in await vlobb("character switch", character="Lou")


async def test_one_who_waits_at_a_shared_table_can_join_it_and_still_waits_elsewhere(table, den):
    hall, there = table.players[0], table.players[0].at(den)
    await there("table open", shared=True)
    await there.create("Ned", "STR 9, DEX 9, WIL 9, HP 60", system="cairn")
    assert "joins the table" in await there("table join", character="Ned")
    assert "60 in place of 6" in await hall.answer(
        await hall("character switch", character="Ned"), "Bring them"
    )
