"""Gets an answer to Discord: in time, to the right audience, and by the channel if need be."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, Literal, TypeVar

import aiohttp
import discord

from bot.cards.card import Card, Form, news
from bot.cards.message import as_edit, as_message, as_modal, further_pings, in_parts
from bot.cards.system_messages import TOO_SLOW_FOR_FORM, late
from bot.interactions.deadlines import DEADLINE, PlaceInQueue, patience, waited_for
from bot.store.receipts import Posted

log = logging.getLogger(__name__)

T = TypeVar("T")

# Deferring costs a request and fixes who sees the reply, so it waits until the answer is running late.
DEFER_AFTER = 1.5
_LARGE_FILE = 200_000  # A slow line would not get it to Discord by the deadline.
_ALREADY_ACKNOWLEDGED, _UNKNOWN_INTERACTION = 40060, 10062
FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)


class Reply:
    def __init__(
        self, interaction: discord.Interaction[Any], turn: PlaceInQueue | None, *, private: bool
    ) -> None:
        self.posted: Posted | None = None  # The new message that holds the result's buttons.
        self.fight_cards: list[tuple[Posted, Card]] = []
        self._message: int | None = None  # The one last sent.
        self._interaction, self._turn, self._private = interaction, turn, private
        self._response = interaction.response
        self._state: Literal["fresh", "thinking", "open", "dead", "answered elsewhere"] = "fresh"
        self._arrived, self._came_expired = time.monotonic(), False
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._run_late)

    async def send(self, cards: Sequence[Card], *, saved: bool = False) -> bool:
        """True if the card that holds the result reached its readers."""
        await self._stop_waiting()
        result, told = news(cards), False
        if self._state == "fresh" and result.file and len(result.file.data) > _LARGE_FILE:
            await self._defer()
        for card in cards:
            self._message = None
            arrived = [
                await self._send_part(part, saved, needed=card is result or not card.replaces)
                for part in in_parts(card)
            ]
            posted = self._place_of(card) if arrived[-1] else None
            if card is result:
                told, self.posted = arrived[0], posted if card.has_undo or not card.replaces else None
            if posted and card.fight_page is not None:
                self.fight_cards.append((posted, card))
            for pings in further_pings(card):
                await self._send_part(pings, saved, needed=True)
        return told

    def _place_of(self, card: Card) -> Posted | None:
        channel, pressed = self._interaction.channel_id, self._interaction.message
        message = self._message or (pressed.id if pressed and card.replaces else None)
        return Posted(channel, message) if channel and message else None

    async def ask(self, form: Form) -> None:
        await self._stop_waiting()
        if self._state != "fresh":
            await self.send([TOO_SLOW_FOR_FORM])
            return
        try:
            await _first_response(lambda: self._response.send_modal(as_modal(form)))
        except FAILURES as error:
            self._give_up(error)

    def _run_late(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _stop_waiting(self) -> None:
        self._timer.cancel()
        if self._turn:
            self._turn.start_clock()
        if self._deferring:
            await self._deferring

    async def _defer(self) -> None:
        pressed = self._interaction.message is not None  # A press can be deferred without a placeholder.
        try:
            await _first_response(lambda: self._response.defer(ephemeral=self._private, thinking=not pressed))
        except FAILURES as error:
            if _code(error) != _ALREADY_ACKNOWLEDGED:
                self._give_up(error)
                return
            if not pressed and not await self._placeholder_shows():
                self._state = "answered elsewhere"
                return
        self._state = "open" if pressed else "thinking"

    async def _placeholder_shows(self) -> bool:
        """Tells a retry of our own defer from a second delivery of an answered command."""
        with suppress(*FAILURES):
            async with asyncio.timeout(DEADLINE):
                return (await self._interaction.original_response()).flags.loading
        return True

    async def _send_part(self, card: Card, saved: bool, *, needed: bool) -> bool:
        """A card that is not `needed` only tidies an old one, and is not worth a message in the channel."""
        if self._state == "answered elsewhere":
            return False
        if self._state != "dead":
            try:
                await self._through_interaction(card)
            except FAILURES as error:
                if _code(error) != _ALREADY_ACKNOWLEDGED:
                    self._give_up(error)
                    return needed and await self._through_channel(card, saved)
                # A retried request had in fact landed, or the event is a repeat, which never saves.
                self._state = "open" if saved else "answered elsewhere"
            return True
        return needed and await self._through_channel(card, saved)

    async def _through_interaction(self, card: Card) -> None:
        fresh, turn = self._state == "fresh", self._turn if card.replaces else None
        if fresh and turn:
            await _first_response(lambda: self._response.edit_message(**as_edit(card)))
        elif fresh:
            sent = await _first_response(
                lambda: self._response.send_message(**as_message(card), ephemeral=card.private)
            )
            self._message = sent.message_id
        elif turn:
            async with turn.while_held():
                await self._interaction.edit_original_response(**as_edit(card))
        else:
            async with asyncio.timeout(patience(card)):
                self._message = (await self._follow_up(card)).id
        self._state = "open"

    async def _follow_up(self, card: Card) -> discord.Message:
        interaction = self._interaction
        if self._state == "thinking":
            if card.private == self._private and not card.pings:
                return await interaction.edit_original_response(**as_edit(card))
            # A follow-up would take the placeholder's place and audience, and an edit pings nobody.
            await interaction.delete_original_response()
        return await interaction.followup.send(**as_message(card), ephemeral=card.private, wait=True)

    async def _through_channel(self, card: Card, saved: bool) -> bool:
        interaction, message = self._interaction, self._interaction.message
        private = card.private or (card.replaces and message is not None and message.flags.ephemeral)
        # A roll that came expired was replayed after an outage, and its player has long since rolled again.
        if private or interaction.channel_id is None or (self._came_expired and not saved):
            return False
        channel = interaction.client.get_partial_messageable(interaction.channel_id)
        post = late(card, interaction.user.display_name)
        try:
            self._message = (await waited_for(channel.send(**as_message(post)), patience(card))).id
        except FAILURES as error:
            log.warning(
                "Could not post in channel %s either: %s", interaction.channel_id, str(error) or "no answer"
            )
            return False
        return True

    def _give_up(self, error: Exception) -> None:
        self._state = "dead"
        self._came_expired = (
            _code(error) == _UNKNOWN_INTERACTION and time.monotonic() - self._arrived < DEADLINE
        )
        # Not the error's text: aiohttp's holds the address, and with it the interaction's token.
        log.warning(
            "Could not answer interaction %s: %s %s", self._interaction.id, type(error).__name__, _code(error)
        )


async def _first_response(respond: Callable[[], Awaitable[T]]) -> T:
    """Only one response can ever land, so a second try is safe, and tells whether the first did."""
    with suppress(aiohttp.ClientConnectionError, TimeoutError):  # discord.py does not retry these.
        async with asyncio.timeout(DEADLINE):
            return await respond()
    async with asyncio.timeout(DEADLINE):
        return await respond()


def _code(error: Exception) -> int:
    return error.code or error.status if isinstance(error, discord.HTTPException) else 0
