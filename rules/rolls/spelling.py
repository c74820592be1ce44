"""A check's line in one regular spelling, so that the patterns need only that one.

Every character keeps its place, so whatever is found can be cut from the line as it was typed.
"""

import re
import string

from rules.dice.words.spelling import MENTION_OR_EMOJI, regular_word

QUOTED = re.compile(r"[\"“„«][^\"“”«»]*[\"”“»]|(?<!\S)['‘].*['’]$")
ADVANTAGE = r"(?:dis_*(?:[ -]?adv_*)?|adv_*)"
HIDDEN = "\0"

_PLAIN = str.maketrans(string.ascii_uppercase + "−–—‐‑’", string.ascii_lowercase + "-----'")
_IDIOM = re.compile(
    rf"\b(?:(?:tak(?:e|es|ing)|took) adv_* of|(?:no|without|w/o) {ADVANTAGE}|bonus action|vantage point)\b"
)
_MAY_BE_ADVANTAGE = re.compile(r"(?<![^\W\d])[ad][a-z]{3,13}(?![^\W\d])")

_UNITS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
# Small numbers are everyday words too, as in `one last try` and `two handed`.
_NUMBER = re.compile(
    rf"\b(?:(?P<mark>(?:plus|minus|dc|difficulty) )(?P<marked>{'|'.join(_UNITS)})"
    rf"|(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_UNITS)}))?|{_TEENS.replace(' ', '|')}"
    rf"|(?:{'|'.join(_UNITS[1:])})(?![ -][a-z]))\b"
)


def regular(typed: str) -> str:
    """Small letters, `adv` and `dis` padded with `_`, and digits for numbers.

    Quotes, idioms and people's names are blanked.
    """
    text = MENTION_OR_EMOJI.sub(_hidden, QUOTED.sub(_hidden, typed)).translate(_PLAIN)
    text = _IDIOM.sub(_hidden, _MAY_BE_ADVANTAGE.sub(_advantage, text))
    return _NUMBER.sub(_digits, text)


def _hidden(found: re.Match[str]) -> str:
    return HIDDEN * len(found[0])


def _advantage(found: re.Match[str]) -> str:
    word, meant = found[0], regular_word(found[0])
    return meant[:3].ljust(len(word), "_") if meant in ("advantage", "disadvantage") else word


def _digits(found: re.Match[str]) -> str:
    words = found["marked"] or found[0]
    return (found["mark"] or "") + regular_word(words).zfill(len(words))
