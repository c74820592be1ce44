"""A table's shared gear. It is kept as a character, so that gifts, Undo and the log need nothing more."""

from rules.games.system import System
from rules.sheets.character import THE_PARTY, Character, Origin
from rules.sheets.sheet import Sheet

NO_GAME = System("", "", (), "")


def empty_stash(table: int | None) -> Character:
    return Character("Party stash", NO_GAME, Sheet({}), Origin("entered"), table or 1, THE_PARTY, table)
