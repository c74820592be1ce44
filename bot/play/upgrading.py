"""Gives characters the scores that their game has gained since they were made."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeVar

from bot.play import history
from bot.play.history import Act, Plan
from bot.play.scene import Caller, Scene
from bot.rights import Right
from bot.store import characters, systems
from bot.store.characters import Outdated
from bot.store.servers import Store
from bot.store.systems import Unloaded
from rules import allowance
from rules.sheets import making
from rules.sheets.character import Character
from rules.sheets.effects import Upgrade

T = TypeVar("T")


async def play(scene: Scene, work: Callable[[], Awaitable[T]], *, writes: bool) -> T:
    """Plays a scene within one allowance, starting it again if a game or a character had to be made ready.

    A built-in game changes with the bot, so its characters are upgraded when they are first met.
    """
    while True:
        try:
            with allowance.granted():
                return await scene.play(work, writes=writes)
        except Unloaded:
            await systems.uploads(Store(scene.services.database.reader, scene.server, scene.store.settings))
        except Outdated as outdated:
            upkeep = Scene(scene.services, Caller(scene.server), Right.ANYONE)
            await play(upkeep, partial(_catch_up, upkeep, outdated.character), writes=True)


async def commit(scene: Scene, upgrades: Sequence[tuple[Character, Upgrade]]) -> None:
    act = Act("upgrade", private=True, incidental=True, before_play=True)
    await history.commit(scene, act, (Plan(character, [effect]) for character, effect in upgrades))


async def _catch_up(scene: Scene, first: Character) -> None:
    behind = await characters.outdated_with(scene.store, first)
    await commit(scene, [(one, making.upgrade(one, scene.dice)) for one in behind])
