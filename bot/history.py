"""Saves changes to characters with their events, and takes them back."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot import seating
from bot.cards.changes import Change
from bot.scene import Scene
from bot.store import characters, events
from bot.store.events import Event
from rules import undo as undoing
from rules.character import Character
from rules.errors import Refusal
from rules.names import free_name, one_line
from rules.undo import Snapshot


async def save(
    scene: Scene,
    action: str,
    changes: Iterable[Change],
    reason: str | None = None,
    *,
    undoable: bool = True,
    public: bool = True,
) -> None:
    """A `public` change makes its NPCs known. Any other is kept from players' logs if it is to an NPC."""
    for change in changes:
        after = change.after
        await characters.save(scene.store, replace(after, hidden=False) if public and after.hidden else after)
        event = Event(
            interaction=scene.id,
            subject=after.id,
            actor=scene.user,
            at=scene.now,
            action=action,
            reason=one_line(reason or ""),
            detail=change.in_full,
            public_detail=(change.in_public if public else "") if after.npc else None,
            before=Snapshot.of(change.before),
            after=Snapshot.of(after),
            undo="possible" if undoable else "never",
        )
        await events.add(scene.store, event)


async def reveal(scene: Scene, shown: Iterable[Character]) -> None:
    """Notes that these characters have been used in public."""
    for character in shown:
        if character.hidden:
            await scene.begin()
            await characters.reveal(scene.store, character.id)


async def undo(
    scene: Scene, made: Sequence[Event], *, check_rights: bool = True
) -> tuple[list[Change], bool]:
    """Reverses one interaction's events. Also says whether players may be shown the result."""
    subjects = [found for event in made if (found := await characters.get(scene.store, event.subject))]
    if not made or len(subjects) != len(made):
        raise Refusal("That character's data has been erased, so there is nothing to undo.")
    if check_rights:
        scene.asker.require_undo(made[0].actor, subjects)
    if made[0].undo != "possible":
        raise Refusal("That has already been undone. /log shows what happened.")
    public = all(event.public_detail != "" for event in made)
    changes = []
    for event, current in zip(made, subjects, strict=True):
        changes.append(Change(current, await _undone(scene, event, current)))
        await save(scene, "undo", changes[-1:], undoable=False, public=public)
    await events.mark_undone(scene.store, made[0].interaction)
    return changes, public


async def _undone(scene: Scene, event: Event, current: Character) -> Character:
    old, new = event.before.sheet, event.after.sheet
    if (old.damage, old.fate) != (new.damage, new.fate) and await events.later_kill_or_revive(
        scene.store, event
    ):
        raise Refusal(
            f"{current} has been killed or revived since then. Undo that first, or use /heal or /damage."
        )
    undone = undoing.undo(current, event.before, event.after)
    if undone.deleted:
        return replace(undone, active=False)
    if current.deleted:
        return await seating.restored(scene, undone)
    if undone.name != current.name:
        holder = await characters.named(scene.store, undone.name)
        if holder and holder.id != undone.id:
            return replace(undone, name=free_name(undone.name, await characters.taken_names(scene.store)))
    return undone
