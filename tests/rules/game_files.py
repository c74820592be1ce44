"""The six real games, and ways to bend them."""

import random
from pathlib import Path
from typing import get_args, get_type_hints

from rules.documents import declared_keys
from rules.games.fields import Section
from rules.games.file import built_in_game, load_system
from rules.games.shelf import catalogue
from rules.sheets import creation, health
from rules.sheets.sheet import Condition
from tests.rules.characters import edited, with_condition

ROOT = Path(__file__).parents[2]
# The example of the first release, which servers may have uploaded. The built-in Cairn is in SHELF.
UPLOADED_CAIRN = Path(__file__).with_name("cairn.toml")
EXAMPLES = [UPLOADED_CAIRN, *sorted((ROOT / "examples").glob("*.toml"))]
SHELF = {key: built_in_game(key) for key in catalogue()}
GAMES = {key: SHELF.pop(key) for key in ("rogue-planet", "seven-attributes")}
GAMES |= {path.stem: load_system(path.read_text("utf-8")) for path in EXAMPLES}
AWKWARD_NAMES = [
    *(
        "=1+1",
        "'=x",
        "''+1",
        "@here",
        "-3",
        "007",
        "1e5",
        "TRUE",
        "May 1",
        "$5",
        "(5)",
        "#N/A",
        "＝1",
        "'Tis",
    ),
    *(
        '"Red" Ann',
        'Six"',
        "a;b;c",
        "Zoë d’Arc",
        "🐉👩‍🚀",
        "竜",
        "Name",
        "None",
        "-",
        "Total",
        "Vex\\",
        "**Vex",
    ),
]


def changed(game, old, new):
    source = GAMES[game].source
    assert old in source
    return source.replace(old, new, 1)


def seeded_dice(chance):
    return lambda sides: chance.randint(1, sides)


def veteran(name, system, seed):
    """A character who has been through something of everything."""
    chance = random.Random(seed)
    character = creation.rolled(name, system, chance.choice(["standard", "kind"]), seeded_dice(chance))
    if chance.random() < 0.3:
        character = creation.entered(name, system, character.sheet.scores)
    for trait in chance.sample([*system.abilities.values(), *system.skills.values()], 2):
        span = (0, 100) if trait.key in system.skills else (trait.lowest, trait.highest)
        character = edited(character, trait, chance.randint(*span))
    for pool in system.pools.values():
        character = health.damage(character, pool, chance.choice([0, 0, 1, 3, 9, 40]))
    for label in chance.sample([*AWKWARD_NAMES, "[cursed]", "cold, wet"], chance.choice([0, 1, 3])):
        effects = chance.choice([None, 3]), chance.choice([None, "1d4 + 1"]), chance.choice([0, -2])
        character = with_condition(character, Condition(label, *effects))
    return health.kill(character) if not character.dead and chance.random() < 0.1 else character


def saved_forms(text):
    """The same text as editors and spreadsheets save it."""
    windows = text.replace("\n", "\r\n")
    return {
        "byte-order mark": windows.encode("utf-8-sig"),
        "UTF-16": windows.encode("utf-16"),
        "UTF-16, big end first": ("\ufeff" + text).encode("utf-16-be"),
        "code page": windows.encode("cp1252"),
        "old Mac line ends": text.replace("\n", "\r").encode(),
        "empty lines around": f"\n\n{text}\n\n".encode(),
        "no last line end": text.rstrip().encode(),
    }


def keys_within(kind):
    """The keys of every section that a section, or a type such as a list of them, can hold."""
    if not (isinstance(kind, type) and issubclass(kind, Section)):
        held = get_args(kind)
    else:
        held = [get_type_hints(kind)[field.name] for field in declared_keys(kind).values()]
    own = [declared_keys(one) for one in held if isinstance(one, type) and issubclass(one, Section)]
    return set().union(*own, *map(keys_within, held))
