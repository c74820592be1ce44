"""Sorts the words around a roll or a check into instructions and comment, and asks when that is in doubt.

Every token is accounted for. Dice or digits that no phrase takes are an instruction too, though an unsure
one, so they never become comment unasked. What an instruction does is for the roll's or check's own reader.
"""

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from rules.dice.limits import MAX_INSTRUCTIONS
from rules.doubts import ask
from rules.errors import Refusal
from rules.messages import say
from rules.names import listing, near, quoted
from rules.reading.cursor import Cursor
from rules.reading.patterns import Found, Gap, Matcher
from rules.reading.tokens import Token, tokenize
from rules.reading.vocabulary import vocabulary

D = TypeVar("D")
T = TypeVar("T")

_DO, _ASK, _COMMENT = range(3)
# By the vocabulary's section: a phrase with no comment beside it, with one after it, before it, and both.
_VERDICTS = {
    "anywhere": (_DO, _DO, _DO, _DO),
    "at_an_edge": (_DO, _DO, _DO, _ASK),
    "first": (_DO, _DO, _ASK, _ASK),
    "alone": (_DO, _ASK, _ASK, _COMMENT),
    "everyday": (_DO, _COMMENT, _ASK, _COMMENT),
    "only_alone": (_DO, _COMMENT, _COMMENT, _COMMENT),
    "guess": (_ASK, _ASK, _ASK, _ASK),
}
# Quotes, mentions and emoji are never instructions. A channel has the small ﹟, since # is notation.
_OPAQUE = re.compile(
    r"""["“„«「][^"“”«»「」]*["”“»」]|(?<!\S)(?:['‘].*['’]$|@[^\W\d]\w*|:\w+:)|﹟[\w-]+""", re.DOTALL
)
OPAQUE = "\0"
_QUOTES = "\"“„«「'‘"
_SEPARATORS = {*",;:.!?…#|-()[]\n\t"}
_MOST_READINGS = 7
_LONGEST_LABEL = 80
_LIKE_A_LONG_WORD = 0.82


class Instruction(NamedTuple):
    meaning: str
    start: int
    end: int
    found: Found = ()
    first: bool = False  # No comment comes between the roll, or the last instruction, and this one.
    last: bool = False  # No comment runs on from it.
    sure: bool = False

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.found)

    def all(self, name: str) -> list[Any]:
        return [value for each, value in self.found if each == name]

    def get(self, name: str, otherwise: Any = None) -> Any:
        return next(iter(self.all(name)), otherwise)

    @property
    def comparison(self) -> str:
        signs = {"at_least": ">=", "or_more": ">=", "at_most": "<=", "or_less": "<=", "exactly": "="}
        signs |= {"more_than": ">", "less_than": "<"}
        return next((signs[name] for name, _ in self.found if name in signs), "")


Follow = Callable[[D, Instruction], Sequence[D | None]]
"""What an instruction may make of a draft, likeliest first. None is “or else it is a comment”, and with
nothing at all it is plainly one. A refusal is advice for the question."""


class Option(NamedTuple, Generic[D]):
    """One reading of a line."""

    draft: D
    taken: tuple[Instruction, ...] = ()


