"""After an Undo, an attack that still waits is judged as if the undone change had never been made."""

from collections.abc import Mapping
from contextlib import suppress

from bot.play import rolls
from bot.play.scene import Scene
from bot.store import events
from bot.store.events import Event, Status
from bot.store.rolls import LANDINGS, save, unapplied_anywhere
from rules.errors import Refusal
from rules.rolls import defences
from rules.rolls.roll import RollRecord
from rules.sheets.character import Character
from rules.sheets.effects import apply

_MOST_CARDS = 40  # The latest, so that hits that nobody ever applies cannot make Undo too costly.


async def waiting_attacks(scene: Scene) -> None:
    """Only those whose dice fell after what this scene has rewritten of their opponent's past."""
    firsts = await _first_rewritten(scene)
    found = await unapplied_anywhere(scene.store) if firsts else []
    theirs = (one for one in found if _may_be_affected(one, firsts))
    cards = {one.card for one in theirs if one.awaits_apply or one.open or (one.attack and one.attack.guard)}
    for card in sorted(cards)[-_MOST_CARDS:]:
        shown = await rolls.of_card(scene, card)
        if not any(one.awaits_apply or one.open or one.awaits_defence for one in shown.rolls):
            continue
        with suppress(Refusal):  # The game's rules have changed since, so it stands as it fell.
            faced = {
                one.place: then
                for one in shown.rolls
                if one.opponent_version is not None and (other := shown.opponent(one))
                if firsts.get(other.id, one.opponent_version) < one.opponent_version
                if (then := await _as_they_were(scene, other, one.opponent_version))
            }
            if (now := defences.facing(shown.rolls, faced, shown.present, scene.dice)) != shown.rolls:
                await save(scene.store, *now)
                scene.trail.outdated.append(await rolls.view(scene, now))


async def _first_rewritten(scene: Scene) -> dict[int, int]:
    """By subject, the version of the earliest such change."""
    made = [one for act in scene.trail.rewritten for one in await events.of_interaction(scene.store, act)]
    versions = sorted(((one.version or 0, one.subject) for one in made if one.subject), reverse=True)
    return {subject: version for version, subject in versions}


def _may_be_affected(attack: RollRecord, firsts: Mapping[int, int]) -> bool:
    """A defence is rolled later, against its attacker, so this record does not say what that one faced."""
    if attack.attack and attack.attack.guard and attack.participants[0].id in firsts:
        return True
    first = firsts.get(attack.opponent.id) if attack.opponent else None
    return first is not None and first < (attack.opponent_version or 0)


async def _as_they_were(scene: Scene, character: Character, version: int) -> Character | None:
    """Without what has been undone since, or None if their log no longer goes back that far."""
    since = await events.since_checkpoint(scene.store, character, version)
    if not (since and since[0].checkpoint):
        return None
    then = since[0].checkpoint.restored_to(character)
    for event in (one for one in since if one.status is not Status.UNDONE):
        if await _first_place(scene, event) < version:
            then = apply(then, event.effects)
    return then


async def _first_place(scene: Scene, event: Event) -> int:
    """A hit that was adjusted, or applied again, counts from when it first landed."""
    if event.action not in LANDINGS:
        return event.version or 0
    made = await events.of_interaction(scene.store, event.interaction)
    return min(one.version or 0 for one in made if one.subject == event.subject and one.action in LANDINGS)
