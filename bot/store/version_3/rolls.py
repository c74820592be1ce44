"""Converts the rolls of schema 2."""

STEPS: tuple[str, ...] = ()
