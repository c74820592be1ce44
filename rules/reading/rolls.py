"""What `/r` takes: rolls in notation, with words, line breaks and other bots' habits around them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from rules.allowance import STEPS, spend
from rules.dice.die import DIGIT_DICE
from rules.dice.limits import MAX_CHARACTERS, MAX_ROLLS, MAX_SIDES
from rules.dice.mistakes import is_notation_gone_wrong, unreadable
from rules.dice.modifiers import MODIFIER
from rules.dice.parser import ONE_ROLL, Parser, parse_formula
from rules.dice.reader import KEYBOARD_FOLD, NotationError
from rules.dice.tree import Command, Comparison, Expression, Name, Number, Repeat, UnspacedStyle
from rules.doubts import Doubt, answered, ask
from rules.errors import Refusal
from rules.messages import say
from rules.names import fold, one_line, quoted
from rules.reading.drafts import MEANINGS, Draft, follow
from rules.reading.instructions import OPAQUE, Instruction, Line, label
from rules.reading.patterns import Gap

_STARTS_WITH_DICE = re.compile(r"[0-9]*[dD][0-9]")
_INLINE_ROLL = re.compile(r"\[\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\]")
_LONE_NUMBER = re.compile(r"[^\w+-]*(?:r(?:oll)?\s+)?([-+]?)\s*([0-9]{1,9})[.\s]*")
_MODIFIERS = re.compile(f"(?:{MODIFIER.pattern})+", re.VERBOSE)
_QUOTES = re.compile('["“”„«»「」]')
_DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}
_SHORTEST_START = 3
_FIT_FOR_LABELS = ("advantage", "select", "reroll", "secret", "test")


class Names(NamedTuple):
    """What the user's own dice can name, folded."""

    rolled: Collection[str] = ()  # Abilities and saved rolls, which are seldom only a comment.
    others: Collection[str] = ()
    present: Collection[str] = ()  # See `Line`.

    def has(self, word: str) -> bool:
        every = (*self.rolled, *self.others)
        return word in every or (len(word) >= _SHORTEST_START and any(one.startswith(word) for one in every))


def plain_roll(text: str) -> Command | None:
    """Most rolls are one roll in notation with no name, which needs no tokens."""
    if _STARTS_WITH_DICE.match(text) and text.isprintable() and "[" not in text:
        spend(STEPS, 40 + 8 * len(text))
        parser = _Parser(text)
        with suppress(NotationError):
            expression = parser.test()
            if not parser.peek() and not parser.has_name:
                return Command((Repeat(expression, 1),), "")
    return None


def parse_command(text: str, names: Names | None = None, *, shows_comment: bool = True) -> Command:
    """Rolls with their repeats, and a comment. Without `names`, any word after a sign is taken for one."""
    try:
        return plain_roll(text) or _Reader(text, names, DIGIT_DICE).command(shows_comment=shows_comment)
    except NotationError as error:
        return parse_command(_rewritten(error), names, shows_comment=shows_comment)


def parse(text: str) -> Expression:
    """Exactly one expression and no comment: an amount."""
    if text.isascii() and text.isdecimal():
        return parse_formula(text)
    try:
        return _Reader(text, None, ()).amount()
    except NotationError as error:
        return parse(_rewritten(error))


def with_a_die(text: str) -> str:
    """A number alone is fine as a saved roll, but rolls nothing by itself."""
    if not (lone := _LONE_NUMBER.fullmatch(text.translate(KEYBOARD_FOLD))):
        return text
    is_die = not lone[1] and 1 < int(lone[2]) <= MAX_SIDES
    rolls = [*[f"d{lone[2]}"] * is_die, f"1d20{lone[1] or '+'}{lone[2]}"]
    return ask(say("A number alone rolls nothing. Which do you mean?"), {label(one): one for one in rolls})


def written(command: Command) -> str:
    """In notation, with the comment in quotes."""
    comment = f' "{_QUOTES.sub("’", one_line(command.comment))}"' * bool(command.comment)
    return _notation(command.rolls) + " secret" * command.secret + comment


