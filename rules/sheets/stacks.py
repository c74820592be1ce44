"""Adding to a character's stacks of gear, and taking from them."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.allowance import STEPS, spend
from rules.errors import Refusal
from rules.games.system import LOAD, LOAD_MAX
from rules.names import number_blind
from rules.sheets.character import Character
from rules.sheets.sheet import MOST_OF_A_THING, Item
from rules.sheets.subject import S, Subject


def held(character: Subject, item: Item) -> Item | None:
    return _like(item, character.sheet.gear)


def _like(item: Item, gear: Sequence[Item]) -> Item | None:
    spend(STEPS, len(gear) // 2)
    key, name = item.key, number_blind(item.name)  # A name is quicker to compare than a whole key.
    return next((one for one in gear if number_blind(one.name) == name and one.key == key), None)


def gain(character: S, item: Item) -> S:
    after = character.with_sheet(gear=stacked(character.sheet.gear, item, character.name))
    carrying = character.system.carrying
    if (
        carrying
        and carrying.refuse_over
        and isinstance(character, Character)
        and isinstance(after, Character)
    ):
        load, limit = after.values.value(LOAD), after.values.value(LOAD_MAX)
        if load > max(limit, character.values.value(LOAD)):
            numbers = "" if character.npc else f", which would make {load}/{limit}"
            raise Refusal(f"{character} has no room for {item}{numbers}. Drop or give something first.")
    return after


def stacked(gear: Sequence[Item], item: Item, owner: str) -> tuple[Item, ...]:
    if not (stack := _like(item, gear)):
        if len(gear) >= Item.most:
            raise Refusal(f"{owner} can hold {Item.most} kinds of thing. Drop or give something first.")
        return *gear, item
    if stack.count + item.count > MOST_OF_A_THING:
        raise Refusal(f"{owner} can hold {MOST_OF_A_THING:,} of a thing. Give fewer.")
    return _swapped(gear, stack, replace(stack, count=stack.count + item.count, used=stack.used + item.used))


def part_of(stack: Item, count: int) -> Item:
    """The fullest `count` of them. Each of the others keeps a use at least."""
    uses = stack.uses or 1
    left = min(count * uses, stack.uses_left - (stack.count - count))
    return replace(stack, count=count, used=count * uses - left, stowed=False)


def lose(character: S, part: Item) -> S:
    stack = enough(character, part, part.count)
    rest = replace(stack, count=stack.count - part.count, used=stack.used - part.used)
    if rest.used < 0 or rest.uses_left < rest.count:
        raise Refusal(f"{character}'s {stack} has other uses left. See their /sheet.")
    return character.with_sheet(gear=_swapped(character.sheet.gear, stack, rest))


def use(character: S, item: Item, times: int) -> S:
    """The emptiest is used first, and is gone with its last use."""
    stack = enough(character, item, 1)
    if times > stack.uses_left:
        raise Refusal(f"{character} has only {stack.uses_left:,} uses of {stack} left. Use fewer.")
    uses, left = stack.uses or 1, stack.uses_left - times
    count = max(-(-left // uses), stack.count - times)
    rest = replace(stack, count=count, used=count * uses - left)
    return character.with_sheet(gear=_swapped(character.sheet.gear, stack, rest))


def wear(character: Character, item: Item, *, worn: bool) -> Character:
    stack = enough(character, item, 1)
    return character.with_sheet(gear=_swapped(character.sheet.gear, stack, replace(stack, stowed=not worn)))


def enough(character: Subject, item: Item, count: int) -> Item:
    if not (stack := held(character, item)):
        raise Refusal(f"{character} has no {item}. Pick one of the suggestions as you type.")
    if stack.count < count:
        raise Refusal(f"{character} has only {stack.count:,} {stack}, not {count:,}. Give a smaller number.")
    return stack


def _swapped(gear: Sequence[Item], old: Item, new: Item) -> tuple[Item, ...]:
    return tuple(new if one is old else one for one in gear if one is not old or new.count)
