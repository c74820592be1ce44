"""What happens around every command and button: rights, one transaction, errors, and the reply.

A handler takes a Scene in place of the interaction, and returns what to show.
"""

import asyncio
import functools
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord

from bot.cards import system_messages
from bot.cards.card import Answer, Card, Form, news
from bot.cards.fights import fight_card
from bot.cards.rolls import brought_up_to_date
from bot.cards.undoing import undone_card
from bot.interactions import forms, posted
from bot.interactions.asking import (
    AnsweredBefore,
    Answering,
    Detour,
    Handler,
    Stopped,
    keep_form,
    to_run_again,
)
from bot.interactions.deadlines import PlaceInQueue
from bot.interactions.finishing import finished
from bot.interactions.reply import Reply, SentMessage, in_pressed_place
from bot.interactions.secrecy import confirm_if_public
from bot.interactions.shared_client import Interaction, SharedClient, caller_of
from bot.interactions.tidying import tidied
from bot.play import history, rolls, unheard, upgrading
from bot.play.scene import AlreadyDone, Caller, Scene
from bot.rights import Right
from bot.store import fight_views, receipts, retention
from bot.store.database import DatabaseFailed, Unavailable
from bot.store.receipts import Posted
from bot.store.servers import Store
from rules.allowance import OverLimit
from rules.doubts import Doubt
from rules.errors import Refusal
from rules.messages import ENGLISH, language, speak

log = logging.getLogger(__name__)

Cog = TypeVar("Cog")
P = ParamSpec("P")

_handlers: dict[str, tuple["handles", Handler]] = {}  # By the name that a question's buttons hold.


@dataclass(frozen=True)
class handles:
    """Marks a cog's method as a command's or button's handler."""

    right: Right | None = None  # With none, any member may ask, and saving needs a right to be checked.
    writes: bool = False  # Without this, a handler that turns out to need to write calls scene.begin().
    private: bool = False  # Who sees "thinking…" if the answer is slow.
    heavy: bool = False  # Costly enough to be rationed.
    button: str | None = None
    is_act: bool = True  # /undo stops at a command that saved something, unless it is a roll or an Undo.

    def __call__(
        self, method: Callable[Concatenate[Cog, Scene, P], Awaitable[Answer]]
    ) -> Callable[Concatenate[Cog, discord.Interaction[Any], P], Coroutine[Any, Any, None]]:
        async def discreetly(cog: Cog, scene: Scene, /, *arguments: Any, **options: Any) -> Answer:
            answer = await method(cog, scene, *arguments, **options)
            confirm_if_public(scene, answer, options)
            return answer

        name = method.__qualname__
        _handlers[name] = self, discreetly

        @functools.wraps(method)
        async def callback(
            cog: Cog, interaction: discord.Interaction[Any], /, *args: P.args, **options: P.kwargs
        ) -> None:
            private = self.private or bool(options.get("secret"))
            arguments, sent, detour = list[Any](args), None, None
            if interaction.type is discord.InteractionType.modal_submit:
                arguments, sent = forms.unmarked(args)
            if sent and (first := sent.first_pressed) is not None:
                detour = Detour(interaction, Posted(interaction.channel_id or 0, first) if first else None)

            async def handler(scene: Scene) -> Answer:
                tidy = await tidied(scene, interaction, options)
                try:
                    return await discreetly(cog, scene, *arguments, **tidy)
                except (Doubt, Refusal, OverLimit) as why:
                    if not (sent or isinstance(why, Doubt)):
                        raise
                    waiting = to_run_again(interaction, scene, name, arguments, tidy, detour)
                    raise Stopped(scene.id, waiting, why, sent) from None

            await run(interaction, self, handler, detour, private=private)

        callback.__dict__["handles"] = self
        return callback