def beyond_doubt(typed: str, command: Command) -> str:
    """Text to keep, which means this command with no question. It is what was typed, if that will do."""
    text = roll_on_one_line(typed)
    with answered(), suppress(Doubt, Refusal):
        if parse_command(text) == command:
            return text
    excess = max(len(written(command)) - MAX_CHARACTERS, 0)
    return written(command._replace(comment=command.comment[: max(len(command.comment) - excess, 0)]))


def roll_on_one_line(typed: str) -> str:
    """The same command with no line break."""
    if typed.isprintable():
        return one_line(typed)
    line = Line(typed)
    breaks = [line.tokens[at].start for at in _roll_breaks(line)]
    rolls = [one_line(typed[start:end]) for start, end in zip([0, *breaks], [*breaks, None], strict=True)]
    spaced = "; ".join(rolls)
    return spaced if len(spaced) <= MAX_CHARACTERS else ";".join(rolls)


def _roll_breaks(line: Line) -> Iterator[int]:
    """The line breaks that start another roll. The others are spaces."""
    matcher, tokens = line.matcher(), line.tokens
    edges = [-1, *(at for at, token in enumerate(tokens) if token.key == "\n"), len(tokens)]
    rows = [range(start + 1, end) for start, end in pairwise(edges) if start + 1 < end]
    for before, row in pairwise(rows):
        runs_on = matcher.longest(before[-1], "joining", "unfinished") or matcher.longest(row[0], "joining")
        are_names = len(before) == len(row) == 1 and not matcher.longest(row[0], "advantage_word")
        has_roll = any(matcher.longest(at, "dice", "repeat_first") for at in row)
        if (has_roll or are_names) and (not runs_on or matcher.longest(row[0], "command")):
            yield before[-1] + 1


def _rewritten(error: NotationError) -> str:
    if not error.readings:
        raise error
    question = say("{words} is not quite notation. Which do you mean?", words=quoted(error.text))
    return ask(question, {label(one_line(text)): text for text in error.readings})


def _label(command: Command, is_as_written: bool) -> str:
    roll = _notation(command.rolls)
    if command.secret:
        return say("{roll}, in secret", roll=roll)
    return say("{roll}, with that as a comment", roll=roll) if is_as_written and command.comment else roll


def _notation(rolls: Sequence[Repeat]) -> str:
    def one(expression: Expression) -> str:
        if not isinstance(expression, Comparison):
            return expression.write(UnspacedStyle()).strip()
        left = one(expression.left)  # Straight after `!`, a comparison would choose the exploding faces.
        return left + " " * left.endswith("!") + expression.operator + one(expression.right)

    return "; ".join(f"{times}#" * (times != 1) + one(expression) for expression, times in rolls)


class _Parser(Parser):
    """Notation as players type it. With a reader, it takes dice in words, and stops at an instruction."""

    fold = KEYBOARD_FOLD
    digit_dice: tuple[str, ...] = DIGIT_DICE
    reader: "_Reader | None" = None
    has_name = False

    def sign_starts_words(self) -> bool:
        return self.reader is not None and self.reader.matches("not_a_minus", self.position) is not None

    def atom(self, first: str) -> Expression:
        if self.reader and (passed := self.reader.matches("before_operand", self.position)):
            self.position = passed.end
            return self.atom(self.peek())
        if not self.reader or not (said := self.reader.matches("spelt_dice", self.position)):
            return super().atom(first)
        count = said.get("n", 4 if said.has("fate") and not said.has("one") else 1)
        die = said.get("dice") or ("dF" if said.has("fate") else f"d({said.get('pool', 100)})")
        try:
            self.position, dice = said.end, parse_formula(f"{count}{die}")
        except NotationError as error:
            raise self.error(str(error), said.start) from None
        if said.has("dice"):  # Its modifiers follow.
            self.position = said.end - len(die)
            sides = self.take_die()
            return self.handful(Number(count), sides, said.start) if sides else dice
        return dice

    def name_or_call(self) -> Expression:
        self.has_name = True
        return super().name_or_call()


