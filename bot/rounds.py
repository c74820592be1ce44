"""Turns and rounds: what happens when a fight moves on, or a round ends outside one."""

from collections.abc import Iterable, Mapping

from bot import history
from bot.cards.changes import Change
from bot.scene import Scene
from bot.store import characters, events, fights
from rules import conditions
from rules import fight as order
from rules.character import Character
from rules.errors import Refusal
from rules.fight import Fight


async def current(scene: Scene, step: str | None = None) -> tuple[Fight, dict[int, Character]]:
    """This channel's fight and who is in it. A button gives the `step` at which it was drawn."""
    fight = await fights.get(scene.store, scene.channel)
    if fight is None:
        raise Refusal("There is no fight in this channel. A referee begins one with /initiative start.")
    if step is not None and int(step) != fight.step:
        raise Refusal("The fight has already moved on. Use the newest card, or /initiative next.")
    return fight, await characters.each_of(scene.store, fight.characters)


async def require_free(scene: Scene, joining: Iterable[Character]) -> None:
    fighting = await fights.channels_by_fighter(scene.store)
    for character in joining:
        if character.id in fighting:
            raise Refusal(
                f"{character} is in a fight in another channel. Use /initiative remove or end there."
            )


async def end_round(scene: Scene, affected: Iterable[Character]) -> list[Change]:
    pairs = [(before, conditions.end_round(before, scene.dice)) for before in affected]
    changes = [Change(before, after) for before, after in pairs if after.sheet != before.sheet]
    await history.save(scene, "round", changes)
    return changes


async def advance(scene: Scene, fight: Fight, present: dict[int, Character]) -> tuple[Fight, list[Change]]:
    """Moves one turn on, through the end of the round if it is the last."""
    if not able(present):
        raise Refusal("Nobody in this fight can act. Use /initiative add, or /initiative end.")
    moved, changes = order.next_this_round(fight, able(present)), []
    if moved is None:
        changes = await end_round(scene, (present[one] for one in fight.characters if one in present))
        present = present | {change.after.id: change.after for change in changes}
        moved = order.next_round(fight, able(present), scene.id if changes else None)
    return moved, changes


async def reverse(scene: Scene, fight: Fight) -> tuple[Fight, list[Change]]:
    earlier, changes = order.back(fight), list[Change]()
    made = await events.of_interaction(scene.store, fight.turn.effects) if fight.turn.effects else []
    if made and made[0].undo == "possible":
        changes, _ = await history.undo(scene, made, check_rights=False)
    return earlier, changes


def able(present: Mapping[int, Character]) -> set[int]:
    return {identity for identity, one in present.items() if not (one.dead or one.away)}
