"""Phrases with gaps, such as `{keep} the? {n} {highest}`, so that a language can choose its word order.

A pattern is items parted by spaces. `a|b` is either word, and `_` a space within one. `{name}` is another
meaning of the vocabulary, or a gap that the reader fills; `{a|b}` is either. After an item, `?` makes it
optional and `*` lets it repeat. Before `{`, `&` looks ahead for it and `!` for its absence.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from rules.reading.tokens import Token
from rules.reading.vocabulary import Phrases, Vocabulary, vocabulary

Found = tuple[tuple[str, Any], ...]
"""The meanings that a match passed through, and what filled its gaps."""
Gap = Callable[[int], Iterable[tuple[Any, int]]]
"""Each value that starts at a token, with the place after it."""

_ITEM = re.compile(r"(?:(?P<looks>[&!])?\{(?P<names>.+)\}|(?P<words>.+?))(?P<times>[?*])?")
_MOST_REPEATS = 5
# Stand-ins for the key of a pattern's first token.
_ANY, _NUMBER = "", "0"
_GAP_OPENERS = dict.fromkeys(["n", "pool", "digits", "dice", "bare_dice", "kind_dice"], _NUMBER)


class _Item(NamedTuple):
    words: Phrases[bool]
    names: list[str]
    looks: str
    times: str


_Pattern = tuple[_Item, ...]


class Matcher:
    def __init__(self, tokens: Sequence[Token], gaps: Mapping[str, Gap]) -> None:
        self._tokens, self._gaps, self._words = tokens, gaps, vocabulary()
        numbers = {keys[0] for keys in self._words.numbers.meanings}
        self._opening = [
            {_ANY, one.key, _NUMBER if one.kind in ("number", "dice") or one.key in numbers else _ANY}
            for one in tokens
        ]
        self._known: dict[tuple[str, int], dict[int, Found]] = {}

    def longest(self, at: int, *meanings: str) -> int | None:
        """The place after the longest phrase for any of these meanings."""
        return max((end for meaning in meanings for end in self.matches(meaning, at)), default=None)

    def matches(self, name: str, at: int) -> dict[int, Found]:
        """By the place where each ends. Of two that end together, the earlier in the vocabulary counts."""
        if (found := self._known.get((name, at))) is not None:
            return found
        if name in self._gaps:
            found = {end: ((name, value),) for value, end in self._gaps[name](at)}
        else:
            found, opening = {}, self._opening[at] if 0 <= at < len(self._tokens) else {_ANY}
            for pattern, openers in _patterns(self._words, name):
                if not opening.isdisjoint(openers):
                    found = self._ends(pattern, {at: ((name, True),)}) | found
        self._known[name, at] = found
        return found

    def _ends(self, pattern: _Pattern, reached: dict[int, Found]) -> dict[int, Found]:
        for item in pattern:
            if item.looks:
                wanted = item.looks == "&"
                reached = {at: found for at, found in reached.items() if bool(self._step(item, at)) == wanted}
                continue
            onward = reached if item.times else {}
            for _ in range(_MOST_REPEATS if item.times == "*" else 1):
                reached = {
                    end: found + more
                    for at, found in reached.items()
                    for end, more in self._step(item, at).items()
                }
                onward = reached | onward
            if not (reached := onward):
                break
        return reached

    def _step(self, item: _Item, at: int) -> dict[int, Found]:
        if not item.names:
            return {end: () for _, end in item.words.starting(self._tokens, at)}
        return {end: found for name in item.names[::-1] for end, found in self.matches(name, at).items()}


@cache
def _patterns(words: Vocabulary, name: str) -> list[tuple[_Pattern, set[str]]]:
    """With the keys that each can open with, which spares trying most of them."""
    spellings = words.spellings.get(name if "." in name else f"rolls.{name}", ())
    patterns = [tuple(map(_item, spelling.split())) for spelling in spellings]
    return [(pattern, _openers(words, pattern)) for pattern in patterns]


def _item(text: str) -> _Item:
    parts = _ITEM.fullmatch(text)
    assert parts
    words = Phrases(dict.fromkeys((parts["words"] or "").replace("_", " ").split("|"), True))
    return _Item(words, parts["names"].split("|") if parts["names"] else [], parts["looks"], parts["times"])


def _openers(words: Vocabulary, pattern: _Pattern) -> set[str]:
    openers: set[str] = set()
    for item in (item for item in pattern if not item.looks):
        openers |= {keys[0] for keys in item.words.meanings}
        for name in item.names:
            openers = openers.union(
                *[inner for _, inner in _patterns(words, name)] or [{_GAP_OPENERS.get(name, _ANY)}]
            )
        if not item.times:
            return openers
    return {_ANY}
