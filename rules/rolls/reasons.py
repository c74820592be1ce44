"""Sorts what follows a check's ability into parts and a reason. No instruction may hide in the reason."""

import re
from difflib import get_close_matches

from rules.errors import Refusal
from rules.games.system import gives_way
from rules.names import fold, quoted
from rules.rolls.parts import DICE, MEASURE, PLURAL, Part, Wording
from rules.rolls.spelling import ADVANTAGE, HIDDEN, QUOTED

_WORD_START = re.compile(r"(?<=[ ,;(\[])\S")
_SET_APART = re.compile(r"[,;(\[] ?$")
_JOINT = re.compile(r"(?:[ ,;:(\[–—-]|\b(?:and|but|roll)\b)*$")
# These turn advantage or a modifier into talk of one: `if I have advantage`, `give Bob +2`.
_HEDGE = re.compile(
    r"(?:\b(?:no|not|never|without|unless|if|when|maybe|instead|(?:gain|giv|grant|impos|get|los|negat|cancel"
    r"|ignor|avoid|creat|press|seek|help)(?:e?s?|ing))|n't)\b(?: \S+){0,3} ?$"
    r"|\b(?:the|an?|my|his|her|their|our|its|for|to|of|or|take|have|has|level|floor|double|triple|super) $"
)

_TAKES = "A check takes a difficulty, a bonus such as +2, and adv or dis, as in “{} +2 adv”."
_OTHER_INSTRUCTIONS = (
    # More rolls, or other dice.
    r"\bre[ -]?roll\w*|\broll\w{0,3} (?:it )?twice|\b\d+ times\b|\bexplod\w+ (?:on \d|di[ec]|\d)\w*",
    r"(?:\d+|\b(?:extra|bonus|another|more|wild|an?|one|two|three)) (?:die|dice)\b|\b\d+s\b",
    # Choosing among them, though not `take the highest path`.
    r"\b(?:keep|drop|take|use)\w{0,4} (?:the )?(?:\d+ )?(?:(?:high|low)(?:er|est)|best|wors[et]|better)"
    r"\b(?! (?!di[ec]|roll|result|one|of)[a-z])|\b(?:best|worst) of \w+$",
    r"\b(?:take|crits?(?: on)?|min(?:imum)?|max(?:imum)?) (?:an? )?\d+$",
    # A part that could not be read.
    rf"(?<![^\W\d])(?:{ADVANTAGE}(?![^\W\d]|-[a-z])|\w*v[ae]nta[gj]e\b)",
    r"\b(?:plus|minus|subtract|bonus|penalty|modifier|dc|difficulty(?! \w+ing))\b(?: \S+)?|\badd \d+",
    # Notation.
    r"\+ ?\w*|(?<!\w)-\w+|[*/×÷^] ?\d+|[<>=≥≤]+ ?\w+|^[/×÷<>=≥≤]|^\*$",
    r"\b(?:k[hl]?|[dp][hl]|r[or]?|[xte])\d+\b|\b(?:x|times) \d+|\b\d+x\b",
)
_INSTRUCTIONS = [
    (re.compile(pattern), advice)
    for pattern, advice in (
        (
            rf"(?<![\w+-])(?<![+-] ){DICE}[-+]\d+\b",
            "A check adds the score itself. For a bonus on top of it, type “{} +2”.",
        ),
        (
            rf"(?:[-+] ?|(?<!\w)){DICE}\S*",
            "A check rolls only the game's dice. Roll others with /r, and add the result, as in “{} +2”.",
        ),
        (
            r"\b(?:secret|blind|character|target|opponent\w*)[:=]\S*",
            "Type “{}”, and pick that option from the list after it.",
        ),
        (
            r"(?:^|, |\()(?:in )?(?:secret|private|blind)(?:ly)?(?: roll)?\W*$",
            "Type “{}”, and pick that option from the list after it: secret, or blind in /call.",
        ),
        ("|".join(_OTHER_INSTRUCTIONS), _TAKES),
    )
]

