"""Plays a short game through the real bot, and keeps its database as this schema version's fixture.

Run `python -m tests.bot.store.make_version` after adding a migration. Leave the older files as they are.
"""

import asyncio
import tempfile
from pathlib import Path

from bot.store.schema import MIGRATIONS
from tests.wire.game import SCORES, seat_golem
from tests.wire.process import Bot
from tests.wire.standin import Discord


async def play(discord):
    referee, player = await seat_golem(discord), discord.player()
    await discord.slash(player, "character create", name="Vlobb", scores=SCORES)
    await discord.slash(player, "macro save", name="pistol", expression="2d6+1")
    await discord.slash(player, "r", expression="pistol", secret=True)
    await discord.slash(player, "item add", item="3 torches, Pistol (2d6, ballistic pistol)")
    await discord.slash(player, "item give", item="torch", to="party")
    await discord.slash(player, "macro delete", name="pis")
    await discord.slash(referee, "track", name="xp", change="+1", target="Vlobb")
    await discord.slash(referee, "list save", name="Weather", entries="rain; fog; sun")
    await discord.slash(referee, "npc create", name="Räuber", count=2)
    await discord.slash(referee, "damage", target="Vlobb", amount=7, reason="a fall")
    await discord.slash(referee, "condition add", target="Vlobb", name="Bleeding", rounds=3, damage="1")
    (call,) = (await discord.slash(referee, "call", ability="agility 15", target="Vlobb")).messages
    await (await discord.press(player, call, "Roll"))
    await discord.slash(referee, "initiative start", target="Vlobb, Räuber 1")
    await discord.slash(referee, "kill", target="Räuber 1")
    await discord.slash(referee, "initiative end")
    await discord.slash(referee, "initiative start", target="Vlobb, Räuber 2")
    await discord.slash(player, "attack", target="Räuber 2")


async def main():
    file = Path(__file__).with_name("versions") / f"v{len(MIGRATIONS)}.db"
    file.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        async with Discord() as discord, Bot(discord, folder) as bot:
            await bot.start()
            await play(discord)
            await bot.stop()
            await bot.spawn("backup", file)
            await bot.ended()
            print(bot.output, end="")


if __name__ == "__main__":
    asyncio.run(main())
