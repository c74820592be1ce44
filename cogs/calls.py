"""Checks that the referee calls for."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.cards.actions import consequence_cards
from bot.cards.card import Answer, Card, in_place
from bot.cards.checks import call_card
from bot.cards.fights import nudge_card
from bot.interactions.options import (
    ABILITY,
    DICE,
    DIFFICULTY,
    PARTY_OR_TARGET,
    LongText,
    Picked,
    Text,
    options,
)
from bot.interactions.runner import handles
from bot.play import checking, finding, history
from bot.play.scene import Scene
from bot.rights import EVERYONE, Right
from bot.store import calls, characters, people
from rules.errors import Refusal
from rules.names import PARTY, one_line
from rules.rolls.calls import Call, Called, answer, open_call, require_no_target_meant
from rules.rolls.request import Request
from rules.sheets.change import Change


class Calls(commands.Cog):
    @app_commands.command()
    @options(
        ability=ABILITY,
        difficulty=DIFFICULTY,
        target=PARTY_OR_TARGET,
        dice=DICE,
        blind="Players see only who has rolled",
        reason="What is happening",
    )
    @handles(Right.REFEREE, writes=True)
    async def call(
        self,
        scene: Scene,
        ability: Picked,
        difficulty: Picked | None = None,
        target: LongText | None = None,
        dice: Picked | None = None,
        blind: bool = False,
        reason: Text = "",
    ) -> Card:
        """Referee: ask the party for a check"""
        called = await finding.targets(scene, PARTY if target is None else target, dead=False)
        scene.asker.require(Right.REFEREE, *called)
        request = Request(ability, difficulty, dice)
        call = open_call(called, request, blind=blind, reason=one_line(reason), table=scene.table)
        if target is None and call.reason:
            players = await people.names(scene.store, (one.player for one in called if one.player))
            require_no_target_meant(call, players.values())
        await history.appear(scene, called)
        await calls.save(scene.store, scene.id, call, scene.now)
        return call_card(call, scene.id, EVERYONE)

    @handles(Right.MEMBER, writes=True, button="call-roll")
    async def roll(self, scene: Scene, identity: str, page: str) -> Answer:
        call = await _load(scene, identity)
        own = [one for one in call.called if scene.asker.runs(one)]
        if not own:
            raise Refusal("You were not called for this check. A referee can press Roll the rest.")
        if not any(one.waiting for one in own):
            raise Refusal("You have already rolled for this check, or cannot. The card shows which.")
        await history.appear(
            scene, (await characters.each_of(scene.store, [one.character for one in own])).values()
        )
        return await _roll_for(scene, call, own, identity, page)

    @handles(writes=True, button="call-rest")
    async def roll_the_rest(self, scene: Scene, identity: str, page: str) -> Answer:
        call = await _load(scene, identity)
        scene.asker.require_refereeing(call.table)
        return await _roll_for(scene, call, call.called, identity, page)

    @handles(button="call-nudge")
    async def nudge(self, scene: Scene, identity: str) -> Card:
        call = await _load(scene, identity)
        scene.asker.require_refereeing(call.table)
        if not (waiting := [one for one in call.called if one.waiting and one.player]):
            raise Refusal("Every player has rolled. Press Roll the rest for the NPCs.")
        return nudge_card([one.name for one in waiting], [one.player or 0 for one in waiting])

    @handles(button="call-results")
    async def results(self, scene: Scene, identity: str, page: str) -> Card:
        call = await _load(scene, identity)
        scene.asker.require_refereeing(call.table)
        return call_card(call, int(identity), scene.asker, int(page))

    @handles(writes=True, button="call-reveal")
    async def reveal(self, scene: Scene, identity: str, page: str) -> Answer:
        call = await _load(scene, identity)
        scene.asker.require_refereeing(call.table)
        return await _roll_for(scene, replace(call, blind=False), [], identity, page)

    @handles(button="call-page")
    async def turn_page(self, scene: Scene, identity: str, page: str) -> Card:
        return in_place(call_card(await _load(scene, identity), int(identity), EVERYONE, int(page)))


async def _load(scene: Scene, identity: str) -> Call:
    call = await calls.get(scene.store, int(identity))
    if call is None:
        raise Refusal("That call is over 30 days old. The referee can /call again.")
    return call


async def _roll_for(scene: Scene, call: Call, called: Sequence[Called], identity: str, page: str) -> Answer:
    changes: list[Change] = []
    for one in (one for one in called if one.waiting):
        call, result = answer(call, one, await characters.get(scene.store, one.character), scene.dice)
        if result and not call.blind:
            changes += (await checking.settle(scene, result, final=True)).changes
    if not call.blind:
        for one in call.called:
            changes += await checking.settle_kept(scene, one.character, one.withheld) if one.withheld else []
        call = replace(call, called=tuple(replace(one, withheld=None) for one in call.called))
    await calls.save(scene.store, int(identity), call, scene.now)
    followed = consequence_cards(changes, scene.asker, scene.id)
    return [in_place(call_card(call, int(identity), EVERYONE, int(page))), *followed]


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Calls())
