"""A doubt costs one tap: the user is asked what they meant, and the command runs again with the answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from rules.errors import Refusal

T = TypeVar("T")

_answers: ContextVar[Mapping[str, str] | None] = ContextVar("answers", default=None)


class Doubt(Refusal):
    """A private question, with a button for each label."""

    def __init__(self, question: str, labels: Sequence[str]) -> None:
        super().__init__(question)
        self.question, self.labels = question, labels


def ask(question: str, meanings: Mapping[str, T]) -> T:
    """The meaning whose label was pressed. Each label shows what would be rolled or saved.

    A single meaning is asked about too, which is how to have something confirmed.
    """
    label = (_answers.get() or {}).get(question)
    if label is not None and label in meanings:
        return meanings[label]
    raise Doubt(question, list(meanings))


@contextmanager
def answered(answers: Mapping[str, str]) -> Iterator[None]:
    """The labels pressed so far, by question."""
    token = _answers.set(answers)
    try:
        yield
    finally:
        _answers.reset(token)
