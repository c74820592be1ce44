"""The party at a glance: who is away, and rounds outside a fight."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.cards.card import Answer, Card, in_place
from bot.cards.changes import change_card, quiet_round, told
from bot.cards.characters import party_card
from bot.interactions.runner import handles
from bot.play import finding, history, rounds, seating
from bot.play.history import Act
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import fights, listing, receipts, tables
from bot.store.events import Undo
from rules.errors import Refusal
from rules.sheets.effects import Away


class Party(commands.Cog):
    @app_commands.command()
    @handles()
    async def party(self, scene: Scene) -> Card:
        """Show everyone's points, state and conditions"""
        return await _card(scene, "0")

    @handles(button="party")
    async def turn_page(self, scene: Scene, page: str) -> Card:
        return in_place(await _card(scene, page))

    @handles(writes=True, button="away")
    async def mark(self, scene: Scene, page: str, choice: str) -> Card:
        identity, wish = choice.split()
        found = await finding.by_id(scene, identity, Right.RUN)
        if wish == "away":
            await seating.require_free_to_leave(scene, found)
        if found.away != (wish == "away"):
            await history.commit_one(scene, Act("away", Undo.PLAYER), found, [Away(wish == "away")])
        return in_place(await _card(scene, page))

    @handles(Right.REFEREE, writes=True, button="round")
    async def next_round(self, scene: Scene, token: str, page: str) -> Answer:
        if await fights.get(scene.store, scene.channel):
            raise Refusal("A fight is on here, and its turns end the rounds. Use /initiative next.")
        await rounds.require_no_fight_above(scene)
        if not await receipts.spend(scene.store, int(token), scene.user, scene.now):
            raise Refusal("That round has just ended. Press Next round again for another.")
        changes = await rounds.end_round(scene, await rounds.outside_fights(scene))
        await history.note(scene, Act("round", Undo.REFEREE))
        party = in_place(await _card(scene, page))
        if not changes:
            return [party, quiet_round(scene.id)]
        draw = partial(change_card, "A round ends", undo=scene.id)
        return [party, *told(draw, scene.asker, changes)]


async def _card(scene: Scene, page: str) -> Card:
    return party_card(
        await listing.party(scene.store, scene.table, int(page)),
        await tables.get(scene.store, scene.table),
        scene.id,
    )


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Party())
