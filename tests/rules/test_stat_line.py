"""NPCs as books print them. Every line here is made up."""

import random

import pytest

from rules.doubts import unasked
from rules.errors import Refusal
from rules.files.stat_line import read_stat_line
from rules.sheets import making
from rules.sheets.character import state_names
from rules.sheets.effects import apply
from rules.sheets.sheet import Counter, Item
from tests.rules import test_typed_scores as released
from tests.rules.characters import VLOBB, game, hurt, made
from tests.rules.game_files import GAMES

CAIRN, ROGUE, SIX = GAMES["cairn"], GAMES["rogue-planet"], GAMES["six-abilities"]


def npc(text, system=CAIRN):
    return read_stat_line(text, system).npc


@pytest.mark.parametrize(
    "text",
    [
        "4 HP, 1 Armor, 12 STR, 14 DEX, 8 WIL, spear (d8)",
        "4 HP 1 Armor 12 STR 14 DEX 8 WIL spear (d8)",
        "**HP** 4; _Armour_: +1; Str. 12; DEX-14; Will 8. Attacks: *spear* [1d8]",
        "spear d8, 8 WIL, DEX 14, Strength (STR) 12, armor 1, hit points 4",
        "12 14 8 4, 1 Armor, spear (d8)",
        "| STR | DEX | WIL | HP | Armor | |---|---| | 12 | 14 | 8 | 4 | 1 | spear (d8)",
    ],
)
def test_a_spearman_however_he_is_printed(text):
    sheet = npc(text).sheet
    assert sheet.scores == {"str": 12, "dex": 14, "wil": 8, "armour": 1, "hp_max": 4}
    assert (sheet.gear, sheet.description) == ((Item("spear", damage="1d8"),), "")


@pytest.mark.parametrize("text", released.test_vlobb_however_he_is_typed.pytestmark[0].args[1])
def test_scores_as_players_type_them_keep_their_meaning(text):
    assert npc(text, ROGUE).sheet == VLOBB.sheet
    assert npc(f"{text.rstrip('.').replace(' and', ',')}, life 60", ROGUE).sheet.scores == VLOBB.sheet.scores


@pytest.mark.parametrize(
    ("text", "gear", "note"),
    [
        ("gnaw (d6+d6), _swarm_", [Item("gnaw", damage="1d6+1d6")], "swarm"),
        ("hail (d8, _blast_)", [Item("hail", damage="1d8", note="blast")], ""),
        ("flail (d8) or dart (d4)", [Item("flail", damage="1d8"), Item("dart", damage="1d4")], ""),
        ("peck or scratch (d4)", [Item("peck or scratch", damage="1d4")], ""),
        ("2 arms (d6)", [Item("arms", 2, "1d6")], ""),
        ("2 wild dogs, morale 7", [], "2 wild dogs, morale 7"),
        ("drains 2 STR a round, unless a WIL save", [], "drains 2 STR a round, unless a WIL save"),
        ("Hit: 5 (1d6 + 2) cold", [], "Hit: 5 (1d6 + 2) cold"),
        ("(STRR 3)", [], "(STRR 3)"),
    ],
)
def test_attacks_become_weapons_and_the_rest_a_note(text, gear, note):
    line = read_stat_line(f"7 HP, 9 WIL, {text}", CAIRN)
    assert (list(line.npc.sheet.gear), line.npc.sheet.description) == (gear, note)
    assert line.given == {"hp_max", "wil"}


def test_a_block_with_hit_dice_and_another_games_modifiers():
    short = npc("Hit Points 22 (4d8 + 4) STR 15 (+2) DEX 12 (+1) …", SIX)
    assert short.values.value("hp") == 22 and list(short.sheet.scores.values())[:2] == [15, 12]
    sheet = npc(
        "Large ooze Armor Class 13 (slime) Hit Points 51 (6d10 + 18) Speed 15 ft. STR DEX CON INT WIS CHA "
        "25 (+7) 7 (−2) 16 (+3) 2 (−4) 11 (+0) 1 (−5) Saving Throws Dex +4, Con +6 Challenge 1/4",
        SIX,
    ).sheet
    assert [sheet.scores[key] for key in SIX.stats] == [25, 7, 16, 2, 11, 1, 51] and sheet.defence == 13
    assert all(part in sheet.description for part in ("(slime)", "Speed 15 ft.", "Dex +4, Con +6", "1/4"))


def test_what_is_left_out_is_ordinary():
    assert npc("shy").sheet.scores == {"str": 10, "dex": 10, "wil": 10, "armour": 0, "hp_max": 3}
    assert npc("CON 18", SIX).values.value("hp") == 4 + 4 + 3
    assert npc("might 3", game('[pools.life]\nmax = "900d10"')).values.value("life") == 4950


