"""The work that no command asks for: clearing receipts, landing overdue rolls, and forgetting old data."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from functools import partial

import aiohttp
import discord
from discord.ext import commands, tasks

from bot.interactions.internals import api_address
from bot.interactions.shared_client import SharedClient
from bot.play import rolls, upgrading
from bot.play.scene import Caller, Scene
from bot.rights import Right
from bot.store import retention
from bot.store.database import DatabaseFailed
from bot.store.pacing import Pacer

log = logging.getLogger(__name__)

_PATIENCE = aiohttp.ClientTimeout(total=10)


async def discords_time() -> int | None:
    """Nothing is deleted by this machine's clock alone, which may be wrong by any amount."""
    try:
        async with aiohttp.request("GET", api_address("/gateway"), timeout=_PATIENCE) as response:
            return int(parsedate_to_datetime(response.headers.get("Date", "")).timestamp())
    except (aiohttp.ClientError, OSError, ValueError) as error:
        log.warning("Discord did not give the time (%s), so old data waits an hour.", type(error).__name__)
        return None


class HourlyUpkeep(commands.Cog):
    """It asks Discord for the time, so the practice table does without it."""

    def __init__(self, bot: SharedClient) -> None:
        self.bot = bot

    async def cog_unload(self) -> None:
        self.review.cancel()

    @tasks.loop(hours=1)
    async def review(self) -> None:
        database, due = self.bot.database, []
        with attempted():
            await self.bot.deletions.resume()
        if now := await discords_time():
            with attempted():
                due = await retention.review(database, self._application, self._is_in, now)
        if self.review.current_loop == 0:
            log.info("Ready. Servers: %d", len(self.bot.guilds))
        if now:
            agreed = min(now, int(time.time()))  # Rows bear this machine's time.
            with attempted():
                await self.land_overdue_rolls(agreed)
                await retention.prune(database, agreed)
                for server in (server for server in due if self._is_in(server) is False):
                    await self.bot.deletions.purge(server, now)

    async def land_overdue_rolls(self, now: int) -> None:
        steps = Pacer(self.bot.database)
        for server, card in await retention.overdue_rolls(self.bot.database, now):
            if self._is_in(server) is None:  # Another process has that server, and its fights' cards.
                continue
            scene = Scene(self.bot, Caller(server), Right.ANYONE)
            with attempted():
                async with steps.paced():
                    await upgrading.play(scene, partial(rolls.land_overdue, scene, card, now), writes=True)
                if scene.has_fights:
                    self.bot.redraws.changed(server, scene.trail.latest, ())

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self.review.is_running():
            self.review.start()

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """discord.py reports an outage as on_guild_unavailable, never as this."""
        now = await discords_time()
        if not self.bot.get_guild(guild.id):  # It may have been invited back meanwhile.
            with attempted():
                await retention.mark_removed(self.bot.database, guild.id, self._application, now)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        with attempted():
            await retention.mark_returned(self.bot.database, guild.id, self._application)

    @property
    def _application(self) -> int:
        return self.bot.application_id or 0

    def _is_in(self, server: int) -> bool | None:
        shard = self.bot.get_shard((server >> 22) % (self.bot.shard_count or 1))
        if shard is None or shard.is_closed() or not self.bot.is_ready():
            return None
        return self.bot.get_guild(server) is not None  # A server in an outage stays in the cache.


class ClearingReceipts(commands.Cog):
    """Notes in their receipts which replies have reached Discord.

    It does so often, since those that wait take memory, and after a crash would each get a needless notice.
    """

    def __init__(self, bot: SharedClient) -> None:
        self.bot = bot

    async def cog_load(self) -> None:
        self.clear_receipts.start()

    async def cog_unload(self) -> None:
        self.clear_receipts.cancel()
        await self.clear_receipts()

    @tasks.loop(seconds=0.25)
    async def clear_receipts(self) -> None:
        with attempted():
            await self.bot.notices.flush(self.bot.database)


@contextmanager
def attempted() -> Iterator[None]:
    try:
        yield
    except DatabaseFailed as error:
        log.warning("Upkeep will be tried again; the database failed: %s", error)
    except Exception:  # It would end the loop for good.
        log.exception("Upkeep failed, and will be tried again")
