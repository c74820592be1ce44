"""Dice shown to the roller alone, which can be revealed later."""

from bot.cards import rolls as cards
from bot.cards.card import Card
from bot.play import rolls
from bot.play.rolls import Made
from bot.play.scene import Scene
from rules.rolls.roll import Audience, SecretDice, SecretDraw


async def keep_secret(scene: Scene, rolled: SecretDice | SecretDraw) -> Card:
    roll = rolls.new(scene, rolled, None, audience=Audience.MAKER)
    return cards.for_its_audience(await rolls.begin(scene, [Made(roll, None)]), scene.asker)