def test_skills_counters_armour_and_a_maximum():
    sheet = npc("HP 60, shooting 2, first aid 1, xp 3, armour 2, defense 15", ROGUE).sheet
    assert (sheet.maximums, sheet.ranks, sheet.defence) == ({"life": 60}, {"shooting": 2, "first_aid": 1}, 15)
    assert (sheet.counters, sheet.gear) == ((Counter("experience", 3),), (Item("Armour", armour=2),))


def test_a_games_own_score_comes_first_and_armour_counts_once():
    own = game("defence = { range = [0, 9], start = 0 }\n[pools.life]\nmax = 5")
    assert (sheet := npc("defense 7", own).sheet).scores["defence"] == 7 and sheet.defence is None
    sheet = npc("mail (2 Armor), buckler (+1 Armor)").sheet
    assert (sheet.scores["armour"], sheet.gear) == (3, (Item("mail"), Item("buckler")))
    assert npc("armour 2, vest (armour 2)", ROGUE).sheet.gear == (Item("vest", armour=2),)


@pytest.mark.parametrize(
    ("system", "text", "named"),
    [
        (CAIRN, "4 HP, 12 STRR", "Did you mean Strength"),
        (CAIRN, "4 HP 12 DXE 8 WIL", "Did you mean Dexterity"),
        (CAIRN, "12 STRR spear (d8)", "Did you mean Strength"),
        (ROGUE, "agilty 13", "Did you mean Agility"),
        (ROGUE, "agi 9, agilty 13", "Did you mean Agility"),
        (ROGUE, "st 8", "Strength or Stamina"),
        (ROGUE, "str 8, agi", "no score after Agility"),
        (ROGUE, "str 8, strength 9", "given twice"),
        (ROGUE, "str 3d6", "is dice"),
        (ROGUE, "str +2", "looks like an adjustment"),
        (ROGUE, "str -2", "from 0 to 9999"),
        (ROGUE, "life 10000", "from 0 to 9999"),
        (ROGUE, "life 2.5", "whole number"),
        (ROGUE, "armour 101", "from 0 to 100"),
        (ROGUE, "shooting 101", "0 to 100 ranks"),
        (ROGUE, "8 12 agi 13", "Put commas"),
        (ROGUE, "str 8/16", "Strength with 8 and 16"),
        (CAIRN, "12 9 15 3 spear (d8)", "12 has no name"),
        (CAIRN, "spear (d8", "do not pair up"),
        (CAIRN, "shy " * 600, "Shorten"),
        (GAMES["two-dice"], "brawn - 1, health 9", "could be a minus"),
        (game('[pools.life]\nmax = "60 / might"'), "might 0", "divides by zero"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_wrong_is_named(system, text, named):
    with pytest.raises(Refusal, match=named), unasked():
        npc(text, system)


def test_any_line_is_made_or_refused():
    pieces = (
        "STR dex HP life armor AC xp melee 0 12 -3 +2 1/4 2.5 d6 (d8) (+2) ( ) , , . : - | * or bite x2 é"
    )
    chance, outcomes = random.Random(1), set()
    for _ in range(3000):
        text = chance.choice([" ", " ", ""]).join(chance.choices(pieces.split(), k=chance.randint(1, 8)))
        try:
            outcomes.add(npc(text, chance.choice(list(GAMES.values()))).outdated)
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {False, "refused"}


def test_a_pool_that_never_had_points_has_not_run_out():
    construct = npc("0 HP, 0 STR, 0 WIL, 5 DEX")
    assert state_names(construct) == "Standing" and not hurt(construct, 9).dead
    assert state_names(hurt(construct, 5, "dex")) == "Paralysed"
    assert apply(construct, [making.edit_named(construct, "dex", 30)]).sheet.scores["hp_max"] == 0


def test_zero_is_an_ordinary_score_where_scores_can_be_negative():
    system = game(
        'grit = { range = [-3, 3], roll = "1d4 - 2", damageable = true }\n[pools.life]\nmax = 5\n'
        '[states]\ndead = { when = "grit <= -3", dead = true }'
    )
    assert hurt(made(system, "10 0"), 3, "grit").dead


def test_only_an_exceptional_sheet_is_given_a_tables_nearest_row():
    values = npc("str 40, agi 0", ROGUE).values
    assert (values.look_up("adj", 40), values.look_up("adj", 0)) == (5, -5)
    with pytest.raises(Refusal, match="no row for 40"):
        VLOBB.values.look_up("adj", 40)
