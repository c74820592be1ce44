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
    assert "Taken as a heading, and not an entry: “d6 Foe”" in saved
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


async def test_words_that_ask_for_secrecy_make_a_draw_secret(table, vlobb):
    await table.referee("list save", name="Weather", entries="rain; rain")
    await table.referee("list save", name="Dark secrets", entries="a debt; a debt")
    for typed in ("weather secretly", "secretly weather", "weather secret", "weather (gm only)"):
        drawn = await vlobb("draw", list=typed)
        assert drawn.private and "rain" in drawn and "rain" not in drawn.public_text
    assert "a debt" in (await vlobb("draw", list="dark secret")).public_text


def values_in(form):
    return {
        part["component"]["custom_id"]: part["component"].get("value") for part in form.form["components"]
    }


async def test_a_gap_is_named_and_edit_opens_the_form_with_its_text(table):
    referee, text = table.referee, "Forest encounters\n1-2 rats\n4-6 bats"
    answer = await referee.fill(await referee("list save", name="Foes"), name="Woods", entries=text)
    answer.refuses("no entry for 3")
    assert "None yet" in await referee("list show")
    await table.restart()
    form = await referee.press(answer, "Edit")
    assert values_in(form) == {"name": "Woods", "entries": text, "entries_2": None, "entries_3": None}
    form = await referee.press(await referee.fill(form, name="Woods", entries=text + "\n9 owls"), "Edit")
    assert values_in(form)["entries"].endswith("owls")
    saved = await referee.fill(form, name="Woods", entries=text.replace("1-2", "1-3"))
    assert "Saved Woods\n2 entries, rolled on d6" in saved and saved.private


async def test_a_table_of_columns_takes_one_roll_or_one_for_each(table, vlobb):
    referee, text = table.referee, "d3\tName\tJob (d2)\n1\tAnn\t[jobs]\n2\tBo\td4 pigs\n3\tCy"
    await referee("list save", name="Jobs", entries="cook")
    for name, meaning in (("Rows", "One roll"), ("Folk", "A roll for each")):
        asked = await referee.fill(await referee("list save", name=name), name=name, entries=text)
        assert values_in(await referee.press(asked, "Edit"))["entries"] == text
        saved = await referee.answer(asked, meaning)
    assert "Name · 3 entries, rolled on d3" in saved and "Job · 2 entries, rolled on d2" in saved
    table.dice.add(d3=[2], d4=[4])
    table.dice.add(d3=[3], d2=[1], d1=[1])
    assert "2: Name: Bo — Job: d4 (4) pigs" in await vlobb("draw", list="rows")
    assert "\nName (3): Cy — Job (1): cook\nd3, d2" in await vlobb("draw", list="folk")
    form = await referee("list save", name="Folk")
    assert "Replaced" in await referee.fill(form, name="Folk", entries=values_in(form)["entries"])


async def test_a_games_lists_never_ask(table, vlobb):
    game = (
        STRESSED
        + b'\nlists.a.entries = "1 rat; 2 bats"\nlists.b.entries = "d2\\tA\\tB\\n1\\tx\\ty\\n2\\tz\\tw"'
    )
    assert "Added" in await table.referee("system add", file=("tense.toml", game))
    await table.referee("settings", system="tense")
    table.dice.add(d2=[2, 1])
    assert "2: bats" in await vlobb("draw", list="a") and "1: x — y" in await vlobb("draw", list="b")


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
