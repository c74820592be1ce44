"""Deals an attack's damage, or a thing's healing, once it has been applied."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from bot.play import history
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.store import characters, rolls
from bot.store.events import Undo
from rules.rolls import hits, sides
from rules.rolls.roll import (
    RollRecord,
)
from rules.sheets.change import Change
from rules.sheets.character import Character


def act_of(roll: RollRecord) -> Act:
    return Act(
        "healing" if roll.attack and roll.attack.heals else "attack", Undo.REFEREE, interaction=roll.card
    )


async def as_applied(scene: Scene, together: Sequence[RollRecord]) -> list[RollRecord]:
    """A hit on a deleted character waits until they are restored."""
    present, marked = await _targets(scene, together), []
    for roll in together:
        waits = roll.attack and roll.attack.counts and not roll.attack.applied
        is_present = bool(roll.opponent and roll.opponent.id in present)
        marked.append(roll.with_attack(applied=is_present or not waits, lands=False))
    return marked


async def take_attackers_steps(scene: Scene, unapplied: Sequence[RollRecord], act: Act) -> list[Change]:
    """For a card that has just been applied, given as it was before. A blast's are taken once."""
    changes = list[Change]()
    for was, now in zip(unapplied, await as_applied(scene, unapplied), strict=True):
        attack, is_news = now.attack, was.attack and now.attack and was.attack.applied != now.attack.applied
        if not (is_news and attack and attack.numbers) or attack.follows or attack.adjustment.skipped:
            continue
        attacker = await characters.get(scene.store, was.participants[0].id)
        if attacker and attacker.system.attack.steps and not attacker.deleted:
            effects = sides.attackers_steps(attacker, attack.numbers, attack.thing, scene.dice)
            changes += await history.commit(scene, act, [Plan(attacker, effects)])
    return changes


async def with_outdone(scene: Scene, rivals: Sequence[RollRecord]) -> list[RollRecord]:
    """Marks the hits that do not count, on targets in whose game only the best does."""
    marked = {(one.card, one.place): one for one in rivals}
    for target in (await _targets(scene, rivals)).values():
        if target.system.attack.best_only:
            theirs = [one for one in rivals if one.opponent and one.opponent.id == target.id]
            marked |= {(one.card, one.place): one for one in hits.with_the_best_only(theirs)}
    return list(marked.values())


async def deal(scene: Scene, together: Sequence[RollRecord], act: Act) -> list[Change]:
    """Lands those of a card's hits that have been applied: one change for each target.

    Where a game has triggers, each hit is a change of its own, so that each sets them off.
    """
    present, dealt = await _targets(scene, together), defaultdict(list)
    scene.trail.rewritten.add(act.interaction or scene.id)
    for roll in together:
        if roll.attack and roll.attack.stands and roll.opponent and roll.opponent.id in present:
            attack = hits.landed(present[roll.opponent.id], roll.attack, scene.dice)
            dealt[roll.opponent.id].append(attack)
            await rolls.save(scene.store, replace(roll, purpose=attack))
    changes = []
    for key, each in dealt.items():
        apart = [[one] for one in each if not one.outdone] if present[key].system.triggers else []
        for landing_together in apart or [each]:
            target = await history.as_now(scene, present[key])
            effects = list(hits.effects(target, landing_together, scene.dice))
            changes += await history.commit(scene, act, [Plan(target, effects)])
    return changes


async def _targets(scene: Scene, together: Sequence[RollRecord]) -> dict[int, Character]:
    return await characters.each_of(scene.store, list({one.opponent.id for one in together if one.opponent}))
