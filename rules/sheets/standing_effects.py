"""The effects on a character's standing: their name, their presence, their place and their origin."""

from typing import ClassVar

from msgspec.structs import replace

from rules.errors import Refusal
from rules.sheets import health
from rules.sheets.character import Character
from rules.sheets.effects import Effect


class Rename(Effect, frozen=True):
    name: str

    def applied_to(self, character: Character) -> Character:
        return replace(character, name=self.name)


class Delete(Effect, frozen=True):
    def applied_to(self, character: Character) -> Character:
        return replace(character, deleted=True, active=False)


class Arrive(Effect, frozen=True):
    """A character counts as deleted until they arrive, so this both makes and restores."""

    reaches_the_deleted: ClassVar[bool] = True

    def applied_to(self, character: Character) -> Character:
        if not character.deleted:
            raise Refusal(f"{character} has already been restored. See their /sheet.")
        return health.settle(replace(character, deleted=False))


class Away(Effect, frozen=True):
    away: bool

    def applied_to(self, character: Character) -> Character:
        return replace(character, away=self.away)


class Upgrade(Effect, frozen=True):
    """Gives the scores that a new version of the game has added, with the dice that made them."""

    reaches_the_deleted: ClassVar[bool] = True

    scores: dict[str, int]
    formulas: dict[str, str]
    dice: dict[str, str]

    def applied_to(self, character: Character) -> Character:
        origin = character.origin
        origin = replace(origin, formulas=origin.formulas | self.formulas, dice=origin.dice | self.dice)
        return replace(character.with_sheet(scores=character.sheet.scores | self.scores), origin=origin)


class Reroll(Upgrade, frozen=True):
    """Gives every score afresh."""

    def applied_to(self, character: Character) -> Character:
        origin = replace(character.origin, rerolls=character.origin.rerolls + 1)
        return super().applied_to(replace(character, origin=origin))


class Place(Effect, frozen=True):
    """Sets where a character stands, such as their `table`. A replay leaves these as they are today."""

    reaches_the_deleted: ClassVar[bool] = True

    attribute: str
    value: int | bool | str | None

    def applied_to(self, character: Character) -> Character:
        return replace(character, **{self.attribute: self.value})
