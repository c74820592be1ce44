"""Gets an answer to Discord: in time, to the right audience, and by the channel if need be."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import Any, Literal, NamedTuple

import aiohttp
import discord
from msgspec.structs import replace

from bot.cards.card import Card, Form, Menu, news
from bot.cards.message import (
    as_edit,
    as_message,
    as_modal,
    further_pings,
    holds_text,
    in_parts,
    keeping_place,
    plainer,
)
from bot.cards.system_messages import form_refused, late, not_shown, too_slow_for_form
from bot.interactions.deadlines import DEADLINE, PlaceInQueue, ReplyAlarms, patience, waited_for
from bot.store.receipts import Posted

log = logging.getLogger(__name__)

_LARGE_FILE = 200_000  # A slow line would not get it to Discord by the deadline.
_ALREADY_ACKNOWLEDGED, _UNKNOWN_INTERACTION = 40060, 10062
_INVALID = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
# A menu keeps its choice until its message is edited, and the same pick then sends nothing.
_EMPTY_EDIT = Card("", [], replaces=True)


class Invalid(Exception):
    """Discord, or discord.py before it, would not take a card or a form as it is."""


class checked_by_discord:
    """The fault is the bot's own, so the host's log gets the cause."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, ValueError) or (
            isinstance(error, discord.HTTPException)
            and error.status in _INVALID
            and error.code != _ALREADY_ACKNOWLEDGED
        ):
            log.error("Discord would not take a card or a form: %s", " ".join(str(error).split()))
            raise Invalid from None


class SentMessage(NamedTuple):
    """The token of the interaction that sent it can edit it for a while, even if it is private."""

    place: Posted
    token: str = ""  # It is a secret, so it is never stored.
    at: float = 0


