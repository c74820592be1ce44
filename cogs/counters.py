"""Counters."""

from functools import partial

from discord import app_commands
from discord.ext import commands

from bot.cards.card import Answer
from bot.cards.changes import told
from bot.cards.handling import track_card
from bot.interactions import suggestions
from bot.interactions.options import LongText, Option, Text, options
from bot.interactions.runner import handles
from bot.play import counters, finding
from bot.play.scene import Scene


class Counters(commands.Cog):
    @app_commands.command()
    @options(
        name=Option(
            "Such as Experience, or one of your own: ammo", suggestions.typed_or(suggestions.counters)
        ),
        change="+2, -1, 5, 12/12 with a maximum, dice, or clear",
        target=Option("Whose, if not yours; party is each of them", suggestions.targets),
    )
    @handles(writes=True)
    async def track(self, scene: Scene, name: Text, change: Text, target: LongText | None = None) -> Answer:
        """Keep a number on a sheet, such as experience or ammunition"""
        targets = await finding.targets(scene, target) if target else [await finding.character(scene, None)]
        amounts, changes = await counters.track(scene, targets, name, change)
        return told(partial(track_card, amounts=amounts, undo=scene.id), scene.asker, changes)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Counters())
