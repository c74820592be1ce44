"""Conditions."""

from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.cards.card import Card
from bot.cards.changes import change_card
from bot.interactions import suggestions
from bot.interactions.options import TARGET, LongText, Modifier, Option, Text, options
from bot.interactions.runner import handles
from bot.play import finding, history
from bot.play import rounds as turns
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.rights import EVERYONE, Right
from bot.store.events import Undo
from rules.messages import say
from rules.sheets import entries, making
from rules.sheets.effects import Drop, Put
from rules.sheets.sheet import MOST_ROUNDS

Rounds = app_commands.Range[int, 1, MOST_ROUNDS]


class Conditions(commands.Cog):
    condition = app_commands.Group(name="condition", description="Referee: conditions such as Bleeding")

    @condition.command()
    @options(
        target=TARGET,
        name="Such as Stunned, or Bleeding for 2 rounds",
        rounds="How many rounds it lasts; leave it out for no end",
        damage="Dealt once a round: a number, or dice such as 1d4",
        modifier="Applies to their checks: -2",
    )
    @handles(Right.REFEREE, writes=True)
    async def add(
        self,
        scene: Scene,
        target: LongText,
        name: Text,
        rounds: Rounds | None = None,
        damage: Text | None = None,
        modifier: Modifier = 0,
    ) -> Card:
        """Referee: put a condition on characters"""
        targets = await finding.targets(scene, target)
        scene.asker.require(Right.REFEREE, *targets)
        condition, rolled = making.condition(targets, name, scene.dice, rounds, damage, modifier)
        marks = await turns.marks_for(scene, targets) if condition.rounds else {}
        effects = {one.id: Put("conditions", replace(condition, turn=marks.get(one.id))) for one in targets}
        card = await _save(scene, [history.in_public(scene, one, effects[one.id]) for one in targets])
        if rolled:
            return replace(card, footer=say("Rounds: {dice} ({total})", dice=rolled, total=condition.rounds))
        return card

    @condition.command()
    @options(target=TARGET, name=Option("The condition", suggestions.conditions))
    @handles(Right.REFEREE, writes=True)
    async def remove(self, scene: Scene, target: LongText, name: Text) -> Card:
        """Referee: take a condition off characters"""
        targets = await finding.targets(scene, target)
        scene.asker.require(Right.REFEREE, *targets)
        name = entries.find(targets, "conditions", name)
        holders = [one for one in targets if entries.holds(one, "conditions", name)]
        plans = [history.in_public(scene, one, Drop("conditions", name)) for one in holders]
        return await _save(scene, plans)


async def _save(scene: Scene, plans: list[Plan]) -> Card:
    changes = await history.commit(scene, Act("condition", Undo.REFEREE), plans)
    return change_card("Conditions of {who}", changes, EVERYONE, undo=scene.id)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Conditions())
