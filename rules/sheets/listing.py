"""One page of a list of characters."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rules.sheets.character import Character

PAGE = 20
MOST_LISTED = 1000


class Listing(NamedTuple):
    characters: Sequence[Character]
    names: Mapping[int, str]  # By id, with a mark where two share a name.
    page: int
    pages: int
    cut: bool  # There are more than a list holds.
