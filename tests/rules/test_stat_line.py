"""NPCs as books print them. Every line here is made up."""

import random

import pytest

from rules.doubts import Doubt, answered, unasked
from rules.errors import Refusal
from rules.files.stat_line import read_stat_line
from rules.sheets import load, making
from rules.sheets.character import state_names
from rules.sheets.effects import apply
from rules.sheets.sheet import Counter, Item
from tests.doubts import meanings
from tests.rules import test_typed_scores as released
from tests.rules.characters import VLOBB, game, hurt, made
from tests.rules.game_files import GAMES, SHELF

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
        "STR 12 DEX 14 WIL 8 4hp armor1 spear d8",
        "4hp, 1 Armor, 12 STR, 14 DEX, 8 WIL, Att 1 × spear (1d8)",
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
        ("hail (d8, _blast_)", [Item("hail", damage="1d8", blast=True)], ""),
        ("flail (d8) or dart (d4)", [Item("flail", damage="1d8"), Item("dart", damage="1d4")], ""),
        ("peck or scratch (d4)", [Item("peck or scratch", damage="1d4")], ""),
        ("2 arms (d6)", [Item("arms", 2, "1d6")], ""),
        ("2 wild dogs, morale 7", [], "2 wild dogs, morale 7"),
        ("drains 2 STR a round, unless a WIL save", [], "drains 2 STR a round, unless a WIL save"),
        ("Hit: 5 (1d6 + 2) cold", [], "Hit: 5 (1d6 + 2) cold"),
        ("(STRR 3)", [], "(STRR 3)"),
        ("(AC 5 [14])", [], "(AC 5 [14])"),
        ("takes 7 (2d6) from falls", [], "takes 7 (2d6) from falls"),
        (
            "cursed?, 50% unseen, hurt only by iron weapons",
            [],
            "cursed?, 50% unseen, hurt only by iron weapons",
        ),
        ("sting (d4 and poisoned)", [Item("sting", damage="1d4", note="and poisoned")], ""),
        ("maul (b[2d8]+2 damage)", [Item("maul", damage="2d8kh1+2")], ""),
        ("nip (w[2d6-1]damage 3 piercing)", [Item("nip", damage="2d6kl1-1", piercing=3)], ""),
        ("Attacks: d10 pike or d6 tail", [Item("pike", damage="1d10"), Item("tail", damage="1d6")], ""),
        ("Attacks: 2 × d4+1 Iron Hooks", [Item("Iron Hooks", 2, "1d4+1")], ""),
        (
            "Attacks: hiss, d6 cold fang (numbs DEX) On a fumble: Slips, d4 STR lost",
            [Item("cold fang", damage="1d6", note="numbs DEX")],
            "Attacks: hiss\nOn a fumble: Slips, d4 STR lost",
        ),
        ("Attack: d8 horn Swims 2x as fast", [Item("horn", damage="1d8")], "Swims 2x as fast"),
        ("hoards 2d6 gold", [], "hoards 2d6 gold"),
    ],
)
def test_attacks_become_weapons_and_the_rest_a_note(text, gear, note):
    line = read_stat_line(f"7 HP, 9 WIL, {text}", CAIRN)
    assert (list(line.npc.sheet.gear), line.npc.sheet.description) == (gear, note)
    assert line.given == {"hp_max", "wil"}


@pytest.mark.parametrize(
    ("text", "damage", "note"),
    [
        ("sword 2d6+adj(str)", "2d6+adj(str)", ""),
        ("sword 2d6 - adj(str)", "2d6-adj(str)", ""),
        ("sword 2d6+str", "2d6+str", ""),
        ("sword 2d6 + str + 1", "2d6+str+1", ""),
        ("sword 2d6+1+str/2 (fencing)", "2d6+1+str/2", ""),
        ("Attacks: d8+adj(str) sword", "1d8+adj(str)", ""),
        ("sword d6 - agi 12", "1d6", ""),
        ("sword d6 + str drain", "1d6", "+ str drain"),
        ("sword d6 + poison(str save)", "1d6", "+ poison(str save)"),
    ],
)
def test_damage_with_no_brackets_keeps_the_score_that_it_adds(text, damage, note):
    sheet = npc(f"str 18, {text}, life 30", ROGUE).sheet
    assert ([(one.name, one.damage) for one in sheet.gear], sheet.description) == ([("sword", damage)], note)


