"""Puts a handler's doubt to its user, and runs the handler again when they answer."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

import discord
import msgspec
from msgspec.structs import replace

from bot.cards.card import Answer, Card, in_place
from bot.cards.questions import MOST_MEANINGS, answered_card, over_card, question_card
from bot.interactions.internals import saved_attachment, saved_user
from bot.interactions.posted import edited
from bot.interactions.shared_client import Interaction
from bot.play import upgrading
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import questions
from bot.store.questions import Waiting
from bot.store.receipts import Posted
from rules.doubts import Doubt, answered
from rules.errors import Refusal
from rules.messages import say

Handler = Callable[..., Awaitable[Answer]]


class Unanswered(Exception):
    """A handler stopped at a doubt. It is asked once the handler's transaction has been rolled back."""

    def __init__(self, identity: int, waiting: Waiting, doubt: Doubt) -> None:
        labels = tuple(doubt.labels[: MOST_MEANINGS + 1])
        self.identity, self.waiting = identity, replace(waiting, question=doubt.question, labels=labels)

    async def asked(self, stopped: Scene) -> Card:
        scene = Scene(stopped.services, stopped.caller, Right.ANYONE)

        async def keep() -> None:
            await questions.keep(scene.store, self.identity, scene.user, scene.now, self.waiting)

        await upgrading.play(scene, keep, writes=True)
        return _card(self.identity, self.waiting)


class AnsweredBefore(Exception):
    def __init__(self, card: Card) -> None:
        self.card = card


def to_run_again(
    interaction: Interaction, scene: Scene, handler: str, arguments: Sequence[Any], options: Mapping[str, Any]
) -> Waiting:
    message = interaction.message
    return Waiting(
        handler,
        list(map(_kept, arguments)),
        {name: _kept(value) for name, value in options.items()},
        command=interaction.command.qualified_name if interaction.command else None,
        pressed=Posted(scene.channel, message.id) if message and not message.flags.ephemeral else None,
        pressed_footer=scene.caller.pressed_footer,
    )


class Answering:
    """The press of one of a question's buttons."""

    waiting: Waiting

    def __init__(self, interaction: Interaction, identity: int, presses: int, place: int) -> None:
        self._interaction, self._identity = interaction, identity
        self._presses, self._place = presses, place
        self.redrawn: Posted | None = None

    async def run_again(self, scene: Scene, handler: Handler) -> Answer:
        if not (waiting := await questions.read(scene.store, self._identity, scene.user, scene.now)):
            raise AnsweredBefore(over_card())
        if waiting.presses != self._presses:  # A second tap, after the first led to a question.
            raise AnsweredBefore(_card(self._identity, waiting))
        self._label = waiting.labels[self._place]
        self.waiting, answers = waiting, (*waiting.answers, {waiting.question: self._label})
        scene.caller = replace(scene.caller, pressed_footer=waiting.pressed_footer)
        options = {name: _restored(self._interaction, value) for name, value in waiting.options.items()}
        arguments = [_restored(self._interaction, value) for value in waiting.arguments]
        with answered(*answers) as used:
            try:
                result = await handler(scene, *arguments, **options)
            except Doubt as doubt:
                standing = tuple(answers[place] for place in sorted(used))
                waiting = replace(waiting, answers=standing, presses=waiting.presses + 1)
                raise Unanswered(self._identity, waiting, doubt) from None
        if len(used) < len(answers):  # If the one who was chosen has gone, the name now means another.
            raise Refusal(say("Things have changed since I asked, so nothing was done. Type it again."))
        return result

    async def use_up(self, scene: Scene) -> None:
        """In the command's own transaction, so that the two are saved together or not at all."""
        if not scene.writing:
            await scene.begin()
            scene.asker.require(Right.ANYONE)  # Nothing but their own question is written.
        if not await questions.use_up(scene.store, self._identity):
            raise AnsweredBefore(over_card())

    async def placed(self, cards: Sequence[Card]) -> list[Card]:
        """A card that takes the place of the pressed one means the one before the question.

        Where that cannot be edited, as a private one cannot, the card is a new message.
        """
        placed, pressed = [answered_card(self._label)], self.waiting.pressed
        for card in cards:
            if not card.replaces:
                placed.append(card)
            elif pressed and await edited(self._interaction.client, pressed, card, None, 0):
                self.redrawn = pressed if card.has_undo else None
            else:
                placed.append(replace(card, replaces=False, private=card.private or not pressed))
        return placed


def _card(identity: int, waiting: Waiting) -> Card:
    card = question_card(waiting.question, waiting.labels, waiting.handler, identity, waiting.presses)
    return in_place(card) if waiting.presses else card


def _kept(value: Any) -> Any:
    """Of a file, only Discord's address for it is kept."""
    if isinstance(value, discord.Attachment):
        return {"file": value.to_dict()}
    if isinstance(value, discord.User | discord.Member):
        return {"user": {"id": str(value.id), "username": value.display_name, "bot": value.bot}}
    return msgspec.to_builtins(value)


def _restored(interaction: Interaction, kept: Any) -> Any:
    if not isinstance(kept, dict):
        return kept
    if "file" in kept:
        return saved_attachment(interaction.client, kept["file"])
    return saved_user(interaction.client, kept["user"])
