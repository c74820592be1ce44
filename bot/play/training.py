"""Spending ranks."""

from collections.abc import Mapping

from bot.play import history
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.store.events import Undo
from rules.games.system import Skill
from rules.sheets.change import Change
from rules.sheets.character import Character
from rules.sheets.effects import Train


async def spend(scene: Scene, character: Character, ranks: Mapping[Skill, int]) -> list[Change]:
    """Only a referee undoes it, or a player could move their ranks before each check."""
    plan = Plan(character, [Train(skill.key, number) for skill, number in ranks.items()])
    # Where there are choices, training is part of making a character.
    act = Act("train", Undo.REFEREE, private=True, before_play=bool(character.system.creation.choices))
    return await history.commit(scene, act, [plan])
