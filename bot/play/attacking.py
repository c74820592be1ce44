"""Making attacks, and applying them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.play import approval, history
from bot.play.history import Act, Plan
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import attacks, characters, events, fights, macros
from bot.store.attacks import AttackView
from bot.store.events import Undo
from rules.errors import Refusal
from rules.rolls import strikes, weapons
from rules.rolls.strikes import MOST_STRIKES, Attack, Strike, Terms
from rules.rolls.weapons import Weapon
from rules.sheets.character import Character
from rules.sheets.making import placing


class Aim(NamedTuple):
    attacker: Character
    targets: Sequence[Character]


async def make(scene: Scene, aims: Sequence[Aim], typed: str, terms: Terms) -> AttackView:
    """If a lone attacker's weapon is not known, the attack is kept unrolled until it is."""
    if sum(len(aim.targets) for aim in aims) > MOST_STRIKES:
        raise Refusal(f"One attack can have {MOST_STRIKES} rolls. Name fewer attackers or targets.")
    saved, rolled, by_the_book = await macros.of_player(scene.store, scene.user), list[Strike](), True
    for attacker, targets in aims:
        approval.require_may_roll(scene, attacker)
        weapon = weapons.named(attacker, typed, saved) if typed else weapons.usual(attacker, saved)
        if weapon is None and len(aims) == 1:
            waiting = (attacker.id, *(one.id for one in targets))
            return await _kept(scene, Attack(scene.table, terms, awaiting_weapon=waiting))
        weapon = weapon or weapons.carried(attacker)[0]
        rolled += [strikes.strike(attacker, target, weapon, terms, saved, scene.dice) for target in targets]
        by_the_book &= weapon.source in ("gear", "hands") and not terms.difficulty and terms.modifier <= 0
        by_the_book &= await _is_in_turn(scene, attacker, targets)
        await remember(scene, attacker, weapon)
    await history.appear(scene, (one for aim in aims for one in (aim.attacker, *aim.targets)))
    attack, targets = Attack(scene.table, terms, tuple(rolled)), [one for aim in aims for one in aim.targets]
    if (
        attack.has_effect
        and all(one.hit is not None for one in rolled)
        and _applies_at_once(scene, targets, by_the_book)
    ):
        attack = await _applied(scene, attack, attack.landing)
    return await _kept(scene, attack)


async def with_weapon(scene: Scene, identity: int, weapon: str) -> AttackView:
    attack = await _stored(scene, identity)
    present = await characters.each_of(scene.store, attack.awaiting_weapon)
    if not attack.awaiting_weapon or len(present) < len(attack.awaiting_weapon):
        raise Refusal("That attack has been made, or someone in it is gone. Attack again.")
    await attacks.save(scene.store, identity, replace(attack, awaiting_weapon=()), scene.now)
    attacker, *targets = (present[one] for one in attack.awaiting_weapon)
    return await make(scene, [Aim(attacker, targets)], weapons.picked(attacker, weapon), attack.terms)


async def remember(scene: Scene, character: Character, weapon: Weapon) -> None:
    if weapon.again and (weapon.source == "saved" or len(weapons.carried(character)) > 1 or character.weapon):
        plan = Plan(character, placing(character, weapon=weapon.again))
        await history.commit(scene, Act("appear", incidental=True), [plan])


async def apply(scene: Scene, identity: int, chosen: Sequence[int] | None) -> AttackView:
    """`chosen` are places among its strikes. However often it is asked for, it happens once."""
    attack = await _stored(scene, identity)
    scene.asker.require_refereeing(attack.table)
    if attack.applied is None:
        landing = attack.landing if chosen is None else [attack.strikes[place] for place in chosen]
        attack = await _applied(scene, attack, landing)
        await attacks.save(scene.store, identity, attack, scene.now)
    return await _view(scene, identity, attack)


async def view(scene: Scene, identity: int) -> AttackView:
    return await _view(scene, identity, await _stored(scene, identity))


async def _is_in_turn(scene: Scene, attacker: Character, targets: Sequence[Character]) -> bool:
    every = (await fights.every(scene.store)).values() if scene.has_fights else ()
    theirs = (fight for fight in every if any(one.id in fight.characters for one in targets))
    return all(attacker.id in fight.acting and attacker.id not in fight.turn.done for fight in theirs)


def _applies_at_once(scene: Scene, targets: Sequence[Character], by_the_book: bool) -> bool:
    if all(scene.asker.may(Right.REFEREE, one) for one in targets):
        return True
    return scene.store.settings.attacks == "apply" and by_the_book and all(one.npc for one in targets)


async def _applied(scene: Scene, attack: Attack, landing: Sequence[Strike]) -> Attack:
    touched = [
        *(one.target for one in landing),
        *(one.attacker for one in attack.strikes if one.consequences),
    ]
    present = await characters.each_of(scene.store, list(dict.fromkeys(touched)))
    if not present:
        raise Refusal("Whoever that hit has been deleted, so there is nothing to apply.")
    if scene.asker.referees(attack.table):  # Otherwise the setting has let a player's hit through.
        scene.asker.require(Right.REFEREE, *present.values())
    plans = [
        Plan(
            one,
            [*strikes.backlash(one, attack.strikes, scene.dice), *strikes.wounds(one, landing, scene.dice)],
        )
        for one in present.values()
    ]
    await history.commit(scene, Act("attack", Undo.REFEREE), plans)
    judged = (
        one
        if one.hit is not None
        else replace(one, hit=True)
        if one in landing
        else replace(one, hit=False, damage=None)
        for one in attack.strikes
    )
    return replace(attack, strikes=tuple(judged), applied=scene.id)


async def _kept(scene: Scene, attack: Attack) -> AttackView:
    await attacks.save(scene.store, scene.id, attack, scene.now)
    return await _view(scene, scene.id, attack)


async def _stored(scene: Scene, identity: int) -> Attack:
    if (attack := await attacks.get(scene.store, identity)) is None:
        raise Refusal("That attack is over 30 days old, or someone in it was erased. Use /damage.")
    return attack


async def _view(scene: Scene, identity: int, attack: Attack) -> AttackView:
    present: Mapping[int, Character] = await characters.each_of(
        scene.store, attack.characters, deleted_too=True
    )
    made = await events.of_interaction(scene.store, attack.applied) if attack.applied else []
    return AttackView(identity, attack, present, [event for event in made if event.action == "attack"])
