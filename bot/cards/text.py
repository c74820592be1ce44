"""Small pieces of Discord markdown that every card shares."""

import re

# discord.py's own escaper lets links, lists and mentions through.
_MARKUP = re.compile(r"[\\*_~`|\[\]<>#@]|:(?=\S)|^[-+](?= )")
_NUMBERED_LIST = re.compile(r"^(\d+)\.(?= )")


def escape(text: str) -> str:
    """Users' text on one line, shown as typed."""
    return _NUMBERED_LIST.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def bold(text: str) -> str:
    return f"**{escape(text)}**"
