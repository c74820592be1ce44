"""New characters and new names."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot import history, seating
from bot.cards.changes import Change
from bot.scene import Scene
from bot.store import characters, events
from rules.character import Character
from rules.errors import Refusal
from rules.names import LONGEST_NAME, free_name
from rules.undo import Snapshot


async def claim_name(scene: Scene, character: Character) -> None:
    """Refuses a name in use. An NPC whom the player cannot know of makes way, since a refusal would tell."""
    holder = await characters.named(scene.store, character.name)
    if holder is None or holder.id == character.id:
        return
    if scene.asker.knows_of(holder) or character.npc:
        raise Refusal(f"The name {character} is taken on this server. Pick another name.")
    name = free_name(f"{holder.name[: LONGEST_NAME - 6]} (NPC)", await characters.taken_names(scene.store))
    change = Change(holder, replace(holder, name=name))
    await characters.save(scene.store, change.after)
    # No actor and no interaction of the player's, so that neither Undo nor their own data shows it.
    snapshots = Snapshot.of(change.before), Snapshot.of(change.after)
    reason = "A player's character took the name"
    event = events.Event(
        -scene.id, holder.id, None, scene.now, "rename", reason, change.in_full, "", *snapshots, "never"
    )
    await events.add(scene.store, event)


async def admit(scene: Scene, character: Character) -> Character:
    """Saves the asker's new character, and puts it in play unless it must wait for approval."""
    character = characters.with_id(replace(character, player=scene.user, table=scene.table))
    await seating.require_room(scene, scene.user)
    await claim_name(scene, character)
    by_our_dice = character.origin.how == "rolled" and not character.origin.imported
    if await seating.needs_approval(scene, character, only_if_additional=by_our_dice):
        character = replace(character, pending=True)
    else:
        character = await seating.take_over(scene, character, scene.table)
    await history.save(scene, _action(character), [Change.arrival(character)], undoable=False)
    return character


async def admit_for_referee(scene: Scene, character: Character) -> Character:
    """Saves an NPC, or a roster's character for its player. Undo takes the whole batch back."""
    character = characters.with_id(replace(character, table=scene.table, hidden=character.npc))
    await seating.require_room(scene, character.player)
    await claim_name(scene, character)
    character = await seating.fill_vacancy(scene, character)
    await history.save(scene, _action(character), [Change.arrival(character)], public=False)
    return character


async def delete(scene: Scene, leaving: Sequence[Character], *, undoable: bool) -> list[Change]:
    changes = [Change(one, replace(one, deleted=True, active=False)) for one in leaving]
    await history.save(scene, "delete", changes, undoable=undoable, public=False)
    return changes


def _action(character: Character) -> str:
    return "import" if character.origin.imported else "roll" if character.origin.how == "rolled" else "enter"
