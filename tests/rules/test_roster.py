import csv
import io
import random

import pytest
from msgspec.structs import replace

from rules.documents import LARGEST_FILE, decode, decoded
from rules.errors import Refusal
from rules.files.roster import MOST_ROWS, BadRows, read_roster
from rules.files.roster_export import importable_part, write_roster
from rules.games.file import load_system
from rules.sheets.character import MOST_NPCS
from rules.sheets.sheet import Condition
from tests.rules.game_files import AWKWARD_NAMES, GAMES, ROOT, changed, saved_forms, veteran

HEADER = "Name,STR,DEX,WIL,HP"
PLAIN = f"{HEADER}\nZoë d’Arc,12,9,15,3\nTam,8,10,11,6\n"


def read(text, games=None):
    return read_roster(text, games or list(GAMES.values()), GAMES["cairn"], lambda sides: sides)


def characters(text, games=None):
    roster = read(text, games)
    assert roster.faults == {}
    return list(roster.characters.values())


def marked(party):
    return [replace(one, origin=replace(one.origin, imported=True)) for one in party]


def party_of(games, seed):
    chance = random.Random(seed)
    return [
        replace(
            veteran(name, chance.choice(games), chance.random()),
            player=chance.choice([None, 1234567890123456000, chance.randrange(10**16, 2**63)]),
        )
        for name in AWKWARD_NAMES
    ]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("game", [*GAMES, "mixed"])
def test_export_then_import_changes_nothing_but_the_mark(game, seed):
    party = party_of([GAMES[game]] if game in GAMES else list(GAMES.values()), seed)
    text = decode(write_roster(party))
    assert (characters(text), read(text).unread_columns) == (marked(party), [])
    assert write_roster(characters(text)) == write_roster(party)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_an_export_survives_being_saved_again(delimiter):
    party, out = party_of(list(GAMES.values()), 9), io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(csv.reader(io.StringIO(decode(write_roster(party)))))
    assert characters(out.getvalue()) == marked(party)


def test_abilities_may_be_called_what_a_heading_could_be():
    game = load_system(changed("two-dice", "brawn =", "system =").replace("heart =", "character ="))
    party = party_of([game], 1)
    assert characters(decode(write_roster(party)), [game]) == marked(party)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-3", "@here", "007", "TRUE", "May 1", "$5", "(5)", "'=x"])
def test_what_a_spreadsheet_would_work_out_is_marked_as_text(name):
    _, row = csv.reader(io.StringIO(decode(write_roster([veteran(name, GAMES["cairn"], 1)]))))
    assert row[0] == f"'{name}"


def test_a_typed_sheet_gives_npcs_of_the_default_game():
    zoe, tam = characters(PLAIN)
    assert (zoe.name, zoe.npc, zoe.system.key, tam.name) == ("Zoë d’Arc", True, "cairn", "Tam")
    assert zoe.sheet.scores == {"str": 12, "dex": 9, "wil": 15, "armour": 0, "hp_max": 3}


@pytest.mark.parametrize(
    "text",
    [
        *map(decode, saved_forms(PLAIN).values()),
        "sep=;\n" + PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " , "),
        PLAIN.replace("\n", ",,\n,,,,,,\n"),
        f"Our party,,,,\n\n{PLAIN}",
        f"Character, and what they rolled\n{PLAIN}",
        "Name, rank and number\n" + PLAIN.replace(",", ";"),
        PLAIN.replace("Tam", f"{HEADER}\nTam"),
        PLAIN.replace(HEADER, "CHARACTER_NAME,strength:,Dexterity (DEX),wil,hit-protection"),
        "HP,WIL,Name,DEX,STR\n3,15,Zoë d’Arc,9,12\n6,11,Tam,10,8",
        f'{HEADER}\nZoë d’Arc,1.2E+01,9.00,"15,0",+3\nTam,8,10,11,6',
        f"{HEADER},Player,Conditions,Dead,Armour\nZoë d’Arc,12,9,15,3,-,None,FALSE,n/a\nTam,8,10,11,6",
        'Name;STR;DEX;WIL;HP;Conditions\nZoë d’Arc;12;9;15;3\nTam;8;10;11;6;","',
    ],
    ids=range(20),
)
def test_a_sheet_reads_the_same_however_it_was_saved(text):
    assert characters(text) == characters(PLAIN)


def test_players_wounds_conditions_and_death_can_be_typed():
    (tam,) = characters(
        f"{HEADER},Player,hp lost,Conditions,Dead\nTam,8,10,11,6,123456789012345678,2,Cold; Wet,Y"
    )
    assert (tam.player, tam.sheet.damage, tam.dead) == (123456789012345678, {"hp": 2}, True)
    assert [one.name for one in tam.sheet.conditions] == ["Cold", "Wet"]


