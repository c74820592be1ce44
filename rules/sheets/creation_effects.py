"""The effects of arranging a new character. Each holds all it needs, so it replays whatever came after."""

from msgspec.structs import replace

from rules.games.system import MOST_RANKS
from rules.sheets import stacks
from rules.sheets.character import Character
from rules.sheets.effects import Effect
from rules.sheets.sheet import Item


class Arrange(Effect, frozen=True):
    """Sets scores and moves ranks by the game's own rules, so that none counts as edited or trained."""

    scores: dict[str, int]
    ranks: dict[str, int]

    def applied_to(self, character: Character) -> Character:
        held = character.sheet.ranks
        moved = {key: min(held.get(key, 0) + more, MOST_RANKS) for key, more in self.ranks.items()}
        ranks = {key: number for key, number in (held | moved).items() if number > 0}
        return character.with_sheet(scores=character.sheet.scores | self.scores, ranks=ranks)


class Swapped(Effect, frozen=True):
    """Notes the swaps that stand, and the dice that went with the scores."""

    swaps: tuple[tuple[str, ...], ...]
    formulas: dict[str, str]
    dice: dict[str, str]

    def applied_to(self, character: Character) -> Character:
        origin = replace(character.origin, swaps=self.swaps, formulas=self.formulas, dice=self.dice)
        return replace(character, origin=origin)


class Equip(Effect, frozen=True):
    """Takes back what is left of one grant of gear, and gives another, whatever they can carry."""

    lost: tuple[Item, ...]
    gained: tuple[Item, ...]
    everyones: bool = False  # It is the gear of [creation], and not an option's.

    def applied_to(self, character: Character) -> Character:
        for item in self.lost:
            if stack := stacks.held(character, item):
                character = stacks.lose(character, stacks.part_of(stack, min(item.count, stack.count)))
        for item in self.gained:
            character = character.with_sheet(gear=stacks.stacked(character.sheet.gear, item, character.name))
        origin = replace(character.origin, gear=self.gained) if self.everyones else character.origin
        return replace(character, origin=origin)
