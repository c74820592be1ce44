"""How much of a move's name is enough for it, and that no word of that is an advantage or an option."""

import pytest

from rules.doubts import Doubt
from rules.errors import Refusal
from rules.messages import speaking
from rules.rolls.request import Request, read_request
from tests.doubts import meanings
from tests.rules.game_files import SHELF

IRONSWORN = SHELF["ironsworn"]
LOOSE = {
    "secure_an_advantage": {
        "en": ["secure the advantage iron"],
        "fr": ["s'emparer avantage fer", "s'emparer de l'avantage fer", "fer s'emparer avantage"],
        "de": ["einen vorteil sichern eisen"],
        "es": ["asegurar ventaja hierro", "asegurar la ventaja hierro"],
        "pt-BR": ["garantir vantagem ferro", "garantir a vantagem com ferro", "ferro garantir vantagem"],
    },
    "forge_a_bond": {
        "en": ["forge bond", "heart forge bond"],
        "fr": ["forger lien"],
        "de": ["eine bindung schmieden"],
        "es": ["forjar vínculo"],
        "pt-BR": ["forjar laço", "forjar laco"],
    },
    "test_your_bond": {
        "en": ["test bond heart", "test my bond"],
        "fr": ["éprouver mon lien"],
        "es": ["poner a prueba vínculo"],
        "pt-BR": ["testar laço", "testar meu laço", "testar o laço"],
    },
    "swear_an_iron_vow": {"en": ["swear iron vow"], "pt-BR": ["jurar voto de ferro"]},
    "face_danger": {"pt-BR": ["encarar perigo agudeza"]},
    "draw_the_circle": {"de": ["kreis ziehen", "den kreis ziehen"]},
}


def read(code, line):
    with speaking(code):
        return read_request(IRONSWORN, Request(line))


@pytest.mark.parametrize(
    ("move", "code", "line"),
    [(move, code, line) for move, typed in LOOSE.items() for code, lines in typed.items() for line in lines],
)
def test_a_name_may_lack_its_small_words_or_have_others(move, code, line):
    asked = read(code, line)
    assert (asked.move.key, asked.advantage, asked.options, asked.reason) == (move, None, (), "")


@pytest.mark.parametrize(
    ("code", "line"),
    [("en", "secure iron advantage"), ("es", "forjar lazo"), ("pt-BR", "garantir ferro vantagem")],
)
def test_a_word_that_may_end_a_begun_name_is_asked_about(code, line):
    taken, left = meanings(read, code, line).values()
    assert (taken.advantage or taken.options) and not (left.advantage or left.options)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("en", "in the face of danger"),
        ("fr", "prendre avantage"),
        ("de", "vorteil verschaffen"),
        ("es", "obtener ventaja"),
        ("pt-BR", "obter vantagem"),
    ],
)
def test_words_that_are_only_like_a_name_are_a_comment(code, words):
    asked = read(code, f"iron {words}")
    assert (asked.move, asked.advantage, asked.reason) == (None, None, words)


def test_after_all_of_a_name_the_same_word_is_carried_out():
    assert read("en", "forge bond bond").line == "Forge a Bond Bond"
    assert read("pt-BR", "garantir vantagem ferro com vantagem").advantage
    assert read("de", "vorteil sichern eisen mit vorteil").advantage


@pytest.mark.parametrize(
    ("game", "code", "line", "ability"),
    [
        *[("cairn", "fr", line, "dex") for line in ("sauv dex", "sauv. DEX", "jet de sauv de dext")],
        ("cairn", "fr", "sauv for", "str"),
        ("mausritter", "fr", "sauv vol", "wil"),
        ("mark-of-the-odd", "fr", "sauv de vol", "wil"),
        ("cairn", "en", "sav dex", "dex"),
        ("mark-of-the-odd", "en", "saving str", "str"),
        ("cairn", "es", "salv des", "dex"),
        ("cairn", "es", "salv. fue", "str"),
        ("cairn", "de", "rettung ges", "dex"),
        ("cairn", "pt-BR", "tentar des", "dex"),
        ("ironsworn", "fr", "épr cœur", "heart"),
        ("ironsworn", "es", "hacer una tirada de corazón", "heart"),
        ("ironsworn", "es", "hacer un chequeo de hierro", "iron"),
        ("ironsworn", "pt-BR", "testar coração", "heart"),
    ],
)
def test_a_word_for_any_check_is_not_the_move_that_it_begins(game, code, line, ability):
    with speaking(code):
        asked = read_request(SHELF[game], Request(line))
    assert (asked.move, asked.trait.key, asked.reason) == (None, ability, "")


@pytest.mark.parametrize(
    ("game", "code", "line"),
    [
        ("cairn", "en", "sav"),
        ("cairn", "en", "save to"),
        ("cairn", "fr", "sauv"),
        ("mark-of-the-odd", "fr", "sauvegarde de"),
        ("ironsworn", "en", "test your"),
    ],
)
def test_nor_is_it_when_it_stands_alone(game, code, line):
    with speaking(code), pytest.raises((Refusal, Doubt)):
        read_request(SHELF[game], Request(line))


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("en", "save to act"),
        ("fr", "sauv init"),
        ("fr", "sauv. d'initiative"),
        ("fr", "sauvegarde initiative"),
        ("pt-BR", "tentar agir"),
    ],
)
def test_with_more_of_its_name_it_is_the_move(code, line):
    with speaking(code):
        assert read_request(SHELF["cairn"], Request(line)).move.key == "act_first"