class Line:
    """Tokens in the spelling that the vocabulary's patterns use."""

    def __init__(self, text: str, present: Collection[str] = ()) -> None:
        """`present` are the words in it that name someone whom the user knows, in their bare form."""
        self.text, self._present = text, present
        self._guessed: set[int] = set()  # Where a word was respelt that may have been meant as it was.
        self.tokens = list(self._respelt())
        self.doubted: list[str] = []  # The words of each instruction that is in doubt.
        self.advice = ""

    def typed(self, start: int, end: int) -> str:
        return Cursor(self.text, self.tokens).typed(start, end)

    def matcher(self, end: int | None = None, gaps: Mapping[str, Gap] | None = None) -> Matcher:
        """For the tokens before `end`."""
        cursor = Cursor(self.text, self.tokens[:end])

        def gap(take: Callable[[], object]) -> Gap:
            def fill(at: int) -> list[tuple[object, int]]:
                cursor.at = at
                return [] if (value := take()) is None else [(value, cursor.at)]

            return fill

        def token(fits: Callable[[Token], bool]) -> Gap:
            return gap(lambda: cursor.step().key if not cursor.done and fits(cursor.peek()) else None)

        own = {
            **dict.fromkeys(["n", "pool"], gap(cursor.number)),
            "digits": gap(cursor.digits),
            "signed": gap(cursor.signed),
            "dice": token(lambda one: one.kind == "dice"),
            "bare_dice": token(lambda one: one.kind == "dice" and one.key[0].isalpha()),
            "word": token(lambda one: one.kind == "word" and one.key != OPAQUE),
            "proper_name": token(self._is_proper_name),
            "joined": gap(lambda: cursor.peek().joined or None),
        }
        return Matcher(cursor.tokens, own | dict(gaps or {}))

    def instructions(
        self, start: int, end: int, meanings: Collection[str], gaps: Mapping[str, Gap]
    ) -> list[Instruction]:
        """Those among these tokens that have one of these meanings, or the meaning `stray` or `unclear`."""
        matcher = self.matcher(end, {**gaps, "opening": lambda at: [(True, at)] * (at == start)})
        phrases = list(self._phrases(matcher, start, end, _trusted(meanings)))
        # Twice, since a phrase that proves to be comment parts the next one from the roll.
        phrases = self._judged(self._judged(phrases, matcher, start, end), matcher, start, end)
        if len(phrases) > MAX_INSTRUCTIONS:
            sentence = "A roll takes at most {most} instructions in words. Put any comment in quotes."
            raise Refusal(say(sentence, most=MAX_INSTRUCTIONS))
        kept = [one._replace(meaning=one.meaning.partition(".")[2]) for one in phrases]
        return sorted([*kept, *self._only_about_dice(matcher, start, end, kept)], key=lambda one: one.start)

    def _judged(
        self, phrases: list[Instruction], matcher: Matcher, start: int, end: int
    ) -> list[Instruction]:
        """Those that are not comment. From the right, since being last depends on the next one."""
        kept: list[Instruction] = []
        for place, one in reversed(list(enumerate(phrases))):
            comment_start = phrases[place - 1].end if place else start
            before = self.tokens[comment_start : one.start]
            after = self.tokens[one.end : kept[0].start if kept else end]
            last = not after or after[0].kind != "word" or bool(matcher.longest(one.end, "ends_phrase"))
            first = all(token.key in _SEPARATORS for token in before) or (last and before[-1].key in ",([")
            one = one._replace(first=first, last=last or after[0].key == OPAQUE)
            if (verdict := self._verdict(one, matcher, start, comment_start)) != _COMMENT:
                kept.insert(0, one._replace(sure=verdict == _DO))
        return kept

    def _is_proper_name(self, token: Token) -> bool:
        """Raider is one, but not Schwierigkeit, which may be an instruction."""
        is_capitalised = self.text[token.start : token.end].istitle() and token.kind == "word"
        return (is_capitalised or token.key in self._present) and token.start not in self._guessed

    def phrase_end(self, matcher: Matcher, at: int, meanings: Collection[str]) -> int | None:
        """The place after a phrase for one of these meanings, whether or not it is an instruction there."""
        return matcher.longest(at, *_trusted(meanings))

    def options(self, draft: D, instructions: Sequence[Instruction], follow: Follow[D]) -> list[Option[D]]:
        """Every reading. The last is the line as written, with all that is in doubt as its comment."""
        options = [Option(draft)]
        for one in instructions:
            grown = [each for option in options for each in self._followed(option, one, follow)]
            options = grown[:-1][:_MOST_READINGS] + grown[-1:]
        return options

    def comment(self, start: int, end: int, taken: Sequence[Instruction]) -> list[str]:
        """The stretches between these instructions, as typed but for quotes and loose punctuation."""
        stretches = (self._stretch(*span) for span in _between(start, end, taken))
        return [text for text in stretches if text]

    def doubt_comment(self, comment: str) -> None:
        """Where a comment would not be shown, one that is not in quotes may have been meant to count."""
        is_quoted = any(
            token.key == OPAQUE and comment in self.text[token.start : token.end] for token in self.tokens
        )
        if comment and not is_quoted and not self.doubted:
            self.doubted, self.advice = [comment], say("Odds take no account of a comment.")

    def choose(self, readings: Sequence[tuple[str, T]]) -> T:
        """Of labelled readings, the only one or the one that the user means. The last is as written."""
        if not self.doubted:
            return readings[-1][1]
        words = listing(map(quoted, dict.fromkeys(self.doubted)))
        labelled = {label(text): meaning for text, meaning in readings}
        question = say("What do you mean by {words}? {advice}", words=words, advice=self.advice)
        return ask(question.strip(), labelled, as_written=label(readings[-1][0]))

    def _followed(self, option: Option[D], one: Instruction, follow: Follow[D]) -> list[Option[D]]:
        try:
            outcomes = list(dict.fromkeys(follow(option.draft, one)))
        except Refusal as fault:
            outcomes, self.advice = [None], self.advice or str(fault)
        if one.sure and len(outcomes) == 1 and outcomes[0] is not None:
            return [Option(outcomes[0], (*option.taken, one))]
        if outcomes in ([], [option.draft]) and not self._has_number(one):
            return [option]
        self.doubted.append(self.typed(one.start, one.end))
        return [*(Option(each, (*option.taken, one)) for each in outcomes if each is not None), option]

    def _phrases(self, matcher: Matcher, at: int, end: int, names: Sequence[str]) -> Iterator[Instruction]:
        while at < end:
            matches = [
                Instruction(name, at, stop, found)
                for begin in dict.fromkeys([at, matcher.longest(at, "lead_in") or at])
                for name in names
                for stop, found in matcher.matches(name, begin).items()
                if stop > begin and not self._splits_word(stop)
            ]
            best = max(matches, key=lambda one: one.end, default=None)
            idiom = matcher.longest(at, "idiom") or 0
            if best and best.end > idiom and not (self._splits_word(at - 1) or self._splits_word(at)):
                yield best
                at = best.end
                continue
            if not idiom and self.tokens[at].kind in ("number", "dice"):
                yield Instruction("guess.stray", at, at + 1, matcher.matches("digits", at).get(at + 1, ()))
            at = max(idiom, at + 1)

    def _splits_word(self, at: int) -> bool:
        """Whether the hyphen or underscore of a word such as half-orc is here."""
        three = self.tokens[max(at - 1, 0) : at + 2]
        shape = [(one.key if one.kind == "mark" else one.kind) for one in three]
        return shape in (["word", "-", "word"], ["word", "_", "word"]) and three[1].joined and three[2].joined

    def _has_number(self, one: Instruction) -> bool:
        return any(token.kind in ("number", "dice") for token in self.tokens[one.start : one.end])

    def _verdict(self, one: Instruction, matcher: Matcher, start: int, comment_start: int) -> int:
        section, _, meaning = one.meaning.partition(".")
        verdict = _VERDICTS[section][2 * (not one.first) + (not one.last)]
        is_guessed = any(token.start in self._guessed for token in self.tokens[one.start : one.end])
        if verdict == _COMMENT:
            # Beside a word of another language, what seems a comment may be the rest of the instruction.
            is_foreign = is_guessed and (section != "only_alone" or meaning == "secret")
            return _ASK if is_foreign or self._has_number(one) else _COMMENT
        # Words that turn an instruction into talk of one: `if I have advantage`, `give Bob +2`.
        hedges = (matcher.matches("hedge", at) for at in range(max(comment_start, one.start - 5), one.start))
        is_hedged = matcher.longest(one.end, "condition") or any(one.start in ends for ends in hedges)
        is_aside = any(token.key == "#" for token in self.tokens[start : one.start])
        return _ASK if is_guessed or is_aside or (is_hedged and not one.has("difficulty", "vs")) else verdict

    def _only_about_dice(
        self, matcher: Matcher, start: int, end: int, instructions: Sequence[Instruction]
    ) -> Iterator[Instruction]:
        """A comment that speaks only of dice is an instruction that the vocabulary lacks."""
        for first, stop in _between(start, end, instructions):
            words = [at for at in range(first, stop) if self.tokens[at].kind == "word"]
            is_all = all(matcher.longest(at, "telling", "linking", "n") for at in words)
            if is_all and any(matcher.longest(at, "telling") for at in words):
                yield Instruction("unclear", words[0], words[-1] + 1)

    def _stretch(self, start: int, end: int) -> str:
        tokens = self.tokens[start:end]
        keys = [token.key for token in tokens]
        unpaired = keys.count("(") + keys.count("[") != keys.count(")") + keys.count("]")
        if all(key in _SEPARATORS for key in keys):
            return ""
        while tokens[0].key in _SEPARATORS and (unpaired or tokens[0].key not in "(["):
            if tokens[0].key == "-" and tokens[1].kind in ("number", "dice") and tokens[1].joined:
                break
            tokens.pop(0)
        while tokens[-1].key in _SEPARATORS - {*".!?…"} and (unpaired or tokens[-1].key not in ")]"):
            tokens.pop()
        text = self.text[tokens[0].start : tokens[-1].end]
        return text[1:-1].strip() if len(tokens) == 1 and text[0] in _QUOTES and len(text) > 1 else text

    def _respelt(self) -> Iterator[Token]:
        # One letter for each character, so that every token keeps its place.
        opaque = {found.start(): found.end() for found in _OPAQUE.finditer(self.text)}
        hidden = _OPAQUE.sub(lambda found: OPAQUE.ljust(len(found[0])), self.text)
        cursor, words = Cursor(hidden, tokenize(hidden)), vocabulary()
        while not cursor.done:
            token = cursor.peek()
            if token.start in opaque:
                yield cursor.step()._replace(kind="word", key=OPAQUE, end=opaque[token.start])
                continue
            if not (spelling := cursor.phrase(words.section("spellings"))):
                if spelling := cursor.phrase(words.section("guessed")) or _by_stem(cursor):
                    self._guessed.add(token.start)
                else:
                    spelling = _without_slip(cursor.step().key)
            for place, key in enumerate(spelling.split(" ")):
                yield token._replace(key=key, end=cursor.peek(-1).end, joined=token.joined or place > 0)


