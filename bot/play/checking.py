"""What follows a check: the steps of its outcome, at once or after the roller's second chance."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from bot.play import finding, history
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.rights import Right, right_for
from bot.store import characters, events, secret_rolls
from bot.store.events import Status, Undo
from bot.store.servers import to_json
from rules.errors import Refusal
from rules.games.steps import Action
from rules.rolls import actions, rolling
from rules.rolls.rolling import Remembered, Result
from rules.sheets.change import Change
from rules.sheets.character import Character
from rules.sheets.effects import Say, only_records


class Settled(NamedTuple):
    result: Result
    changes: Sequence[Change] = ()
    chances: Sequence[Action] = ()  # That the roller can still take.
    waiting: bool = False  # The outcome has steps, which wait for their choice.


class _Kept(Struct, frozen=True):
    roll: Remembered
    action: str


_decode = msgspec.json.Decoder(_Kept).decode
_ACT = Act("check", Undo.REFEREE, private=True)


async def settle(
    scene: Scene, result: Result, action: Action | None = None, *, final: bool = False
) -> Settled:
    """Unless it is `final`, the game may give the roller a second chance first."""
    roller = result.check.character
    if not roller.system.follows_checks:
        return Settled(result)
    earlier = await _accept_earlier(scene, roller) if roller.system.has_second_chances else []
    now = earlier[-1].after if earlier else roller
    if not final and (chances := actions.second_chances(now, result)):
        await scene.begin()
        kept = to_json(_Kept(rolling.remembered(result), action.key if action else ""))
        await secret_rolls.add(scene.store, -scene.id, secret_rolls.NOBODY, scene.now, kept, roller.id)
        return Settled(result, earlier, chances, bool(actions.steps_after(result, action)))
    return Settled(result, [*earlier, *await _follow(scene, result, [action])])


async def second_chance(scene: Scene, identity: int, key: str) -> Settled:
    """With no `key`, the roll is accepted as it fell. Either happens once."""
    stored = await secret_rolls.take(scene.store, -identity, secret_rolls.NOBODY)
    if stored is None or await _was_undone(scene, identity):
        raise Refusal("That roll is settled or undone, or is over a day old. Make a new one.")
    roller = await finding.by_id(scene, stored.subject or 0)
    scene.asker.require(Right.RUN, roller)
    kept, changes = _decode(stored.card), []
    result, system = rolling.recalled(roller, kept.roll), roller.system
    if chance := actions.by_key(system, key) if key else None:
        scene.asker.require(right_for(chance, roller), roller)
        run = actions.run(roller, chance, (), scene.dice, result)
        changes = await history.commit(scene, _ACT, [Plan(roller, run.effects)])
        result = actions.revised(result, run, scene.dice)
    return Settled(
        result, [*changes, *await _follow(scene, result, [system.actions.get(kept.action), chance])]
    )


async def settle_kept(scene: Scene, character: int, roll: Remembered) -> list[Change]:
    """For a roll whose consequences were held back. Under changed rules, the referee decides them."""
    roller = await characters.get(scene.store, character)
    if roller is None or roll.edition != roller.system.edition:
        return []
    return await _follow(scene, rolling.recalled(roller, roll), [])


async def _accept_earlier(scene: Scene, roller: Character) -> list[Change]:
    """Rolling again accepts a roll that was left waiting, or its outcome could be dodged."""
    changes = []
    for identity in await secret_rolls.waiting_for(scene.store, roller.id):
        await scene.begin()
        stored = await secret_rolls.take(scene.store, identity, secret_rolls.NOBODY)
        if stored is None or await _was_undone(scene, -identity):
            continue
        if (kept := _decode(stored.card)).roll.edition == roller.system.edition:
            result = rolling.recalled(roller, kept.roll)
            told = Say(f"Their earlier {result.check.trait} check stands as it fell.")
            changes += await _follow(scene, result, [roller.system.actions.get(kept.action)], told)
    return changes


async def _was_undone(scene: Scene, interaction: int) -> bool:
    return any(one.status is Status.UNDONE for one in await events.of_interaction(scene.store, interaction))


async def _follow(
    scene: Scene, result: Result, taken: Sequence[Action | None], *preface: Say
) -> list[Change]:
    if not actions.has_steps(result, *taken):
        return []
    await scene.begin()
    roller = await characters.get(scene.store, result.check.character.id)
    if roller is None or roller.deleted:
        return []
    effects = actions.consequences(roller, result, scene.dice, *taken)
    return await history.commit(
        scene, _ACT, [Plan(roller, effects if only_records(effects) else [*preface, *effects])]
    )
