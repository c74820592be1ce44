"""A game's numbers as players write them in a sum: `d20+first aid`, `1d6+strength adjustment`."""

import re
from functools import partial

from rules.doubts import ask
from rules.games.system import LOAD, System
from rules.messages import per_language, say
from rules.names import bare, quoted
from rules.reading.cursor import Cursor
from rules.reading.instructions import Line
from rules.reading.text import Phrase, Take, after_small_words
from rules.reading.vocabulary import Phrases


def in_notation(system: System, typed: str) -> str:
    """With each as a formula has it, since the parser would take all but the first word for a comment."""
    line = Line(typed, _gaps(system))

    def notation(one: Phrase) -> str:
        if "elided_name" in one.parts:
            return str(one.parts["elided_name"])
        if "long_name" in one.parts:
            word = (value := one.parts["long_name"]).in_a_sum
            return str(word if system.values.get(word) is value else value.key)
        if "one_score" not in one.parts:
            return str(one.parts["game_table"].key)
        score = line.typed(one.parts["one_score"])
        score = score if score.isalpha() else one.parts["game_score"].key
        if "game_table" in one.parts:
            return f"{one.parts['game_table'].key}({score})"
        meant = [f"{table.key}({score})" for table in [system.beside] if table]
        advice = say("A name stands for the whole score. For its modifier, type the number: 1d20+2.")
        words = quoted(line.typed(one.span))
        question = say("What do you mean by {words}? {advice}", words=words, advice="" if meant else advice)
        return ask(question.strip(), {it: it for it in (*meant, score)})

    return line.rewritten(notation, "game_operand") if any(line.each("game_operand")) else typed


def as_shown(formula: str, system: System | None) -> str:
    """A kept formula has keys. This has the translated names, where those can be typed back."""

    def name(key: re.Match[str]) -> str:
        part = system and (system.lookups if key[2] else system.values).get(key[1])
        shown = str(part) if part and str(part) != part.name and key[1] != LOAD else ""
        return shown if shown.replace(" ", "").isalpha() else key[1]

    return re.sub(r"(\w+)(?=(\(?))", name, formula)


def _elided_name(system: System, cursor: Cursor) -> str | None:
    """The name in `l'agilité`, which is one token with its article."""
    name = after_small_words(cursor.typed(cursor.at - 1, cursor.at)) if cursor.kind("word") else ""
    return name if name and any(bare(known).startswith(bare(name)) for known in system.values) else None


@per_language
def _gaps(system: System) -> dict[str, Take]:
    kinds = {"game_score": system.abilities, "game_table": system.lookups, "long_name": system.values}
    gaps: dict[str, Take] = {"elided_name": partial(_elided_name, system)}
    for gap, things in kinds.items():
        names = {name.replace("_", " "): one for one in things.values() for name in one.typed_names}
        wanted = {name: one for name, one in names.items() if gap != "long_name" or not name.isalnum()}
        gaps[gap] = partial(Cursor.phrase, phrases=Phrases(wanted))
    return gaps