@pytest.mark.parametrize(
    "sentence",
    [
        "regenerates 3 HP per round",
        "Regenerates 3 HP",
        "sheds 2 life a day",
        "flees at 1 HP",
        "+1 STR if angry",
    ],
)
@pytest.mark.parametrize("line", ["{}", "{}, agi 9", "agi 9, {}", "{}, life 30"])
def test_a_number_in_a_sentence_is_a_note(sentence, line):
    sheet = npc(line.format(sentence), ROGUE).sheet
    assert (sheet.maximums, sheet.description) == ({"life": 30} if "30" in line else {}, sentence)


def test_a_title_or_a_heading_is_no_sentence():
    sheet = npc("Warband scale 9hp, STR 15, Armour 1 Attacks: d6 coil").sheet
    assert [sheet.scores[key] for key in ("hp_max", "str", "armour")] == [9, 15, 1]
    assert (sheet.gear, sheet.description) == ((Item("coil", damage="1d6"),), "Warband scale")


@pytest.mark.parametrize(
    ("text", "key", "asked"),
    [
        ("1 Armor against fire", "armour", {"Armour 1": (1, "against fire"), "Keep it as a note": (0, None)}),
        ("2d6 HP", "hp_max", {"Hit protection 7": (7, ""), "Keep it as a note": (3, None)}),
        ("2d6 HP 12 STR", "hp_max", {"Hit protection 7": (7, ""), "Keep it as a note": (3, "2d6 HP")}),
        ("12 STR and DEX", "dex", {"Dexterity 12": (12, ""), "Keep it as a note": (10, "DEX")}),
        ("STR and DEX 12", "str", {"Strength 12": (12, ""), "Keep it as a note": (10, "STR")}),
        ("12 STRR", "str", {"Strength": (12, ""), "Keep it as a note": (10, None)}),
        ("Absorbs 9 HP", "hp_max", {"Hit protection 9": (9, "Absorbs"), "Keep it as a note": (3, None)}),
        (
            "Giant eel 9hp, STR 15",
            "hp_max",
            {"Hit protection 9": (9, "Giant eel"), "Keep it as a note": (3, "Giant eel 9hp")},
        ),
        (
            "Absorbs 9 HP 12 STR",
            "hp_max",
            {"Hit protection 9": (9, "Absorbs"), "Keep it as a note": (3, "Absorbs 9 HP")},
        ),
        (
            "Imp 4 HP 2 Ox",
            "hp_max",
            {
                "Hit protection 4": (4, "Imp\n2 Ox"),
                "Hit protection 2": (2, "Imp 4\nOx"),
                "Keep it as a note": (3, None),
            },
        ),
    ],
)
def test_two_readings_are_a_question(text, key, asked):
    made = meanings(lambda: npc(text).sheet)
    assert {label: (one.scores[key], one.description) for label, one in made.items()} == {
        label: (score, text if note is None else note) for label, (score, note) in asked.items()
    }


def test_two_scores_may_share_a_rung():
    line = "Fair (+2) Quick and Clever, Average (+1) Sneaky"
    made = meanings(lambda: npc(line, SHELF["fate-accelerated"]).sheet.scores)["Clever Fair (+2)"]
    assert (made["quick"], made["clever"], made["sneaky"]) == (2, 2, 1)


def test_a_dash_in_a_weapon_is_asked_about():
    assert list(meanings(lambda: npc("6 HP, club (d10 - 2 handed)").sheet.gear).values()) == [
        (Item("club", damage="1d10-2", note="handed"),),
        (Item("club", damage="1d10", note="2 handed"),),
    ]


def test_a_question_quotes_the_words_around_the_number():
    with pytest.raises(Doubt, match="“1 Armor against fire”"):
        npc("4 HP, 1 Armor against fire, shy")


def test_a_number_that_is_given_plainly_is_not_asked_about():
    sheet = npc("3 Armor against fire, 1 Armor").sheet
    assert (sheet.scores["armour"], sheet.description) == (1, "3 Armor against fire")


@pytest.mark.parametrize(
    "text",
    [
        "Careful: Average (+1), Sneaky: Good (+3), Quick: Terrible (-2)",
        "Average (+1) Careful, Good (+3) Sneaky, Quick -2",
        "Careful: Average Sneaky: Good Quick (-2)",
    ],
)
def test_scores_on_a_ladder_are_as_written(text):
    line = read_stat_line(f"{text}, good with knives", SHELF["fate-accelerated"])
    assert {key: line.npc.sheet.scores[key] for key in line.given} == {"careful": 1, "sneaky": 3, "quick": -2}
    assert line.npc.sheet.description == "good with knives"


