"""What a pure function asks."""

import pytest

from rules.doubts import Doubt, answered


def meanings(function, *arguments, **options):
    """By label, what it gives for each answer to its one question."""
    with pytest.raises(Doubt) as raised:
        function(*arguments, **options)
    results = {}
    for label in raised.value.labels:
        with answered({raised.value.question: label}):
            results[label] = function(*arguments, **options)
    return results


def any_meaning(chance, function, *arguments):
    """What it gives when every question is answered at random."""
    answers = []
    while True:
        try:
            with answered(*answers):
                return function(*arguments)
        except Doubt as doubt:
            answers.append({doubt.question: chance.choice(doubt.labels)})