_NUMBER = re.compile(r"(?<!\w)\d+(?:[.,:/]\d+)*%?")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
_COUNTED = re.compile(f"{MEASURE}|(?! (?:successes|hits)){PLURAL}")
_WORD_FOLLOWS = re.compile(r"[ -][^\W\d]")

_HOW_HARD = (
    r"(?:(?:very|really|super|extra|extremely|quite|fairly|pretty|nearly|almost) )*"
    r"(?:trivial|easy|simple|routine|normal|medium|moderate|average|standard|tricky|hard|tough|difficult"
    r"|challenging|demanding|formidable|extreme|heroic|legendary|impossible{})(?![\w-])"
)

# A reason is an instruction if it has only these words, with a number or one of the first sort among them.
_TELLING = """
dice highest lowest twice thrice double doubled half halved triple explode explodes exploding crit critical
add mod boon boons bane banes edge inspiration proficiency proficient prof expertise guidance vantage ad avd
diss dsi ea kh kl best worst successes hidden gm rolls again
"""
_ADDING = re.compile(r"\W*(?:(?:and|or|with|w|using|use|add|plus|my|vs)\W+)*")
_LINKING = """
the a an and or of to by on at as it my with w using use vs versus against instead roll check save skill
score die keep drop take away off less more extra boost negative divide divided multiply multiplied increase
reduce need needs target one two three four five
"""
_WORDS = re.compile(rf"[^\W\d]+|{HIDDEN}")


class Doubt(Refusal):
    """Words that may be an instruction. `form` is the rest of the line with them in their place."""

    def __init__(self, words: str, advice: str = _TAKES, form: str = "") -> None:
        super().__init__(words)
        self.words, self.advice, self.form = quoted(words), advice, form


class UnknownDifficulty(Doubt):
    """A word such as `hard`, which the game may not have."""


def sort_out(wording: Wording, *, has_difficulty: bool) -> tuple[list[Part], str]:
    """`has_difficulty` says that an option gives one, so a stray number is less suspect."""
    parts, start, stop = wording.run_from(0)
    if start == len(wording.text):
        return parts, ""
    end, trailing = _trailing_parts(wording, start, stop)
    last, parts = parts[-1:], parts + trailing
    has_difficulty |= any(part.role == "difficulty" for part in parts)
    reason = _Reason(wording, start, stop, end)
    reason.require_no_instruction()
    reason.require_no_name()
    reason.require_no_stray_number(has_difficulty or not wording.takes_difficulty)
    reason.require_no_difficulty(has_difficulty)
    for part in last:
        reason.require_apart_from(part)
    typed = wording.typed[start:end]
    if wording.text.count("(", 0, start) > wording.text.count(")", 0, start):  # As in `(+2 for cover)`.
        typed = typed.replace(")", "", 1)
    return parts, typed[1:-1].strip() if QUOTED.fullmatch(typed) else typed


def _trailing_parts(wording: Wording, start: int, stop: int) -> tuple[int, list[Part]]:
    """Where the reason ends, and the parts after it, as in `leap the gap with advantage`."""
    text = wording.text
    for word in _WORD_START.finditer(text, stop + 1):
        at = word.start()
        part = wording.part_at(at)
        if part is None or not (part.marked or _SET_APART.search(text, start, at)):
            continue
        run = wording.run_from(at)
        is_hedged = part.role != "difficulty" and (
            _HEDGE.search(text, start, at) or text.startswith("- ", at)
        )
        if run.stop == len(text) and not is_hedged:
            joint = _JOINT.search(text, stop, at)
            return joint.start() if joint else at, run.parts
        if part.marked:
            raise _misplaced(wording, start, at, part.end)
    return len(text), []


def _misplaced(wording: Wording, reason: int, start: int, end: int) -> Doubt:
    typed = wording.typed
    words, others = typed[start:end], f"{typed[reason:start]} {typed[end:]}"
    return Doubt(words, form=" ".join(f"{typed[:reason]} {words}, {others}".split()))


