"""The monkey plays in a made-up language, and fails on each text that has an English word of ours."""

import itertools
import re

import pytest

from rules.documents import declared_keys
from rules.games.file.schema import Game
from rules.games.shelf import catalogue
from rules.messages import GAMES, languages, offering
from tests.monkey import handlers
from tests.monkey.steps import strings
from tests.monkey.test_monkey import SEED, STEPS
from tests.translations import made_up
from tests.translations.sources import templates

_READ = {"content", "description", "name", "text", "label", "placeholder", "title", "captions"}
_DICE = r"\b\d*d[\dF%]\w*"
# What is quoted, commands with options, addresses, mentions, tags and dice.
_STAYS = re.compile(rf"#[0-9a-f]{{4}}\b|“[^”]*”|https?:\S+|<[^>]*>|\b\w+:(?=\S)|{_DICE}|\bTablekeeper\b")
_EXAMPLE = re.compile(r"`(/[^`]*)`")
_CUT_SHORT = re.compile(r"([A-Za-z]+)…$")
_PLACE_IN_FILE = re.compile(r"^\W*\w+(\.\w+)+:")  # The file's own keys, as in actions.rest.needs:
# A file's format is English at any table, and so are typed words in a language with no vocabulary.
_TYPED = {"vs", "clear", "full", "csv"}
_IN_FORMULAS = {
    "worn",
    "natural",
    "margin",
    "unarmed",
    "npc",
    "weapon",
    "max",
    "min",
    "advantage",
    "disadvantage",
}
_READ_FILES = {"/system add", "/character import", "/roster import"}
_WORD = re.compile(r"[A-Za-z]{2,}")


@pytest.fixture(scope="module")
def offered(tmp_path_factory):
    with offering(made_up.make(tmp_path_factory.mktemp("languages"))):
        yield


def texts(value, is_read=False):
    if isinstance(value, dict):
        for key, part in value.items():
            yield from texts(part, key in _READ)
    elif isinstance(value, list):
        for part in value:
            yield from texts(part, is_read)
    elif is_read and isinstance(value, str):
        yield from value.splitlines()


def _not_ours(monkey):
    """The words that people typed or are called, and the games' keys."""
    backend = monkey.table.env.backend
    written = [
        str(one)
        for step in monkey.hands.steps
        for name, one in step.given.items()
        if name != "picks"
        if not isinstance(one, tuple)
    ]
    written += [one.name for one in (*backend.users.values(), *backend.channels.values()) if one.name]
    written += [*catalogue(), *languages().values()]
    # A file may be a copy of a game or a roster, so only the words in it that are no words of ours count.
    given = (one for step in monkey.hands.steps for one in step.given.values() if isinstance(one, tuple))
    in_files = " ".join(part.decode("latin-1") for one in given for part in one if isinstance(part, bytes))
    ours = " ".join(str(one.id) for template in templates().values() for one in template).lower()
    written += set(_WORD.findall(in_files.lower())) - set(_WORD.findall(ours))
    return _TYPED | {word.lower() for word in _WORD.findall(" ".join(strings(written)))}


def _in_example(line, commands):
    """All but its command, options, dice, game and keywords. It is ours, whoever else typed a word of it."""
    name = max((one for one in commands if f"{line} ".startswith(f"{one} ")), key=len, default="")
    options = [rf"\b{one.display_name}:" for one in getattr(commands.get(name), "parameters", ())]
    games = [rf"\b{key}$" for key in catalogue() if name.startswith(("/system", "/settings"))]
    stays = [_DICE, r"(?<=:)(True|False|none)\b", r"\bparty\b", *options, *games]
    return _WORD.findall(re.sub("|".join(stays), " ", line.removeprefix(name)))


def unmarked(monkey):
    """Each text with the handler that first showed it, by its English words."""
    game, found, allowed = monkey.game, {}, _not_ours(monkey)
    commands = {f"/{one.qualified_name}": one for one in monkey.table.env.bot.tree.walk_commands()}
    phrases = [*commands, *(one.credit for one in catalogue().values() if one.credit)]
    own = [one.id for one in templates()[GAMES] if one.context == game.key]
    has_upload = False
    for step in monkey.hands.steps:
        if step.reached and not has_upload and "/system add" in step.ran:  # A copy, shown as written.
            has_upload, phrases = True, phrases + own
            continue
        if step.who.id == monkey.cast.stranger.id:  # Their server began in English.
            continue
        if has_upload and step.handler in ("/system list", "[systems]"):  # It cuts the copy's words short.
            continue
        keys = {*_IN_FORMULAS, *game.values} if step.handler == "[system-part]" else set()
        if step.handler == "/system add":
            keys = {word for key in declared_keys(Game) for word in key.split("_")}
        for text in (text for shown in step.shown for text in texts(shown.payload)):
            left = text.replace("\\", "")
            if step.handler in _READ_FILES and left in game.source:  # A piece of the file that was sent.
                continue
            if step.handler == "/system add":
                left = _PLACE_IN_FILE.sub("", left)
            if (cut := _CUT_SHORT.search(left)) and any(one.startswith(cut[1].lower()) for one in allowed):
                left = left[: cut.start()]
            examples, left = _EXAMPLE.findall(left), _EXAMPLE.sub(" ", left)
            for phrase in sorted(phrases, key=len, reverse=True):
                left = re.sub(rf"(?<!\w){re.escape(phrase)}(?!\w)", " ", left) if phrase in left else left
            words = tuple(
                one for one in _WORD.findall(_STAYS.sub(" ", left)) if one.lower() not in allowed | keys
            )
            if not (has_upload and text.replace("\\", "") in own):
                words += tuple(word for line in examples for word in _in_example(line, commands))
            if words:
                found.setdefault(words, f"{step.handler}: {' '.join(words)[:60]}  ←  {text[:140]}")
    return sorted(found.values())


async def read_all_help(monkey):
    """Most examples are there, and chance would open few of its pages."""
    hands, reader = monkey.hands, monkey.cast.referee
    for place in itertools.count():
        (card,) = (await hands.command(reader, "help", {})).shown
        (menu,) = [one for one in card.controls if handlers.of_control(one) == "[help]"]
        if place == len(menu["options"]):
            return
        await hands.press(reader, card, menu, [menu["options"][place]])


@pytest.mark.parametrize("game", catalogue())
async def test_every_word_of_ours_is_translated(offered, table, new_monkey, game):
    monkey = new_monkey(table, game, SEED)
    monkey.language = made_up.CODE
    await monkey.play(0)
    opening = len(monkey.hands.steps)
    await read_all_help(monkey)
    await monkey.play(STEPS + len(monkey.hands.steps) - opening)
    if found := unmarked(monkey):
        pytest.fail("\n".join([f"{len(found)} texts have English in them:", *found]), pytrace=False)
