"""An NPC as books print one: `4 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL, spear (d8)`.

Names and numbers that stand together are scores, unless they are part of a sentence. Of the rest, attacks
and armour are gear, and all else is a note.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby, product
from typing import TypeVar

from rules.doubts import ask
from rules.errors import Refusal
from rules.messages import say
from rules.names import bare, listing, near, one_line, quoted, which
from rules.reading.scores import Label, Pair, ScoreWords, add_score, pairs_of, scores_shape
from rules.reading.shapes import Shape

T = TypeVar("T")

_MARKDOWN = re.compile(r"`|(?<![\d*])\*+|(?<=\d)\*+(?![\d*])|(?<!\w)_+|(?<!_)_+(?!\w)")
_SHORTEST_START, _LIKENESS = 3, 0.66

# Kinds of term, to go in square brackets. What has been read is made of the kind `score` or `gear`.
_MARK = "mark plus minus star slash table_heading"
_LAYOUT = f"{_MARK} stop colon"
_WORD = "word capital rung label tells"
_JOIN = "minus slash stop colon comma and or attacks heading"

_IN_ORDER = f"^[number and comma {_LAYOUT}]* (comma | $)"
_RUN = f"[label number] ([{_LAYOUT}]* [label number])*"
_BESIDE_NUMBER = "(?<=number) [word capital] (?![brackets dice]) | [word capital] (?=colon? number)"
# A capital starts a new piece, as does a weapon's name.
_SENTENCE_GOES_ON = f"(?![{_WORD} minus]+ [brackets dice] | label colon) [word rung label tells] .*"
_WEAPON = (
    f"(^ | (?<=[score gear comma stop brackets dice attacks heading])) [{_JOIN} {_MARK}]*+"
    f"(?P<it> [{_WORD} {_MARK} number times and or]++"
    f"([brackets shown]+ ([times star] number)? | dice (?![{_WORD}]) brackets*))"
)
_ATTACKS = "attacks ([^capital colon stop dice heading score] | dice capital*)*"
_DICE_FIRST = (
    "(?P<count> number [times star]?)? (?P<dice> dice)"
    "(?P<name> capital*+ [word rung label minus]*+) (?![tells number]) (?P<rest> brackets*)"
)
_NOTE = (
    f"(score score (?=[brackets shown]) | [attacks heading])? [^{_JOIN} table_heading score gear]"
    f"([^score gear]* [^{_JOIN} score gear])? ((?<=[{_WORD}]) stop)?"
)


def read_stat_line(
    text: str, game: ScoreWords, thing: Callable[[str], T | None]
) -> tuple[dict[Label, int], list[T], list[str]]:
    """Its numbers, gear and notes. `thing` reads a weapon or armour, if that is what its text is."""
    shape = _without_slips(scores_shape(_MARKDOWN.sub("", one_line(text)), game), game)
    scores, gear = dict[Label, int](), list[T]()
    for places, pairs in _scores(shape, game, scores):
        for pair in pairs:
            add_score(scores, *pair)
        shape = shape.renamed(places, "score")
    for places, words in sorted(_weapons(shape), key=lambda weapon: weapon[0].start):
        if item := thing(words):
            gear.append(item)
            shape = shape.renamed(places, "gear")
    return scores, gear, [str(note).rstrip("| ") for note in shape.parts(_NOTE)]


def _without_slips(shape: Shape, game: ScoreWords) -> Shape:
    """A word beside a number that has no name may be the start of a score's name, or a slip for one."""
    named = {term.value for term in shape.terms if term.kind == "label"}
    for clause in shape.find("[^comma]+"):
        if len(shape[clause].parts("number")) <= len(shape[clause].parts("label")):
            continue
        is_alone = clause.stop - clause.start == 2
        scores = {
            key: one for key, one in game.labels.items() if one.is_score and (is_alone or one not in named)
        }
        for word in shape.find(_BESIDE_NUMBER, clause):
            if label := _score_meant(str(shape[word]), scores):
                shape = shape.renamed(word, "label", label)
    return shape


def _score_meant(word: str, scores: dict[str, Label]) -> Label | None:
    begun = {one.name: one for key, one in scores.items() if key.startswith(bare(word)) and len(word) > 1}
    if len(begun) == 1 and len(word) >= _SHORTEST_START:
        return begun.popitem()[1]
    if not (meant := begun or {scores[key].name: scores[key] for key in near(bare(word), scores, _LIKENESS)}):
        return None
    names = listing(meant, "or")
    question = say("There is no ability called {word}. Did you mean {names}?", word=quoted(word), names=names)
    return ask(question, {**meant, say("Keep it as a note"): None})


