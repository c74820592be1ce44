"""Secret dice and draws, kept so that the very same roll can be shown later."""

from collections.abc import Mapping

from msgspec.structs import replace

from rules.dice import Command, CommandRoll, Expression, Scope, parse_formula, roll_command
from rules.dice.tree import Repeat
from rules.lists.drawing import Draw
from rules.lists.random_list import RandomList
from rules.rolls.results import as_they_fell, faces_of
from rules.rolls.roll import SecretDice, SecretDraw


class _Meanings:
    """What each name in a roll stood for. It notes them from a `source`, or else gives them back."""

    def __init__(self, noted: Mapping[str, int | str], source: Scope | None = None) -> None:
        self.noted, self._source = dict(noted), source

    def value(self, name: str) -> int | Expression:
        if self._source:
            meaning = self._source.value(name)
            self.noted[name] = meaning if isinstance(meaning, int) else str(meaning)
        return parse_formula(noted) if isinstance(noted := self.noted[name], str) else noted

    def look_up(self, name: str, argument: int) -> int:
        key = f"{name}({argument})"
        if self._source:
            self.noted[key] = self._source.look_up(name, argument)
        return int(self.noted[key])


def kept(command: Command, result: CommandRoll, scope: Scope, roller: str, saved_as: str) -> SecretDice:
    faces, meanings = tuple(face for one in result.rolls for face in faces_of(one)), _Meanings({}, scope)
    roll_command(command, as_they_fell(faces), meanings)
    rolls = tuple((str(expression), times) for expression, times in command.rolls)
    return SecretDice(rolls, meanings.noted, faces, result.comment, roller, saved_as)


def rolled_again(dice: SecretDice) -> CommandRoll:
    command = Command(tuple(Repeat(parse_formula(text), times) for text, times in dice.rolls), dice.comment)
    return roll_command(command, as_they_fell(dice.faces), _Meanings(dice.meanings))


def kept_draw(source: RandomList, drawn: Draw, by: str) -> SecretDraw:
    columns = tuple(replace(one, entries=()) for one in source.columns)
    return SecretDraw(by, replace(source, entries=(), columns=columns), drawn)