@pytest.mark.parametrize("system", [ROGUE, SHELF["dungeon-world"]], ids=str)
@pytest.mark.parametrize("total", [1, 2, 3, 4])
def test_a_total_of_armour_is_what_stops_a_hit(system, total):
    with answered(
        {
            f"Its armour is {total}, but its gear gives {worn}. Which is it?": f"Armour {total}"
            for worn in (2, 3)
        }
    ):
        sheet = npc(f"Armour {total}, mail (armour 2), shield (armour 1)", system).sheet
    assert load.worn(sheet.gear, system.armour) == total
    assert [one.armour for one in sheet.gear[:2]] == [2, 1]  # For whoever is given them.


@pytest.mark.parametrize(
    ("key", "text", "pieces"),
    [
        ("cairn", "3 Armor, chainmail, shield", [2, 1]),
        ("dungeon-world", "3 armour, shield", [1, 2]),
        ("knave", "Armor 15, chain mail, shield", [3, 1]),
        ("knave", "Armor 15, shield", [1, 14]),
        ("maze-rats", "armour 8, light armour, shield", [1, 1]),
        ("mausritter", "Armour 1, heavy armour", [1]),
        ("mark-of-the-odd", "Armour 2, shield", [1, 1]),
    ],
)
def test_pieces_keep_their_armour_and_only_the_rest_is_the_npcs_own(key, text, pieces):
    sheet = npc(text, SHELF[key]).sheet
    assert [one.armour for one in sheet.gear] == pieces
    assert not sheet.scores.get("armour")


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
        (CAIRN, "12 9 15 3 spear (d8)", "12 has no ability"),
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


@pytest.mark.parametrize("text", ["AC 12 4hp", "AC 12 4 HP claws (d6)", "4hp ac12 sword d6"])
def test_one_number_can_follow_its_name_and_the_next_lead_it(text):
    sheet = npc(text, SHELF["knave"]).sheet
    assert (sheet.defence, sheet.scores["hp_max"], sheet.description) == (12, 4, "")


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("AC 5 [14], 9 HP", [(14, 9), (5, 9)]),
        ("AC 13, HD 4+1 (19hp)", [(13, 19), (13, 16)]),
        ("AC 13 3 HP per round", [(13, 3), (13, 4), (None, 4)]),
    ],
)
def test_defence_and_points_that_read_two_ways_are_asked_about(text, offered):
    sheets = [one.sheet for one in meanings(npc, text, SHELF["knave"]).values()]
    assert [(sheet.defence, sheet.scores["hp_max"]) for sheet in sheets] == offered


@pytest.mark.parametrize(
    "text", ["Health: 3d", "3d health, armor 7", "Armor: 8, Health 3d, Attack: +2, STR +2", "STR 2 HP: 3d6"]
)
def test_points_that_are_dice_can_be_their_average(text):
    offered = meanings(npc, text, SHELF["maze-rats"])
    assert list(offered) == ["Health 10", "Keep it as a note"]
    sheet = offered["Health 10"].sheet
    assert sheet.maximums == {"health": 10} and sheet.scores["dexterity"] == 1


@pytest.mark.parametrize("game_id", ["mark-of-the-odd", "cairn", "mausritter"])
@pytest.mark.parametrize("score", ["STR d10", "STR: d10", "STR (d10)"])
def test_a_score_that_is_dice_is_no_weapon(game_id, score):
    offered = meanings(npc, f"{score}, bite (d6)", SHELF[game_id])
    assert offered["Strength 5"].sheet.scores["str"] == 5
    assert offered["Keep it as a note"].sheet.description == score
    assert [[item.name for item in one.sheet.gear] for one in offered.values()] == [["bite"], ["bite"]]


@pytest.mark.parametrize("note", ["Hound STR d10", "HD 2d8", "Number appearing 2d6", "2d6 gold", "d4 rounds"])
def test_dice_for_some_other_number_stay_a_note(note):
    sheet = npc(f"4 HP, {note}, Iron Will (d6)").sheet
    assert (sheet.gear, sheet.description) == ((Item("Iron Will", damage="1d6"),), note)