def _scores(shape: Shape, game: ScoreWords, given: dict[Label, int]) -> Iterator[tuple[slice, list[Pair]]]:
    """Those that stand alone come first. What is among words gives way to what is `given` by then."""
    for places in shape.find(_IN_ORDER):
        yield places, list(pairs_of(shape[places], game, in_order=True))
        shape = shape.renamed(places, "comma")
    among_words = []
    for places, pairs in filter(None, (_paired(shape, run, game) for run in shape.find(_RUN))):
        before, after = shape[: places.start], shape[places.stop :]
        is_adjustment = any(not name.takes_sign and it.value.sign in ("plus", "minus") for name, it in pairs)
        is_led = len(pairs) == 1 and bool(before.fits(f".* [{_WORD}]"))
        is_followed = len(pairs) == 1 and bool(after.fits(_SENTENCE_GOES_ON))
        is_title = before.fits("capital [word capital]*")
        lead, tail = before[-3:].parts(f"[{_WORD}]* $")[0], after[:3].parts(f"[{_WORD}]*")[0]
        piece = shape[places.start - len(lead) : places.stop + len(tail)]
        doubt = str(piece) if is_followed or (is_led and not is_title) else ""
        if before.fits("(.* comma)?") and after.fits("(comma .*)?") and not is_adjustment:
            yield places, pairs
        elif not ((is_led and is_followed) or (doubt and is_adjustment)):
            among_words.append((doubt, is_adjustment, places, pairs))
    for doubt, _, places, pairs in sorted(among_words, key=lambda one: (bool(one[0]), one[1])):
        question = say("Is {text} one of its numbers?", text=quoted(doubt))
        is_new = not any(label in given for label, _ in pairs)
        if is_new and (not doubt or ask(question, {_shown(pairs): True, say("Keep it as a note"): False})):
            yield places, pairs


def _paired(shape: Shape, run: slice, game: ScoreWords) -> tuple[slice, list[Pair]] | None:
    """What is spare at either end belongs to the words there: `Speed 30 STR 15`, `WIL 8 2 claws (d6)`."""
    before, after = shape[: run.start], shape[run.stop :]
    places = [found.start for found in shape.find("[label number]", run)]
    is_skill = [term.kind == "label" and not term.value.is_score for term in shape[run].terms]
    is_led = before.fits(f".* [^comma brackets {_LAYOUT}] [{_LAYOUT}]*")
    is_followed = after.fits(f"mark .* | [minus star]? [^comma {_LAYOUT}] .*")
    if before.fits(".* tells"):
        return None
    if shape[run].fits("label") and not (is_led or is_skill[0]):
        if found := after.fits("colon? (?P<dice> dice) .*"):
            dice, name = found["dice"], shape[run]
            raise Refusal(say("“{dice}” is dice. Give {name} as a number.", dice=dice, name=name))
        is_followed = {} if after.fits("[brackets shown] .*") else is_followed
    starts, ends = range(3 if is_led or is_skill[0] else 1), range(3 if is_followed or is_skill[-1] else 1)
    for _, cuts in groupby(sorted(product(starts, ends), key=sum), sum):
        readings = {}
        for start, end in cuts:
            if not (kept := places[start : len(places) - end]):
                return None
            with suppress(Refusal):
                pairs = list(pairs_of(shape[kept[0] : kept[-1] + 1], game))
                readings[_shown(pairs)] = slice(kept[0], kept[-1] + 1), pairs
        if readings:
            return which(str(shape[run]), readings)
    return None if is_led else (run, list(pairs_of(shape[run], game)))  # That refuses, and says why.


def _shown(pairs: list[Pair]) -> str:
    return ", ".join(f"{label} {number.text}" for label, number in pairs)


def _weapons(shape: Shape) -> Iterator[tuple[slice, str]]:
    """Where each may be, and its words as a thing's. Among attacks, `d10 spear` is `spear (d10)`."""
    for attacks in shape.find(_ATTACKS):
        for places in shape.find(f"(?<=[{_JOIN}]) {_DICE_FIRST}", attacks):
            yield places, "{count} {name} ({dice}) {rest}".format_map(shape[places].fits(_DICE_FIRST))
            shape = shape.renamed(places, "gear")
    for places in shape.find(_WEAPON):
        average = shape[places].fits(".* (?P<number> number) brackets+")  # As in `takes 7 (2d6)`.
        if not (average and str(average["number"]).isdecimal()):
            yield places, str(shape[places])
