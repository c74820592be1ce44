"""Leaves rolls of every kind waiting on release 0.2.0, and keeps its database and its cards.

python -m tests.wire.released.make_rolls PATH/TO/A/CHECKOUT/OF/e821166
"""

import asyncio
import sys

from tests.wire.game import SCORES
from tests.wire.released.recording import record
from tests.wire.waiting import until

# Its one-sided die always misses.
DOOM = """id = "doom"\nname = "Doom"
scores = { range = [1, 9], roll = "d6" }
abilities = { grit = {} }
counters = { xp = {}, luck = { start = 9 } }
pools.health = { max = 10, min = 0 }
attack = { check = "test", ability = "grit", unarmed = "1" }
[checks.test]
roll = "1d1"
add = "score"
outcomes = [{ name = "Hit", from = 12 }, { name = "Miss", do = ["xp += 1"] }]
[actions]
push = { after = "test", needs = "luck > 0", do = ["luck -= 1", "total += 10"] }
"""


async def play(discord):
    referee, cards = discord.referee(), {}
    games = {
        "Vlobb": (SCORES, "rogue-planet"),
        "Bo": ("16 15 13 12 9 8", "dungeon-world"),
        "Fay": ("3 2 2 1 1 0", "fate-accelerated"),
        "Wren": ("3", "doom"),
        "Ash": ("3", "doom"),
        "Old": ("3", "old"),
    }
    players = {name: discord.player() for name in games}

    async def do(command, /, keep=None, by=None, **options):
        reply = await discord.slash(players.get(by, referee), command, **options)
        cards[keep] = reply.messages[0]

    async def press(card, label, by=None):
        reply = await (await discord.press(players.get(by, referee), cards[card], label))
        await until(lambda: reply.messages)
        cards[card] = reply.messages[0]

    old = DOOM.replace('"doom"', '"old"').replace('"Doom"', '"Old"')
    for source in (DOOM, old):
        await do("system add", file=source.encode())
    for name, (scores, game) in games.items():
        await do("character create", by=name, name=name, scores=scores, system=game)
    await do("item add", by="Vlobb", item="Carbine (7d1, shooting), Knife (2d1, fencing)")
    for name in ("Brute", "Stranger", "Guard"):
        await do("npc create", name=name, scores="STA 19, defence 2")
        await do("check", ability="agility", character=name)

    await do("attack", "weapon question", by="Vlobb", target="Brute")
    await do("attack", "attack", by="Vlobb", target="Brute, Guard", weapon="Carbine")
    await do("attack", "attack on a renamed NPC", by="Vlobb", target="Stranger", weapon="5")
    await do("character rename", character="Stranger", name="Duke")
    await do("attack", "applied attack", by="Vlobb", target="Guard", weapon="3")
    await press("applied attack", "Apply")
    await do("attack", "missed attack", by="Ash", target="Wren")

    await do("check", "waiting check", by="Wren", ability="grit")
    await do("check", "check to accept", by="Ash", ability="grit")
    await do("check", "check under old rules", by="Old", ability="grit")
    await do("system add", file=old.replace("xp += 1", "xp += 2").encode())
    await do("check", "Fate check", by="Fay", ability="careful 2")
    await do("call", "blind call", ability="str -20", target="Bo", blind=True)
    await press("blind call", "Roll", by="Bo")
    await do("call", "call", ability="agility 2 adv", target="Vlobb, Brute", reason="the floor gives way")
    await press("call", "Roll", by="Vlobb")

    await do("r", "revealed roll", by="Vlobb", expression="1d1", secret=True)
    await discord.press(players["Vlobb"], cards["revealed roll"], "Reveal")
    await do("r", "secret roll", by="Vlobb", expression="1d1+76", secret=True)
    await do("check", "secret check", ability="agility 2", character="Vlobb", secret=True)
    await do("initiative start", target="Vlobb, Brute")
    await do("damage", "hit in a fight", target="Brute", amount=1)
    del cards[None]
    return {"referee": referee.id, "players": {name: one.id for name, one in players.items()}, "cards": cards}


if __name__ == "__main__":
    asyncio.run(record("rolls", play, sys.argv[1]))
