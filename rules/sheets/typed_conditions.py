"""From what a referee typed to a condition."""

from collections.abc import Sequence

from rules.dice import NO_NAMES, Dice, roll
from rules.names import fold
from rules.reading.conditions import Part, read_condition
from rules.sheets.amounts import read_amount
from rules.sheets.character import Character
from rules.sheets.sheet import Condition


def typed_condition(
    targets: Sequence[Character], name: str, dice: Dice, rounds: int | None, damage: str | None, modifier: int
) -> tuple[Condition, str]:
    """With the dice that were rolled for its rounds, if any were."""
    options: dict[Part, object] = {"rounds": rounds, "damage": damage, "modifier": modifier}
    known = {fold(held.name) for one in targets for held in one.sheet.conditions}
    known |= {
        spelling for one in targets for each in one.system.conditions.values() for spelling in each.spellings
    }
    name, parts = read_condition(name, {part: str(value) for part, value in options.items() if value}, known)
    lasting = parts.get("rounds", "")
    rolled = "" if lasting.isdecimal() else lasting
    if lasting:
        rounds = max(1, roll(read_amount(rolled), dice, NO_NAMES).total) if rolled else int(lasting)
    return Condition(name, rounds, parts.get("damage"), int(parts.get("modifier", 0))).checked(), rolled