class Reply:
    def __init__(
        self,
        interaction: discord.Interaction[Any],
        alarms: ReplyAlarms,
        turn: PlaceInQueue | None,
        *,
        private: bool,
    ) -> None:
        self.posted: SentMessage | None = None  # The new message that holds the result's buttons.
        self.fight_cards: list[tuple[list[SentMessage], Card]] = []
        self.menus: list[SentMessage] = []  # The messages that were given one.
        self.holds_choice = "values" in (interaction.data or {})  # A menu was used, and is not yet reset.
        self._messages: list[SentMessage] = []  # Those that hold the text of the card being sent.
        self._interaction, self._turn, self._private = interaction, turn, private
        # interaction.response makes a reference cycle, which keeps each command's objects until a collection.
        self._response = discord.InteractionResponse(interaction)
        self._state: Literal["fresh", "thinking", "open", "dead", "answered elsewhere"] = "fresh"
        self._arrived, self._came_expired = time.monotonic(), False
        self._was_invalid = False
        self._deferring: asyncio.Task[None] | None = None
        self._alarms = alarms
        alarms.running_late.set(self._run_late)

    @property
    def can_follow_up(self) -> bool:
        """It has been answered, and a private message can still reach its user."""
        return self._state == "open"

    async def send(self, cards: Sequence[Card], *, saved: bool = False) -> bool:
        """True if the card that holds the result reached its readers."""
        await self._stop_waiting()
        result, told, pressed = news(cards), False, self._interaction.message
        if self._state == "fresh" and result.file and len(result.file.data) > _LARGE_FILE:
            await self._defer()
        if (
            pressed and not pressed.flags.ephemeral
        ):  # An old public sheet may be of an NPC who is hidden again.
            cards = [replace(one, replaces=False) if one.private and one.replaces else one for one in cards]
            result = news(cards)
        if self.holds_choice and not any(card.replaces for card in cards):
            await self._send_part(_EMPTY_EDIT, saved, needed=False)
        self.holds_choice = False
        for card in cards:
            self._messages = []
            needed = card is result or not card.replaces
            # What takes a private message's place is private, and so is any message that it runs on into.
            shown = (
                replace(card, private=True) if card.replaces and pressed and pressed.flags.ephemeral else card
            )
            arrived = [await self._send_part(part, saved, needed=needed) for part in in_parts(shown)]
            messages = self._messages if arrived[-1] else []
            if card is result:
                told = arrived[0]
                self.posted = messages[-1] if messages and (not card.replaces or card.has_undo) else None
            if messages and card.fight_page is not None:
                self.fight_cards.append((messages, card))
            if Menu in map(type, card.controls):
                self.menus += messages[-1:]
            for pings in further_pings(card):
                await self._send_part(pings, saved, needed=True)
        return told

    def _note(self, card: Card, message: int | None) -> None:
        """A message of nothing but pings is no part of the card."""
        if message and (channel := self._interaction.channel_id) and (card.lines or not card.pings):
            self._messages.append(
                SentMessage(Posted(channel, message), self._interaction.token, self._arrived)
            )

    async def ask(self, form: Form) -> None:
        await self._stop_waiting()
        if self._state != "fresh":
            await self.send([too_slow_for_form()])
            return
        try:
            with checked_by_discord():
                await self._alarms.first_response(lambda: self._response.send_modal(as_modal(form)))
        except Invalid:
            self._was_invalid = True
            await self.send([form_refused()])
        except FAILURES as error:
            self._give_up(error)

    def _run_late(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _stop_waiting(self) -> None:
        self._alarms.running_late.call_off(self._run_late)
        if self._turn:
            self._turn.start_clock()
        if self._deferring:
            await self._deferring

    async def _defer(self) -> None:
        pressed = self._interaction.message is not None  # A press can be deferred without a placeholder.
        try:
            await self._alarms.first_response(
                lambda: self._response.defer(ephemeral=self._private, thinking=not pressed)
            )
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
        try:
            return await self._by_any_route(card, saved, needed=needed)
        except Invalid:
            self._was_invalid = True
        if parts := plainer(card):
            return all([await self._send_part(part, saved, needed=needed) for part in parts])
        with suppress(Invalid):
            await self._by_any_route(not_shown(), saved, needed=needed)
        return False

    async def _by_any_route(self, card: Card, saved: bool, *, needed: bool) -> bool:
        if self._state == "answered elsewhere":
            return False
        if self._state != "dead":
            try:
                with checked_by_discord():
                    await self._through_interaction(card)
            except FAILURES as error:
                if _code(error) != _ALREADY_ACKNOWLEDGED:
                    self._give_up(error)
                    return needed and await self._through_channel(card, saved)
                if self._was_invalid and self._state == "fresh":  # The refused response was the one allowed.
                    self._state = "open"
                    return await self._by_any_route(card, saved, needed=needed)
                # A retried request had in fact landed, or the event is a repeat, which never saves.
                self._state = "open" if saved else "answered elsewhere"
                if card.replaces and self._interaction.message:
                    self._note(card, self._interaction.message.id)
            return True
        return needed and await self._through_channel(card, saved)

    async def _through_interaction(self, card: Card) -> None:
        fresh, pressed = self._state == "fresh", self._interaction.message
        if card.replaces and pressed and self._turn:
            edit = partial(self._as_edit, card, pressed)
            if fresh:
                await self._alarms.first_response(lambda: self._response.edit_message(**edit()))
            else:
                async with self._turn.while_held():
                    await self._interaction.edit_original_response(**edit())
            self._note(card, pressed.id)
        elif fresh:
            self._note(card, await self._alarms.first_response(lambda: self._first_message(card)))
        else:
            async with asyncio.timeout(patience(card)):
                self._note(card, (await self._follow_up(card)).id)
        self._state = "open"

    def _as_edit(self, card: Card, pressed: discord.Message) -> dict[str, Any]:
        if card is _EMPTY_EDIT:
            return {}
        return as_edit(in_pressed_place(card, self._interaction), over_text=holds_text(pressed))

    async def _first_message(self, card: Card) -> int | None:
        message = as_message(card)
        sent = await self._response.send_message(**message, ephemeral=card.private)
        if card.controls:  # A view and its buttons refer to each other, and so would wait for a collection.
            message["view"].clear_items()
        return sent.message_id

    async def _follow_up(self, card: Card) -> discord.Message:
        interaction = self._interaction
        if self._state == "thinking":
            if card.private == self._private and not card.pings:
                return await interaction.edit_original_response(**as_edit(card))
            # A follow-up would take the placeholder's place and audience, and an edit pings nobody.
            await interaction.delete_original_response()
            self._state = "open"
        return await interaction.followup.send(**as_message(card), ephemeral=card.private, wait=True)

    async def _through_channel(self, card: Card, saved: bool) -> bool:
        interaction = self._interaction
        # A roll that came expired was replayed after an outage, and its player has long since rolled again.
        if card.private or interaction.channel_id is None or (self._came_expired and not saved):
            return False
        channel = interaction.client.get_partial_messageable(interaction.channel_id)
        post = late(card, interaction.user.display_name)
        try:
            with checked_by_discord():
                self._note(card, (await waited_for(channel.send(**as_message(post)), patience(card))).id)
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


def in_pressed_place(card: Card, interaction: discord.Interaction[Any]) -> Card:
    """For a card that is to redraw the interaction's own message."""
    pressed = str(dict(interaction.data or {}).get("custom_id"))
    return keeping_place(card, interaction.message, pressed) if interaction.message else card


def _code(error: Exception) -> int:
    return error.code or error.status if isinstance(error, discord.HTTPException) else 0
