"""Paces gateway logins. Discord resets the token of a bot that uses up its daily allowance."""

import asyncio
import logging
import time

import discord

log = logging.getLogger(__name__)

_RESERVE = 10


def pause(total: int, remaining: int, seconds_to_reset: float) -> float:
    """No pause while half the allowance is left; after that, long enough for the rest to last the day."""
    return 0 if remaining > total // 2 else seconds_to_reset / max(1, remaining - _RESERVE)


class Logins:
    """Asks Discord for the count, so it holds across crashes and across processes."""

    def __init__(self) -> None:
        self._not_before, self._waiting = 0.0, False
        self._waited_at: int | None = None  # How many logins were left.

    async def wait(self, client: discord.AutoShardedClient) -> None:
        # A long wait outlasts discord.py's patience or the connection. The next attempt must not begin anew.
        limits = await client.fetch_session_start_limits()
        if not self._waiting and limits.remaining != self._waited_at:
            seconds = pause(limits.total, limits.remaining, limits.reset_after / 1000)
            self._not_before, self._waited_at = time.monotonic() + seconds, limits.remaining
            if seconds:
                log.warning("Only %d logins are left today. Waiting %.0f s.", limits.remaining, seconds)
        self._waiting = True
        await asyncio.sleep(self._not_before - time.monotonic())
        self._waiting = False
