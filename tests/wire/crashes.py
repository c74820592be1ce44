"""kill -9 at random moments under a stream of damage. The tests do it a few times, the benchmark 100."""

import asyncio
import json
import random
import signal
from collections import Counter

from tests.wire.game import hit, seat_golem
from tests.wire.payloads import snowflake
from tests.wire.waiting import until


async def kill_repeatedly(discord, bot, times):
    """Counts the hits that were confirmed, and those that were lost, doubled or half applied."""
    referees = [await seat_golem(discord, server) for server in range(len(discord.servers))]
    hits = {}
    for _ in range(times):
        latest = await _stream_until_killed(discord, bot, referees * 2)
        hits |= latest
        await bot.start()
        for reply in list(latest.values())[-4 * len(referees) :]:  # Answered or not, Discord may repeat them.
            await discord.deliver(reply)
    assert await bot.stop() == 0
    stored = Counter(reason for (reason,) in bot.query("SELECT reason FROM events WHERE action = 'damage'"))
    confirmed = [reason for reason, reply in hits.items() if "damage to Golem" in reply.ever_public]
    taken = [json.loads(sheet).get("damage", {}) for (sheet,) in bot.query("SELECT sheet FROM characters")]
    return {
        "confirmed": len(confirmed),
        "lost": sum(reason not in stored for reason in confirmed),
        "doubled": sum(count > 1 for count in stored.values()),
        "half applied": abs(sum(each.get("hull", 0) for each in taken) - stored.total()),
    }


async def _stream_until_killed(discord, bot, referees):
    hits = {}

    async def stream(referee):
        while True:
            reason = str(snowflake())
            hits[reason] = await hit(discord, referee, reason=reason)
            await hits[reason].done.wait()

    streams = [asyncio.create_task(stream(referee)) for referee in referees]
    await until(lambda: len(hits) > len(referees))
    await asyncio.sleep(random.uniform(0, 0.2))
    await bot.stop(signal.SIGKILL)
    for task in streams:
        task.cancel()
    return hits
