"""The parts of a check's line: a difficulty, a modifier, advantage and a kind of check."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from rules.games.named import by_spelling
from rules.games.system import System
from rules.names import LONGEST_NAME, bare, fold
from rules.rolls.spelling import ADVANTAGE, regular

Role = Literal["difficulty", "modifier", "advantage", "kind"]

DICE = r"\d*d(?:\d+|%)"
MEASURE = (
    r"[ -]?(?:ft|feet|foot|m|km|inch(?:es)?|kg|stor(?:e?y|ies)|pounds|men|people|gp|am|pm|o'clock"
    r"|(?:meter|metre|yard|mile|lb|kilo|ton|minute|hour|day|year)s?|seconds|mins|rounds|turns)\b"
)
PLURAL = r" (?!pls|his|was|has)[a-z]{2,}(?<![sui])(?<!ic)s\b"

_ABOUT_DICE = r" ?(?:(?:more |extra )?(?:die|dice)|times|d)\b(?![:=%])"
_NUMBER = rf"(?P<number>\d{{1,15}})(?!{_ABOUT_DICE}|{MEASURE}|[%/]|[.,]\d+\b)(?:\b|(?=adv|dis|dc|vs))"
_WITH = r"(?:(?:with|w/|w|at|on|using|use|i have) ?(?:an? )?)?"
_VERSUS = r"(?:vs|versus|against|v|-?dc|ac|tn|difficulty|diff|target number)(?![^\W\d])\.?"
_UNCONDITIONAL = r"(?! (?:if|unless|when|next)\b)"
_COMPARISONS = {
    ">=": ("=>", "≥", "at least", "+", "or more", "or higher", "or better", "or above", "or over"),
    "<=": ("=<", "≤", "at most", "or less", "or lower", "or under", "or below"),
    ">": ("over", "above", "beat", "more than", "higher than"),
    "<": ("under", "below", "less than", "lower than"),
}
_COMPARISON = {word: sign for sign, words in _COMPARISONS.items() for word in (sign, *words)}

_BEFORE_DIFFICULTY = re.compile(
    r"(?:(?:at(?! least| most)|of|target|need(?:s|ing)?|to meet|to(?= beat)|with(?=(?: an?)? d[ci]))"
    r"\b:? ?(?:an? )?)?"
    rf"(?P<versus>(?:{_VERSUS}[ ,:(]*(?:(?:of|is|an?) |=(?![<>]) ?)?){{1,4}})?"
    r"(?:(?P<side>[<>]=?|=[<>]|[≥≤]|at least|at most|over|above|beat|under|below"
    r"|(?:more|higher|less|lower) than) ?(?:an? )?|=+ ?)?"
)
_DIFFICULTY = re.compile(
    rf"{_NUMBER}(?:(?P<side>\+(?! ?[\d(]|\w)| or (?:more|higher|better|above|over|less|lower|under|below)\b)"
    r"|(?P<versus> ?(?:dc|difficulty)\b(?![ :=]*\d)))?"
)
_ALONE = r"\b(?!(?: of|[:=])? ?\d)"
_OF = r"(?: of|[:=])? ?"
_MODIFIERS = [
    re.compile(pattern + _UNCONDITIONAL)
    for pattern in (
        rf"{_WITH}(?:(?:plus|add|bonus|mod|modifier|-b){_OF}\+?|\+) ?{_NUMBER}"
        rf"(?: (?:bonus|mod|modifier){_ALONE})?",
        rf"{_WITH}(?P<minus>(?:plus|add|mod|modifier){_OF}-|penalty{_OF}-?|minus|subtract|-) ?{_NUMBER}"
        rf"(?: (?:penalty|mod|modifier){_ALONE})?",
        rf"(?:with|at) (?:an? )?{_NUMBER} (?:bonus|(?P<minus>penalty))\b",
    )
]
_ADVANTAGE = re.compile(rf"(?:\+ ?)?{_WITH}(?P<word>{ADVANTAGE})(?![\w']|-[a-z]| of\b| adv){_UNCONDITIONAL}")
_BEFORE_KIND = re.compile(rf"dice[:=] ?|{_WITH}")
_KIND_DICE = re.compile(rf"{DICE}(?![\w+!*/-])")
_SEPARATORS = re.compile(r"(?:[ ,;:!?|)\]]|\.(?!\d)|-+(?= |$)(?! d?\d)|#(?!\d)|reason:)*")
_OPENING = re.compile(r"[(\[] ?")
_FILLER = re.compile(
    rf"(?:check|test|roll|rolling|save|saving throw|skill|please|pls|and|but)\b(?!['-])"
    rf"|(?:{_VERSUS}[ ,:=]*){{1,4}}$"
)
_NAMES_A_PURPOSE = re.compile(r"(?:to|for)\b")
_OBJECT = re.compile(r" (?:the|an?|my|his|her|its|our|their|this|that|it|him|them)\b")
_TOKEN = re.compile(r"(?i:d\d+)|[^\W\d](?:['’-]?[^\W\d]|[\u0300-\u036f])*|\d+|\S")
_PLURAL = re.compile(PLURAL)


class Part(NamedTuple):
    role: Role
    value: str  # As its option would take it: 15, easy, -2, dis, 2d6.
    start: int
    end: int
    marked: bool  # Unlike a bare number or a name, it could hardly be part of a reason.
    comparison: str = ""


class Run(NamedTuple):
    """Parts that follow one another."""

    parts: list[Part]
    reason: int  # Where a reason would begin,
    stop: int  # and where its first word is that a check has no use for.


class Wording:
    """A line, and the game in whose words it is read."""

    def __init__(self, system: System, typed: str) -> None:
        self.system, self.typed = system, typed

    @cached_property
    def text(self) -> str:
        return regular(self.typed)

    @cached_property
    def difficulties(self) -> set[str]:
        return {fold(name) for kind in self.system.checks.values() for name in kind.difficulties.named}

    @cached_property
    def kinds(self) -> Collection[str]:
        return by_spelling(self.system.checks.values())

    @cached_property
    def takes_difficulty(self) -> bool:
        return any("difficulty" in kind.inputs for kind in self.system.checks.values())

    def run_from(self, at: int) -> Run:
        parts: list[Part] = []
        reason = at = self.past_separators(at)
        while at < len(self.text):
            opening = _OPENING.match(self.text, at)
            if part := self.part_at(opening.end() if opening else at):
                parts.append(part)
                reason = at = self.past_separators(part.end)
            elif end := self._filler_end(at):
                at = self.past_separators(end)
                # `check` belongs to the reason in `check the door`, but not in `check to leap`.
                reason = at if at != end + 1 or _NAMES_A_PURPOSE.match(self.text, at) else reason
            else:
                return Run(parts, reason, at)
        return Run(parts, at, at)

    def part_at(self, at: int) -> Part | None:
        return self._difficulty(at) or self._kind(at) or self._advantage(at) or self._modifier(at)

    def past_separators(self, at: int) -> int:
        return _end(_SEPARATORS, self.text, at)

    def names_from(self, at: int, names: Collection[str]) -> Iterator[tuple[str, int]]:
        """The words from here on, bare and with their end, for as long as they lie inside a name."""
        every_name = " ".join(map(bare, names))
        for token in _TOKEN.finditer(self.typed, at, at + 2 * LONGEST_NAME):
            key = bare(self.typed[at : token.end()])
            if not key or key not in every_name:
                return
            yield key, token.end()

    def name_end(self, at: int, names: Collection[str]) -> int | None:
        keys = set(map(bare, names))
        return max((end for key, end in self.names_from(at, keys) if key in keys), default=None)

    def ends_phrase(self, at: int) -> bool:
        """No ordinary word goes on from here."""
        run = self.run_from(at)
        return bool(run.parts) or run.stop == len(self.text) or not self.text[at : at + 2].strip().isalpha()

    def _filler_end(self, at: int) -> int | None:
        if filler := _FILLER.match(self.text, at):
            return filler.end()
        return self.name_end(at, self.kinds) if len(self.system.checks) == 1 else None

    def _difficulty(self, start: int) -> Part | None:
        before = _BEFORE_DIFFICULTY.match(self.text, start)
        assert before
        at, side, versus = before.end(), before["side"] or "", bool(before["versus"])
        if end := self.name_end(start, self.difficulties):  # Such as Below Average.
            return Part("difficulty", self.typed[start:end], start, end, False)
        if at > start and (end := self.name_end(at, self.difficulties)):
            return Part("difficulty", self.typed[at:end], start, end, versus, _COMPARISON.get(side, ""))
        is_negative = versus and self.text.startswith("-", at) and self._goes_below_zero
        found = _DIFFICULTY.match(self.text, at + is_negative)
        if not found or self._counts_things(found, is_linked=not versus and at > start):
            return None
        comparison = _COMPARISON.get(side or (found["side"] or "").strip(), "")
        marked = versus or bool(found["versus"]) or (bool(side) and not side[0].isalpha())
        number = -int(found["number"]) if is_negative else int(found["number"])
        return Part("difficulty", str(number), start, found.end(), marked, comparison)

    @property
    def _goes_below_zero(self) -> bool:
        return any(kind.difficulties.lowest < 0 for kind in self.system.checks.values())

    def _counts_things(self, number: re.Match[str], *, is_linked: bool) -> bool:
        """As in `at 12 guards` and `vs 2 guards`, though not in a game whose difficulties are that small."""
        if not _PLURAL.match(self.text, number.end()):
            return False
        scale = min(kind.difficulties.highest for kind in self.system.checks.values())
        return is_linked or (int(number["number"]) in (2, 3, 4) and scale >= 20)

    def _kind(self, start: int) -> Part | None:
        for at in dict.fromkeys((start, _end(_BEFORE_KIND, self.text, start))):
            if re.match(DICE, self.text[at:]):
                dice = _KIND_DICE.match(self.text, at)
                return Part("kind", dice[0], start, dice.end(), False) if dice else None
            end = self.name_end(at, self.kinds) if len(self.system.checks) > 1 else None
            if end and not _OBJECT.match(self.text, end):
                return Part("kind", self.typed[at:end], start, end, False)
        return None

    def _advantage(self, start: int) -> Part | None:
        found = _ADVANTAGE.match(self.text, start)
        return Part("advantage", found["word"][:3], start, found.end(), True) if found else None

    def _modifier(self, start: int) -> Part | None:
        for pattern in _MODIFIERS:
            if found := pattern.match(self.text, start):
                sign = "-" if found.groupdict().get("minus") else "+"
                return Part("modifier", f"{sign}{int(found['number'])}", start, found.end(), True)
        return None


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at
