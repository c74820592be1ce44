"""Checks and contests."""

from discord import app_commands
from discord.ext import commands

from bot.cards.actions import consequence_cards, settled_card, settled_cards
from bot.cards.card import Answer, Card, in_place, with_aside
from bot.cards.checks import contest_card
from bot.cards.sheet import sheet_card
from bot.interactions import suggestions
from bot.interactions.options import (
    ABILITY,
    ANY_CHARACTER,
    CHARACTER,
    DICE,
    DIFFICULTY,
    MODIFIER,
    SECRET,
    Modifier,
    Option,
    Picked,
    Text,
    options,
)
from bot.interactions.runner import handles
from bot.interactions.secrecy import keep_secret
from bot.play import approval, checking, finding, history, rounds
from bot.play.scene import Scene
from bot.rights import EVERYONE, Right
from rules.rolls import rolling
from rules.rolls.contests import prepare_contest, settle
from rules.rolls.odds import quick_chance
from rules.rolls.request import Request
from rules.sheets.character import Character


class Checks(commands.Cog):
    @app_commands.command()
    @options(
        ability=ABILITY,
        difficulty=DIFFICULTY,
        dice=DICE,
        modifier=MODIFIER,
        character=CHARACTER,
        secret=SECRET,
    )
    @handles(is_act=False)
    async def check(
        self,
        scene: Scene,
        ability: Picked,
        difficulty: Picked | None = None,
        dice: Picked | None = None,
        modifier: Modifier | None = None,
        character: Text | None = None,
        secret: bool = False,
    ) -> Answer:
        """Make an ability check"""
        roller = await (finding.character(scene, character) if character else rounds.roller(scene))
        return await _check(scene, roller, Request(ability, difficulty, dice), modifier, secret=secret)

    @handles(button="sheet-check")
    async def from_sheet(self, scene: Scene, identity: str, ability: str) -> Answer:
        roller = await finding.by_id(scene, identity)
        result = await _check(scene, roller, Request(ability), None, secret=False)
        # Drawn again, because a menu that keeps its choice cannot be used for the same one twice.
        return [in_place(sheet_card(scene.trail.latest.get(roller.id, roller), scene.asker)), *result]

    @app_commands.command()
    @options(
        ability=Option("Your ability, and any bonus or adv of yours: agility +2", suggestions.abilities),
        opponent=ANY_CHARACTER,
        opponent_ability=Option(
            "Theirs, if it differs or has a bonus or adv: strength adv", suggestions.opponent_abilities
        ),
        character=CHARACTER,
    )
    @handles(is_act=False)
    async def contest(
        self,
        scene: Scene,
        ability: Picked,
        opponent: Text,
        opponent_ability: Picked | None = None,
        character: Text | None = None,
    ) -> Answer:
        """Make an opposed check between two characters"""
        own = await (finding.character(scene, character) if character else rounds.roller(scene))
        sides = own, await finding.character(scene, opponent)
        approval.require_may_roll(scene, sides[0])
        settled = settle(*prepare_contest(*sides, ability, opponent_ability), scene.dice)
        await history.appear(scene, sides)
        # Nobody can bring a roll's consequences on another player's character.
        own_rolls = [one for one in settled.results if scene.asker.may(Right.RUN, one.check.character)]
        changes = [
            each for one in own_rolls for each in (await checking.settle(scene, one, final=True)).changes
        ]
        cards = with_aside(lambda reader: contest_card(settled, reader), scene.asker, sides)
        return [*cards, *consequence_cards(changes, scene.asker, scene.id)]


async def _check(
    scene: Scene, roller: Character, request: Request, modifier: int | None, *, secret: bool
) -> list[Card]:
    approval.require_may_roll(scene, roller)
    check = rolling.prepare(roller, request, modifier)
    result, chance = rolling.make(check, scene.dice), quick_chance(check)
    await history.appear(scene, [] if secret and roller.npc else [roller])
    settled = await checking.settle(scene, result, final=secret)
    remark = "" if roller.runner == scene.user else f"Rolled by {scene.user_name}"
    if secret:
        own, public = (
            settled_card(*settled, one, scene.id, chance, remark) for one in (scene.asker, EVERYONE)
        )
        return [await keep_secret(scene, own, public, roller.id)]
    return settled_cards(*settled, scene.asker, scene.id, chance, remark)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Checks())
