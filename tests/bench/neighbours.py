"""How long one server waits while another does its worst."""

import asyncio
import itertools
import os
import time

from tests.bench import worst
from tests.bench.rig import report, running
from tests.wire.game import SCORES

LONGEST_WAIT, PACE = 0.5, 0.1


class Pair:
    """Server 0 is asked to do its worst. Meanwhile server 1 rolls and heals, each ten times a second."""

    def __init__(self, rig):
        self.rig, self.discord, self.user = rig, rig.discord, rig.discord.referee(0)
        self.waits, self.failed, self.over_limit = [], 0, 0
        self._neighbour, self._asked, self._playing = rig.discord.referee(1), [], None

    async def __call__(self, command, /, **options):
        self._cpu_before = self.rig.cpu_seconds
        return self._checked(command, await self.discord.slash(self.user, command, **options))

    async def press(self, reply, label):
        message = next(one for one in reply.messages if label in str(one.get("components")))
        self._cpu_before = self.rig.cpu_seconds
        return self._checked(label, await (await self.discord.press(self.user, message, label)))

    def _checked(self, what, reply):
        assert "went wrong" not in reply.text and "Nothing was saved" not in reply.text, reply.text
        self.over_limit += "limit for one command" in reply.text or "Too much has happened" in reply.text
        if os.environ.get("BENCH_ANSWERS"):
            took, cpu = time.monotonic() - reply.sent, self.rig.cpu_seconds - self._cpu_before
            print(f"  {what} {took:.2f} s, {cpu:.2f} s of CPU {reply.text[:100]!r}")
        return reply

    async def while_stopped(self, prepare=None):
        await self.pause()
        await self.rig.bot.stop()
        if prepare:
            await prepare(self.discord, self.rig.bot)
        await self.rig.bot.start()
        await self.rig.bot.says("Ready")
        self.play()

    async def seat(self):
        await self.discord.slash(self._neighbour, "character create", name="Vlobb", scores=SCORES)

    def play(self):
        self._playing = asyncio.create_task(self._keep_asking())

    async def pause(self):
        await asyncio.sleep(3 * PACE)
        self._playing.cancel()
        await asyncio.gather(*self._asked)
        self._asked.clear()

    async def _keep_asking(self):
        asks = [
            ("r", {"expression": "d20"}, "rolls"),
            ("heal", {"target": "Vlobb", "amount": 1}, "healing for"),
        ]
        for ask in itertools.cycle(asks):
            self._asked.append(asyncio.create_task(self._ask(*ask)))
            await asyncio.sleep(PACE / len(asks))

    async def _ask(self, command, options, expected):
        reply = await self.discord.slash(self._neighbour, command, **options)
        self.waits.append(time.monotonic() - reply.sent)
        self.failed += expected not in reply.text


async def neighbours():
    held = []
    for case in (case for case in worst.CASES if os.environ.get("BENCH_CASE", "") in case.__name__):
        async with running(2) as rig:
            await (pair := Pair(rig)).seat()
            pair.play()
            await case(pair)
            await pair.pause()
        slowest, name = max(pair.waits), case.__name__.replace("_", " ").capitalize()
        figure = f"{slowest:.2f} s at worst, {pair.failed} of {len(pair.waits):,} failed"
        figure += f"; {pair.over_limit} refused by a limit"
        held.append(
            report(name, figure, slowest < LONGEST_WAIT and not pair.failed, f"{LONGEST_WAIT} s, none failed")
        )
    return all(held)
