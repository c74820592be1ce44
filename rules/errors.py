"""The one family of errors that players read."""


class Refusal(Exception):
    """Plain text for a player: what was wrong, and what to do next. Nothing has been changed."""