class _Reason:
    def __init__(self, wording: Wording, start: int, stop: int, end: int) -> None:
        self._wording, self._start, self._offset = wording, start, stop
        self._text, self._typed = wording.text[stop:end], wording.typed[stop:end]

    def require_no_instruction(self) -> None:
        for pattern, advice in _INSTRUCTIONS:
            if found := pattern.search(self._text):
                raise Doubt(self._typed[found.start() : found.end()].lstrip(", ("), advice)
        if self._speaks_only_of_dice() and not set(_TELLING.split()).isdisjoint(_WORDS.findall(self._text)):
            raise Doubt(self._typed)

    def require_no_stray_number(self, has_difficulty: bool) -> None:
        """`the 2nd floor` and `jump 10 feet` are plain. So is `shove Raider 2`, after a difficulty."""
        text = self._text
        for number in _NUMBER.finditer(text):
            start, end = number.span()
            if _COUNTED.match(text, end):
                is_plain = has_difficulty or start > 0
            else:
                is_label = number[0].isdecimal() and int(number[0]) < 10
                is_plain = has_difficulty and start > 0 and (is_label or bool(_WORD_FOLLOWS.match(text, end)))
                is_plain &= not self._speaks_only_of_dice()
            if not (is_plain or _ORDINAL.match(text, end)):
                raise self._misplaced(start, end)

    def require_no_name(self) -> None:
        """A second ability, or a kind of check that could as well be a word of the reason."""
        wording, linking = self._wording, {*_LINKING.split(), "add", "mod"}
        words = [word for word in _WORDS.finditer(self._text) if word[0] not in linking]
        trait = words and wording.system.traits.get(fold(self._typed[words[0].start() : words[-1].end()]))
        # Skills have everyday names, as in `keep running`.
        if trait and (not gives_way(trait) or _ADDING.fullmatch(self._text[: words[0].start()])):
            raise Doubt(self._typed, "A check uses one ability or skill, as in “{}”. Name just one.")
        if len(wording.system.checks) > 1:
            for at in (0, *(word.start() for word in words)):
                end = (wording.name_end(self._offset + at, wording.kinds) or 0) - self._offset
                if end > 0 and (at == 0 or end == len(self._text)):
                    raise self._misplaced(at, end)

    def require_no_difficulty(self, has_difficulty: bool) -> None:
        """After a difficulty, `hard landing` is plain, though `hard` alone is not."""
        named, text = self._wording.difficulties, self._text
        how_hard = _HOW_HARD.format("".join(f"|{' ?'.join(map(re.escape, name))}" for name in named))
        opening, closing = r"^\W*(?:(?:vs|against|at|on|an?|it'?s) )*", r"(?: check| roll)?\W*$"
        places = [(opening, closing)] if has_difficulty else [(opening, ""), (r"\b", closing)]
        for before, after in places:
            if found := re.search(f"{before}({how_hard}){after}", text):
                if fold(found[1]) in named:
                    raise self._misplaced(*found.span(1))
                raise UnknownDifficulty(self._typed[slice(*found.span(1))])
        key = fold(self._typed)
        is_slip = get_close_matches(key, named, 1, 0.75) or any(name.startswith(key) for name in named)
        if is_slip and len(key) > 1 and not has_difficulty and HIDDEN not in text:
            raise UnknownDifficulty(self._typed)

    def require_apart_from(self, part: Part) -> None:
        """In `extreme heat` and `easy to miss`, a difficulty's name may be the reason's first word."""
        typed, start = self._wording.typed, self._start
        is_bare_name = fold(typed[part.start : part.end]) in self._wording.difficulties
        runs_on = typed[part.end : start] == " " and self._wording.text[start].isalpha()
        if part.role == "difficulty" and is_bare_name and runs_on:
            words = typed[part.start : self._offset] + self._typed
            raise Doubt(words, form=f"{typed[: part.end]}, {typed[start:]}")

    def _speaks_only_of_dice(self) -> bool:
        return set((_TELLING + _LINKING).split()).issuperset(_WORDS.findall(self._text))

    def _misplaced(self, start: int, end: int) -> Doubt:
        return _misplaced(self._wording, self._start, self._offset + start, self._offset + end)
