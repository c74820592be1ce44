"""An NPC as books print one: `4 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL, spear (d8)`.

Names and numbers that stand together are scores, unless they are part of a sentence. Of the rest, attacks
and armour are gear, and all else is a note.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, groupby, product
from typing import NamedTuple, TypeVar, cast

from rules.dice import NO_NAMES, bounds_for, parse_formula
from rules.dice.tree import Numbers
from rules.doubts import ask
from rules.errors import Refusal
from rules.messages import Later, later, say
from rules.names import bare, listing, near, one_line, quoted
from rules.reading.scores import Label, Number, Pair, ScoreWords, add_scores, in_order, pairs_of, term_of
from rules.reading.text import Phrase, Span, Text
from rules.reading.things import with_bonus_in_brackets
from rules.reading.tokens import keys_of
from rules.reading.training import read_training
from rules.reading.vocabulary import vocabulary

T = TypeVar("T")

_MARKDOWN = re.compile(r"`|(?<![\d*])\*+|(?<=\d)\*+(?![\d*])|(?<!\w)_+|(?<!_)_+(?!\w)")
_SHORTEST_START, _LIKENESS = 3, 0.66
_IS_A_NUMBER = later("Is {text} one of its numbers?")
_IS_DICE = later("{text} is dice. Use their average?")
_WHICH_MAXIMUM = later("An NPC starts unhurt, until you use /damage. Which number in {text} is its maximum?")
# How names and numbers stand in the line, from the likeliest to be scores to the least.
_ALONE, _CLEAR, _ADJUSTMENT, _BESIDE_WORDS, _IN_A_SENTENCE = range(5)


class _Scores(NamedTuple):
    span: Span
    pairs: list[Pair]
    standing: int

    def __str__(self) -> str:
        return ", ".join(f"{label} {number}" for label, number in self.pairs)


def read_stat_line(
    typed: str, game: ScoreWords, thing: Callable[[str], T | None], is_named: Callable[[str], object]
) -> tuple[dict[Label, int], list[T], list[str]]:
    """Its numbers, gear and notes. `thing` reads a weapon or armour, if that is what its text is.

    A thing that `is_named` by the game needs no details after it.
    """
    line = Text(with_bonus_in_brackets(_MARKDOWN.sub("", one_line(typed))), "stat_lines", game.gaps())
    line.require_paired_brackets()
    if (sided := line.rewritten(lambda one: f"{line.typed(one.span)}6", "no_sides")) != str(line):
        line = Text(sided, "stat_lines", game.gaps())
    if (unhurt := line.rewritten(partial(_with_maximum, line), "out_of", "aside")) != str(line):
        line = Text(unhurt, "stat_lines", game.gaps())
    # `Vida` is hit points, but not in `Dados de Vida`.
    in_hit_dice = {at for one in line.each("hit_dice") for at in range(one.start + 1, one.end)}
    slips, no_labels = dict(_slips(line, game)), _coins(line) | in_hit_dice
    if slips or no_labels:
        gaps = game._replace(labels={**game.labels, **slips}).gaps()
        label = {"label": lambda cursor: None if cursor.at in no_labels else gaps["label"](cursor)}
        line = Text(line.cursor, "stat_lines", gaps | label)
    scores, spans, gear, notes = dict[Label, int](), list[Span](), list[T](), list[Text]()
    classes = {one.parts["value"][1]: one for one in line.each("two_classes")}
    for (start, end), pairs, _ in _scores(line, game, scores):
        if both := classes.get(end):
            pairs, end = _one_class(line, both, pairs, end)
        spans.append((start, after := line.forward(end, "remark")))
        remarks = line.cursor.part(end + 1, after - 1).split(",", ";") if after > end else ()
        ranks = [_specialisations(one.typed(), pairs[-1][0], game) for one in remarks]
        add_scores(scores, [*pairs, *chain(*ranks)])
        notes += [line.part(start, after)] * (not all(ranks))  # `AC 13 (slime)`
    for piece in line.around(spans):
        clauses = ((piece.forward(one.start, "before_thing"), one.end) for one in piece.each("clause"))
        found = dict(_weapons(piece)) | {span: it for span in clauses if is_named(it := piece.typed(span))}
        items = {span: item for span, words in sorted(found.items()) if (item := thing(words))}
        gear += items.values()
        notes += (one.trimmed("before_note", "after_note") for one in piece.around(items))
    as_typed = sorted(filter(None, notes), key=lambda note: note.cursor.tokens[0].start)
    return scores, gear, list(map(str, as_typed))


def among_notes(
    notes: list[str], names: Iterable[str], ladder: Mapping[str, int]
) -> tuple[float | None, list[str]]:
    """The first number with such a name, and the notes without it. One that says more stays: `HD 4+1`."""
    spelt = vocabulary().ways_to_say
    rungs = {one: number for word, number in ladder.items() for one in spelt(word.replace("_", " ").lower())}
    labels = {one: Label("", None) for name in names for one in spelt(name)}
    gaps = ScoreWords(labels, (), rungs, lambda *_: False).gaps()
    for place, note in enumerate(notes):
        text = Text(note, "stat_lines", gaps)
        for one in text.each("games_number", "games_number_and_more"):
            rest = (part.trimmed("before_note", "after_note") for part in text.around([one.span]))
            left = list(map(str, filter(None, rest))) if "games_number" in one.parts else [note]
            number = one.parts.get("number", one.parts.get("rung"))
            if "half" in one.parts:
                number = int(one.parts.get("digits", 0)) + 0.5
            return number, notes[:place] + left + notes[place + 1 :]
    return None, notes


def _with_maximum(line: Text, one: Phrase) -> str:
    """`HP 10/24` as `HP 24 (10/24)`, which leaves the two in a note."""
    typed = line.typed(one.span)
    if "out_of" not in one.parts or not one.parts["label"].is_points:
        return typed
    both, numbers = line.typed(one.parts["two_numbers"]), {one.parts["digits"], one.parts["number"]}
    if len(numbers) == 1:
        return typed.replace(both, str(*numbers))
    meanings = {f"{one.parts['label']} {it}": it for it in sorted(numbers, reverse=True)}
    return f"{typed.replace(both, str(ask(_WHICH_MAXIMUM(text=quoted(typed)), meanings)))} ({both})"


def _specialisations(remark: str, skill: Label, game: ScoreWords) -> list[Pair]:
    """Nothing, unless the remark is all ranks in that skill's own: `Shooting 2 (Sniper Rifle 2)`."""
    own = {name: one for name, one in game.labels.items() if one.general and one.general == skill.meaning}
    by_keys = {keys_of(name): one for name, one in own.items()}
    with suppress(Refusal):
        listed = [(by_keys.get(keys_of(name)), ranks) for name, ranks in read_training(remark, own)]
        pairs = [(one, Number(ranks, "", str(ranks))) for one, ranks in listed if one and (ranks or 0) > 0]
        return pairs if len(pairs) == len(listed) else []
    return []


