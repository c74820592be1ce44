"""Whatever a reader takes without asking, each number counts: change one, and the result changes.

To add a reader, give it a row in READERS: its pieces of text, with `#` for a number, and a function that
gives what was read, less any comment or note.
"""

import itertools
import random
from collections.abc import Callable
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from rules.doubts import Doubt
from rules.errors import Refusal
from rules.lists.reading import read_list
from rules.reading.conditions import read_condition
from rules.reading.rolls import Names, parse_command
from rules.rolls.request import Request, read_request
from rules.sheets.amounts import ask_amount
from tests.rules.characters import ROGUE

# No piece ends in a name such as Raider, or has a unit or quotes: the ways to have a number in a comment.
WORDS = """
+#|-#|plus #|minus #|bonus #|malus #|vs #|dc #|at least #|# or more|times #|x#|# times|divided by #|(#)
#|#%|1.#|keep #|drop #|reroll #|explode on #|best #|k#|+#d4|and #d8|d#|+#d|min #|#s|más #
garder les # meilleurs|mit Zauber #|# Würfel|плюс #|#回
leap|the gap|with|adv|half|secretly|twice|if|no|and|for|,|-|!|# goblins|take #|sword+#|[fire]
"""


class Reader(NamedTuple):
    openings: str
    pieces: str
    read: Callable[[str], object]


READERS = {
    "roll": Reader("d20|12d10|2d6+1|fire 9d12", WORDS, lambda text: parse_command(text, Names()).rolls),
    "check": Reader(
        "agility|agility #|dc # str",
        WORDS,
        lambda text: replace(read_request(ROGUE, Request(text)), reason=""),
    ),
    "amount": Reader("#|12d10|2d6+#", WORDS, ask_amount),
    "condition": Reader(
        "Bleeding|Hit for # rounds|Hot, #d4 damage a round|Blind (-# to checks)",
        "for # rounds|(# rounds)|#d6 rounds|# damage a round|-# to checks|# turns\n"
        "#|+#|1.#|#%|# Runden|badly|and|,|for",
        lambda text: read_condition(text, {}).parts,
    ),
    "list": Reader(
        "1. Rats|1-# Rats|Rats|[1] # rats|d#; 1 Rats|01-#0% Rats",
        "; 2. Bats|; # Owls|; #-9 Owls|; 9-00 Elk|; #+ Elk|; # owls|; Fog\n"
        "and # more|#d6 bats|(#)|1.#|+#|\t#|#. Elk",
        lambda text: read_list("test", text),
    ),
}


def filled(text, numbers):
    return text.replace("#", "{}").format(*numbers)


def taken(reader, text):
    try:
        return reader.read(text)
    except (Doubt, Refusal):
        return None


@pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
def test_every_number_counts(reader):
    chance, counted = random.Random(20), 0
    pieces = list(itertools.chain(*(row.split("|") for row in reader.pieces.strip().splitlines())))
    for _ in range(700):
        text = " ".join(
            [chance.choice(reader.openings.split("|")), *chance.sample(pieces, chance.randint(1, 3))]
        )
        numbers = chance.sample(range(2, 9), text.count("#"))
        if (read := taken(reader, filled(text, numbers))) is None:
            continue
        for place in range(len(numbers)):
            other = filled(text, [*numbers[:place], 9, *numbers[place + 1 :]])
            assert taken(reader, other) != read, f"{filled(text, numbers)} reads as {other} does"
            counted += 1
    assert counted > 80
