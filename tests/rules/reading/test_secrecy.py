"""Which words ask for secrecy outside a roll."""

import pytest

from rules.reading.secrecy import secrecy_in


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Secret", "Secret"),
        ("he lies GM only and runs", "GM only"),
        ('ring "gm only: cursed"', "gm only"),
        ("'gm only'", "gm only"),
        ("charmed but don’t tell the players yet", "don’t tell the players"),
        ("Cursed (hidden)", "hidden"),
        ("Cursed - keep this secret", "keep this secret"),
        ("for the GM: he lies", "for the GM"),
        ("veneno en secreto", "en secreto"),
        ("1 rope, " * 100 + "secretly", "secretly"),
    ],
)
def test_words_that_ask_for_secrecy(text, words):
    assert secrecy_in(text) == words


@pytest.mark.parametrize(
    "text",
    [
        *("", "secret door", "secret-door key", "Secret Police Officer", "Dark secret", "Private Jones"),
        *("Hidden", "Hidden for 2 rounds", "Blind (2 rounds)", "hidden blade", "rope, hidden blade"),
        *("Search for the hidden lever", "ran blindly into the fire", "top-secret files", "Warden"),
    ],
)
def test_words_that_only_describe(text):
    assert secrecy_in(text) == ""


@pytest.mark.parametrize("words", ["behind the screen", "pm me", "🤫", "secretely", "for gm's eyes only"])
def test_what_a_roll_only_asks_about_is_found_too(words):
    assert secrecy_in(f"poison, {words}") == words