def test_columns_that_were_not_read_are_named():
    roster = read(f"{HEADER},Notes,STR (mod),\nTam,8,10,11,6,grumpy,-1,x")
    assert (roster.faults, roster.unread_columns) == ({}, ["(no heading)", "Notes", "STR (mod)"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bo,8,10,99999,6", "Willpower runs from 0 to 9999"),
        ("Bo,8,,11,6", "no score for Dexterity"),
        ("Bo,8.5,10,11,6", "“8.5” under str is not a whole number"),
        ("Bo,8,10,11,1.000", "“1.000” under hp_max"),
        ("Bo,1 2,10,11,6", "“1 2” under str"),
        ("Bo,8,10,11,#REF!", "“#REF!”"),
        (",8,10,11,6", "name is blank"),
        ("Total,16,18,17,9", "row of totals"),
        ("Bo,8,10,11,6,Ann", "“Ann” is not a player"),
        ("Bo,8,10,11,6,123456789012345000", "rounded"),
        ("Bo,8,10,11,6,1.23457E+17", "rounded"),
        ("Bo,8,10,11,6,,cai", "no game called “cai”. Did you mean Cairn"),
        ("Bo,8,10,11,6,,,maybe", "Write yes or no"),
        ("Bo,8,10,11,6,,,,[oops", "Conditions: This cannot be read"),
        ('Bo,8,10,11,6,,,,"[{""name"": ""Ill"", ""round"": 2}]"', "Did you mean rounds"),
        ("Bo,8,10,11,6,,,,,9", "“STR” and “Strength” are the same thing"),
        ("Bo,8,10,11,6,,,,,,9", "more cells than the header"),
    ],
)
def test_a_bad_row_is_named_by_its_number_in_the_spreadsheet(row, cause):
    faults = read(f"Title\n{HEADER},Player,Game,Dead,Conditions,Strength\nTam,8,10,11,6\n\n{row}").faults
    assert list(faults) == [5]
    assert cause in faults[5]


def test_two_players_characters_cannot_share_a_name():
    faults = read(f"{HEADER},Player\nTam,8,10,11,6,<@1>\nTam,8,10,11,6\nTAM,8,10,11,6,<@2>").faults
    assert faults == {4: "TAM is also in row 2. Rename one."}


def test_every_bad_row_is_named():
    lines = str(BadRows(read(f"{HEADER}\nA,-1,1,1,1\nB,1,1,1,1\nC,1").faults)).splitlines()
    assert [line[:6] for line in lines] == ["Nothin", "Row 2:", "Row 4:"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No row has a Name column"),
        ("Tam,8,10,11,6", "No row has a Name column"),
        ("Name,Price\nRope,5", "No row has a Name column and a game's abilities"),
        ("PK\3\4\0\0", "not a plain text file. Save it as CSV"),
        (HEADER, "no characters"),
        (f'{HEADER},Notes\nTam,8,10,11,6,"big\nBo,8,10,11,6,small', "Row 2 has a quote"),
        (f'{HEADER}\n"' + "x" * 200_000, "Row 2 is not CSV"),
        (HEADER + "\nTam,8,10,11,6" * (MOST_ROWS + 1), "1000 rows"),
        (HEADER + "," * 500 + "\nTam,8,10,11,6", "500 columns"),
    ],
    ids=range(9),
)
def test_a_file_that_is_no_roster_is_refused_whole(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_the_manuals_example_imports():
    manual = (ROOT / "docs" / "files.md").read_text("utf-8")
    wren, bandit = characters(manual.split("```csv")[1].split("```")[0])
    assert (wren.values.value("hp"), wren.npc, bandit.npc) == (3, False, True)


@pytest.mark.parametrize(
    ("npcs", "name_length"), [(True, 1), (False, 1), (False, 32)], ids=["NPCs", "rows", "bytes"]
)
def test_a_large_export_comes_in_parts_that_each_import(npcs, name_length):
    laden = veteran("Tam", GAMES["cairn"], 1).with_sheet(
        conditions=tuple(Condition(str(n).ljust(name_length, "🐉")) for n in range(10))
    )
    party = [
        replace(laden, name=f"Tam {n}", player=None if npcs else 10**17 + n) for n in range(MOST_ROWS + 1)
    ]
    data, count = importable_part(party)
    assert MOST_NPCS <= count <= (MOST_NPCS if npcs else MOST_ROWS) and len(data) <= LARGEST_FILE
    assert characters(decode(data)) == marked(party[:count])


@pytest.mark.parametrize("name", ["太郎".encode("iso2022_jp"), b"\x1b[31mTam\x1b[0m"])
def test_a_name_with_an_escape_character_is_doubtful(name):
    assert decoded(PLAIN.encode() + name + b",8,10,11,6\n")[1] == [name.decode()]


@pytest.mark.parametrize("form", ["```csv\n{}\n```\n", "```{}```", "The party:\n```\n{}\n```"])
def test_a_code_fence_is_passed_over(form):
    assert characters(form.format(PLAIN.strip())) == characters(PLAIN)
