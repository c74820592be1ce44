"""What a check's formulas can see of its dice."""

from collections import Counter
from collections.abc import Container, Mapping

from rules.dice.multisets import Fall
from rules.games.checks import FACE_NAMES, SHOWING
from rules.sheets.character import Values


def face_numbers(fall: Fall, *, stand_in: bool, wanted: Container[str] = FACE_NAMES) -> dict[str, int]:
    """`stand_in` says that these are the dice of `no_dice`."""
    found = {
        "highest": max(fall.kept, default=0),
        "lowest": min(fall.kept, default=0),
        "dice": 0 if stand_in else len(fall.thrown),
        "matches": max(Counter(fall.thrown).values(), default=0) if "matches" in wanted else 0,
    }
    return {"natural": fall.total} | {name: number for name, number in found.items() if name in wanted}


class DiceScope:
    """A scope of a roll's numbers and the character's. The game's own names and tables come first."""

    def __init__(self, values: Values, numbers: Mapping[str, int], thrown: tuple[int, ...]) -> None:
        self._values, self._thrown = values, thrown
        self.numbers = dict(numbers)

    def value(self, name: str) -> int:
        if name in self.numbers and name not in self._values.system.values:
            return self.numbers[name]
        return self._values.value(name)

    def look_up(self, name: str, argument: int) -> int:
        if name == SHOWING and name not in self._values.system.lookups:
            return self._thrown.count(argument)
        return self._values.look_up(name, argument)
