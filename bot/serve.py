"""Runs the bot until it is told to stop, and waits for Discord when it cannot be reached."""

import asyncio
import gc
import itertools
import logging
import signal
import sys
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from typing import Any

import aiohttp
import discord

from bot.client import INVITE_PERMISSIONS, Tablekeeper
from bot.errors import HostError
from bot.health import Health
from bot.settings import Settings
from bot.store import open_database
from bot.store.database import PATIENCE, Database

log = logging.getLogger(__name__)

_LONGEST_WAIT = 300
_UNREACHABLE = (
    OSError,
    aiohttp.ClientError,
    discord.HTTPException,
    discord.GatewayNotFound,
    discord.ConnectionClosed,
)
_BAD_TOKEN = "Discord refused DISCORD_TOKEN. Copy a new one from the developer portal's Bot page into .env."
_FATAL_CLOSES = {
    4004: _BAD_TOKEN,
    **dict.fromkeys((4010, 4011), "Discord refused the shards. Check SHARD_COUNT."),
}


async def until_signalled(work: Coroutine[Any, Any, None]) -> None:
    """Cancels `work` once, at SIGTERM or Ctrl-C, and lets it clean up."""
    task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Not loop.add_signal_handler, which Windows lacks.
        signal.signal(
            number, lambda *_: loop.call_soon_threadsafe(lambda: task.cancelling() or task.cancel())
        )
    with suppress(asyncio.CancelledError):
        await task


async def serve(settings: Settings) -> None:
    # Heavy work runs in a thread; a short interval gives the event loop its turns promptly.
    sys.setswitchinterval(0.001)
    # By default the collector keeps scanning the imported modules and the commands in flight.
    gc.freeze()
    gc.set_threshold(5000)
    async with AsyncExitStack() as exits:
        database = await open_database(settings.database_url)
        exits.push_async_callback(database.close)
        log.info("Data is kept in %s", database.location)
        health = Health(database)
        if settings.health_port:
            await exits.enter_async_context(health.serving(settings.health_host, settings.health_port))
        for failures in itertools.count():
            reason = await _attempt(settings, database, health)
            wait = min(2 ** min(failures, 10), _LONGEST_WAIT)
            log.warning("Discord cannot be reached (%s). Trying again in %d s.", reason, wait)
            await asyncio.sleep(wait)


async def _attempt(settings: Settings, database: Database, health: Health) -> str:
    """Plays until the connection is lost for good, and says why it was."""
    bot = health.bot = Tablekeeper(database, shard_count=settings.shard_count, shard_ids=settings.shard_ids)
    try:
        async with bot:
            await bot.login(settings.token)
            invite = discord.utils.oauth_url(bot.application_id or 0, permissions=INVITE_PERMISSIONS)
            log.info("Invite the bot to a server with %s", invite)
            try:
                await bot.connect()
            finally:
                await bot.traffic.drain(PATIENCE + 3)
    except discord.LoginFailure:
        raise HostError(_BAD_TOKEN) from None
    except _UNREACHABLE as error:
        if isinstance(error, discord.ConnectionClosed) and error.code in _FATAL_CLOSES:
            raise HostError(_FATAL_CLOSES[error.code]) from None
        return str(error)[:200] or type(error).__name__
    return "the connection was closed"
