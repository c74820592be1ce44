"""The hourly work: forgetting servers that removed the bot, and rows whose time is up."""

import logging
import time
from email.utils import parsedate_to_datetime

import aiohttp
import discord
from discord.ext import commands, tasks
from discord.http import Route

from bot.host.upkeep import attempted
from bot.interactions.shared_client import SharedClient
from bot.store import retention

log = logging.getLogger(__name__)

_PATIENCE = aiohttp.ClientTimeout(total=10)


async def discords_time() -> int | None:
    """Nothing is deleted by this machine's clock alone, which may be wrong by any amount."""
    try:
        async with aiohttp.request("GET", Route("GET", "/gateway").url, timeout=_PATIENCE) as response:
            return int(parsedate_to_datetime(response.headers.get("Date", "")).timestamp())
    except (aiohttp.ClientError, OSError, ValueError) as error:
        log.warning("Discord did not give the time (%s), so old data waits an hour.", type(error).__name__)
        return None


class Tidying(commands.Cog):
    def __init__(self, bot: SharedClient) -> None:
        self.bot = bot

    async def cog_unload(self) -> None:
        self.tidy.cancel()

    @tasks.loop(hours=1)
    async def tidy(self) -> None:
        database, due = self.bot.database, []
        with attempted():
            await self.bot.deletions.resume()
        if now := await discords_time():
            with attempted():
                due = await retention.review(database, self._application, self._is_in, now)
        if self.tidy.current_loop == 0:
            log.info("Ready. Servers: %d", len(self.bot.guilds))
        if now:
            with attempted():
                await retention.prune(database, min(now, int(time.time())))  # Rows bear this machine's time.
                for server in (server for server in due if self._is_in(server) is False):
                    await self.bot.deletions.purge(server, now)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self.tidy.is_running():
            self.tidy.start()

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
