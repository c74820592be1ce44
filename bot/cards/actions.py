"""The cards of a game's own actions, and of checks that have consequences."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from bot.cards.card import Button, Card, Menu, with_aside
from bot.cards.changes import change_card, told
from bot.cards.checks import check_card
from bot.cards.facts import NO_CHANGE, each_in_words
from bot.cards.text import bold, clip, dotted, plural
from bot.rights import Asker, Right
from rules.games.steps import Action
from rules.rolls.rolling import Result
from rules.sheets.change import Change
from rules.sheets.character import Character

_MOST_OFFERS, _MOST_CHANCES = 8, 20
_ROW = 5
_PLACES = 5 * _ROW - 1  # One is kept for Numbers.


def action_card(action: Action, changes: Sequence[Change], reader: Asker, undo: int) -> Card:
    heading = "{} · " + action.name.replace("{", "{{").replace("}", "}}")
    return change_card(heading, changes, reader, undo=undo, one_a_line=True)


def pick_card(character: Character, action: Action) -> Card:
    known = character.system.editable
    choices = {key: f"{known[key]} ({_standing(character, key)})" for key in action.pick}
    arguments = character.id, action.key, character.changes
    menu = Menu(
        f"Pick {action.picks}" if action.picks > 1 else "Pick one",
        "do-picked",
        arguments,
        choices,
        exactly=action.picks,
    )
    return Card(
        f"{character} · {action}",
        [bold(action.about or f"Pick {plural(action.picks, 'score')}.")],
        controls=[menu],
        private=True,
    )


def _standing(character: Character, key: str) -> str:
    now, whole = character.values.value(key), character.undamaged.value(key)
    return str(now) if now == whole else f"{now}/{whole}"


def settled_card(
    result: Result,
    changes: Sequence[Change],
    chances: Sequence[Action],
    waiting: bool,
    reader: Asker,
    identity: int,
    chance: Fraction | None = None,
    footer: str = "",
) -> Card:
    """A check, with what came of it and what the roller can still do about it."""
    card = check_card(result, reader, chance, footer)
    if not (changes or chances):
        return card
    character, lines = result.check.character, list(card.lines)
    for change in (change for change in changes if change.facts and reader.may(Right.READ, character)):
        said = each_in_words(change.effects, change.facts, character.system, readable=True)
        lines += said if said != [NO_CHANGE] else []
    controls = [Button(one.name, "second-chance", (identity, one.key)) for one in chances[:_MOST_CHANCES]]
    controls += [Button("Accept", "second-chance", (identity, ""), main=True)] if waiting else []
    controls += [Button("Undo", "undo", (identity,))] if changes and not chances else []
    return replace(
        card,
        lines=lines,
        controls=controls,
        footer=dotted(card.footer, "Choose, to go on" if waiting else ""),
    )


def settled_cards(
    result: Result,
    changes: Sequence[Change],
    chances: Sequence[Action],
    waiting: bool,
    asker: Asker,
    identity: int,
    chance: Fraction | None = None,
    footer: str = "",
) -> list[Card]:
    return with_aside(
        lambda reader: settled_card(result, changes, chances, waiting, reader, identity, chance, footer),
        asker,
        [result.check.character],
        urgent=result.outcome is None,
    )


def consequence_cards(changes: Sequence[Change], asker: Asker, undo: int) -> list[Card]:
    """For checks that share a card."""
    shown = [
        change
        for change in changes
        if change.facts and (not change.secret or asker.may(Right.READ, change.after))
    ]
    return told(partial(change_card, "After the roll", undo=undo), asker, shown) if shown else []


def with_offers(card: Card, offered: Sequence[tuple[Character, Action]]) -> Card:
    """Any that do not fit are on the sheet. So are an NPC's choices, which would tell of its numbers."""
    counts, buttons = Counter(one.id for one, _ in offered), {}
    for one, action in offered:
        is_veiled = one.npc and counts[one.id] > 1 and not card.private
        label = (
            f"{one}: choose"
            if is_veiled
            else f"{one}: {action}"
            if len(counts) > 1 or one.npc
            else action.name
        )
        arguments = one.id, "" if is_veiled else action.key
        buttons[arguments] = Button(clip(label, 80), "offer", arguments, main=True)
    free = max(0, _PLACES - sum(_ROW if isinstance(one, Menu) else 1 for one in card.controls))
    return replace(card, controls=[*list(buttons.values())[: min(free, _MOST_OFFERS)], *card.controls])
