"""Edits cards that were posted earlier, such as that of an act which has been undone."""

import asyncio
import logging
import time
from collections import OrderedDict
from contextlib import suppress
from typing import NamedTuple

import discord

from bot.cards.card import Card
from bot.cards.message import as_edit, holds_text, plainer
from bot.cards.undoing import UNDONE
from bot.interactions.deadlines import DEADLINE, waited_for
from bot.interactions.reply import FAILURES, Invalid, checked_by_discord
from bot.store import receipts
from bot.store.receipts import Posted
from bot.store.servers import Store

log = logging.getLogger(__name__)

_MOST_REMEMBERED = 500
_TOKEN_LASTS = 14 * 60


class _Recent(NamedTuple):
    card: Posted
    token: str
    at: float


class PostedCards:
    """An interaction's token can edit a private card, and needs no permission, but is not for storing."""

    def __init__(self) -> None:
        self._recent: OrderedDict[int, _Recent] = OrderedDict()

    def remember(self, interaction: int, token: str, card: Posted) -> None:
        self._recent[interaction] = _Recent(card, token, time.monotonic())
        if len(self._recent) > _MOST_REMEMBERED:
            self._recent.popitem(last=False)

    async def mark_undone(
        self, client: discord.Client, store: Store, interaction: int, marked: int | None
    ) -> None:
        """Unless it is the message already `marked`. One that cannot be edited waits for its next press."""
        recent = self._recent.pop(interaction, None)
        card = recent.card if recent else await receipts.card_of(store, interaction)
        if card and card.message != marked:
            await edited(client, card, UNDONE, recent and recent.token, recent.at if recent else 0)


async def edited(client: discord.Client, posted: Posted, card: Card, token: str | None, since: float) -> bool:
    try:
        message = await _edit(client, posted, card, token, since)
        if not card.unframed and holds_text(message):  # It was last shown as plain text, which is now stale.
            await _edit(client, posted, card, token, since, over_text=True)
    except Invalid:
        parts = plainer(card)
        return len(parts) == 1 and await edited(client, posted, parts[0], token, since)
    except FAILURES as error:
        log.info("Could not edit message %s: %s", posted.message, type(error).__name__)
        return False
    return True


async def _edit(
    client: discord.Client,
    posted: Posted,
    card: Card,
    token: str | None,
    since: float,
    *,
    over_text: bool = False,
) -> discord.Message:
    """By the interaction's token while it lasts, and otherwise as the bot, which must see the channel."""
    if token and time.monotonic() - since < _TOKEN_LASTS:
        webhook = discord.Webhook.partial(client.application_id or 0, token, client=client)
        with suppress(*FAILURES), checked_by_discord():
            async with asyncio.timeout(DEADLINE):
                return await webhook.edit_message(posted.message, **as_edit(card, over_text=over_text))
    message = client.get_partial_messageable(posted.channel).get_partial_message(posted.message)
    with checked_by_discord():
        return await waited_for(message.edit(**as_edit(card, over_text=over_text)), DEADLINE)
