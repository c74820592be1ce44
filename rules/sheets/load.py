"""What some gear comes to: its load, and its armour."""

import math
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from rules.allowance import STEPS, spend
from rules.games.system import MOST_POINTS, WORN, ArmourRules, Carrying, Pool, System
from rules.games.things import Term
from rules.names import number_blind
from rules.sheets.sheet import Item

_AFTER_A_NOUN = re.compile(r" of |:| [-–—] ", re.IGNORECASE)


def load(gear: Iterable[Item], carrying: Carrying, system: System) -> int:
    stacks = [_room_for(item, carrying, system) for item in gear]
    apart = sum(size * -(-count // bundle) for size, count, bundle, mixes in stacks if not mixes)
    return apart + math.ceil(
        sum(Fraction(size * count, bundle) for size, count, bundle, mixes in stacks if mixes)
    )


def _room_for(item: Item, carrying: Carrying, system: System) -> tuple[int, int, int, bool]:
    """A bundle's size, the stack's count, how many make a bundle, and whether other things can fill one.

    What was written on the thing comes before what the game says of such things.
    """
    spend(STEPS, 8 + len(item.tags))
    written = (*(tag.name for tag in item.tags), *item.note.split(","), item.name)
    words = [*map(number_blind, written), system.thing_key(item.name), *map(number_blind, _nouns(item.name))]
    size = next((carrying.sizes[word] for word in words if word in carrying.sizes), carrying.slots)
    bundle = next((carrying.bundles[word] for word in words if word in carrying.bundles), 1)
    mixes = any(number_blind(name) in words for name in carrying.mixed) and bundle > 1
    return size if item.slots is None else item.slots, item.count, bundle, mixes


def _nouns(name: str) -> list[str]:
    """What a name may say that its thing is: `scroll`, in `old scroll of sleep` or `sleep scroll`."""
    return [word for part in (_AFTER_A_NOUN.split(name)[0], name) for word in part.split()[-1:]]


def how_many(gear: Sequence[Item], thing: Term, system: System) -> int:
    spend(STEPS, len(gear))
    return min(MOST_POINTS, sum(item.count for item in gear if system.thing_called(item.name) is thing))


def worn(gear: Iterable[Item], rules: ArmourRules) -> int:
    """The best piece, with all that adds to it. One of each kind is worn, however many they carry."""
    pieces = [item for item in gear if item.armour and not item.stowed]
    best = max((one.armour for one in pieces if not (one.adds or rules.stacks)), default=0)
    return min(rules.cap, best + sum(one.armour for one in pieces if one.adds or rules.stacks))


def worn_bonus(gear: Iterable[Item], rules: ArmourRules) -> int:
    """What they wear that adds to armour of their own, such as a creature's hide."""
    return worn((item for item in gear if item.adds and not item.pieces_only), rules)


def with_worn(own: int, gear: Sequence[Item], pool: Pool, system: System) -> int:
    """What comes off an attack's damage. A pool's armour is one more piece, unless it counts the rest."""
    rules, counted = system.armour, system.worn_in(pool.armour)
    if WORN in counted or any(system.worn_in(one.maximum) for one in system.pools.values()):
        return own
    bonus = 0 if counted else worn_bonus(gear, rules)
    return max(own, worn(gear, rules), min(rules.cap, own + bonus))
