"""The tree that is parsed, printed, rolled and given odds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from rules.dice.die import Die
from rules.dice.limits import MAX_CHARACTERS

# How tightly each kind of node binds, which decides where printing needs brackets.
_TEST, _ADVANTAGE, _SUM, _PRODUCT, _NEGATION, _LABEL, _ATOM = range(7)


class Expression:
    """Any piece of notation. `str()` of a parsed one parses back to an equal tree."""

    __slots__ = ()

    def __str__(self) -> str:
        spaced = self.write(Style())
        return spaced if len(spaced) <= MAX_CHARACTERS else self.write(_TightStyle())

    @property
    def children(self) -> tuple[Expression, ...]:
        return ()

    @property
    def binding(self) -> int:
        return _ATOM

    def write(self, style: Style) -> str:
        raise NotImplementedError

    def write_within(self, binding: int, style: Style) -> str:
        return self.write(style) if self.binding >= binding else f"({self.write(style)})"


@dataclass(frozen=True, slots=True)
class Number(Expression):
    value: int

    def write(self, style: Style) -> str:
        return str(self.value)


@dataclass(frozen=True, slots=True)
class Name(Expression):
    name: str

    def write(self, style: Style) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Known(Expression):
    """A name together with what it stands for. Resolving makes these, and so does `d66`."""

    name: str
    meaning: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.meaning,)

    def write(self, style: Style) -> str:
        return style.known(self)


@dataclass(frozen=True, slots=True)
class Function(Expression):
    """`min`, `max`, or a look-up in one of the game's tables."""

    name: str
    arguments: tuple[Expression, ...]

    @property
    def children(self) -> tuple[Expression, ...]:
        return self.arguments

    def write(self, style: Style) -> str:
        arguments = f",{style.gap}".join([argument.write(style) for argument in self.arguments])
        return f"{style.text(self.name)}({arguments})"


@dataclass(frozen=True, slots=True)
class Negation(Expression):
    operand: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.operand,)

    @property
    def binding(self) -> int:
        return _NEGATION

    def write(self, style: Style) -> str:
        return style.minus + self.operand.write_within(_NEGATION, style)


@dataclass(frozen=True, slots=True)
class Chain(Expression):
    """Operands joined left to right by `+` and `-`, or by `*` and `/`. Flat, so long sums stay shallow."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.first, *[operand for _, operand in self.rest])

    @property
    def binding(self) -> int:
        return _SUM if self.rest[0][0] in "+-" else _PRODUCT

    def write(self, style: Style) -> str:
        inner = self.binding + 1
        leads_sum = inner == _PRODUCT and isinstance(self.first, Advantage)
        text = self.first.write_within(_ADVANTAGE if leads_sum else inner, style)
        for operator, operand in self.rest:
            text += style.operator(operator) + operand.write_within(inner, style)
        return text


@dataclass(frozen=True, slots=True)
class Labelled(Expression):
    operand: Expression
    label: str

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.operand,)

    @property
    def binding(self) -> int:
        return _LABEL

    def write(self, style: Style) -> str:
        return f"{self.operand.write_within(_ATOM, style)}[{style.text(self.label)}]"


@dataclass(frozen=True, slots=True)
class Advantage(Expression):
    """`adv` or `dis`. It stays in the tree until resolving, because its d20 may be inside a macro."""

    operand: Expression
    word: str
    low_is_good: bool = False

    @property
    def sense(self) -> str:
        """The word that would keep the same die where high is good."""
        return "adv" if (self.word == "adv") != self.low_is_good else "dis"

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.operand,)

    @property
    def binding(self) -> int:
        return _ADVANTAGE

    def write(self, style: Style) -> str:
        return f"{self.operand.write(style)} {self.word}"


@dataclass(frozen=True, slots=True)
class Comparison(Expression):
    left: Expression
    operator: str
    right: Expression

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.left, self.right)

    @property
    def binding(self) -> int:
        return _TEST

    def write(self, style: Style) -> str:
        # Always a space before the operator: straight after `!` it would choose the exploding faces.
        return f"{self.left.write(style)} {self.operator}{style.gap}{self.right.write(style)}"


@dataclass(frozen=True, slots=True)
class Handful(Expression):
    """Dice of one size. However typed, they are rerolled, then exploded, then kept, then counted."""

    count: Expression
    die: Die

    @property
    def children(self) -> tuple[Expression, ...]:
        return (self.count,)

    @property
    def size(self) -> int:
        """The number of dice, once resolving has worked out the count."""
        assert isinstance(self.count, Number)
        return self.count.value

    def write(self, style: Style) -> str:
        return style.handful(self)


class Style:
    """How the leaves and operators of a tree are written. This one gives canonical notation."""

    gap = " "
    minus = "-"

    def operator(self, symbol: str) -> str:
        return f"{self.gap}{symbol}{self.gap}"

    def text(self, typed: str) -> str:
        return typed

    def known(self, node: Known) -> str:
        return node.name

    def handful(self, handful: Handful) -> str:
        if isinstance(handful.count, Number):
            return f"{handful.count.value}{self.die(handful.die)}"
        return f"({handful.count.write(self)}){self.die(handful.die)}"

    def die(self, die: Die) -> str:
        return die.notation()


class UnspacedStyle(Style):
    """As a player would type it."""

    gap = ""
    minus = " -"  # `--` is refused after dice.


class _TightStyle(UnspacedStyle):
    """For the rare expression that fits the length limit only in its shortest spelling."""

    def handful(self, handful: Handful) -> str:
        return self.die(handful.die) if handful.count == Number(1) else super().handful(handful)

    def die(self, die: Die) -> str:
        return die.notation().replace("kh", "k").replace("dl", "d").replace("(", "").replace(")", "")


class Repeat(NamedTuple):
    expression: Expression
    times: int


class Command(NamedTuple):
    """Everything `/r` takes: rolls, each perhaps repeated, and a comment."""

    rolls: tuple[Repeat, ...]
    comment: str
    secret: bool = False

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return tuple(roll.expression for roll in self.rolls)
