"""Showing a secret roll, to everyone or to the referee alone."""

from discord.ext import commands

from bot.cards import rolls
from bot.cards.card import Answer, Card, in_place, private
from bot.interactions.runner import handles
from bot.play import history
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import characters, people, receipts, secret_rolls
from bot.store.secret_rolls import SecretRoll
from rules.errors import Refusal


class SecretRolls(commands.Cog):
    @handles(Right.ANYONE, writes=True, button="reveal")
    async def reveal(self, scene: Scene, identity: str) -> Answer:
        kept = _still_secret(await secret_rolls.take(scene.store, int(identity), scene.user))
        rolled_for = await characters.each_of(scene.store, [kept.subject] if kept.subject else [])
        await history.appear(scene, (one for one in rolled_for.values() if scene.asker.knows_of(one)))
        return [rolls.REVEALED, _card(kept, "Revealed", scene.user_name)]

    @handles(Right.MEMBER, writes=True, button="confide")
    async def show_the_referee(self, scene: Scene, identity: str) -> Answer:
        kept = _still_secret(await secret_rolls.read(scene.store, int(identity), scene.user))
        if not await receipts.spend(scene.store, int(identity), scene.user, scene.now):
            raise Refusal("The referee has been shown that roll. They can press Read it in the channel.")
        own = rolls.secret(rolls.unpacked(kept.card), int(identity), has_referee=False)
        return [in_place(own), rolls.confided(scene.user_name, int(identity), scene.user, scene.table)]

    @handles(button="read-secret")
    async def read(self, scene: Scene, identity: str, roller: str, table: str) -> Card:
        scene.asker.require_refereeing(int(table) or None)
        if not (kept := await secret_rolls.read(scene.store, int(identity), int(roller))):
            return rolls.NO_LONGER_KEPT
        names = await people.names(scene.store, [int(roller)])
        return private(_card(kept, "Secret", names.get(int(roller), "this player")))

    @handles(button="numbers")
    async def numbers(self, scene: Scene, identity: str, table: str) -> Card:
        scene.asker.require_refereeing(int(table) or None)
        if not (kept := await secret_rolls.read(scene.store, int(identity), secret_rolls.NOBODY)):
            raise Refusal("That is over a day old. /log has every change, and Points has the fight as it is.")
        return private(rolls.unpacked(kept.card))


def _still_secret(kept: SecretRoll | None) -> SecretRoll:
    if kept is None:
        raise Refusal("That roll has been revealed already, or is over a day old. Make a new one.")
    return kept


def _card(kept: SecretRoll, label: str, roller: str) -> Card:
    return rolls.no_longer_secret(rolls.unpacked(kept.card), label, roller, kept.recent)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(SecretRolls())