async def take_answer(interaction: Interaction, name: str, identity: str, presses: str, *chosen: str) -> None:
    """Runs the handler that asked, just as if it had been called now."""
    if name not in _handlers:
        await out_of_date(interaction)
        return
    how, method = _handlers[name]
    handler = functools.partial(method, interaction.client.get_cog(name.partition(".")[0]))
    answering = Answering(interaction, int(identity), int(presses), int(chosen[-1]))
    await run(interaction, how, lambda scene: answering.run_again(scene, handler), answering, private=True)


async def reopen_form(interaction: Interaction, identity: str) -> None:
    await run(
        interaction, handles(Right.ANYONE), lambda scene: forms.reopened(scene, int(identity)), private=True
    )


async def out_of_date(interaction: Interaction) -> None:
    async def handler(scene: Scene) -> Card:
        return system_messages.out_of_date()

    await run(interaction, handles(Right.ANYONE), handler, private=True)


async def run(
    interaction: Interaction,
    how: handles,
    handler: Callable[[Scene], Awaitable[Answer]],
    detour: Detour | None = None,
    *,
    private: bool,
) -> None:
    bot = interaction.client
    if not bot.traffic.arrive(interaction.id):
        return
    turn = PlaceInQueue(bot.traffic.turn_on(interaction.message.id)) if interaction.message else None
    reply = Reply(interaction, bot.alarms, turn, private=private)
    scene = Scene(bot, caller_of(interaction), how.right, rolls.before_change)
    speak(bot.recent_languages.get(scene.channel, ENGLISH))
    async with turn or nullcontext():
        answer, saved = await _decide(interaction, scene, how, handler, detour)
        if language() != ENGLISH or scene.channel in bot.recent_languages:
            bot.recent_languages[scene.channel] = language()
        if isinstance(answer, Form):
            await reply.ask(forms.marked(answer, scene.id))
            with suppress(DatabaseFailed, Refusal):  # It can still be sent, though not edited.
                await keep_form(scene, answer)
            if reply.holds_choice and (menu := interaction.message):  # A form's interaction cannot edit it.
                sent = bot.recent_menus.get(menu.id) or SentMessage(Posted(scene.channel, menu.id))
                await posted.reset_menus(bot, sent)
            return
        told, kept, is_public = False, None, not news(answer).private
        try:
            if detour and saved:
                answer = await detour.placed(answer)
            # On a busy bot, the commands that are ready are then all worked out before any is sent. Keeping
            # like work together suits the processor's caches, and saves several percent of a check's cost.
            await asyncio.sleep(0)
            told = await reply.send(answer, saved=saved)
            for sent in reply.menus:
                bot.recent_menus[sent.place.message] = sent
            if detour and detour.redrawn:
                reply.posted = detour.redrawn
            if saved and (scene.trail.undoable or scene.trail.roll_card) and reply.posted:
                shown = scene.trail.roll_card or scene.id
                bot.recent_cards[shown] = reply.posted
                if is_public and shown == scene.id:
                    kept = reply.posted.place
                elif is_public:
                    bot.notices.moved(shown, reply.posted.place)
        finally:
            bot.notices.finished(scene.id, told=told and saved, card=kept)
            _keep_fights_true(interaction, scene, reply, saved)
    with suppress(DatabaseFailed):  # What is missed now is made up for at a later command.
        if saved and scene.trail.undone:
            undone = undone_card(scene.trail.clock_left)
            marked = interaction.message.id if interaction.message and answer[0] == undone else None
            await _edit_card_of(interaction, _reading(scene), scene.trail.undone, undone, marked)
        for view in scene.trail.outdated if saved else ():
            await _edit_card_of(interaction, _reading(scene), view.rolls[0].card, brought_up_to_date(view))
        await _catch_up(bot, scene, reply, saved)
        if scene.channel in bot.redraws.stale:
            await _show_stale_fight(interaction, scene, reply)


