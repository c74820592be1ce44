"""An attack's one card: who, with what, whether it hit, and what it did."""

from collections.abc import Iterator, Mapping, Sequence

from bot.cards.card import MOST_CHOICES, Button, Card, Field, Form, Menu, Tone
from bot.cards.checks import includes, with_advantage
from bot.cards.facts import NOTHING_TO_SEE, in_words
from bot.cards.text import bold, clip, dotted, escape, faces
from bot.rights import Asker, Right
from bot.store.attacks import AttackView
from bot.store.events import Status
from rules.errors import Refusal
from rules.namesakes import labels
from rules.rolls import weapons
from rules.rolls.damage import Throw
from rules.rolls.strikes import Strike
from rules.sheets.character import Character

_VERDICTS = {True: "✅\u00a0**{}**", False: "❌\u00a0{}", None: "🎲"}
_ROOM, _MOST_BOXES = 3800, 5


def attack_card(view: AttackView, reader: Asker) -> Card:
    """Drawn for everyone, or privately for a referee who asked for its numbers."""
    attack, names = view.attack, labels(list(view.present.values()))
    for_referee = reader.referees(attack.table)
    told = [
        (_sentence(one, names), _verdict(view, one, reader), _working(view, one, reader))
        for one in attack.strikes
    ]
    if len(told) == 1:
        heading, lines = told[0][0], [told[0][1], *told[0][2]]
    else:
        heading, lines = _heading(attack.strikes, names), []
        for sentence, verdict, working in told:
            lines += [dotted(escape(sentence), verdict), *(f"-# {dotted(*working)}" for _ in working[:1])]
    lines += [*with_advantage(attack.terms.advantage), *_results(view, names, reader)]
    if sum(map(len, lines)) > _ROOM and not for_referee:  # It has to be one message, to be drawn again.
        lines = [clip(line, _ROOM // len(told) // 2) for line in lines if not line.startswith("-# ")]
    hits = {one.hit for one in attack.strikes}
    tone = Tone.GOOD if True in hits else Tone.PLAIN if None in hits else Tone.BAD
    waiting = (
        f"Waiting for a referee to apply {'it' if attack.landing else 'what follows'}"
        if attack.has_effect and not attack.applied
        else ""
    )
    if waiting and attack.landing and view.present[attack.landing[0].target].system.attack.best_only:
        waiting += ". If several hit one target this turn, apply only the highest"
    controls = [] if for_referee else list(_controls(view, names))
    return Card(heading, lines, tone, waiting, controls, private=for_referee)


def _sentence(strike: Strike, names: Mapping[int, str]) -> str:
    how = f"with {strike.weapon}" if strike.weapon else "unarmed"
    return f"{names[strike.attacker]} {strike.verb or 'attacks'} {names[strike.target]} {how}"


def _heading(strikes: Sequence[Strike], names: Mapping[int, str]) -> str:
    attackers = {one.attacker for one in strikes}
    return f"{names[attackers.pop()]} attacks" if len(attackers) == 1 else f"{len(strikes)} attacks"


def _shown_damage(view: AttackView, strike: Strike, reader: Asker) -> Throw | None:
    """Damage by the margin, beside the roll, would give away the defence."""
    telling = view.present[strike.attacker].system.attack.damage_uses("margin", "target")
    return None if telling and not _knows_difficulty(view, strike, reader) else strike.damage


def _knows_difficulty(view: AttackView, strike: Strike, reader: Asker) -> bool:
    return bool(view.attack.terms.difficulty) or reader.may(Right.READ, view.present[strike.target])


def _verdict(view: AttackView, strike: Strike, reader: Asker) -> str:
    shown = _shown_damage(view, strike, reader)
    damage = f"**{shown.total} damage**" if shown else ""
    if strike.hit is None:
        return f"🎲 {damage} if it hits"
    return dotted(
        _VERDICTS[strike.hit].format(escape(strike.outcome or ("Hit" if strike.hit else "Miss"))), damage
    )


def _working(view: AttackView, strike: Strike, reader: Asker) -> list[str]:
    """An NPC's rolls would give its scores away, and a difficulty that was not typed is its defence."""
    if not reader.may(Right.READ, view.present[strike.attacker]):
        return []
    lines, unused = [], f", in place of ~~{strike.unused.total}~~" if strike.unused else ""
    if strike.aim:
        known = strike.difficulty is not None and _knows_difficulty(view, strike, reader)
        against = f" against {strike.difficulty}" if known else ""
        against += "".join(f", {escape(name.replace('_', ' '))} {total}" for name, total in strike.rolls)
        lines += [
            f"{escape(strike.trait)}: {_throw(strike.aim)}{against}{unused}",
            *includes(strike.modifiers),
        ]
    if (damage := _shown_damage(view, strike, reader)) and damage.faces:
        lines.append(f"Damage: {_throw(damage)}{'' if strike.aim else unused}")
    return lines


def _throw(throw: Throw) -> str:
    added = f" {'−' if throw.added < 0 else '+'} {abs(throw.added)}" if throw.added else ""
    return f"{clip(escape(throw.formula), 80)} ({clip(faces(throw.faces), 120)}){added} = {throw.total}"


def _results(view: AttackView, names: Mapping[int, str], reader: Asker) -> Iterator[str]:
    for event in view.changes:
        target = view.present[event.subject or 0]
        words = in_words(event.effects, event.facts, target.system, readable=reader.may(Right.READ, target))
        words = "took the damage" if words == NOTHING_TO_SEE else words
        yield dotted(bold(names[target.id]), words, "*since undone*" if event.status is Status.UNDONE else "")


def _controls(view: AttackView, names: Mapping[int, str]) -> Iterator[Button | Menu]:
    attack = view.attack
    if attack.applied:
        if any(event.status is not Status.UNDONE for event in view.changes):
            yield Button("Undo", "undo", (attack.applied,))
    elif attack.has_effect:
        yield Button("Apply", "apply", (view.identity,), main=True)
    if any(one.npc for one in view.present.values()):
        yield Button("Numbers", "attack-numbers", (view.identity,))
    landing = {str(place): one for place, one in enumerate(attack.strikes) if one.damage}
    if not attack.applied and 1 < len(landing) <= MOST_CHOICES:
        choices = {place: f"{names[one.attacker]} on {names[one.target]}" for place, one in landing.items()}
        yield Menu("Apply only some", "apply", (view.identity, "some"), choices, several=True)


def weapon_question(character: Character, action: str, *arguments: int) -> Card:
    choices = {
        weapons.stamp(one): clip(one.again, 100) for one in weapons.carried(character)[: MOST_CHOICES - 1]
    }
    choices |= (
        {weapons.UNARMED: weapons.UNARMED}
        if action == "attack-with" and character.system.attack.unarmed
        else {}
    )
    menu = Menu("Pick a weapon", action, arguments, choices)
    return Card("", [f"Which weapon does {bold(character.name)} use?"], controls=[menu], private=True)


def who_attacks(step: str, attackers: Sequence[Character], targets: Sequence[Character]) -> Form:
    """Begins with the attackers spread evenly over the targets."""
    if len(targets) > _MOST_BOXES:
        raise Refusal(f"Pick up to {_MOST_BOXES} targets at a time.")
    names, shown = labels([*attackers, *targets]), attackers[:MOST_CHOICES]
    fields = [
        Field(
            f"on{target.id}",
            clip(f"Who attacks {names[target.id]}?", 45),
            required=False,
            choices={str(one.id): names[one.id] for one in shown},
            several=True,
            value=",".join(str(one.id) for one in shown[place :: len(targets)]),
        )
        for place, target in enumerate(targets)
    ]
    return Form("Attack", "attack-together", (step,), fields)


def defence_form(candidates: Sequence[Character]) -> Form:
    known = candidates[0].sheet.defence if len(candidates) == 1 else None
    label, value = "The difficulty of attacks on them", "" if known is None else str(known)
    number = Field("defence", label, "15, or empty for none", required=False, longest=5, value=value)
    if len(candidates) == 1:
        return Form(f"Defence of {candidates[0]}", "defence", (candidates[0].id,), [number])
    names = labels(candidates)
    choices = {str(one.id): names[one.id] for one in candidates[:MOST_CHOICES]}
    return Form("Defence", "defence", (), [Field("target", "Who", choices=choices, several=True), number])