def _one_class(line: Text, both: Phrase, pairs: list[Pair], end: int) -> tuple[list[Pair], int]:
    """The pairs with the armour class that is meant, and where they end."""
    (label, first), second = pairs[-1], both.parts["digits"]
    other = [*pairs[:-1], (label, Number(int(second), "", second))], both.end
    meanings = {f"{label} {second}": other, f"{label} {first}": (pairs, end)}
    question = say("Which number in {text} does this game use?", text=quoted(line.typed(both.span)))
    return ask(question, meanings, as_written=f"{label} {first}") if len(meanings) > 1 else (pairs, end)


def _coins(line: Text) -> set[int]:
    """Where a word for both money and a score is money, as the score is given elsewhere: `6 PV, 12 pc`."""
    names = [one for one in line.each("term", "aside") if "name" in one.parts]
    money = {one.start for one in names if line.longest(one.start, "things.money") == one.end}
    names.sort(key=lambda one: (one.start in money, line.typed(one.span).islower()))
    return money - {*{one.parts["label"]: one.start for one in reversed(names)}.values()}


def _slips(line: Text, game: ScoreWords) -> Iterator[tuple[str, Label]]:
    """A word beside a number that has no name may be the start of a score's name, or a slip for one."""
    named = {one.parts.get("label") for one in line.each("term", "aside")}
    for clause in line.each("clause"):
        found = list(line.each("term", "maybe_slip", "aside", within=clause.span))
        if sum("value" in one.parts for one in found) <= sum("name" in one.parts for one in found):
            continue
        is_alone = sum(one.end - one.start for one in found[:2]) == clause.end - clause.start
        scores = {k: one for k, one in game.labels.items() if one.is_score and (is_alone or one not in named)}
        for word in (line.typed(one.span) for one in found if "maybe_slip" in one.parts):
            if label := _score_meant(word, scores):
                yield word, label


