"""Clears the receipts of replies that have gone out, a second's worth at a time."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from discord.ext import commands, tasks

from bot.interactions.shared_client import SharedClient
from bot.store.database import Unavailable, Unconfirmed

log = logging.getLogger(__name__)


class Upkeep(commands.Cog):
    def __init__(self, bot: SharedClient) -> None:
        self.bot = bot

    async def cog_load(self) -> None:
        self.clear_receipts.start()

    async def cog_unload(self) -> None:
        self.clear_receipts.cancel()
        await self.clear_receipts()

    @tasks.loop(seconds=1)
    async def clear_receipts(self) -> None:
        with attempted():
            await self.bot.notices.flush(self.bot.database)


@contextmanager
def attempted() -> Iterator[None]:
    try:
        yield
    except (Unavailable, Unconfirmed) as error:
        log.warning("Upkeep will be tried again; the database failed: %s", error)
    except Exception:  # It would end the loop for good.
        log.exception("Upkeep failed, and will be tried again")
