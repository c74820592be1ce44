"""Spending ranks by the menus behind a sheet's Train button."""

from collections import Counter

from discord.ext import commands

from bot.cards.card import Answer, Card, in_place
from bot.cards.system_messages import note
from bot.cards.training import picks_in, trained_cards, training_card
from bot.interactions.runner import handles
from bot.play import finding, training
from bot.play.scene import Scene
from bot.rights import Right
from rules.sheets.character import Character


class Training(commands.Cog):
    @handles(button="train")
    async def begin(self, scene: Scene, identity: str) -> Card:
        return training_card(await _trainee(scene, identity), [])

    @handles(button="train-add")
    async def add(self, scene: Scene, identity: str, stamp: str, draft: str, _menu: str, pick: str) -> Card:
        found = await _trainee(scene, identity)
        return in_place(training_card(found, picks_in(found, stamp, draft + pick)))

    @handles(button="train-back")
    async def take_back(self, scene: Scene, identity: str, stamp: str, draft: str, pick: str) -> Card:
        found = await _trainee(scene, identity)
        return in_place(training_card(found, picks_in(found, stamp, draft.replace(pick, "", 1))))

    @handles(writes=True, button="train-confirm")
    async def confirm(self, scene: Scene, identity: str, stamp: str, draft: str) -> Answer:
        found = await _trainee(scene, identity)
        changes = await training.spend(scene, found, Counter(picks_in(found, stamp, draft)))
        done = in_place(note(f"{found} is trained.", private=True))
        return [done, *trained_cards(changes, scene.asker)]


async def _trainee(scene: Scene, identity: str) -> Character:
    found = await finding.by_id(scene, identity)
    scene.asker.require(Right.ALTER, found)
    return found


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Training())
