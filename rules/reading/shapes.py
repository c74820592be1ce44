"""Text as a row of terms, for grammars in which the order of the parts is free.

Such a grammar is a regular expression whose words are kinds of term: `number space? (?P<name> word+)`.
"""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from rules.errors import Refusal
from rules.messages import say
from rules.names import quoted
from rules.reading.cursor import Cursor

_MARKS = {"+": "plus", "-": "minus", "*": "star", "/": "slash", ":": "colon", ".": "stop", "|": "stop"}
_MARKS |= {",": "comma", ";": "comma", "\n": "comma", "•": "bullet"}
# A word that starts with a capital is of that kind, and a mark with no name above is a `mark`.
_KINDS = (
    "word capital number dice brackets space mark plus minus star slash colon stop comma bullet "
    "a and or the spelt all times uses_of money size sort "
    "label rung shown attacks heading table_heading tells score gear"
)
_LETTERS = {kind: chr(0xE000 + place) for place, kind in enumerate(_KINDS.split())}


class Term(NamedTuple):
    kind: str
    value: Any = None
    text: str = ""
    start: int = 0
    end: int = 0


class Shape:
    def __init__(self, source: str, terms: Sequence[Term], letters: str = "") -> None:
        self.source, self.terms = source, terms
        self.letters = letters or "".join(_LETTERS[term.kind] for term in terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, places: slice) -> "Shape":
        return Shape(self.source, self.terms[places], self.letters[places])

    def __str__(self) -> str:
        """As it was typed."""
        return self.source[self.terms[0].start : self.terms[-1].end] if self else ""

    def fits(self, grammar: str) -> dict[str, "Shape"]:
        """If all of it does, the named groups, with the whole as `all`."""
        found = _compiled(f"(?P<all>{grammar})").fullmatch(self.letters)
        return {name: self[slice(*found.span(name))] for name in found.groupdict()} if found else {}

    def find(self, grammar: str, within: slice = slice(0, sys.maxsize)) -> Iterator[slice]:
        """Where each match is, or its group `it` if the grammar has one."""
        for found in _compiled(grammar).finditer(self.letters, within.start, within.stop):
            yield slice(*found.span("it" if "it" in found.re.groupindex else 0))

    def parts(self, grammar: str) -> list["Shape"]:
        return [self[places] for places in self.find(grammar)]

    def renamed(self, places: slice, kind: str, value: Any = None) -> "Shape":
        """With those terms made another kind."""
        terms, letters = list(self.terms), list(self.letters)
        terms[places] = (term._replace(kind=kind, value=value) for term in terms[places])
        letters[places] = _LETTERS[kind] * len(terms[places])
        return Shape(self.source, terms, "".join(letters))


def shape_of(text: str, own_term: Callable[[Cursor], Term | None], *meanings: str, spaces: bool) -> Shape:
    """`own_term` is tried first. A phrase with the meaning `things.size` is of the kind `size`."""
    cursor, terms = Cursor(text), list[Term]()
    while not cursor.done:
        first = cursor.peek()
        if spaces and terms and not first.joined:
            terms.append(Term("space", None, "", first.start, first.start))
        term = own_term(cursor) or _term(cursor, meanings)
        end = cursor.peek(-1).end
        terms.append(Term(term.kind, term.value, text[first.start : end], first.start, end))
    return Shape(text, terms)


def _term(cursor: Cursor, meanings: Sequence[str]) -> Term:
    if cursor.bracketed():
        return Term("brackets")
    if meaning := cursor.says(*meanings):
        return Term(meaning.partition(".")[2])
    token = cursor.step()
    if token.key in ("(", "[", ")", "]"):
        text = quoted(cursor.typed(max(0, cursor.at - 2)))
        raise Refusal(say("The brackets in {text} do not pair up. Write spear (d8).", text=text))
    if token.kind == "dice" and (token.key.isalpha() or token.key[0] == "w"):  # `DF` and `W2` are names.
        return Term("word")
    if token.kind == "dice":  # With its sum, as in 2d6x10 or d6+1.
        formula = token.key
        while cursor.peek(1).kind in ("number", "dice"):
            if not (sign := cursor.take("+", "-", "*")) and not cursor.says("things.times"):
                break
            formula += (sign.key if sign else "*") + cursor.step().key
        return Term("dice", formula)
    if token.kind == "word" and cursor.text[token.start].isupper():
        return Term("capital")
    return Term(_MARKS.get(token.key, "mark") if token.kind in ("mark", "break") else token.kind)


@cache
def _compiled(grammar: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"(?<!P<)\b[a-z_]+", lambda kind: _LETTERS[kind[0]], grammar).replace(" ", ""))