def label(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


def _trusted(meanings: Collection[str]) -> list[str]:
    """The vocabulary's names for these meanings, the most trusted first."""
    names = (f"{section}.{meaning}" for section in _VERDICTS for meaning in meanings)
    return [name for name in names if name in vocabulary().spellings]


def _between(start: int, end: int, instructions: Sequence[Instruction]) -> Iterator[tuple[int, int]]:
    inside = sorted((one.start, one.end) for one in instructions if start <= one.start < end)
    edges = [start, *itertools.chain(*inside), end]
    return zip(edges[::2], edges[1::2], strict=True)


def _by_stem(cursor: Cursor) -> str | None:
    """Takes a word that has a stem inside it, and gives what the stem stands for."""
    stems = vocabulary().section("stems").meanings.items() if cursor.peek().kind == "word" else ()
    meant = next((word for (stem,), word in stems if stem in cursor.peek().key), None)
    cursor.at += bool(meant)
    return meant


def _without_slip(word: str) -> str:
    """Little else looks like the vocabulary's long words."""
    spellings = vocabulary().spellings
    like = [
        one for one in spellings["rolls.long_words"] if one[0] == word[0] and abs(len(one) - len(word)) < 2
    ]
    is_slip = like and word not in spellings["rolls.not_slips"]
    meant = [*near(word, like, _LIKE_A_LONG_WORD), word][0] if is_slip else word
    return vocabulary().section("spellings").meanings.get((meant,), meant)
