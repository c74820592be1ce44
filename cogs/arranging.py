"""Rearranging a new character, by the menus behind a sheet's Arrange button."""

from discord.ext import commands

from bot.cards.arranging import arrange_card, scores_card
from bot.cards.card import Answer, Card, in_place
from bot.cards.sheet import sheet_card
from bot.cards.system_messages import note
from bot.interactions.runner import handles
from bot.play import finding, history
from bot.play.history import Act
from bot.play.scene import Scene
from bot.rights import Right
from rules.errors import Refusal
from rules.sheets import arranging, choosing
from rules.sheets.character import Character
from rules.sheets.effects import Effect


class Arranging(commands.Cog):
    @handles(button="arrange")
    async def begin(self, scene: Scene, identity: str) -> Card:
        return arrange_card(await _fresh(scene, identity), scene.asker)

    @handles(button="arrange-back")
    async def back(self, scene: Scene, identity: str) -> Card:
        return in_place(arrange_card(await _fresh(scene, identity), scene.asker))

    @handles(button="arrange-scores")
    async def ask(self, scene: Scene, identity: str, how: str, first: str) -> Card:
        return in_place(scores_card(await _fresh(scene, identity), scene.asker, how, first))

    @handles(writes=True, button="arrange-move")
    async def move(
        self, scene: Scene, identity: str, how: str, first: str, changes: str, second: str
    ) -> Card:
        found = await _fresh(scene, identity)
        if found.changes != int(changes):  # A double tap, or an old card.
            return in_place(arrange_card(found, scene.asker))
        change = arranging.swap if how == "swap" else arranging.move_point
        return await _commit(scene, found, change(found, first, second))

    @handles(writes=True, button="arrange-pick")
    async def pick(self, scene: Scene, identity: str, choice: str, option: str) -> Card:
        found = await _fresh(scene, identity)
        return await _commit(scene, found, choosing.choose(found, choice, option, scene.dice))

    @handles(button="arrange-done")
    async def done(self, scene: Scene, identity: str) -> Answer:
        """The table has seen only the sheet as it was rolled."""
        found = await finding.by_id(scene, identity, Right.ALTER)
        closed = in_place(note(f"{found} is ready.", private=True))
        return [closed, sheet_card(found, scene.asker, new=True)]


async def _fresh(scene: Scene, identity: str) -> Character:
    found = await finding.by_id(scene, identity, Right.ALTER)
    if not found.fresh:
        raise Refusal(f"{found} has been played, so their sheet stands. A referee can use /character edit.")
    return found


async def _commit(scene: Scene, character: Character, effects: list[Effect]) -> Card:
    after = await history.commit_one(scene, Act("arrange", before_play=True), character, effects)
    return in_place(arrange_card(after, scene.asker))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Arranging())
