"""What a command reads and stores does not grow with what it has no use for."""

from collections import Counter
from contextlib import asynccontextmanager
from functools import partial

import pytest

from bot.play import random_lists, upgrading
from bot.play.scene import Caller, Scene
from bot.rights import Right
from rules.lists.random_list import LONGEST_LIST
from rules.lists.reading import read_list
from rules.sheets.sheet import SavedList
from tests.wire.bulk import repeating_latest_event

BIG = "\n".join(f"{number}: {'é' * 990}" for number in range(1, 12))


class Metered:
    """A database, or one of its transactions, that counts the rows and the letters that pass."""

    def __init__(self, real, used):
        self._real, self._used = real, used

    def __getattr__(self, name):
        return getattr(self._real, name)

    @property
    def reader(self):
        return Metered(self._real.reader, self._used)

    @asynccontextmanager
    async def transaction(self, server):
        async with self._real.transaction(server) as real:
            yield Metered(real, self._used)

    async def run(self, sql, *arguments):
        rows = await self._real.run(sql, *arguments)
        cells = [*arguments, *(cell for row in rows for cell in row)]
        letters = sum(len(cell) for cell in cells if isinstance(cell, str | bytes))
        self._used.update(queries=1, rows=len(rows), letters=letters)
        return rows


@pytest.fixture
async def used(table):
    table.database = Metered(table.database, used := Counter())
    await table.restart()
    return used


async def repeat_latest_event(table, count):
    async with table.database.transaction(table.server.id) as transaction:
        for statement in repeating_latest_event(table.server.id, count):
            await transaction.run(statement)


async def test_a_table_full_of_the_largest_lists_costs_nothing_more_to_play_at(table, vlobb, used):
    async def cost_of_play():
        used.clear()
        gift = await vlobb("item give", item="coin", to="party")
        assert "Undid the gift" in await vlobb.press(gift, "Undo")
        assert "comet" in await vlobb("draw", list="Weather")
        assert "Stash · rope" in await vlobb("party")
        return Counter(used)

    assert len(BIG) > 0.9 * LONGEST_LIST
    referee = table.referee
    await vlobb("item add", item="coin")
    await vlobb("item add", item="rope", character="party")
    await referee("list save", name="Weather", entries="[omens]; [omens]")
    await referee("list save", name="Omens", entries="comet; comet")
    bare = await cost_of_play()

    async def save(name):
        return await referee("list save", name=name, entries="a; b")

    # Not by the command, which is rationed.
    scene = Scene(table.env.bot, Caller(table.server.id, 1, user=referee.id, manager=True), Right.REFEREE)
    for number in range(SavedList.most - 2):
        await upgrading.play(
            scene, partial(random_lists.save, scene, read_list(f"Big {number}", BIG)), writes=True
        )
    assert await cost_of_play() <= bare

    (await save("One more")).refuses("100 lists")
    deleted = await referee("list delete", name="Big 0")
    await save("One more")
    (await referee.press(deleted, "Undo")).refuses("100 lists")
    await referee("list save", name="Weather", entries="; ".join(f"[Big {n}]" for n in range(1, 98)))
    assert "é" * 990 in await vlobb("draw", list="Weather")


@pytest.mark.parametrize("elsewhere", [True, False], ids=["at another table", "in secret"])
async def test_a_players_log_comes_after_thousands_of_changes_that_are_not_for_them(
    table, vlobb, used, elsewhere
):
    referee = table.referee
    await referee("damage", target="Vlobb", amount="3")
    if elsewhere:
        referee = referee.at(table.server.create_text_channel("den"))
        await referee("table open")
    await referee("npc create", name="Imp")
    await (
        referee("damage", target="Imp", amount="1")
        if elsewhere
        else referee("item add", item="key", character="Imp")
    )
    await repeat_latest_event(table, 6_500)
    used.clear()
    log = await vlobb("log")
    assert "Vlobb · Life points 16/16 → 13/16" in log and "Imp" not in log and used["rows"] < 10


async def test_an_undo_reaches_past_thousands_of_changes_that_were_undone(table, vlobb):
    hit = await table.referee("damage", target="Vlobb", amount="3")
    await table.referee("damage", target="Vlobb", amount="1")
    await repeat_latest_event(table, 6_500)
    async with table.database.transaction(table.server.id) as transaction:
        await transaction.run("UPDATE events SET status = 2 WHERE version > 2")
    await table.referee("undo")
    assert "13/16 → 16/16" in await table.referee.press(hit, "Undo")
