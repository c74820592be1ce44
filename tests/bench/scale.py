"""Whether commands cost more with ten times the data, spread over the same 2,000 servers."""

import asyncio
import random
from functools import partial
from statistics import median
from types import SimpleNamespace

from msgspec.structs import replace

from bot.host.client import fair_die
from bot.play import history
from bot.play.history import Act
from bot.play.scene import Caller, Scene
from bot.rights import Right
from bot.store import characters
from bot.store.engines import open_database
from bot.store.events import Undo
from rules.sheets import creation
from rules.sheets.effects import Arrive, Damage, Heal
from tests.bench import moves
from tests.bench.rig import BURST, ratio, report, running
from tests.wire.payloads import APPLICATION, snowflake

PARTY, EVENTS_EACH, ROUNDS = 4, 10, 5
MEASURED = {
    "/check": moves.check,
    "/damage": moves.damage,
    "/undo": moves.undo,
    "/sheet": moves.sheet,
    "/party": moves.party,
    "/log": moves.log,
    "autocomplete of names": moves.suggest_name,
    "autocomplete of abilities": moves.suggest_ability,
}


async def _fill_server(database, server, seats):
    """Rolls each character, and then wounds and heals them in turn, as separate interactions."""
    caller = Caller(server, application=APPLICATION, user=seats[0].user.id, manager=True)
    scene = Scene(SimpleNamespace(database=database, dice=fair_die), caller, Right.REFEREE)

    async def commit(action, character, effect):
        scene.id = snowflake()
        return await history.commit_one(scene, Act(action, Undo.REFEREE), character, [effect])

    async def work():
        for place, seat in enumerate(seats):
            rolled = creation.rolled(seat.name, seat.system, "standard", fair_die)
            new = characters.with_id(replace(rolled, player=seat.user.id, active=place < PARTY, deleted=True))
            character, pool = await commit("roll", new, Arrive()), seat.system.main_pool.key
            for number in range(1, EVENTS_EACH):
                await commit(
                    *(
                        ("damage", character, Damage(pool, 1, 0))
                        if number % 2
                        else ("heal", character, Heal(pool, 1))
                    )
                )

    await scene.play(work, writes=True)


async def _fill(seats, each, discord, bot):
    """Gives every server a party, and their other characters up to `each`."""
    database = await open_database(bot.settings["DATABASE_URL"], patience=600)
    work = []
    for number, server in enumerate(discord.servers):
        players = [discord.referee(number) for _ in range(PARTY)]
        own = [moves.new_seat(players[place % PARTY]) for place in range(each)]
        seats.extend(own[:PARTY])
        work.append((server, own))
    try:
        for first in range(0, len(work), 50):
            await asyncio.gather(*(_fill_server(database, *pair) for pair in work[first : first + 50]))
    finally:
        await database.close()


async def scale():
    few, many = [], []
    async with (
        running(prepare=partial(_fill, many, 50)) as large,
        running(prepare=partial(_fill, few, 5)) as small,
    ):
        for rig in (small, large):
            (counts,) = rig.bot.query("SELECT (SELECT COUNT(*) FROM characters), COUNT(*) FROM events")
            size = rig.bot.file.stat().st_size / 2**20
            report("Stored", "{:,} characters and {:,} events in {:.0f} MB".format(*counts, size))
        costs = {name: [] for name in MEASURED}
        for _ in range(ROUNDS):
            sides = [(small, random.sample(few, BURST)), (large, random.sample(many, BURST))]
            for name, move in MEASURED.items():
                costs[name].append([await rig.play(list(map(move, sample))) for rig, sample in sides])
    held = []
    for name, rounds in costs.items():
        tenth, whole = map(median, zip(*rounds, strict=True))
        found = median(more / less for less, more in rounds)
        held.append(ratio(f"Growth: {name}", found, 1.2, f"{whole:.2f} ms against {tenth:.2f} ms"))
    return all(held)
