"""Converts what Undo reads in the events of schema 2."""

_PLAYER, _OWNER = 3, 5

STEPS = (
    f"UPDATE events SET undo = {_OWNER} WHERE undo = {_PLAYER} AND action IN ('rename', 'delete', 'notes')",
)
