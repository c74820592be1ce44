"""A player's new character: their choices and starting gear, and both again at a reroll."""

import re
from collections.abc import Iterable, Mapping

from rules.dice import Dice
from rules.errors import Refusal
from rules.games.creation import Choice, Option
from rules.games.system import Method, System
from rules.names import fold, quoted
from rules.sheets import counters, creation, dealing, starting_gear
from rules.sheets.arranging import allowed, require_training_fits, rescored
from rules.sheets.character import Character, Origin
from rules.sheets.effects import Arrange, Drop, Effect, Equip, Put, Reroll, SetCount, Swapped, apply
from rules.sheets.health import settle
from rules.sheets.sheet import Counter, Pick, Sheet


def pick_of(character: Character, choice: Choice) -> Pick | None:
    return next((one for one in character.sheet.choices if one.name == choice.key), None)


def option_of(character: Character, choice: Choice) -> Option | None:
    held = pick_of(character, choice)
    return choice.options.get(held.option) if held else None


def in_words(held: Pick, system: System | None) -> tuple[str, str]:
    """The choice and the option. Keys stand for those that the game no longer has."""
    choice = system.creation.choices.get(held.name) if system else None
    option = choice.options.get(held.option) if choice else None
    return choice.name if choice else held.name, option.name if option else held.option


def from_file(held: Pick, system: System) -> Pick:
    """One typed into a roster, as `Fighter` or `Class: Fighter`, names the option and gives nothing."""
    if held.option:
        return held
    *named, typed = map(fold, re.split("[:=]", held.name))
    for choice in system.creation.choices.values():
        for option in choice.options.values():
            if typed in (option.key, fold(option.name)) and {*named} <= {choice.key, fold(choice.name)}:
                return Pick(choice.key, option.key)
    raise Refusal(f"{system} has no option {quoted(held.name)}. /system show lists its choices.")


def rolled(name: str, system: System, method: Method, dice: Dice) -> Character:
    """The choices come before the rolled maximums, which may depend on them."""
    if not (system.creation.choices or system.creation.gear):
        return creation.rolled(name, system, method, dice)
    blank = Character(name, system, Sheet({}), Origin("rolled"))
    made = creation.roll_missing(blank, method, dice, only=system.abilities)
    made = _after(made, [Equip((), tuple(starting_gear.drawn(system.creation.gear, system, dice)), True)])
    for choice in system.creation.choices.values():
        option = list(choice.options.values())[dealing.any_of(len(choice.options), dice)]
        held = _pick(made, choice, option, dice)
        made = _after(made, [Arrange(dict(option.scores), {}), *_giving(held, option)])
    return settle(creation.roll_missing(made, method, dice))


def reroll(character: Character, method: Method, dice: Dice) -> list[Effect]:
    system = character.system
    anew = rolled(character.name, system, method, dice)
    effects = [effect for held in character.sheet.choices for effect in _taking_back(character, held)]
    effects.append(Reroll(anew.sheet.scores, anew.origin.formulas, anew.origin.dice))
    if character.origin.swaps:
        effects.append(Swapped((), anew.origin.formulas, anew.origin.dice))
    if character.origin.gear or anew.origin.gear:
        effects.append(Equip(character.origin.gear, anew.origin.gear, True))
    for held in anew.sheet.choices:
        effects += _giving(held, system.creation.choices[held.name].options[held.option])
    require_training_fits(character, apply(character, effects))
    return effects


def choose(character: Character, choice_key: str, option_key: str, dice: Dice) -> list[Effect]:
    choice = character.system.creation.choices.get(choice_key)
    if not choice or not (option := choice.options.get(option_key)):
        raise Refusal(f"{character.system} no longer has that option. Press Arrange on the /sheet again.")
    earlier = pick_of(character, choice)
    if earlier and earlier.option == option.key:
        return []
    effects, restored = [], {}
    if earlier:
        effects = _taking_back(character, earlier)[:-1]  # The new pick takes its place.
        restored = {one.name: one.value for one in earlier.replaced if one.name in character.system.abilities}
    held = _pick(_after(character, [*effects, Arrange(restored, {})]), choice, option, dice)
    effects += _giving(held, option)
    effects.append(
        rescored(character, _after(character, [*effects, Arrange(restored | {**option.scores}, {})]))
    )
    return allowed(character, effects)


def _pick(character: Character, choice: Choice, option: Option, dice: Dice) -> Pick:
    """It draws no gear for a character from a paper sheet, who has theirs already."""
    replaced = {key: character.sheet.scores[key] for key in option.scores}
    replaced |= {key: counters.current(character, key).value for key in option.counters}
    gear = (
        starting_gear.drawn(option.gear, character.system, dice) if character.origin.how == "rolled" else []
    )
    return Pick(choice.key, option.key, _numbers(replaced), _numbers(option.ranks), tuple(gear))


def _numbers(numbers: Mapping[str, int]) -> tuple[Counter, ...]:
    return tuple(Counter(key, number) for key, number in numbers.items())


def _giving(held: Pick, option: Option) -> list[Effect]:
    """Gives all that the option brings but its scores, which the caller sets."""
    effects: list[Effect] = [SetCount(key, value, None) for key, value in option.counters.items()]
    effects += [Arrange({}, dict(option.ranks))] if option.ranks else []
    effects += [Equip((), held.gear)] if held.gear else []
    return [*effects, Put("choices", held)]


def _taking_back(character: Character, held: Pick) -> list[Effect]:
    """Takes back all that the pick brought but its scores, which the caller sets."""
    effects: list[Effect] = [Arrange({}, {one.name: -one.value for one in held.ranks}), Equip(held.gear, ())]
    for one in held.replaced:
        if counter := character.system.counters.get(one.name):
            effects.append(SetCount(one.name, min(max(one.value, counter.lowest), counter.highest), None))
            effects += [Drop("counters", one.name)] if one.value == counter.start else []
    return [*effects, Drop("choices", held.name)]


def _after(character: Character, effects: Iterable[Effect]) -> Character:
    """Part of the way, where the sheet may be incomplete and so cannot be settled."""
    for effect in effects:
        character = effect.applied_to(character)
    return character