def _score_meant(word: str, scores: dict[str, Label]) -> Label | None:
    begun = {str(one): one for key, one in scores.items() if key.startswith(bare(word)) and len(word) > 1}
    if len(begun) == 1 and len(word) >= _SHORTEST_START:
        return begun.popitem()[1]
    if not (meant := begun or {scores[key].name: scores[key] for key in near(bare(word), scores, _LIKENESS)}):
        return None
    names = listing(meant, "or")
    question = say("There is no ability called {word}. Did you mean {names}?", word=quoted(word), names=names)
    return ask(question, {**meant, say("Keep it as a note"): None})


def _scores(line: Text, game: ScoreWords, given: dict[Label, int]) -> Iterator[_Scores]:
    """Those that stand alone come first. What is among words gives way to what is `given` by then."""
    opening = line.forward(0, "in_order")
    if numbers := [term_of(line, one) for one in line.each("term", within=(0, opening))]:
        yield _Scores((0, opening), pairs_of(in_order(numbers, game), game), _ALONE)
    found = line.each("run", "aside", "by_dice", within=(opening, len(line)))
    runs = [one for one in found if "run" in one.parts]
    every = [(run, readings) for run in runs if (readings := _readings(line, run, game))]
    for run, readings in sorted(every, key=lambda one: one[1][0].standing):
        new = [one for one in readings if one.standing == _ALONE or not given.keys() & dict(one.pairs)]
        if len(new) == 1 and new[0].standing < _BESIDE_WORDS:
            yield new[0]
        elif new:
            words = max(run.start - 3, line.back(run.start, "word")), line.forward(run.end, "few_words")
            yield from _confirmed(_IS_A_NUMBER, line.typed(words), new)
    for one in line.each("by_dice", "sharing", "after_hit_dice", "after_its_words", "aside"):
        span = one.parts.get("lacking")
        if span and (label := line.part(*span).whole("lacking")["label"]).is_score and label not in given:
            question, text = _IS_A_NUMBER, line.typed(one.span)
            if "by_dice" in one.parts:
                question, span, number = _IS_DICE, one.span, _average(line.formula(one.parts["formula"]))
            else:
                figure = one._replace(parts={"figure": one.parts["value"]} | one.parts)
                number = cast(Number, term_of(line, figure))
            if one.parts.keys() & {"after_hit_dice", "name_then_dice", "after_its_words"}:
                span = one.start, one.start  # All of it stays as a note too.
            yield from _confirmed(question, text, [_Scores(span, [(label, number)], _BESIDE_WORDS)])


def _confirmed(question: Later, text: str, readings: list[_Scores]) -> list[_Scores]:
    meanings = {str(one): [one] for one in readings}
    return ask(question(text=quoted(text)), meanings | {say("Keep it as a note"): []})


def _average(formula: str) -> Number:
    average = sum(bounds_for(parse_formula(formula), cast(Numbers, NO_NAMES))) // 2
    return Number(average, "", str(average))


