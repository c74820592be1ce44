"""Set-ups that several scenarios share."""

import re
import sqlite3
from contextlib import closing, contextmanager

from tests.wire.waiting import PATIENCE

SCORES = "8 12 13 8 13 8 15 8"
POINTS = 9000
STURDY = f"""
format = 1
id = "sturdy"
name = "Sturdy"
[scores]
range = [1, 6]
roll = "1d6"
[abilities]
grit = {{}}
[checks]
d6 = {{ roll = "d6", add = "score", at_least = "difficulty" }}
[pools.hull]
max = {POINTS}
min = 0
""".encode()


async def seat_golem(discord, server=0):
    """A character with points to spare, so that every hit shows on the sheet. Gives their referee."""
    referee = discord.referee(server)
    await discord.slash(referee, "system add", file=STURDY)
    made = await discord.slash(referee, "roll character", name="Golem", system="sturdy")
    assert f"{POINTS}/{POINTS}" in made.text
    return referee


async def hit(discord, referee, amount=1, **options):
    return await discord.send(referee, "damage", target="Golem", amount=amount, **options)


def lost(text):
    """The points lost, by the last figure on a card."""
    return POINTS - int(re.findall(rf"(\d+)/{POINTS}", text)[-1])


async def damage_taken(discord, referee):
    return lost((await discord.slash(referee, "sheet", character="Golem")).text.split("Already saved")[0])


@contextmanager
def locked(file):
    """Another program holds SQLite's write lock."""
    with closing(sqlite3.connect(file, isolation_level=None, timeout=PATIENCE)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield
