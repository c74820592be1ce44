"""Whose gear someone may handle, and gifts."""

from bot.play import finding, history, search
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import characters
from bot.store.events import Undo
from rules.errors import Refusal
from rules.games.system import System
from rules.names import PARTY, fold
from rules.sheets.change import Change
from rules.sheets.character import Character, require_approved
from rules.sheets.effects import Effect
from rules.sheets.handling import Handling

_STASH = (PARTY, "stash", "partystash", "thestash", "theparty")


async def holder(scene: Scene, typed: str | None) -> Character:
    """A character, or with `party` this table's stash."""
    if typed and fold(typed) in _STASH and not await search.exactly(scene, typed):
        return await characters.stash(scene.store, scene.table)
    return await finding.character(scene, typed)


async def own_holder(scene: Scene, typed: str | None) -> Character:
    found = await holder(scene, typed)
    await require_handling(scene, found)
    return found


async def require_handling(scene: Scene, character: Character) -> None:
    """The stash is for those who have a character in play here."""
    scene.asker.require(Right.RUN, character)
    if character.is_stash and not scene.asker.may(Right.REFEREE, character):
        await finding.character(scene, None)


async def game_for(scene: Scene, character: Character) -> System:
    """Whose skills the things may name."""
    return await finding.system(scene) if character.is_stash else character.system


async def commit(scene: Scene, action: str, character: Character, handling: Handling) -> list[Change]:
    act = Act(action, Undo.REFEREE if handling.rolls else Undo.PLAYER, private=True, before_play=True)
    return await history.commit(scene, act, [Plan(character, handling.effects)])


async def receiver(scene: Scene, giver: Character, typed: str) -> Character:
    found = await holder(scene, typed)
    if found.id == giver.id:
        raise Refusal(f"{giver} cannot give to themselves. Name someone else, or party for the stash.")
    for one in (giver, found):
        require_approved(one)
    is_here = found.npc or not scene.table or found.table == scene.table
    if not (is_here or scene.asker.may(Right.RUN, found)):
        raise Refusal(f"{found} is not at this table. Their player can /table join.")
    return found


async def give(
    scene: Scene, giver: Character, taken: Handling, to: Character, gained: list[Effect]
) -> list[Change]:
    act = Act("give", Undo.REFEREE if taken.rolls else Undo.GIVER, private=True)
    return await history.commit(scene, act, [Plan(giver, taken.effects), Plan(to, gained)])
