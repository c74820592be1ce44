"""Scores as people type them or paste them from a table: names and numbers, whichever comes first."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple, cast

from rules.doubts import ask
from rules.errors import Refusal
from rules.messages import Later, later, say
from rules.names import listing, pick, quoted
from rules.reading.text import GAPS, Phrase, Take, Text
from rules.reading.vocabulary import Phrases

_NO_ABILITY = later("There is no ability called {typed}.")
_NO_MATCH = later("I cannot match {names} with {numbers}. Give one score for each.")
_ADJUSTMENT = later("{text} for {name} looks like an adjustment. Give the score.")
_LARGEST = 10**9
LEAST_DEFENCE = 10  # Beside a bonus, a number this large is what goes with it: `STR 13/+3`.
_SIGNS = "plus", "minus", "hyphen", "dash"  # As in `+2`, `-2`, `STR-2` and `STR - 2`.


class Label(NamedTuple):
    """The name of a number."""

    name: str
    meaning: Any  # Whatever the caller knows it by.
    is_score: bool = False  # So a slip in its name, or no number beside it, is a mistake and not a note.
    can_be_negative: bool = False
    takes_sign: bool = True  # If not, a number with a sign is an adjustment, as in `Dex +4`.
    is_bonus: bool = False  # The score is itself what is added to a roll.
    shown: Later | None = None  # For a name that is ours, and not a game's.
    is_points: bool = False  # Damage takes them away, so a sheet may show two numbers: `HP 10/24`.
    general: Any = None  # The meaning of the skill that this is a specialisation of.

    def __str__(self) -> str:
        return self.shown() if self.shown else self.name


class Number(NamedTuple):
    value: int | None  # None if it is not whole.
    sign: str
    typed: str

    def __str__(self) -> str:
        return self.typed[:12]


class ScoreWords(NamedTuple):
    labels: Mapping[str, Label]  # By every spelling.
    in_order: Sequence[Label]  # What numbers with no names are.
    ladder: Mapping[str, int]  # Words for numbers, as in `Careful: Good`.
    is_adjustment: Callable[[int, Number], bool]  # Whether this is what a sheet shows beside that score.

    def gaps(self) -> dict[str, Take]:
        labels, ladder = Phrases(self.labels), Phrases(self.ladder)
        has_signs = any(label.can_be_negative for label in self.in_order)
        return GAPS | {
            "label": lambda cursor: cursor.phrase(labels),
            "rung": lambda cursor: cursor.phrase(ladder),
            "has_signs": lambda _: has_signs or None,
            "bar": lambda cursor: cursor.take("|"),
        }


Pair = tuple[Label, Number]


def read_scores(typed: str, game: ScoreWords) -> dict[Label, int]:
    """For text that holds nothing else, so that its commas and brackets only lay it out."""
    text, terms = Text(typed.replace(",", " "), "scores", game.gaps()), list[Label | Number]()
    text.require_paired_brackets()
    for one in text.each("term", "spare", "other"):
        if "dice" in one.parts:
            dice = text.typed(one.span)
            raise Refusal(say("“{dice}” is dice. Give what they rolled, or use /roll character.", dice=dice))
        if "term" in one.parts:
            terms.append(term_of(text, one))
        elif "other" in one.parts:
            terms.append(pick(text.typed(one.span), game.labels, _NO_ABILITY))
    labels = [one for one in terms if isinstance(one, Label)]
    unnamed = len(terms) - 2 * len(labels)
    if not labels:
        terms = in_order(terms, game)
    elif (
        unnamed > 1
        and [one for one in labels if one in game.in_order] == [*game.in_order[unnamed:]]
        and labels[0] not in terms[:unnamed]
    ):
        first = pairs_of(in_order(terms[:unnamed], game), game)  # `10 10 10 hp 3`, `10 10 10, 3hp`
        return add_scores({}, first + pairs_of(terms[unnamed:], game))
    return add_scores({}, pairs_of(terms, game))


def term_of(text: Text, term: Phrase) -> Label | Number:
    found = term.parts
    if "name" in found:
        return _one_label(text, term)
    value = found.get("number", found.get("rung"))
    sign = next((one for one in _SIGNS if one in found), "")
    typed = text.typed(found.get("figure", term.span))
    return Number(-value if value and sign == "minus" else value, sign, typed)


def _one_label(text: Text, name: Phrase) -> Label:
    """A name in brackets usually repeats the first, as in `Strength (STR)`, but not in `Melee (Fencing)`."""
    first = cast(Label, name.parts["label"])
    brackets = (text.matches("scores.same_name", at).values() for at in range(name.start + 1, name.end))
    meanings = {str(one): one for one in (first, *(dict(found)["label"] for found in chain(*brackets)))}
    if len(meanings) == 1:
        return first
    question = say("Which do you mean by {typed}?", typed=quoted(text.typed(name.span)))
    return ask(question, meanings, as_written=str(first))


def in_order(numbers: Sequence[Label | Number], game: ScoreWords) -> list[Label | Number]:
    """With the names that they were typed without."""
    count, most, names = len(numbers), len(game.in_order), listing(game.in_order, most=26)
    if most < count != 2 * most:
        problem = say("This game has {most} scores, and that is {count}.", most=most, count=count)
        advice = say("Give one each for {names}, or put each score's name before it.", names=names)
        raise Refusal(f"{problem} {advice}")
    return [*game.in_order[:count], *numbers]


def pairs_of(terms: Sequence[Label | Number], game: ScoreWords) -> list[Pair]:
    """Each label with its number, or each row of labels with the numbers under it."""
    twos = [
        sorted(terms[at : at + 2], key=lambda one: isinstance(one, Number)) for at in range(0, len(terms), 2)
    ]
    if all([*map(type, two)] == [Label, Number] for two in twos):  # Each in either order: `AC 12 4 HP`.
        return cast(list[Pair], list(map(tuple, twos)))
    pairs: list[Pair] = []
    rows: list[list[Any]] = [list(row) for _, row in groupby(terms, type)]
    if (numbers_first := isinstance(number := terms[0], Number)) and len(rows) % 2:
        raise Refusal(say("{number} has no ability before it. Put commas between the parts.", number=number))
    for first, second in zip(rows[::2], [*rows[1::2], []], strict=False):
        labels, numbers = (second, first) if numbers_first else (first, second)
        labels = list(dict.fromkeys(labels))  # `Strength (STR)`
        pairs += zip(labels, _scores_among(numbers, labels, game), strict=True)
    return pairs


def _scores_among(numbers: list[Number], labels: list[Label], game: ScoreWords) -> list[Number]:
    if len(numbers) == (count := len(labels)):
        return numbers
    if len(numbers) < min(2, count):
        raise Refusal(say("There is no score after {name}. Give it one, or leave it out.", name=labels[0]))
    if len(numbers) == 2 * count:  # A table has each adjustment next to its score, or in a row below.
        for scores, others in (numbers[::2], numbers[1::2]), (numbers[:count], numbers[count:]):
            meant = list(filter(None, map(partial(_score_of, game), labels, scores, others)))
            if len(meant) == count:
                return meant
    raise Refusal(_NO_MATCH(names=listing(labels, most=26), numbers=listing(numbers)))


def _score_of(game: ScoreWords, label: Label, first: Number, second: Number) -> Number | None:
    if label.is_points and first == second:
        return first
    for plain, bonus in (first, second), (second, first):
        if label.is_bonus and bonus.sign == "plus" != plain.sign and (plain.value or 0) >= LEAST_DEFENCE:
            return bonus
    return first if first.sign != "plus" and game.is_adjustment(first.value or 0, second) else None


def add_scores(scores: dict[Label, int], pairs: Sequence[Pair]) -> dict[Label, int]:
    for label, text in pairs:
        number, sign, _ = text
        if label in scores:
            raise Refusal(say("{name} is given twice. Give each number once.", name=label))
        if number is None or abs(number) >= _LARGEST:
            raise Refusal(say("{text} is not a score. Use a whole number, of up to nine digits.", text=text))
        if sign == "plus" and not label.takes_sign:
            raise Refusal(_ADJUSTMENT(text=text, name=label))
        if label.can_be_negative and sign == "dash" and number:
            question = say("{name} can be negative, so a dash could be a minus. Which is it?", name=label)
            number = ask(question, {f"{label} {each}": each for each in (number, -number)})
        scores[label] = -number if label.can_be_negative and sign == "hyphen" else number
    return scores
