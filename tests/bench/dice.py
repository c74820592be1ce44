"""Our dice beside d20 and icepool: `python -m tests.bench.dice`."""

import random
import subprocess
import sys
import timeit

import d20

from bot.cards.roll_text import command_lines
from rules.dice import roll_command
from rules.reading.rolls import parse_command

ROLL_TARGET = 2
ODDS_TARGET = 10
LARGE_ODDS_SECONDS = 1
ICEPOOL = {"100d6": "100 @ icepool.d(6)", "50d20kh10": "icepool.d(20).highest(50, 10)"}


class Forgetful(dict):
    """Stands in for d20's cache of parses, at no cost to d20."""

    def __setitem__(self, key, value):
        pass


def roll_seconds(text, calls=500, rounds=25):
    """Parse, roll and text, ours and d20's. They take turns, so that a busy moment hits both."""
    roller = d20.Roller()
    roller._parse_cache = Forgetful()

    def dice(sides):
        return random.randrange(sides) + 1

    def ours():
        return "\n".join(command_lines(roll_command(parse_command(text), dice)))

    def theirs():
        return str(roller.roll(text))

    times = [[timeit.timeit(each, number=calls) / calls for each in (ours, theirs)] for _ in range(rounds)]
    return map(min, zip(*times, strict=True))


def cold_seconds(imports, statement, rounds=3):
    """The first call in a new process, with imports left out of the time."""
    program = f"import timeit; print(timeit.timeit({statement!r}, {imports!r}, number=1))"
    return min(float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(rounds))


def odds_seconds(text):
    return cold_seconds("from rules.dice import odds, parse_formula", f"odds(parse_formula({text!r}))")


def compare(task, ours, rival, theirs, target):
    ratio = theirs / ours
    print(
        f"{task:<16} {ours * 1e3:7.3f} ms   {rival:<8}{theirs * 1e3:7.3f} ms"
        f"   {ratio:5.1f} times as fast (target {target})"
    )
    return ratio >= target


def main() -> bool:
    held = []
    for text in ("1d20+5", "4d6kh3"):
        ours, theirs = roll_seconds(text)
        held.append(compare(f"roll {text}", ours, "d20", theirs, ROLL_TARGET))
    for text, statement in ICEPOOL.items():
        theirs = cold_seconds("import icepool", statement)
        held.append(compare(f"odds {text}", odds_seconds(text), "icepool", theirs, ODDS_TARGET))
    large = odds_seconds("100d100")
    print(f"{'odds 100d100':<16} {large * 1e3:7.3f} ms   (target {LARGE_ODDS_SECONDS} s)")
    return all(held) and large < LARGE_ODDS_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
