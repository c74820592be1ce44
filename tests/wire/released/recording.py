"""Plays on an earlier release, and keeps its database and the cards that it posted as a fixture."""

import json
import tempfile
from pathlib import Path

from tests.wire.process import Bot
from tests.wire.standin import Discord


async def record(name, play, release):
    fixture = Path(__file__).with_name(name)
    with tempfile.TemporaryDirectory() as folder:
        async with Discord() as discord, Bot(discord, folder, source=Path(release).resolve()) as bot:
            await bot.start()
            fixture.with_suffix(".json").write_text(json.dumps(await play(discord)), "utf-8")
            await bot.stop()
            await bot.spawn("backup", fixture.with_suffix(".db"))
            await bot.ended()
            print(bot.output, end="")
