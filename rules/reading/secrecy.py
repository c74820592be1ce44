"""Finds the words that make a roll secret in other text, such as a reason or a name."""

from rules.reading.instructions import Line

# Quotes set a roll's comment apart from its instructions. Elsewhere they say nothing of who may read it.
_NO_QUOTES = str.maketrans('"“”„«»「」', "(" * 8)


def secrecy_in(text: str) -> str:
    """The first words that ask for secrecy, as typed, or nothing."""
    line = Line(text.translate(_NO_QUOTES).strip("'‘’"))
    for start in range(len(line)):
        if end := _end_of_request(line, start):
            return line.typed((start, end))
    return ""


def _end_of_request(line: Line, start: int) -> int | None:
    if end := line.longest(start, "anywhere.secret", "guess.secret"):
        return end
    opens = _is_edge(line, start - 1)
    # Words that may only describe something count as a clause of their own. `Hidden` can be a whole name.
    meanings = ("alone.secret", "everyday.secret", "only_alone.secret")[: 3 if start else 2]
    if opens and (end := line.longest(start, *meanings)) and _is_edge(line, end):
        return end
    if (end := line.longest(start, "secrecy")) and end != line.longest(start, "describing"):
        # A word or two in the middle of a sentence only tell the story: `ran blindly into the fire`.
        return end if opens or _is_edge(line, end) or end - start > 2 else None
    return None


def _is_edge(line: Line, at: int) -> bool:
    """Whether a clause stops here. The hyphen of `secret-door key` does not stop one."""
    if not 0 <= at < len(line):
        return True
    token = line.tokens[at]
    return token.kind != "word" and not (token.key == "-" and token.joined)
