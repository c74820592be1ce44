"""How long Discord may take. Left alone, discord.py waits five minutes for each of five tries."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from bot.cards.card import Card

T = TypeVar("T")

DEADLINE = 3  # Discord takes no first response after this.
_LATER_MESSAGE = 10
_SLOW_UPLOAD = 50_000  # Bytes a second.


def patience(card: Card) -> float:
    """For a message that is neither a first response nor an edit of a pressed card."""
    return _LATER_MESSAGE + (len(card.file.data) / _SLOW_UPLOAD if card.file else 0)


async def waited_for(request: Coroutine[Any, Any, T], seconds: float) -> T:
    """Stops waiting without cancelling, for a request that is made with the bot's token.

    If one of those is cancelled during a global rate limit, discord.py never sends another.
    """
    task = asyncio.create_task(request)
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    if not (await asyncio.wait([task], timeout=seconds))[0]:
        raise TimeoutError
    return task.result()


class PlaceInQueue:
    """A press's turn to edit its card. However slow Discord is, it ends soon after the answer is ready."""

    def __init__(self, lock: asyncio.Lock) -> None:
        self._lock, self._held = lock, False
        self._timer: asyncio.TimerHandle | None = None

    async def __aenter__(self) -> None:
        self._held = await self._lock.acquire()

    async def __aexit__(self, *_: object) -> None:
        self._end()

    def start_clock(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(DEADLINE, self._end)

    def while_held(self) -> asyncio.Timeout:
        """An edit that was sent any later could overwrite the next press's."""
        if not (self._held and self._timer):
            raise TimeoutError
        return asyncio.timeout_at(self._timer.when())

    def _end(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._held:
            self._held = False
            self._lock.release()