def _standing(line: Text, span: Span, pairs: list[Pair]) -> int:
    is_adjustment = any(not name.takes_sign and it.sign in ("plus", "minus") for name, it in pairs)
    sides = bool(line.at(span[0], "led")) + bool(line.at(span[1], "followed")) if len(pairs) == 1 else 0
    if sides or is_adjustment:
        return _IN_A_SENTENCE if sides + is_adjustment > 1 else _BESIDE_WORDS if sides else _ADJUSTMENT
    return _ALONE if line.at(span[0], "after_comma") and line.at(span[1], "before_comma") else _CLEAR


def _readings(line: Text, run: Phrase, game: ScoreWords) -> list[_Scores]:
    """What is spare at either end belongs to the words there: `Speed 30 STR 15`, `WIL 8 2 claws (d6)`."""
    if line.at(run.start, "told"):
        return []
    phrases = list(line.each("term", within=run.span))
    terms = [term_of(line, one) for one in phrases]
    is_led, is_followed = line.at(run.start, "after_words"), line.at(run.end, "before_words")
    is_skill = [isinstance(one, Label) and not one.is_score for one in terms]
    starts, ends = range(3 if is_led or is_skill[0] else 1), range(3 if is_followed or is_skill[-1] else 1)
    for spare, cuts in groupby(sorted(product(starts, ends), key=sum), sum):
        if spare >= len(terms):
            return []
        readings = []
        for start, end in cuts:
            with suppress(Refusal):
                pairs = pairs_of(terms[start : len(terms) - end], game)
                span = phrases[start].start, phrases[-1 - end].end
                readings.append(_Scores(span, pairs, _standing(line, span, pairs)))
                last = [type(one) for one in terms[start : len(terms) - end][-4:]]
                if last == [Label, Number, Number, Label] and line.at(span[1], "followed"):
                    span = span[0], phrases[-3 - end].end  # `WIL 8 2 melee attacks`
                    readings.append(_Scores(span, pairs[:-1], _CLEAR))
        if readings:
            return [one for one in readings if one.standing != _IN_A_SENTENCE]
    if not is_led:
        pairs_of(terms, game)  # That refuses, and says why.
    return []


def _weapons(piece: Text) -> Iterator[tuple[Span, str]]:
    """Where each may be, and its words as a thing's. Among attacks, `d10 spear` is `spear (d10)`."""
    attacks = {place for one in piece.each("attack_list") for place in range(*one.span)}
    for one in piece.each("dice_first", "weapon", "no_weapon"):
        if "weapon" in one.parts and not _is_rolled_number(piece, one.span):
            yield one.span, _as_a_thing(piece, one)
        elif "dice_first" in one.parts and one.start in attacks:
            words = (piece.typed(one.parts[it]) for it in ("count", "arm", "attack_dice", "details"))
            yield one.span, "{} {} ({}) {}".format(*words)
    for one in piece.each("maybe_attack", "attack_list", "aside"):
        if "maybe_attack" in one.parts:
            weapon = f"{piece.typed(one.parts['maybe_arm'])} ({piece.typed(one.parts['attack_dice'])})"
            if _is_attack(piece.typed(one.span), weapon):
                yield one.span, weapon


def _as_a_thing(piece: Text, weapon: Phrase) -> str:
    """A thing's damage can add a score only in brackets: `sword (2d6+str)`."""
    if (dice := weapon.parts.get("attack_dice")) is None or dice == weapon.parts["formula"]:
        return piece.typed(weapon.span)
    return "{} ({}) {}".format(*map(piece.typed, ((weapon.start, dice[0]), dice, (dice[1], weapon.end))))


def _is_rolled_number(piece: Text, span: Span) -> bool:
    found = (one.parts for one in piece.each("rolled_number", "aside", within=span))
    return any("books_number" in one or ("label" in one and one["label"].is_score) for one in found)


def _is_attack(text: str, as_weapon: str) -> bool:
    note = say("Keep it as a note")
    return ask(say("What is {text}?", text=quoted(text)), {as_weapon: True, note: False}, as_written=note)
