"""Tells Discord of the commands when they have changed. Meanwhile those that it already has are served."""

import asyncio
import logging
from typing import Any

import aiohttp
import discord

from bot.interactions.internals import registered_commands
from bot.interactions.shared_client import SharedClient

log = logging.getLogger(__name__)

_LONGEST_WAIT = 15 * 60
# Discord adds these, or works them out from other fields.
_NOT_OURS = ("id", "application_id", "version", "default_permission", "dm_permission")
_DAILY_LIMIT = 30034


async def register(bot: SharedClient) -> None:
    """Keeps trying, since a limit passes and the portal can be put right while the bot runs."""
    wait = 0.0
    while True:
        try:
            return await _register_if_changed(bot)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            wait = max(min(2 * wait or 1, _LONGEST_WAIT), _asked_to_wait(error))
            log.warning(
                "The commands were not registered. %s Earlier ones still work. Trying again in %d s.",
                _cause(bot, error),
                wait,
            )
            await asyncio.sleep(wait)


async def _register_if_changed(bot: SharedClient) -> None:
    ours = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    if _by_name(await registered_commands(bot)) != _by_name(ours):
        await bot.tree.sync()
        log.info("Registered %d commands", len(ours))


def _by_name(commands: list[Any]) -> dict[tuple[int, str], object]:
    return {(command["type"], command["name"]): _essence(command) for command in commands}


def _essence(value: object) -> object:
    """Discord leaves out what is empty or false, gives permissions as text, and may reorder numbers."""
    if isinstance(value, dict):
        return {
            key: _essence(part)
            for key, part in value.items()
            if key not in _NOT_OURS and (part or type(part) in (int, float))
        }
    if isinstance(value, list):
        return sorted(value) if all(isinstance(part, int) for part in value) else list(map(_essence, value))
    return str(value)


def _asked_to_wait(error: Exception) -> float:
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, discord.HTTPException) else ""
    return float(asked) if asked.replace(".", "", 1).isdecimal() else 0


def _cause(bot: SharedClient, error: Exception) -> str:
    if not isinstance(error, discord.HTTPException):
        return f"Discord cannot be reached ({str(error)[:200] or type(error).__name__})."
    if error.code == _DAILY_LIMIT:
        return "Discord's daily limit on new commands is used up."
    if error.status == 429:
        return "Discord is limiting how often this bot or this machine's address may ask (429)."
    said, app = f"Discord said: {' '.join(str(error).split())[:400]}.", bot.application
    if error.status == 400 and app and not (app.guild_integration_config and app.user_integration_config):
        return f"{said} Tick both User Install and Guild Install on the developer portal's Installation page."
    return said