class _Reader:
    def __init__(self, typed: str, names: Names | None, digit_dice: tuple[str, ...]) -> None:
        self._parser, self._names = _Parser(typed), names
        spend(STEPS, 40 + 48 * len(typed))
        self._line = line = Line(_INLINE_ROLL.sub(_without_brackets, typed), names.present if names else ())
        breaks = {line.tokens[at].start for at in _roll_breaks(line)}
        line.tokens = [
            token._replace(kind="mark", key=";") if token.start in breaks else token
            for token in line.tokens
            if token.kind != "break" or token.start in breaks
        ]
        self._tokens, self._matcher = line.tokens, line.matcher(gaps=self._name_gaps())
        self._parser.reader, self._parser.digit_dice = self, digit_dice
        self._parser.text = "".join(
            ";" if place in breaks else letter
            for place, letter in enumerate(line.text.translate(KEYBOARD_FOLD))
        )

    def command(self, *, shows_comment: bool) -> Command:
        rolls: list[Repeat] = []
        comments, secret = [], False
        for start, end in self._spans():
            readings = self._readings(start, end)
            if not shows_comment:
                self._line.doubt_comment(readings[-1].comment)
            one = self._line.choose([(_label(each, each is readings[-1]), each) for each in readings])
            rolls, secret = [*rolls, *one.rolls], secret or one.secret
            comments += [one.comment] * bool(one.comment)
            if any(times == 0 for _, times in one.rolls):
                raise self._error(say("That repeats the roll no times. Write something like 6#4d6k3."), start)
            if sum(times for _, times in rolls) > MAX_ROLLS:
                sentence = "That is too many rolls: the limit is {most}, counting repeats."
                raise self._error(say(sentence, most=MAX_ROLLS), start)
        return Command(tuple(rolls), "; ".join(comments), secret)

    def amount(self) -> Expression:
        (start, end), *others = self._spans()
        commands = self._readings(start, end)
        fitting = [one for one in commands if [times for _, times in one.rolls] == [1]]
        if others or not fitting:
            raise self._error(ONE_ROLL, start)
        if any(one.secret for one in fitting):
            raise Refusal(say("An amount cannot be secret. Use /r for that, then give the number."))
        amounts = {label(_notation(one.rolls)): one.expressions[0] for one in fitting}
        if not self._line.doubted and not fitting[0].comment:
            return self._parser.printable(fitting[0].expressions[0])
        sentence = "A comment does not fit in an amount. Which do you mean by {words}?"
        return ask(say(sentence, words=quoted(self._line.text)), amounts)

    def matches(self, meaning: str, position: int) -> Instruction | None:
        """The longest phrase at a character of the text. Its start and end are characters too."""
        at = self._token_at(position)
        if at == len(self._tokens) or self._tokens[at].start != position:
            return None
        end, found = max(self._matcher.matches(meaning, at).items(), default=(at, ()))
        return Instruction(meaning, position, self._tokens[end - 1].end, found) if found else None

    def _spans(self) -> Iterator[tuple[int, int]]:
        """The tokens of each roll and its words."""
        start = depth = 0
        dice: list[str] = []
        for at, token in enumerate(self._tokens):
            depth = max(0, depth + _DEPTH.get(token.key, 0))
            if at < start or depth:
                continue
            end = self._matcher.longest(at, "next_roll") if dice else None
            if token.key == ";" and (not dice or self._starts_roll(at)):
                end = at + 1
            elif any(die.endswith("d20") for die in dice) and at > start:
                follows_attack = any(at in self._matcher.matches("attack", one) for one in (at - 1, at - 2))
                end = end or (
                    self._matcher.longest(at, "damage_roll") if follows_attack or token.key == "," else None
                )
            if end:
                yield from [(start, at)] * (start < at or not start)
                start, dice = end, []
            dice += [token.key] * (token.kind == "dice" and at >= start)
        if start < len(self._tokens) or not start:
            yield start, len(self._tokens)

    def _starts_roll(self, semicolon: int) -> bool:
        """As against the semicolon of `d20 sneak; then run`."""
        before, rest = self._tokens[semicolon - 1], self._tokens[semicolon + 1 :]
        is_prose = before.kind == "word" and len(rest) > 1 and rest[0].kind == rest[1].kind == "word"
        return not is_prose or any(token.kind == "dice" for token in rest)

    def _readings(self, start: int, end: int) -> list[Command]:
        line, parser = self._line, self._parser
        line.doubted, line.advice, parser.advantages = [], "", 0
        start = self._past_habits(start, end)
        first = self._first_of_roll(start, end)
        after, draft = self._notation_at(first, end)
        lead_end = first - (first > start + 1 and bool(self._matcher.longest(first - 1, "before_dice")))
        spans = (start, lead_end), (self._matcher.longest(after, "after_dice") or after, end)
        found = [
            one for span in spans for one in line.instructions(*span, MEANINGS, self._gaps(span[1], first))
        ]
        unread = ("stray", "notation") if isinstance(draft.total, Number) else ("stray",)  # As in `2k6`.
        if spans[1][0] == after < end and all(one.start != after or one.meaning in unread for one in found):
            self._require_comment_fits(draft, after)
        options = line.options(draft, [*found, *self._in_labels(first, after)], follow)
        readings = []
        for option in options:
            comment = ", ".join(part for span in spans for part in line.comment(*span, option.taken))
            if option is options[-1] or all(0 < times <= MAX_ROLLS for _, times in option.draft.rolls):
                readings.append(Command(option.draft.rolls, comment, option.draft.secret))
        return readings

    def _past_habits(self, start: int, end: int) -> int:
        start = self._matcher.longest(start, "command") or start
        # A saved roll may be called roll, so such words are passed over only on the way to dice.
        after = self._matcher.longest(start, "asking") or start
        leads_to_dice = after < end and not self._matcher.longest(after, "joining")
        return after if leads_to_dice and self._dice_start(after, end) is not None else start

    def _dice_start(self, at: int, end: int) -> int | None:
        while at < end and not self._matcher.longest(at, "roll_start"):
            at = self._matcher.longest(at, "idiom", "numbered_difficulty") or at + 1
        return at if at < end else None

    def _first_of_roll(self, start: int, end: int) -> int:
        """Words may come first, unless they are a name or a number that is joined to the dice."""
        dice = self._dice_start(start, end)
        if dice is not None and not self._matcher.longest(start, "repeat_first"):
            is_call = self._tokens[dice].joined and self._tokens[dice - 1].key not in (":", "x")
            is_joined = self._matcher.longest(dice - 1, "joining") or is_call
            if dice == start or not is_joined or dice in self._matcher.matches("count_first", start):
                return dice
        while start + 1 < end and self._is_decoration(start):
            start += 1
        return self._matcher.longest(start, "before_a_name") or start

    def _is_decoration(self, at: int) -> bool:
        token = self._tokens[at]
        return token.key == OPAQUE or (token.kind == "mark" and not token.key.isascii())

    def _notation_at(self, first: int, end: int) -> tuple[int, Draft]:
        """The place after a roll's notation, and the roll."""
        parser, times = self._parser, 1
        if repeat := self.matches("repeat_first", self._place(first)):
            times = repeat.get("n")
        parser.position = repeat.end if repeat else self._place(first)
        if parser.digit_dice and (signed := self.matches("signed_die", parser.position)):
            die, keep = signed.get("dice"), "kl1" if signed.has("minus") else "kh1"
            readings = [f"2{die}{keep}", f"{'-' * signed.has('minus')}1{die}"]
            raise parser.error(say("A sign before a die is unclear."), signed.start, signed.end, readings)
        if foreign := self.matches("foreign_die", parser.position):
            sentence = say("Dice are written with d, as in d20.")
            raise parser.error(sentence, foreign.start, foreign.start + 1, ["d"])
        if self.matches("implied_d20", parser.position):
            return first, Draft(parse_formula("1d20"), times)
        draft = Draft.of(parser.test(), times)
        after = self._token_at(parser.position)
        if after and self._tokens[after - 1].end > parser.position:
            raise unreadable(parser)
        return min(after, end), draft

    def _require_comment_fits(self, draft: Draft, at: int) -> None:
        self._parser.position = self._tokens[at].start
        is_quoted = self._tokens[at].key == OPAQUE
        if not is_quoted and is_notation_gone_wrong(self._parser, is_number=isinstance(draft.total, Number)):
            advice = say("Write 3d6 for dice, 3#pistol to repeat, or 3*agility to multiply.")
            raise unreadable(self._parser, advice * isinstance(draft.total, Number))

    def _in_labels(self, first: int, after: int) -> Iterator[Instruction]:
        """A label is never an instruction, but `1d20[advantage]` was surely meant as one."""
        opening = first
        for at in range(first, after):
            opening = at if self._tokens[at].key == "[" else opening
            if self._tokens[at].key == "]":
                found = self._line.instructions(opening + 1, at, _FIT_FOR_LABELS, {})
                yield from (
                    one._replace(sure=False) for one in found[:1] if one.sure and one.first and one.end == at
                )

    def _name_gaps(self) -> dict[str, Gap]:
        def name(fits: Callable[[str], bool]) -> Gap:
            def fill(at: int) -> Iterator[tuple[Name, int]]:
                if at < len(self._tokens) and self._tokens[at].kind == "word":
                    word = self._line.typed(at, at + 1)
                    yield from [(Name(word.lower()), at + 1)] * fits(fold(word))

            return fill

        names = self._names
        return {
            "ability": name(lambda word: names is not None and word in names.rolled),
            "whole_name": name(lambda word: names is not None and word in (*names.rolled, *names.others)),
            "usable": name(lambda word: names is not None and names.has(word)),
            "unusable": name(lambda word: names is not None and not names.has(word)),
        }

    def _gaps(self, end: int, first: int) -> dict[str, Gap]:
        parser, named = self._parser, self._name_gaps()

        def notation(read: Callable[[], object], *, is_name: bool = False, unless: str = "") -> Gap:
            def fill(at: int) -> Iterator[tuple[object, int]]:
                if at >= end or (unless and self._matcher.longest(at, unless)):
                    return
                if is_name == bool(self._matcher.longest(at, "operand")) or self._tokens[at].key == OPAQUE:
                    return
                if not is_name and not self._matcher.longest(at, "digits", "spelt_dice"):
                    spelt = self._matcher.matches("n", at)
                    yield from ((Number(found[0][1]), after) for after, found in spelt.items())
                parser.position, parser.nesting = self._tokens[at].start, 0
                with suppress(NotationError):
                    value, after = read(), self._token_at(parser.position)
                    is_spelt = not is_name and self._tokens[at].kind == "word" and isinstance(value, Name)
                    if not is_spelt and after <= end and self._tokens[after - 1].end <= parser.position:
                        yield value, after

            return fill

        def modifiers(at: int) -> Iterator[tuple[str, int]]:
            if at < end and (found := _MODIFIERS.match(parser.text, self._tokens[at].start)):
                yield from [(found[0], self._token_at(found.end()))] * (found[0][0] not in "!<>")

        return named | {
            "value": notation(parser.product),
            "factor": notation(parser.signed),
            "sum": notation(parser.sum),
            "name": notation(parser.product, is_name=True),
            "known": notation(parser.product, is_name=True, unless="unusable"),
            "modifiers": modifiers,
            "leading": lambda at: [(True, at)] * (at < first),
        }

    def _place(self, at: int) -> int:
        return self._tokens[at].start if at < len(self._tokens) else len(self._line.text)

    def _token_at(self, position: int) -> int:
        return bisect_left(self._tokens, position, key=lambda token: token.start)

    def _error(self, message: str, at: int) -> NotationError:
        return self._parser.error(message, self._place(at))


def _without_brackets(inline: re.Match[str]) -> str:
    """Roll20's `[[2d6]]`, in as many characters. In a sum it is a bracket; alone it may hold a test."""
    before, after = inline.string[: inline.start()].rstrip(), inline.string[inline.end() :].lstrip()
    in_a_sum = before.endswith(tuple("+-*/")) or after.startswith((*"+-*/x", "times", "divide"))
    return f" ({inline[1]}) " if in_a_sum else f"  {inline[1]}  "
