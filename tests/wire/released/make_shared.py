"""Uses stashes and lists on release 0.2, and keeps its database and its cards for test_upgrade_shared.py.

python -m tests.wire.released.make_shared PATH/TO/A/CHECKOUT/OF/e821166
"""

import asyncio
import sys
from dataclasses import replace

from tests.wire.game import SCORES
from tests.wire.released.recording import record


async def play(discord):
    referee, ash, birch, cedar, cards = discord.referee(), *(discord.player() for _ in range(3)), {}

    async def do(user, command, /, keep=None, **options):
        cards[keep] = (await discord.slash(user, command, **options)).messages[0]

    async def undo(card):
        await (await discord.press(referee, cards.pop(card), "Undo"))

    await do(ash, "character create", name="Ash", scores=SCORES)
    await do(ash, "item add", item='rope, 9 torches, map ("scores":{})')
    await do(ash, "item give", "rope", item="rope", to="party")
    await do(ash, "item give", "torches", item="5 torches", to="party")
    await do(ash, "item give", item="map", to="party")
    await do(ash, "item drop", "4 burnt", item="4 torches", character="party")
    for _ in range(35):  # Past a checkpoint.
        await do(ash, "item add", "last coin", item="coin", character="party")
    await do(ash, "party", "party")
    await do(ash, "log", "log", character="party")

    await do(referee, "list save", "rain", name="Weather", entries="rain; rain")
    await do(referee, "list save", "a slip", name="Weather", entries="slip; slip")
    await undo("a slip")
    await do(referee, "list save", "snow", name="weather", entries="snow; snow")
    await do(referee, "list save", "rats", name="Fôes", entries="rats; rats")
    await do(referee, "list delete", "no rats", name="Fôes")
    await do(referee, "list save", name="Omens", entries="comet; comet")
    # The release let a save be undone past a later one with the same text, which leaves the first text.
    for card, text in (("first", "gold"), ("second", "gems"), ("third", "gems")):
        await do(referee, "list save", card, name="Loot", entries=f"{text}; {text}")
    await undo("second")

    for channel, thing in ((2, "lantern"), (3, "anchor")):
        await do(there := replace(referee, channel=channel), "table open")
        await do(there, "item add", thing, item=thing, character="party")
        await do(there, "list save", f"{thing} list", name="Weather", entries=f"{thing}; {thing}")
    await do(there, "table close")
    await do(replace(birch, channel=2), "character create", name="Birch", scores=SCORES)

    await do(referee, "npc create", name="Stranger", scores=SCORES)
    await do(referee, "damage", "hit", target="Stranger", amount=9)
    await do(referee, "character rename", "rename", character="Stranger", name="Assassin")
    roster = f"name,player,str,coo,agi,sta,per,int,wil,cha\nCedar,<@{cedar.id}>,{SCORES.replace(' ', ',')}"
    await do(referee, "roster import", "import", file=roster.encode())
    del cards[None]
    players = {"Ash": ash.id, "Birch": birch.id, "Cedar": cedar.id}
    return {"referee": referee.id, "players": players, "cards": cards}


if __name__ == "__main__":
    asyncio.run(record("shared", play, sys.argv[1]))
