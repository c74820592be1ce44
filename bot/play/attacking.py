"""Making attacks, and applying them."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.play import approval, history, rolls
from bot.play.history import Act, Plan
from bot.play.rolls import Made
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import characters, fights, macros
from bot.store.rolls import RollView, forget, save
from rules.errors import Refusal
from rules.messages import say
from rules.rolls import attacks, weapons
from rules.rolls.attacks import MOST_ROLLS
from rules.rolls.results import Result
from rules.rolls.roll import Attack, RollState, Terms
from rules.rolls.weapons import Weapon
from rules.sheets.character import Character
from rules.sheets.making import placing


class Aim(NamedTuple):
    attacker: Character
    targets: Sequence[Character]


async def make(
    scene: Scene, aims: Sequence[Aim], typed: str, terms: Terms, *, appear: bool = True
) -> RollView:
    """If a lone attacker's weapon is not known, the attack is only asked for until it is."""
    if sum(len(aim.targets) for aim in aims) > MOST_ROLLS:
        raise Refusal(
            say("One attack can have {most} rolls. Name fewer attackers or targets.", most=MOST_ROLLS)
        )
    saved, by_the_book = await macros.of_player(scene.store, scene.user), True
    rolled = list[tuple[Character, Character, Attack, Result | None]]()
    for attacker, targets in aims:
        approval.require_may_roll(scene, attacker)
        weapon = weapons.named(attacker, typed, saved) if typed else weapons.usual(attacker, saved)
        if weapon is None and len(aims) == 1:
            return await _ask_for_weapon(scene, aims[0], terms)
        weapon, attacker = weapon or weapons.carried(attacker)[0], await rolls.ready(scene, attacker)
        rolled += [
            (attacker, one, *attacks.make(attacker, one, weapon, terms, saved, scene.dice)) for one in targets
        ]
        by_the_book &= weapon.source in ("gear", "hands") and not terms.difficulty and terms.modifier <= 0
        by_the_book &= await _is_in_turn(scene, attacker, targets)
        await remember(scene, await characters.get(scene.store, attacker.id) or attacker, weapon)
    await history.appear(scene, (one for aim in aims for one in (aim.attacker, *aim.targets) if appear))
    lands = _lands_at_once(scene, [one for aim in aims for one in aim.targets], by_the_book)
    made = [
        Made(rolls.new(scene, replace(attack, lands=lands), attacker, target, place=place), result)
        for place, (attacker, target, attack, result) in enumerate(rolled)
    ]
    return await rolls.begin(scene, made, keep=True)


async def _ask_for_weapon(scene: Scene, aim: Aim, terms: Terms) -> RollView:
    asked = [rolls.new(scene, Attack(terms), aim.attacker, one, place=n) for n, one in enumerate(aim.targets)]
    await save(scene.store, *asked)
    return await rolls.view(scene, asked)


async def with_weapon(scene: Scene, identity: str, weapon: str) -> RollView:
    gone = say("That attack has been made, or someone in it is gone. Attack again.")
    asked = await rolls.load(scene, identity, gone)
    first, targets = asked.rolls[0], [one for roll in asked.rolls if (one := asked.opponent(roll))]
    if first.state is not RollState.ASKED or not first.attack or len(targets) < len(asked.rolls):
        raise Refusal(gone)
    if any(one.deleted for one in asked.present.values()):
        raise Refusal(gone)
    await forget(scene.store, first.card)
    attacker = asked.roller(first)
    await rolls.appear(scene, asked)
    return await make(
        scene, [Aim(attacker, targets)], weapons.picked(attacker, weapon), first.attack.terms, appear=False
    )


async def remember(scene: Scene, character: Character, weapon: Weapon) -> None:
    if weapon.again and (weapon.source == "saved" or len(weapons.carried(character)) > 1 or character.weapon):
        plan = Plan(character, placing(character, weapon=weapon.again))
        await history.commit(scene, Act("appear", incidental=True), [plan])


async def apply(scene: Scene, identity: str, chosen: Sequence[int] | None) -> RollView:
    """`chosen` are the places of some of its rolls. However often it is asked for, it happens once."""
    shown = await load(scene, identity)
    scene.asker.require_refereeing(shown.rolls[0].table)
    if shown.rolls[0].state is RollState.UNDONE:
        raise Refusal(say("That attack has been undone, so it no longer counts. Attack again."))
    if not (waiting := [one for one in shown.rolls if one.awaits_apply]):
        return shown
    scene.trail.roll_card = int(identity)
    hits = [one for one in waiting if chosen is None or one.place in chosen]
    touched = [shown.opponent(one) for one in hits if one.attack and one.attack.damage]
    touched += [shown.roller(one) for one in waiting if one.owes]
    if not (present := [one for one in touched if one and not one.deleted]):
        raise Refusal(
            say("The target has been deleted, so there is nothing to apply unless they are restored.")
        )
    scene.asker.require(Right.REFEREE, *present)
    return await rolls.view(scene, *await rolls.settle(scene, shown.rolls, hits))


async def load(scene: Scene, identity: str) -> RollView:
    gone = say("That attack is over 30 days old, or someone in it was erased. Use /damage.")
    return await rolls.load(scene, identity, gone)


async def _is_in_turn(scene: Scene, attacker: Character, targets: Sequence[Character]) -> bool:
    every = (await fights.every(scene.store)).values() if scene.has_fights else ()
    theirs = (fight for fight in every if any(one.id in fight.characters for one in targets))
    return all(attacker.id in fight.acting and attacker.id not in fight.turn.done for fight in theirs)


def _lands_at_once(scene: Scene, targets: Sequence[Character], by_the_book: bool) -> bool:
    if all(scene.asker.may(Right.REFEREE, one) for one in targets):
        return True
    return scene.store.settings.attacks == "apply" and by_the_book and all(one.npc for one in targets)
