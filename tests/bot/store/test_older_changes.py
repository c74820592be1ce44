"""Undo across changes that were stored in schema 2, which kept no record of how a game's steps ran."""

import pytest
from msgspec import msgpack

from bot.store.events import Undo
from bot.store.version_3 import undo as migration
from tests.bot.store.support import column
from tests.cogs.test_steps import GAME, seated
from tests.cogs.test_undo_steps import DUNGEON, playing, undo
from tests.table import VLOBB


def in_schema_2(effect):
    if effect[0] == "rt":
        return [["t", [[0]] if effect[3] else []]]
    return [] if effect[0] in ("ra", "ro") else [effect]


async def migrated(table):
    """Puts the events so far into their old form, and converts them as an upgrade does."""
    async with table.database.transaction(table.server.id) as db:
        for number, stored in await db.run("SELECT number, effects FROM events"):
            old = [each for effect in msgpack.decode(stored) for each in in_schema_2(effect)]
            await db.run("UPDATE events SET effects = $2 WHERE number = $1", number, msgpack.encode(old))
        await db.run(f"UPDATE events SET undo = {Undo.PLAYER:d} WHERE undo = {Undo.OWNER:d}")
        for step in migration.STEPS:
            await (db.run(step) if isinstance(step, str) else step(db))


async def test_an_older_action_is_not_reached_across_and_can_itself_be_undone(table):
    wren = await playing(table, *DUNGEON)
    earned = await wren("track", name="xp", change="+8")
    level = await wren.choose(await wren("do", action="level up"), "Wisdom")
    await migrated(table)
    (await undo(table, earned)).refuses("cannot tell", "1 → 2")
    assert not any([(await undo(table, card)).refused for card in (level, earned)])


@pytest.mark.parametrize(("amount", "refused"), [("1", False), ("5", True)])
async def test_an_older_wound_is_reached_across_unless_it_set_off_a_trigger(table, amount, refused):
    rope = await (await seated(table))("item add", item="rope")
    await table.referee("damage", target="Wren", amount=amount)
    await migrated(table)
    assert (await undo(table, rope)).refused == refused


async def test_an_older_wound_is_still_asked_whether_it_would_have_set_one_off(table):
    await seated(table, GAME.replace("health_lost >= 5", "health <= 4"))
    await table.referee("damage", target="Wren", amount="4")
    cure = await table.referee("heal", target="Wren", amount="4")
    await table.referee("damage", target="Wren", amount="4")
    await migrated(table)
    (await undo(table, cure)).refuses("could not have happened")


@pytest.mark.parametrize(("game", "refused"), [(("rogue-planet", VLOBB), False), (DUNGEON, True)])
async def test_an_older_attack_is_reached_across_unless_the_games_checks_have_steps(table, game, refused):
    rope = await (await playing(table, *game))("item add", item="rope")
    await table.referee("npc create", name="Brute", scores=VLOBB)
    hit = await table.referee("attack", target="Wren", character="Brute", weapon="2d1")
    await table.referee.press(hit, "Apply")
    await migrated(table)
    assert (await undo(table, rope)).refused == refused


async def test_only_an_owner_may_undo_their_renaming_notes_or_deletion_old_or_new(table, vlobb):
    await vlobb("item add", item="rope")
    await vlobb("character rename", character="Vlobb", name="Oren")
    await vlobb.fill(await vlobb("character notes"), notes="Afraid of moths")
    await vlobb.press(await vlobb("character delete", character="Oren"), "Delete")
    owners = f"SELECT action FROM events WHERE undo = {Undo.OWNER:d}"
    assert await column(table.database.reader, owners) == ["delete", "notes", "rename"]
    await migrated(table)
    assert await column(table.database.reader, owners) == ["delete", "notes", "rename"]
    for _ in range(3):
        assert not (await vlobb("undo")).refused
    assert "Vlobb" in await vlobb("sheet")
