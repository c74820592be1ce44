"""Runs the bot until it is told to stop, and waits for Discord when it cannot be reached."""

import asyncio
import gc
import logging
import os
import signal
import ssl
import sys
import time
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from typing import Any

import aiohttp
import discord

from bot.errors import HostError
from bot.host.client import INVITE_PERMISSIONS, Tablekeeper, import_cogs
from bot.host.config import Config
from bot.host.monitor import Monitor
from bot.host.upkeep import HourlyUpkeep
from bot.store.database import PATIENCE
from bot.store.engines import claims, open_database, sqlite_path

log = logging.getLogger(__name__)

_LONGEST_WAIT = 300
_UNREACHABLE = (
    OSError,
    aiohttp.ClientError,
    discord.HTTPException,
    discord.GatewayNotFound,
    discord.ConnectionClosed,
    RecursionError,  # discord.py retries a shard's first connection by calling itself.
)
_BAD_TOKEN = "Discord refused DISCORD_TOKEN. Copy a new one from the developer portal's Bot page into .env."
_NO_CERTIFICATES = (
    "This Python has no root certificates, so it cannot tell that it is talking to Discord. On macOS, run "
    "Install Certificates.command in Python's folder under Applications. On Linux, install ca-certificates."
)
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


async def serve(config: Config) -> None:
    # By default the collector keeps scanning the imported modules and the commands in flight.
    import_cogs()
    sys.path_importer_cache.clear()  # Its listings of folders are hardly needed again.
    gc.collect()
    gc.freeze()
    # The first number is more than a burst of commands allocates. The others bring a full collection soon
    # after a larger one, since only that frees the spare objects which Python keeps for reuse.
    gc.set_threshold(10_000, 1, 1)
    async with AsyncExitStack() as exits:
        database = await open_database(config.database_url)
        exits.push_async_callback(database.close)
        if not sqlite_path(config.database_url):  # An SQLite file has a lock that says the same.
            await exits.enter_async_context(claims.held(database, str(config.shard_ids)))
        monitor = Monitor(database)
        if config.health_port:
            await exits.enter_async_context(monitor.serving(config.health_host, config.health_port))
        wait = 0
        while True:
            bot = Tablekeeper(database, shard_count=config.shard_count, shard_ids=config.shard_ids)
            monitor.bot, began = bot, time.monotonic()
            reason = await _attempt(bot, config.token)
            wait = 1 if time.monotonic() - began > _LONGEST_WAIT else min(2 * wait or 1, _LONGEST_WAIT)
            log.warning("Discord cannot be reached (%s). Trying again in %d s.", reason, wait)
            await asyncio.sleep(wait)


async def _attempt(bot: Tablekeeper, token: str) -> str:
    """Plays until the connection is lost for good, and says why it was."""
    try:
        async with bot:
            await bot.login(token)
            await bot.add_cog(HourlyUpkeep(bot))
            log.info("Data is kept in %s", bot.database.location)
            invite = discord.utils.oauth_url(bot.application_id or 0, permissions=INVITE_PERMISSIONS)
            log.info("Invite the bot to a server with %s", invite)
            await _play(bot)
    except discord.LoginFailure:
        raise HostError(_BAD_TOKEN) from None
    except aiohttp.ClientConnectorCertificateError as error:
        if not _has_certificates():
            raise HostError(_NO_CERTIFICATES) from None
        return (
            f"its certificate was refused; check this machine's clock and network: {error.certificate_error}"
        )
    except _UNREACHABLE as error:
        if isinstance(error, discord.ConnectionClosed) and error.code in _FATAL_CLOSES:
            raise HostError(_FATAL_CLOSES[error.code]) from None
        return str(error)[:200] or type(error).__name__
    return "the connection was closed"


def _has_certificates() -> bool:
    folder = ssl.get_default_verify_paths().capath  # Its certificates are not counted until they are needed.
    return bool(ssl.create_default_context().cert_store_stats()["x509_ca"] or (folder and os.listdir(folder)))


async def _play(bot: Tablekeeper) -> None:
    # In a task of its own, because discord.py swallows a cancellation that comes while it reconnects.
    connection = asyncio.create_task(bot.connect())
    try:
        await asyncio.shield(connection)
    finally:
        await bot.traffic.drain(PATIENCE + 3)
        connection.cancel()
        # Closing the bot unloads its commands first, so nothing more may arrive by then.
        await asyncio.gather(*(shard.disconnect() for shard in bot.shards.values()), return_exceptions=True)
        await bot.traffic.drain(3)
