"""Converts the history of schema 2."""

STEPS: tuple[str, ...] = ()
