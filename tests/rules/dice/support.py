"""A scope to roll in, and seeded sources of dice and notation."""

import random
from collections import Counter
from fractions import Fraction
from math import prod

from rules.dice import NO_NAMES, roll, roll_command
from rules.reading.rolls import parse, parse_command
from tests.dice import ScriptedDice

COMPARISONS = [">=", "<=", ">", "<", "="]


class Names:
    """Numbers are scores and strings are macros. The one table, `adj`, gives (score - 10) / 2."""

    def __init__(self, **meanings):
        self.meanings = {name: parse(m) if isinstance(m, str) else m for name, m in meanings.items()}

    def value(self, name):
        return self.meanings[name] if name in self.meanings else NO_NAMES.value(name)

    def look_up(self, name, argument):
        return (argument - 10) // 2 if name == "adj" else NO_NAMES.look_up(name, argument)


HERO = Names(agility=3, str=15, pistol="1d6+agility", attack="1d20+agility>=12")


def seeded_dice(seed):
    generator = random.Random(seed)
    return lambda sides: generator.randint(1, sides)


def rolled(text, scope=HERO, **faces):
    dice = ScriptedDice(**faces)
    result = roll(parse(text), dice, scope)
    assert not dice.left
    return result


def commanded(text, scope=HERO, **faces):
    dice = ScriptedDice(**faces)
    result = roll_command(parse_command(text), dice, scope)
    assert not dice.left
    return result


class OutOfFaces(Exception):
    pass


def every_roll(expression, most_throws):
    """Runs the roller on every sequence of faces up to a length, giving each roll and its chance."""
    waiting = [()]
    while waiting:
        script = waiting.pop()
        faces = iter(script)

        def dice(sides, faces=faces):
            for face, _ in faces:
                return face
            raise OutOfFaces(sides)

        try:
            yield roll(expression, dice, HERO), Fraction(1, prod(sides for _, sides in script))
        except OutOfFaces as short:
            (sides,) = short.args
            if len(script) < most_throws:
                waiting += [(*script, (face, sides)) for face in range(1, sides + 1)]


def enumerated(expression, most_throws=99, outcome=lambda result: result.total):
    found = Counter()
    for result, share in every_roll(expression, most_throws):
        found[outcome(result)] += share
    return found


def random_handful(generator, most_dice=3, most_sides=5, endless=True):
    """Any mix of modifiers; some mixes are ones the parser refuses. `endless` allows `!` and `rr`."""
    count, sides = generator.randint(1, most_dice), generator.randint(2, most_sides)

    def faces():
        return generator.choice(["", "", *COMPARISONS]) + str(generator.randint(1, sides))

    def sometimes(text):
        return text if generator.random() < 0.4 else ""

    return "".join(
        [
            f"{count}d{generator.choice([sides] * 6 + ['F'])}",
            sometimes(generator.choice(["ro", "rr"] if endless else ["ro"]) + faces()),
            sometimes(generator.choice(["!", "!" + faces(), "e" + faces()])) if endless else "",
            sometimes(generator.choice(["k", "kl", "d", "dh"]) + str(generator.randint(1, count))),
            sometimes("t" + faces() + sometimes("f" + faces())),
        ]
    )


def random_sum(generator, handful, depth=2):
    def inner():
        return random_sum(generator, handful, depth - 1)

    leaves = [handful, handful, handful, lambda: str(generator.randint(0, 9)), lambda: "agility"]
    branches = [
        lambda: f"{inner()} {generator.choice('+-*')} {inner()}",
        lambda: f"{inner()}{generator.choice('+-')} {inner()}",
        lambda: f"({inner()})/{generator.choice(['2', '-3', '1d2'])}",
        lambda: f"-({inner()})",
        lambda: f"({inner()})[x]",
        lambda: f"{generator.choice(['min', 'max'])}({inner()}, {inner()})",
        lambda: f"adj({inner()})",
    ]
    return generator.choice(leaves + branches * 2 if depth else leaves)()
