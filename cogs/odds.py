"""Exact odds, of dice or of a check."""

from discord import app_commands
from discord.ext import commands

from bot import finding, suggestions
from bot.cards.card import Card
from bot.cards.odds import check_odds_card, dice_odds_card
from bot.options import (
    ANY_CHARACTER,
    DICE,
    MODIFIER,
    LongText,
    Modifier,
    Option,
    Picked,
    Text,
    anywhere,
    options,
)
from bot.rights import Right
from bot.runner import handles
from bot.scene import Scene
from bot.store import macros
from rules.check_odds import compare_kinds
from rules.check_request import Request, reads_as_check
from rules.dice import command_odds, parse_command


class Odds(commands.Cog):
    @app_commands.command()
    @anywhere
    @options(
        expression=Option("Dice such as 2d6+3>=10, or a check such as agility 15", suggestions.expressions),
        dice=DICE,
        modifier=MODIFIER,
        character=ANY_CHARACTER,
    )
    @handles(Right.ANYONE, heavy=True)
    async def odds(
        self,
        scene: Scene,
        expression: LongText,
        dice: Picked | None = None,
        modifier: Modifier = 0,
        character: Text | None = None,
    ) -> Card:
        """Show the exact odds of dice or a check"""
        if dice or modifier or character or await _is_check(scene, expression):
            scene.asker.require(Right.MEMBER)
            subject = await finding.character(scene, character)
            scene.asker.require(Right.READ, subject)
            request = Request(expression, None, dice)
            return await scene.bot.off_loop(
                lambda: check_odds_card(compare_kinds(subject, request, modifier))
            )
        command = parse_command(expression)
        scope = await finding.scope(scene, *command.expressions)
        return await scene.bot.off_loop(lambda: dice_odds_card(command_odds(command, scope)))


async def _is_check(scene: Scene, expression: str) -> bool:
    own = await scene.own_character()
    game = own.system if own else await finding.system(scene)
    return reads_as_check(game, expression, await macros.of_player(scene.store, scene.user))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Odds())
