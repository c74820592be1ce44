"""Random tables."""

from tests.cogs.test_counters import STRESSED


async def test_a_referee_saves_a_list_and_anyone_draws(table, vlobb):
    referee = table.referee
    (await vlobb("list save", name="Foes", entries="a; b")).refuses("referee")
    form = await referee("list save", name="Foes")
    saved = await referee.fill(
        form, name="Foes", entries="d6\tFoe\n1-3\tNothing\n4\t2d6 raiders\n5–6\t[loot]"
    )
    assert saved.private and "3 entries, rolled on d6" in saved and "no list called loot yet" in saved
    await referee("list save", name="Loot", entries="rope; spear (d8, bulky)")
    table.dice.add(d6=[4, 3, 4, 6], d2=[2])
    assert "4: 2d6 (7) raiders" in (await vlobb("draw", list="fo")).public_text
    secret = await vlobb("draw", list="foes", secret=True)
    assert secret.private and "6: spear (d8, bulky)" in secret
    (await vlobb("list show", name="Foes")).refuses("Only a referee")
    assert (await vlobb("list show")).text == "Lists\nFoes\nLoot"
    assert "list saved" in await referee("log") and "Foes" not in await vlobb("log")

    text = (await (await referee("list show", name="Foes")).file()).decode()
    other = table.other_server().referee
    await other.fill(await other("list save", name="Foes"), name="Foes", entries=text)
    assert (await other("list show", name="Foes")).text == (await referee("list show", name="Foes")).text


async def test_a_gap_is_named_and_the_pasted_text_comes_back(table):
    form = await table.referee("list save", name="Foes")
    answer = await table.referee.fill(form, name="Foes", entries="1-2 rats\n4-6 bats")
    answer.refuses("3")
    assert await answer.file() == b"1-2 rats\n4-6 bats" and "None yet" in await table.referee("list show")


async def test_saving_and_deleting_can_be_undone(table):
    referee = table.referee
    await referee("list save", name="Weather", entries="rain; fog")
    assert "Replaced" in await referee("list save", name="weather", entries="sun; snow")
    await referee.answer(await referee("list delete", name="wea"), "Delete")
    for left in ("snow", "fog"):
        assert (await referee("undo")).private and left in await referee("list show", name="weather")
    await referee("undo")
    (await referee("draw", list="weather")).refuses("/list save")


async def test_an_earlier_save_is_undone_as_any_change_is(table):
    referee = table.referee
    first = await referee("list save", name="Weather", entries="rain; fog")
    second = await referee("list save", name="Weather", entries="sun; snow")
    undone = await referee.press(first, "Undo")
    assert undone.private and "come to the same" in undone
    assert "snow" in await referee("list show", name="Weather")
    await referee("list delete", name="Weather")
    (await referee.press(second, "Undo")).refuses("Undo that one first", "Weather · list deleted")
    assert "Weather" not in await table.players[0]("log")


async def test_a_tables_lists_come_before_the_servers_and_the_games(table, vlobb):
    den, runner = table.server.create_text_channel("den"), table.players[1]
    game = STRESSED + b'\nlists.omens.entries = "crow; crow"\nlists.names.entries = "Ann; Ann"'
    await table.referee("system add", file=("tense.toml", game))
    await table.referee.at(den)("table open", referee=runner.member, system="tense")
    await table.referee("list save", name="Omens", entries="comet; comet")
    await table.referee("list save", name="Plots", entries="duke; duke")
    await runner.at(den)("list save", name="Plots", entries="[omens] [names]; [omens] [names]")
    assert "comet Ann" in await vlobb.at(den)("draw", list="plots") and "duke" in await vlobb(
        "draw", list="plots"
    )
    (await runner.at(den)("list show", name="omens")).refuses("whole server")
    (await runner.at(den)("list delete", name="omens")).refuses("where it was saved")