def test_dice_before_a_word_may_be_an_attack():
    bites, noted = (one.sheet for one in meanings(npc, "4 HP, d6 bite.").values())
    assert (bites.gear, bites.description) == ((Item("bite", damage="1d6"),), "")
    assert (noted.gear, noted.description) == ((), "d6 bite.")
    with unasked():
        assert npc("4 HP, d6 bite.").sheet == noted


@pytest.mark.parametrize(
    "text", ["STR 13/+3, DEX 10/+0", "STR +3/13 DEX +0/10", "STR 13 (+3), DEX 0", "STR DEX 13 10 +3 +0"]
)
def test_where_scores_are_bonuses_the_defence_beside_one_is_dropped(text):
    scores = npc(text, SHELF["knave"]).sheet.scores
    assert (scores["strength"], scores["dexterity"]) == (3, 0)


def test_a_bonus_does_not_replace_a_score_that_is_no_bonus():
    assert npc("STR 13/+3").sheet.scores["str"] == 13
    assert npc("Armor 13/+3", SHELF["knave"]).sheet.gear[0].armour == 13


def test_any_line_is_made_asked_about_or_refused():
    pieces = (
        "STR dex HP life armor AC xp melee 0 12 -3 +2 1/4 2.5 d6 (d8) (+2) ( ) , , . : - | * or bite x2 é"
    )
    chance, outcomes = random.Random(1), set()
    for _ in range(3000):
        text = chance.choice([" ", " ", ""]).join(chance.choices(pieces.split(), k=chance.randint(1, 8)))
        try:
            outcomes.add(npc(text, chance.choice(list(GAMES.values()))).outdated)
        except (Refusal, Doubt) as stop:
            outcomes.add(type(stop))
    assert outcomes == {False, Refusal, Doubt}


def test_a_pool_that_never_had_points_has_not_run_out():
    construct = npc("0 HP, 0 STR, 0 WIL, 5 DEX")
    assert state_names(construct) == "Standing" and not hurt(construct, 9).dead
    assert state_names(hurt(construct, 5, "dex")) == "Paralysed"
    assert apply(construct, [making.edit(construct, "dex", 30)]).sheet.scores["hp_max"] == 0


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


@pytest.mark.parametrize(
    ("text", "ranks", "is_noted"),
    [
        ("Shooting 2 (Sniper Rifle 2)", {"shooting": 2, "sniper_rifle": 2}, False),
        (
            "Interpersonal 2 (Leadership 2, Intimidation 1)",
            {"interpersonal": 2, "leadership": 2, "intimidation": 1},
            False,
        ),
        (
            "Skills: Melee 1 [Fencing +2 and Brawling: 1] Computers 2 (hacking 1)",
            {"melee": 1, "fencing": 2, "brawling": 1, "computers": 2, "security_hacking": 1},
            False,
        ),
        ("Manual Labour 1 (Mining & Drilling 2)", {"manual_labour": 1, "mining": 2}, False),
        ("Shooting 2 (Sniper Rifle 2, from cover)", {"shooting": 2, "sniper_rifle": 2}, True),
        ("Shooting 2 (Sniper Rifle 2 at night)", {"shooting": 2}, True),
        ("Shooting 2 (Sniper Rifle)", {"shooting": 2}, True),
        ("Shooting 2 (running -1)", {"shooting": 2}, True),
        ("Shooting 2 (running 1)", {"shooting": 2}, True),
        ("Shooting 2 (17)", {"shooting": 2}, True),
    ],
)
def test_specialisations_in_brackets_after_their_skill(text, ranks, is_noted):
    sheet = npc(f"COO 15, {text}, CHA 9", ROGUE).sheet
    assert (sheet.ranks, sheet.description) == (ranks, text * is_noted)


@pytest.mark.parametrize(
    "heading",
    ["Gear", "Equipment", "Possessions", "Carries", "Ranged", "Melee weapons", "Weapons and armour"],
)
@pytest.mark.parametrize("things", ["rifle (2d8), knife (1d4)", "2 knives (1d4)", "vest (armour 2)"])
def test_the_first_thing_under_a_heading_is_gear(heading, things):
    assert npc(f"STR 12 {heading}: {things}", ROGUE).sheet == npc(f"STR 12, {things}", ROGUE).sheet


