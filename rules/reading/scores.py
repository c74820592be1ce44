"""Scores as people type them or paste them from a table: names and numbers, whichever comes first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from rules.doubts import ask
from rules.errors import Refusal
from rules.messages import say
from rules.names import listing, pick
from rules.reading.cursor import Cursor
from rules.reading.shapes import Shape, Term, shape_of
from rules.reading.vocabulary import Phrases

_LARGEST = 10**9
_MEANINGS = "stat_lines.table_heading", "stat_lines.tells", "things.times", "common.and", "common.or"
# `shown` is a signed number in brackets, and a `rung` is a word on the game's ladder: `Careful: Good (+3)`.
_SIGNED_SCORE = "(label colon? | (?=rung shown)) (?P<it> [word capital rung]? shown | rung)"
_ADJUSTMENT = "number (?P<it> shown)"


class Label(NamedTuple):
    """The name of a number."""

    name: str
    meaning: Any  # Whatever the caller knows it by.
    is_score: bool = False  # So a slip in its name, or no number beside it, is a mistake and not a note.
    can_be_negative: bool = False
    takes_sign: bool = True  # If not, a number with a sign is an adjustment, as in `Dex +4`.

    def __str__(self) -> str:
        return self.name


class Number(NamedTuple):
    value: int | None  # None if it is not whole.
    sign: Literal["", "plus", "minus", "hyphen", "dash"] = ""  # As in `+2`, `-2`, `STR-2` and `STR - 2`.


class ScoreWords(NamedTuple):
    labels: Mapping[str, Label]  # By every spelling.
    in_order: Sequence[Label]  # What numbers with no names are.
    ladder: Mapping[str, int]  # Words for numbers, as in `Careful: Good`.
    is_adjustment: Callable[[int, Number], bool]  # Whether this is what a sheet shows beside that score.


Pair = tuple[Label, Term]


def read_scores(text: str, game: ScoreWords) -> dict[Label, int]:
    """For text that holds nothing else, so that its commas and brackets only lay it out."""
    shape = scores_shape(text.translate(str.maketrans("[],", "   ")), game)
    for places in shape.find("[dice brackets shown word capital rung attacks heading tells]"):
        term, word = shape.terms[places.start], str(shape[places]).strip("()")
        if term.kind == "dice":
            raise Refusal(say("“{dice}” is dice. Give what they rolled, or use /roll character.", dice=word))
        if term.kind == "shown" or word.isdecimal():
            shape = shape.renamed(places, "number", _number(Cursor(word)))
        else:
            shape = shape.renamed(places, "label", pick(word, game.labels, "ability"))
    scores: dict[Label, int] = {}
    for pair in pairs_of(shape, game, in_order=not shape.parts("label")):
        add_score(scores, *pair)
    return scores


def scores_shape(text: str, game: ScoreWords) -> Shape:
    own_term = partial(_term, labels=Phrases(game.labels), ladder=Phrases(game.ladder))
    shape = shape_of(text, own_term, *_MEANINGS, spaces=False)
    has_signs = any(label.can_be_negative for label in game.in_order)
    for grammar in [_SIGNED_SCORE, _ADJUSTMENT] if has_signs else [_ADJUSTMENT]:
        for places in shape.find(grammar):
            last = slice(places.stop - 1, places.stop)
            shape = shape.renamed(places, "colon").renamed(last, "number", shape[last].terms[0].value)
    return shape


def _term(cursor: Cursor, labels: Phrases[Label], ladder: Phrases[int]) -> Term | None:
    start = cursor.at
    if cursor.take("•", "·"):
        return Term("comma")
    if label := cursor.phrase(labels):
        after, again = cursor.at, cursor.bracketed()
        if not (again and again.phrase(labels) == label and again.done):  # `Strength (STR)`
            cursor.at = after
        return Term("label", label)
    if (rung := cursor.phrase(ladder)) is not None:
        return Term("rung", Number(rung))
    heading = cursor.says("stat_lines.attacks", "stat_lines.heading")
    if heading and (cursor.take(":", "|") or any(labels.starting(cursor.tokens, cursor.at))):
        return Term(heading.partition(".")[2])
    cursor.at = start
    inside = cursor.bracketed()
    if (number := _number(inside or cursor)) and not inside:
        return Term("number", number)
    if number and inside and inside.done and (number.sign or number.value == 0):
        return Term("shown", number)
    cursor.at = start
    return None


def _number(cursor: Cursor) -> Number | None:
    before, sign = cursor.peek(-1), cursor.take("+", "-")
    if cursor.peek().kind != "number":
        return None
    is_apart = not cursor.peek().joined
    if (value := cursor.number()) is None:
        while cursor.kind("number") and cursor.peek(1).kind == "number" and cursor.take(".", ":"):
            continue
    if not sign or sign.key == "+":
        return Number(value, "plus" if sign else "")
    if is_apart or (sign.joined and before.kind == "number"):
        return Number(value, "dash")
    return (
        Number(value, "hyphen")
        if sign.joined and before.kind == "word"
        else Number(value and -value, "minus")
    )


def pairs_of(shape: Shape, game: ScoreWords, *, in_order: bool = False) -> Iterator[Pair]:
    """Each label with its number, or each row of labels with the numbers under it."""
    terms = [term for term in shape.terms if term.kind in ("label", "number")]
    if in_order:
        terms = [*(Term("label", label) for label in _first_in_order(len(terms), game)), *terms]
    if (shape := Shape(shape.source, terms)).fits("number (.* number)?"):
        number = terms[0].text[:12]
        raise Refusal(say("{number} has no ability before it. Put commas between the parts.", number=number))
    for block in shape.parts("number+ label+" if shape.fits("number .*") else "label+ number*"):
        labels = list(dict.fromkeys(term.value for term in block.terms if term.kind == "label"))
        numbers = [term for term in block.terms if term.kind == "number"]
        yield from zip(labels, _scores_among(numbers, labels, game), strict=True)


def _first_in_order(count: int, game: ScoreWords) -> Sequence[Label]:
    most, names = len(game.in_order), listing(game.in_order, most=26)
    if most < count != 2 * most:
        problem = say("This game has {most} scores, and that is {count}.", most=most, count=count)
        advice = say("Give one each for {names}, or put each score's name before it.", names=names)
        raise Refusal(f"{problem} {advice}")
    return game.in_order[:count]


def _scores_among(numbers: list[Term], labels: list[Label], game: ScoreWords) -> list[Term]:
    count, names = len(labels), listing(labels, most=26)
    if len(numbers) == count:
        return numbers
    if len(numbers) < min(2, count):
        raise Refusal(say("There is no score after {name}. Give it one, or leave it out.", name=labels[0]))
    if len(numbers) == 2 * count:  # A table has each adjustment next to its score, or in a row below.
        for scores, others in (numbers[::2], numbers[1::2]), (numbers[:count], numbers[count:]):
            beside = [(score.value, other.value) for score, other in zip(scores, others, strict=True)]
            if all(score.sign != "plus" and game.is_adjustment(score.value or 0, it) for score, it in beside):
                return scores
    given = listing(term.text[:12] for term in numbers)
    raise Refusal(
        say("I cannot match {names} with {numbers}. Give one score for each.", names=names, numbers=given)
    )


def add_score(scores: dict[Label, int], label: Label, term: Term) -> None:
    text, (number, sign) = term.text[:12], term.value
    if label in scores:
        raise Refusal(say("{name} is given twice. Give each number once.", name=label))
    if number is None or abs(number) >= _LARGEST:
        raise Refusal(say("{text} is not a score. Use a whole number, of up to nine digits.", text=text))
    if sign == "plus" and not label.takes_sign:
        raise Refusal(
            say("{text} for {name} looks like an adjustment. Give the score.", text=text, name=label)
        )
    if label.can_be_negative and sign == "dash" and number:
        question = say("{name} can be negative, so a dash could be a minus. Which is it?", name=label)
        number = ask(question, {f"{label} {each}": each for each in (number, -number)})
    scores[label] = -number if label.can_be_negative and sign == "hyphen" else number
