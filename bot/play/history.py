"""The one way in which a character is written: effects are applied, and saved with what came of them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.play.scene import Scene
from bot.store import characters, writing
from bot.store.events import Event, Status, Undo
from rules import allowance
from rules.names import one_line
from rules.rolls import actions
from rules.sheets import consequences, facts
from rules.sheets.change import Change
from rules.sheets.character import Character
from rules.sheets.effects import Effect, Rolled, apply
from rules.sheets.facts import Fact
from rules.sheets.making import placing
from rules.sheets.replay import Checkpoint, checkpoint_is_due

_STEPS_A_CHANGE = 250


class Act(NamedTuple):
    action: str
    undo: Undo = Undo.NOBODY
    reason: str | None = None
    private: bool = False  # Players do not learn of what it does to an NPC.
    incidental: bool = False  # No act of its own, so /undo goes by it.
    before_play: bool = False  # A fresh character stays so, though their sheet changes.


class Plan(NamedTuple):
    character: Character
    effects: Sequence[Effect]
    rewound: Checkpoint | None = None  # Where an Undo has left them, before the effects.


async def commit(scene: Scene, act: Act, plans: Iterable[Plan]) -> list[Change]:
    changes = []
    for character, effects, rewound in plans:
        if not (effects or rewound):
            continue
        allowance.spend(allowance.STEPS, _STEPS_A_CHANGE)
        before = scene.trail.latest.get(character.id, character)
        start = rewound.restored_to(before) if rewound else before
        if before.system.triggers and not rewound:
            effects = consequences.with_consequences(start, effects, scene.dice)
        after = apply(start, effects)
        conditioned = before.conditioned or bool(after.sheet.conditions)
        fresh = after.fresh and (act.before_play or after.sheet == before.sheet)
        after = replace(
            after,
            conditioned=conditioned,
            fresh=fresh,
            changes=before.changes + 1,
            edition=before.system.edition,
        )
        secret = after.npc and (act.private or (before.hidden and after.hidden))
        change = Change(before, after, effects, facts.outcome(before, effects, after), secret)
        await writing.save_character(scene.store, after, before)
        rolled = any(isinstance(effect, Rolled) for effect in effects)
        await _record(
            scene,
            act._replace(undo=Undo.REFEREE) if rolled and act.undo else act,
            change.facts,
            change,
            Checkpoint.of(start) if checkpoint_is_due(start) else None,
        )
        scene.trail.latest[after.id] = after
        scene.trail.offered += (
            [(after, one) for one in actions.newly_offered(after, effects)] if after.sheet.offers else []
        )
        changes.append(change)
    return changes


async def commit_one(scene: Scene, act: Act, character: Character, effects: Sequence[Effect]) -> Character:
    await commit(scene, act, [Plan(character, effects)])
    return scene.trail.latest.get(character.id, character)


async def note(scene: Scene, act: Act, *known: Fact) -> None:
    """Records an act that is not to one character. It comes last, and so names the whole interaction."""
    await _record(scene, act, known, None, None)


def in_public(scene: Scene, character: Character, *effects: Effect) -> Plan:
    """An NPC has now been seen, and with no table joins the one where its referee uses it.

    A character who was imported for a player is unseen until that player uses them.
    A new character who is played can no longer be rerolled or arranged.
    """
    adopted = character.npc and character.table is None and scene.asker.server_referee
    appearing = placing(
        character,
        unseen=character.unseen and character.player not in (None, scene.user),
        table=scene.table if adopted else character.table,
        fresh=False,
    )
    return Plan(character, [*appearing, *effects])


async def appear(scene: Scene, shown: Iterable[Character]) -> None:
    """Notes that these characters have been used in play, for a command that otherwise changes nothing."""
    if new := [
        one.id for one in shown if (one.npc or one.unseen or one.fresh) and in_public(scene, one).effects
    ]:
        await scene.begin()
        present = await characters.each_of(scene.store, new)
        await commit(
            scene, Act("appear", incidental=True), (in_public(scene, one) for one in present.values())
        )


async def _record(
    scene: Scene, act: Act, known: Sequence[Fact], change: Change | None, checkpoint: Checkpoint | None
) -> None:
    event = Event(
        interaction=scene.id,
        subject=change.after.id if change else None,
        version=change.before.changes if change else None,
        actor=scene.user or None,
        table=scene.table,
        channel=scene.channel or None,
        at=scene.now,
        action=act.action,
        reason=one_line(act.reason or ""),
        undo=act.undo,
        status=Status.PASSED_OVER if act.incidental else Status.STANDS,
        secret=change.secret if change else act.private,
        effects=change.effects if change else (),
        facts=known,
        checkpoint=checkpoint,
    )
    await writing.add_event(scene.store, event)
    scene.trail.acted |= not act.incidental
    scene.trail.undoable |= act.undo is not Undo.NOBODY