def test_the_games_own_thing_needs_no_details_under_a_heading():
    sheet = npc("4 HP. Equipment: sword, rope; Armor: chainmail", SHELF["cairn"]).sheet
    assert ([one.name for one in sheet.gear], sheet.description) == (["sword", "chainmail"], "rope")


def test_a_heading_that_names_a_number_can_still_have_one():
    assert npc("Melee: 2, Armour: 1", ROGUE).sheet == npc("melee 2, armour 1", ROGUE).sheet


@pytest.mark.parametrize(
    "note", ["Armour: none", "Intelligence: animal", "Special: poison (1d6)", "flees at LP 2/4", "+2 in STR"]
)
def test_words_that_give_no_number_are_a_note(note):
    line = read_stat_line(f"STA 10, {note}", ROGUE)
    assert (line.given, line.npc.sheet.gear, line.npc.sheet.description) == ({"stamina"}, (), note)


@pytest.mark.parametrize("part", ["Armour: Flak vest (2)", "Armour: Flak vest 2"])
def test_a_number_after_a_description_is_asked_about(part):
    offered = meanings(lambda: npc(f"STA 10, {part}", ROGUE).sheet)
    assert {label: (one.gear, one.description) for label, one in offered.items()} == {
        "Armour 2": ((Item("Armour", armour=2),), part),
        "Keep it as a note": ((), part),
    }


@pytest.mark.parametrize("text", ["LP 10/24", "STA 9 life: 24/10 AGI 8", "10/24 HP", "LP 10 of 24 bite (d6)"])
def test_points_out_of_a_maximum_are_asked_about(text):
    offered = meanings(lambda: npc(text, ROGUE).sheet.maximums["life"])
    assert list(offered.items()) == [("Life points 24", 24), ("Life points 10", 10)]


def test_full_points_and_a_slash_between_scores_are_not_asked_about():
    assert npc("LP 24/24", ROGUE).sheet == npc("LP 24", ROGUE).sheet
    assert npc("HP 4/12 STR").sheet == npc("HP/STR 4/12").sheet == npc("4 HP, 12 STR").sheet


@pytest.mark.parametrize(
    "text",
    ["14 in STR, 15 in DEX, Arm. 2", "2 Armor, 14 in STR and 15 in DEX", "Stre. 14, DEX of 15, Armor 2"],
)
def test_a_score_with_a_small_word_or_a_short_name(text):
    assert npc(text).sheet == npc("14 STR, 15 DEX, 2 Armor").sheet


def test_a_small_word_does_not_take_another_scores_number():
    sheet = meanings(lambda: npc("AC 14 in armour", ROGUE).sheet)["Defence 14"]
    assert (sheet.defence, sheet.gear) == (14, ())


def test_life_points_and_defence_can_be_abbreviated():
    sheet = npc("STA 10, LP 30, Def 20", ROGUE).sheet
    assert sheet == npc("STA 10, HP 30, defence 20", ROGUE).sheet
    assert (sheet.defence, sheet.maximums) == (20, {"life": 30})


@pytest.mark.parametrize("system", [CAIRN, ROGUE], ids=str)
@pytest.mark.parametrize("points", ["22 HP, ", ""])
@pytest.mark.parametrize("damage", ["7 (1d6 + 2) piercing damage", "7 cold damage", "7 (2d6)"])
def test_an_attacks_hit_is_not_short_for_hit_points(system, points, damage):
    made = npc(f"STR 12, {points}Bite. Hit: {damage}.", system)
    assert made.values.maximum(system.main_pool) == npc(f"{points}STR 12", system).values.maximum(
        system.main_pool
    )
    assert f"Hit: {damage}" in made.sheet.description


def test_another_name_in_brackets_before_a_number_is_asked_about():
    found = meanings(npc, "COO 14, Shooting (Sniper Rifle) 2", ROGUE)
    ranks = {label: one.sheet.ranks for label, one in found.items()}
    assert ranks == {"Shooting": {"shooting": 2}, "Sniper Rifle": {"sniper_rifle": 2}}


def test_scores_in_order_can_end_at_a_full_stop_before_a_heading():
    sheet = npc("8 10 10 9 12 16 11 12. Skills: Medicine 2. Specialisations: Stealth 1", ROGUE).sheet
    assert sheet == npc("8 10 10 9 12 16 11 12, Medicine 2, Stealth 1", ROGUE).sheet
