"""A referee's random tables.

`rules.reading.lists` reads each pasted line. Here the lines are laid out as rows, and the rows are fitted to
a die. Drawing rolls that die, and then the dice and the lists that the entry names.
"""

from rules.lists.drawing import Draw, draw, references
from rules.lists.limits import DEEPEST, HIGHEST_ROLL
from rules.lists.random_list import RandomList, written
from rules.lists.reading import read_games_list, read_list

__all__ = [
    "DEEPEST",
    "HIGHEST_ROLL",
    "Draw",
    "RandomList",
    "draw",
    "read_games_list",
    "read_list",
    "references",
    "written",
]
