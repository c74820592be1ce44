"""Plays through an installed bot: `python -m tests.wire.installed PATH/TO/bin/tablekeeper [demo]`."""

import asyncio
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.wire.game import SCORES
from tests.wire.process import Bot
from tests.wire.standin import Discord
from tests.wire.waiting import PATIENCE


async def play(command):
    with tempfile.TemporaryDirectory() as folder:
        async with Discord() as discord, Bot(discord, folder, program=command) as bot:
            await bot.start()
            referee = discord.referee()
            await discord.slash(referee, "character create", name="Vlobb", scores=SCORES)
            assert "9/16" in (await discord.slash(referee, "damage", target="Vlobb", amount=7)).text
            assert "95.00%" in (await discord.slash(referee, "odds", expression="agility 15")).text
            made = await discord.slash(referee, "roll character", name="Wren", system="cairn")
            assert "Hit protection" in made.text
            await play_in_french(discord, discord.referee(1))
            assert await bot.stop() == 0 and not discord.faults
            bot.check_log()
    print(f"{command} plays, in English and in French.")


async def play_in_french(discord, referee):
    """Needs all that a language ships: the commands' catalogue, the cards', the games' and its vocabulary."""
    assert "personnages" in discord.rest.commands["damage"]["description_localizations"]["fr"]
    for command, options, expected in (
        ("settings", {"language": "fr"}, "Français"),
        ("character create", {"name": "Vlobb", "scores": SCORES}, "Points de vie 16/16"),
        ("check", {"ability": "agilité 15"}, "de chances de réussite"),
        ("damage", {"target": "Vlobb", "amount": 7}, "Points de vie 16/16 → 9/16"),
        ("undo", {}, "9/16 → 16/16"),
        ("item add", {"item": "trois torches"}, "torches ×3"),
        ("r", {"expression": "4d6 garder les 3 meilleurs"}, "4d6kh3"),
        ("roll character", {"name": "Wren", "system": "cairn"}, "Dextérité"),
    ):
        reply = await discord.slash(referee, command, **options)
        assert expected in reply.text, reply.text


async def open_practice_table(command):
    """pip picks its libraries' versions for itself, so they are not those that the other tests have."""
    demo = await asyncio.create_subprocess_exec(
        command, "demo", "--no-browser", stdout=asyncio.subprocess.PIPE
    )
    try:
        line = await asyncio.wait_for(demo.stdout.readline(), PATIENCE)
    finally:
        with suppress(ProcessLookupError):
            demo.terminate()
        await demo.wait()
    assert line.startswith(b"The practice table is at"), line
    print(f"{command} opens the practice table.")


if __name__ == "__main__":
    asyncio.run(play(installed := Path(sys.argv[1]).absolute()))
    if "demo" in sys.argv[2:]:
        asyncio.run(open_practice_table(installed))
