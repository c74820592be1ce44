"""Paces gateway logins. Discord resets the token of a bot that uses up its daily allowance."""

import asyncio
import logging
import time

import discord

log = logging.getLogger(__name__)

_RESERVE = 10


def pause(total: int, remaining: int, seconds_to_reset: float) -> float:
    """None while half the allowance is left; after that, long enough for the rest to last the day."""
    return 0 if remaining > total // 2 else seconds_to_reset / max(1, remaining - _RESERVE)


class Logins:
    """Asks Discord for the count, so it holds across crashes and across processes."""

    def __init__(self) -> None:
        self._not_before: float | None = None

    async def wait(self, client: discord.AutoShardedClient) -> None:
        # discord.py cancels a slow login and starts another, so a wait under way must be remembered.
        if self._not_before is None:
            limits = await client.fetch_session_start_limits()
            seconds = pause(limits.total, limits.remaining, limits.reset_after / 1000)
            self._not_before = time.monotonic() + seconds
            if seconds:
                log.warning("Only %d logins are left today. Waiting %.0f s.", limits.remaining, seconds)
        await asyncio.sleep(self._not_before - time.monotonic())
        self._not_before = None
