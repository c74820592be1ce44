"""What the history costs: bytes for each hit, and rows read for each Undo."""

import random
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from bot.play import arrivals, history, undoing
from bot.play.history import Act, Plan
from bot.play.scene import Caller, Scene
from bot.rights import Right
from bot.store import characters, events
from bot.store.events import Undo
from bot.store.servers import TableSettings
from rules.sheets.effects import Damage, Heal
from rules.sheets.sheet import Condition
from tests.bot.store.support import opened
from tests.rules.characters import VLOBB
from tests.wire.payloads import APPLICATION, server_id, snowflake

SERVER, CHANNEL, REFEREE = server_id(0), snowflake(), snowflake()
LADEN = VLOBB.with_sheet(
    conditions=tuple(Condition(f"{n} {'🐉' * 30}", 999, "10d6 + 10", -9) for n in range(10))
)


async def play(database, work):
    caller = Caller(SERVER, snowflake(), APPLICATION, CHANNEL, user=REFEREE, manager=True)
    scene = Scene(SimpleNamespace(database=database, dice=None), caller, Right.REFEREE)
    return scene.id, await scene.play(lambda: work(scene), writes=True)


async def seat(database, character, count=1):
    await play(
        database,
        lambda scene: scene.store.change_settings(tables={CHANNEL: TableSettings(REFEREE, "rogue-planet")}),
    )

    async def admit(scene):
        npcs = [replace(character, name=f"{character} {n}", player=None) for n in range(count)]
        return [npc.id for npc in await arrivals.admit_npcs(scene, npcs)]

    return (await play(database, admit))[1]


async def wound_and_heal(database, targets):
    """Every change alters the state too, and is an interaction of its own. Gives their ids."""

    async def work(scene):
        made = []
        for target in targets:
            one = scene.trail.latest.get(target) or await characters.get(scene.store, target)
            scene.id, hurt = snowflake(), bool(one.sheet.damage)
            effect = Heal("life", 17) if hurt else Damage("life", 17, 0)
            await history.commit(
                scene, Act("heal" if hurt else "damage", Undo.REFEREE), [Plan(one, [effect])]
            )
            made.append(scene.id)
        return made

    return (await play(database, work))[1]


@pytest.mark.parametrize("character", [VLOBB, LADEN], ids=["plain", "laden"])
async def test_a_hit_takes_at_most_250_bytes_with_its_indexes(tmp_path, character):
    def size():
        with closing(sqlite3.connect(tmp_path / "game.db")) as connection:
            (pages,), (each,) = (
                connection.execute(f"PRAGMA {name}").fetchone() for name in ("page_count", "page_size")
            )
        return pages * each

    async with opened(tmp_path / "game.db") as database:
        party, empty = await seat(database, character, 5), size()
        await wound_and_heal(database, random.Random(1).choices(party, k=8000))
        assert (size() - empty) / 8000 <= 250


async def test_an_undo_reads_the_changes_since_and_not_the_whole_campaign(database):
    (target,) = await seat(database, VLOBB)
    made = await wound_and_heal(database, [target] * 600)

    async def undo(scene, interaction):
        (event,) = await events.of_interaction(scene.store, interaction)
        read = await events.since_checkpoint(
            scene.store, await characters.get(scene.store, target), event.version
        )
        (change,) = await undoing.carry_out(scene, await undoing.prepare(scene, [event]))
        return len(read), change.after.sheet.damage

    # Without its healing, the first wound adds to the next, which would have killed.
    with pytest.raises(events.Overtaken):
        await play(database, lambda scene: undo(scene, made[1]))
    for interaction, most, damage in ((made[-1], 33, {"life": 17}), (made[-2], 35, {}), (made[0], 603, {})):
        read, left = (await play(database, lambda scene, chosen=interaction: undo(scene, chosen)))[1]
        assert read <= most and left == damage
