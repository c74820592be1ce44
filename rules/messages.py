"""What users read is a whole sentence with named values, so that it can be translated as one piece.

Pass the sentence as a literal, never built from parts. Store facts and word them when they are read.
"""


def say(sentence: str, /, **values: object) -> str:
    return sentence.format(**values)


def say_counted(one: str, several: str, count: int, /, **values: object) -> str:
    """For a sentence whose words depend on a number, which it can show as `{count}`."""
    return say(one if count == 1 else several, count=count, **values)
