"""Reads scores as people type them or paste them from a table."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping

from rules.errors import Refusal
from rules.names import fold, listing, pick
from rules.system import Stat, System, by_spelling

_TOKEN = re.compile(r"[-+]?\d+(?:\.\d+)?|[^\W\d_]+")
_HEADINGS = re.compile(r"(abilit(y|ies)|(attribute|stat|score|value|adjustment|modifier|mod|adj)s?|and)")
_LONGEST_LABEL = 5


def read_scores(text: str, system: System) -> dict[str, int]:
    tokens = _tokens(text, system)
    labels = [token for token in tokens if isinstance(token, Stat)]
    numbers = [token for token in tokens if isinstance(token, int)]
    if not labels:
        return _in_order(numbers, system)
    if len(labels) == len(numbers) and _pairs_off(tokens):
        return once_each(zip(labels, numbers, strict=True))
    return once_each(_labelled(tokens, system))


def once_each(pairs: Iterable[tuple[Stat, int]]) -> dict[str, int]:
    scores: dict[str, int] = {}
    for stat, score in pairs:
        if stat.key in scores:
            raise Refusal(f"{stat} is given twice. Give each score once.")
        scores[stat.key] = score
    return scores


def _tokens(text: str, system: System) -> list[Stat | int]:
    words = _TOKEN.findall(re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)))
    stats = {re.sub(r"[\W_]", "", key): stat for key, stat in by_spelling(system.stats.values()).items()}
    tokens: list[Stat | int] = []
    while words:
        token, used = _next_token(words, stats)
        del words[:used]
        # "Strength (STR) 8" names one ability, not two.
        if token is not None and not (isinstance(token, Stat) and tokens[-1:] == [token]):
            tokens.append(token)
    return tokens


def _next_token(words: list[str], stats: Mapping[str, Stat]) -> tuple[Stat | int | None, int]:
    if words[0][-1].isdecimal():
        if "." in words[0] or len(words[0]) > 9:
            raise Refusal(f"{words[0][:12]} is not a score. Use whole numbers, with spaces between them.")
        return int(words[0]), 1
    for length in range(_LONGEST_LABEL, 0, -1):
        if stat := stats.get(fold("".join(words[:length]))):
            return stat, length
    return (None if _HEADINGS.fullmatch(fold(words[0])) else pick(words[0], stats, "ability")), 1


def _pairs_off(tokens: list[Stat | int]) -> bool:
    """True for `8 str 12 agi`, and for rows of labels with as many numbers under each."""
    runs = [len(list(run)) for _, run in itertools.groupby(tokens, type)]
    return runs[::2] == runs[1::2]


def _in_order(numbers: list[int], system: System) -> dict[str, int]:
    stats = list(system.stats.values())
    needed = [stat for stat in stats if stat.start is None]
    order = needed if len(numbers) <= len(needed) else stats
    if len(numbers) > len(stats):
        raise Refusal(
            f"{system} has {len(needed)} scores, and that is {len(numbers)}. "
            f"Give one each for {listing(needed, most=26)}."
        )
    return {stat.key: number for stat, number in zip(order, numbers, strict=False)}


def _labelled(tokens: list[Stat | int], system: System) -> list[tuple[Stat, int]]:
    rows: list[tuple[Stat, list[int]]] = []
    for token in tokens:
        if isinstance(token, Stat):
            rows.append((token, []))
        elif rows:
            rows[-1][1].append(token)
        else:
            raise Refusal(f"{token} has no ability before it. Label every score, or none.")
    for stat, numbers in rows:
        if not numbers:
            raise Refusal(f"There is no score after {stat}. Write each as “{stat.short} {stat.highest}”.")
        stat.require(numbers[0])
        # A pasted table has the adjustment next to the score.
        if numbers[1:] and not (system.beside and numbers[1:] == [system.beside.look_up(numbers[0])]):
            raise Refusal(f"{stat} is followed by {listing(numbers)}. Give it just its score.")
    return [(stat, numbers[0]) for stat, numbers in rows]
