"""Decides what the text after an expression is: a comment, or a mistake and its likely fix."""

import re
import unicodedata

from rules.dice.modifiers import MODIFIER
from rules.dice.reader import NotationError, Reader

_DICE = r"(?:[0-9]*d(?:[0-9%]|f\b))"
_QUOTE_IT = "If it is part of a comment, put the comment in quotes."

# What text in an operator's place may have been meant as. The first match wins.
_MISTAKES = [
    (re.compile(pattern), advice)
    for pattern, advice in [
        (
            rf"x\s*(?:[0-9(]|{_DICE}|$)",
            "x could repeat or multiply. Write 2#1d6 to roll twice, or 2*1d6 to double.",
        ),
        (
            r"r\s*(?:[0-9<>=≥≤]|$)",
            "A bare r means different things in different bots. "
            "Write ro to reroll once, as in 4d6ro1, or rr to reroll until gone, as in 4d6rr1.",
        ),
        (r"[.,][0-9]+(?![0-9d])", "Numbers are whole, with no point or comma. For a half, write 1d6/2."),
        (r",", "Separate rolls with a semicolon, as in 1d20+5; 2d6."),
        (r"\)", "This ) closes nothing. Take it out, or add a ( before it."),
        (r"\[", "One label is enough here, as in 1d6[fire]."),
        (r"#", "A repeat is a whole number at the start of a roll, as in 6#4d6k3."),
        (r"!=|<>|≠|[<>=≥≤]", "A roll takes one test, outside brackets, with >=, <=, >, < or =: 1d20+4>=12."),
        (r"!", "! goes straight after dice, as in 3d6!+2. A comment needs no mark: 3d6+2 fire."),
        (
            rf"(?![0-9]+(?:st|nd|rd|th)\b)[0-9]|{_DICE}|\((?:\s*[-0-9(]|\s*{_DICE})",
            f"Something is missing here: + to add, * to multiply, or ; for another roll. {_QUOTE_IT}",
        ),
        (
            r"(?:[kdp][hl]?|ro|rr|[etf])\s*(?:$|[-+*/;)]\s*[0-9]|[<>=;])",
            "This needs a number after it, as in 4d6k3, 4d6dl1, 4d6ro1, 3d6e6 or 5d10t7.",
        ),
    ]
]
_FOREIGN_OPERATOR = re.compile(r"(?:[a-z]{1,2}|min|max)(?:[0-9]|[<>=]+[0-9])|[-+*/%^&|;\]{}]|—\s*[0-9]")
_COMMENT_MARK = re.compile(rf"(?<=\s)#\s*(?!{_DICE})(?=[^\W\d])")
_QUOTED = re.compile(r"[\"“„«]([^\"“”«»]*)[\"”“»]\s*$")
_OPERATOR_IN_COMMENT = re.compile(
    rf"""\+\s*\w
      | (?<=\s)[-*/]\s*(?:[0-9]|{_DICE})
      | -{_DICE}
      | (?:[<>]=?|[≥≤])\s*[0-9]
      | ;\s*(?:[0-9]|{_DICE})
      | (?<!\S)(?:adv|dis|(?:k[hl]?|[dp][hl]|ro|rr)[0-9]+)(?!\S)""",
    re.VERBOSE,
)


def read_comment(reader: Reader) -> str:
    """The rest of the text, unless something in it looks as if it was meant to change the roll."""
    if not reader.peek():
        return ""
    if quoted := reader.sees(_QUOTED):
        return reader.typed[quoted.start(1) : quoted.end(1)].strip()
    if not reader.take(_COMMENT_MARK):
        before = reader.text[reader.position - 1]
        if not (before.isspace() or before in ")]") or _advice(reader):
            raise unreadable(reader)
    if operator := _OPERATOR_IN_COMMENT.search(reader.text, reader.position):
        raise reader.error(
            f"“{_word_at(reader, operator.start())}” looks like part of the roll, but is inside a comment. "
            f"Put the comment last, or use labels, as in 1d6[fire]+2. {_QUOTE_IT}",
            operator.start(),
        )
    return reader.typed[reader.position :].strip()


def unreadable(reader: Reader, otherwise: str = "Write a roll like 2d6+3 or 4d6k3.") -> NotationError:
    word = _word_at(reader, reader.position)
    return reader.error(f"Could not read “{word}”. {_advice(reader) or otherwise}")


def _advice(reader: Reader) -> str | None:
    modifier = reader.sees(MODIFIER)
    if modifier and not modifier["bang"] and modifier["rule"] != "!" and modifier["select"] != "d":
        return f"It goes straight after its dice, as in 4d6k3+2. {_QUOTE_IT}"
    for pattern, advice in _MISTAKES:
        if reader.sees(pattern):
            return advice
    if reader.sees(_FOREIGN_OPERATOR) or unicodedata.category(reader.text[reader.position]) == "Sm":
        return f"Dice take k, d, !, ro, rr, t and f, as in 4d6k3, and join with + - * /. {_QUOTE_IT}"
    return None


def _word_at(reader: Reader, position: int) -> str:
    word = reader.typed[position:].split(maxsplit=1)[0]
    return word if len(word) <= 20 else word[:19] + "…"
