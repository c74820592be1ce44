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


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def mention(user: int) -> str:
    return f"<@{user}>"


def dotted(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip("\\") + "…"


def file_name(name: str, extension: str) -> str:
    return f"{'-'.join(re.findall('[a-z0-9]+', name.lower())) or 'character'}.{extension}"