async def _decide(
    interaction: Interaction,
    scene: Scene,
    how: handles,
    handler: Callable[[Scene], Awaitable[Answer]],
    detour: Detour | None,
) -> tuple[Sequence[Card] | Form, bool]:
    """The answer, and whether a change was saved."""
    bot = interaction.client

    async def work() -> Sequence[Card] | Form:
        answer = await handler(scene)
        if isinstance(answer, Form):
            return answer
        answer = await finished(scene, [answer] if isinstance(answer, Card) else answer)
        if scene.writing:
            command = detour.command if detour else interaction.command and interaction.command.qualified_name
            if how.is_act and not scene.trail.acted and command:
                await history.note(scene, history.Act(f"/{command}"))
            bot.notices.telling(scene.id)
            await unheard.add_receipt(scene, f"/{command}" if command else "")
        if detour:
            await detour.use_up(scene)
        return answer

    try:
        async with bot.traffic.admit(scene.user, heavy=how.heavy):
            try:
                return await upgrading.play(scene, work, writes=how.writes), scene.writing
            except Stopped as stopped:
                return [await stopped.card(scene)], False
    except AnsweredBefore as before:
        failure = before.card
    except (Refusal, OverLimit) as refusal:
        failure = system_messages.refusal(refusal)
    except AlreadyDone:
        failure = system_messages.already_done()
    except DatabaseFailed as error:
        log.warning("The database failed: %s", error)
        failure = (
            system_messages.not_saved() if isinstance(error, Unavailable) else system_messages.unconfirmed()
        )
    except Exception:
        log.exception("Interaction %s failed", scene.id)
        failure = system_messages.bug()
    return [failure], False


async def _edit_card_of(
    interaction: Interaction, store: Store, act: int, card: Card, marked: int | None = None
) -> None:
    """Unless it is the message already `marked`. If that fails, a press on it will edit it."""
    sent = interaction.client.recent_cards.get(act)
    if not sent and (place := await receipts.card_of(store, act)):
        sent = SentMessage(place)
    if sent and sent.place.message != marked:
        is_pressed = interaction.message and interaction.message.id == sent.place.message
        await posted.edit(
            interaction.client, [sent], in_pressed_place(card, interaction) if is_pressed else card
        )


def _keep_fights_true(interaction: Interaction, scene: Scene, reply: Reply, saved: bool) -> None:
    redraws = interaction.client.redraws
    while reply.fight_cards:
        redraws.sent(scene.server, *reply.fight_cards.pop(0))
    if saved and scene.has_fights and (scene.trail.latest or scene.trail.fights):
        redraws.changed(scene.server, scene.trail.latest, scene.trail.fights)


async def _show_stale_fight(interaction: Interaction, scene: Scene, reply: Reply) -> None:
    """The card of this channel's fight could not be edited, so this reply brings a new one."""
    interaction.client.redraws.stale.discard(scene.channel)
    aside = Scene(interaction.client, Caller(scene.server), Right.ANYONE)
    if view := await upgrading.play(
        aside, lambda: fight_views.view(aside.store, scene.channel), writes=False
    ):
        await reply.send([fight_card(view)])
        _keep_fights_true(interaction, scene, reply, saved=False)


def _reading(scene: Scene) -> Store:
    """The scene's store once its transaction is over."""
    return Store(scene.services.database.reader, scene.server, scene.store.settings)


async def _catch_up(bot: SharedClient, scene: Scene, reply: Reply, saved: bool) -> None:
    """Tells of earlier replies that were lost, and cancels the purge of a server that is in use again."""
    # A failed reply cannot carry the notice, and would keep it from a next command that is already running.
    oldest = scene.oldest_untold if reply.can_follow_up else None
    if oldest and (owed := await bot.notices.owed(scene, _reading(scene), oldest)):
        told = await reply.send([owed[1]])
        for interaction in owed[0]:
            bot.notices.finished(interaction, told=told)
    if scene.returned and not saved and bot.application_id:
        await retention.mark_returned(
            bot.database, scene.server, bot.application_id, joined=scene.caller.joined
        )
