"""Whether look-ups cost more on one server with ten times the characters."""

import random
from dataclasses import replace as changed
from functools import partial
from statistics import median
from types import SimpleNamespace

from msgspec.structs import replace

from bot.host.client import fair_die
from bot.play import history
from bot.play.history import Act, Plan
from bot.play.scene import Caller, Scene
from bot.rights import Right
from bot.store import characters
from bot.store.engines import open_database
from bot.store.servers import TableSettings
from rules.games.file import built_in_game
from rules.sheets import creation
from rules.sheets.effects import Arrive
from tests.bench import moves
from tests.bench.moves import Move
from tests.bench.rig import ratio, running
from tests.wire.payloads import APPLICATION, snowflake

TABLE, ROUNDS, EACH = 1000, 7, 100
PARTY = ("Ash", "Birch", "Cedar", "Dale", "Zzyzx")
MEASURED = {
    "a partial name": lambda user: Move(user, "sheet", {"character": "Zzy"}, "Life points"),
    "a mistyped name": lambda user: Move(user, "sheet", {"character": "Cedra"}, "Did you mean Cedar"),
    "no match": lambda user: Move(user, "sheet", {"character": "mqx"}, "[]", typing=True),
    "/party at a table": lambda user: Move(user, "party", {}, "Birch"),
    "a table's roster": lambda user: Move(user, "roster export", {}, "with 15 characters"),
}


async def fill(count, discord, bot):
    """One small table. Of the rest, half are players' characters and half are NPCs, 100 to a table."""
    server, game = discord.servers[0], built_in_game("rogue-planet")
    places = [(name, snowflake(), TABLE) for name in PARTY] + [(f"Imp {n}", None, TABLE) for n in range(10)]
    for number in range(count - len(places)):
        owner = (snowflake(), None) if number % 2 else (None, TABLE + 1 + number // 200 % 99)
        places.append((moves.new_seat(None).name, *owner))
    database = await open_database(bot.settings["DATABASE_URL"], patience=600)
    scene = Scene(
        SimpleNamespace(database=database, dice=fair_die), Caller(server, 1, APPLICATION), Right.ANYONE
    )

    def newcomer(name, player, table):
        rolled = creation.rolled(name, game, "standard", fair_die)
        place = {"player": player, "active": bool(player), "table": table and server + table}
        return Plan(characters.with_id(replace(rolled, deleted=True, **place)), [Arrive()])

    async def work():
        await scene.store.change_settings(
            tables={server + TABLE + n: TableSettings(None, game.key) for n in range(100)}
        )
        await history.commit(scene, Act("roll"), (newcomer(*place) for place in places))

    try:
        await scene.play(work, writes=True)
    finally:
        await database.close()


async def crowd():
    held = []
    async with (
        running(1, prepare=partial(fill, 2000)) as small,
        running(1, prepare=partial(fill, 20_000)) as large,
    ):
        for name, move in MEASURED.items():
            rounds = []
            for _ in range(ROUNDS):
                # Half of the names are typed away from the table, where a referee reaches everyone.
                channels = random.choices([TABLE] if "table" in name else [TABLE, 1], k=EACH)
                batch = [move(changed(small.discord.referee(), channel=channel)) for channel in channels]
                rounds.append([await rig.play(batch) for rig in (small, large)])
            tenth, whole = map(median, zip(*rounds, strict=True))
            found = median(more / less for less, more in rounds)
            held.append(ratio(f"Crowd: {name}", found, 1.5, f"{whole:.2f} ms against {tenth:.2f} ms"))
    return all(held)
