import pytest

from rules.doubts import unasked
from rules.errors import Refusal
from rules.files.stat_line import read_scores
from rules.sheets.creation import entered
from tests.doubts import meanings
from tests.rules.game_files import GAMES, SHELF

VLOBB = [8, 12, 13, 8, 13, 8, 15, 8]
NAMES = [ability.name for ability in GAMES["rogue-planet"].abilities.values()]
SHORTS = [ability.short for ability in GAMES["rogue-planet"].abilities.values()]
ADJUSTMENTS = ["-1", "+1", "+1", "−1", "+1", "–1", "+2", "-1"]
ROWS = list(zip(NAMES, SHORTS, VLOBB, ADJUSTMENTS, strict=True))


def each(form, between=" ", rows=ROWS):
    return between.join(form.format(name=n, short=s, score=v, adj=a) for n, s, v, a in rows)


def enter(text, game="rogue-planet"):
    return list(entered("Vlobb", GAMES[game], read_scores(text, GAMES[game])).sheet.scores.values())


@pytest.mark.parametrize(
    "text",
    [
        *(each("{score}", between) for between in (" ", ",", ", ", "/", "-", " - ", "\t", "\n", "; ")),
        "８ １２ １３ ８ １３ ８ １５ ８",
        "8, 12, 13, 8, 13, 8, 15 and 8.",
        each("{score} ({adj})"),
        "cha 8, Agility: 13, STR=8 will15 coord 12 stam 8; Intelligence 8 perception 13",
        each("{short} {score}", rows=ROWS[::-1]),
        each("{score} {name}", ", ", ROWS[::-1]),
        each("{short}-{score}"),
        each("- **{name}** – {score}"),
        each("{name} ({short}): {score} ({adj})"),
        "Ability\tScore\tAdjustment " + each("{name}\t{score}\t{adj}"),
        "Ability Score Adjustment\n" + each("{name} {score} {adj}", "\n"),
        "| Ability | Score | Adj | |:---|---:|:-:| " + each("| {name} | {score} | {adj} |"),
        f"{each('{short}', rows=ROWS[::-1])} {each('{score}', rows=ROWS[::-1])}",
        f"| {each('{short} |')} |{'---|' * 8} | {each('{score} |')}",
        f"{each('{short}')} {each('{score} ({adj})')}",
        f"Ability {each('{short}')} Score {each('{score}')} Adjustment {each('{adj}')}",
        "STR COO AGI STA 8 12 13 8 PER INT WIL CHA 13 8 15 8",
    ],
)
def test_vlobb_however_he_is_typed(text):
    assert enter(text) == VLOBB


@pytest.mark.parametrize(
    ("game", "text", "scores"),
    [
        ("seven-attributes", "11 9 10 14 13 12 30", [11, 9, 10, 14, 13, 12, 30]),
        ("two-dice", "+1 -1 0 −2", [1, -1, 0, -2]),
        ("two-dice", "Heart+2 Brawn-1 Wits=0 Finesse —1", [-1, -1, 0, 2]),
        ("cairn", "12 9 15 3", [12, 9, 15, 0, 3]),
        ("cairn", "Hit Protection 3, Armor +1, STR 12, DEX 9, WIL 15", [12, 9, 15, 1, 3]),
        (
            "six-abilities",
            "HP 7 STR DEX CON INT WIS CHA 9 (+0) 16 (+2) 13 (+1) 6 (-1) 12 (0) 3 (-3)",
            [9, 16, 13, 6, 12, 3, 7],
        ),
    ],
)
def test_other_games(game, text, scores):
    assert enter(text, game) == scores


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "no score for Strength, Coordination"),
        ("8 12 13 8 13 8", "no score for Willpower and Charisma"),
        (each("{short} {score}", rows=ROWS[1:]), "no score for Strength\\."),
        (each("{short} {score}") + " Agility 9", "Agility is given twice"),
        ("8 12 99 8 13 8 15 8", "Agility runs from 1 to 20, so 99"),
        ("8 12 -3 8 13 8 15 8", "Agility runs from 1 to 20, so -3"),
        ("Agility 99 +5", "Agility with 99 and \\+5"),
        ("8 12 13 8 13 8 15 8 16", "has 8 scores, and that is 9"),
        (each("{score} {score}"), "match Strength, Coordination.* with 8, 8, 12"),
        (f"{each('{short}')} 8 12 13", "match Strength, Coordination.* with 8, 12 and 13"),
        ("str agi 13", "no score after Strength"),
        ("str 8 agi", "no score after Agility"),
        ("8 12 agi 13", "8 has no ability before it"),
        ("str 8 12 agi 13", "Strength with 8 and 12"),
        ("str 8/16", "Strength with 8 and 16"),
        ("st 8", "Strength / Stamina"),
        ("agilty 13", "Did you mean Agility"),
        ("8.5 12", "8.5 is not a score"),
        ("9" * 5000, "is not a score"),
        ("str 3d6", "“3d6” is dice"),
        ("12 +1 13 +1 15 +2 14 +2", "\\+1 for Coordination looks like an adjustment"),
        (each("{short} +1"), "\\+1 for Strength looks like an adjustment"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_wrong_is_named(text, named):
    with pytest.raises(Refusal, match=named), unasked():
        enter(text)


@pytest.mark.parametrize(
    "text",
    [
        each("{score} in {short}", ", "),
        each("{name} of {score}"),
        each("{name} {score}", ", ") + ", Life Points 16",
        "HP 16/16 " + each("{short} {score}"),
        each("{score}") + ", LP 16",
    ],
)
def test_small_words_and_points_that_agree_change_nothing(text):
    assert enter(text) == VLOBB


def test_points_that_do_not_follow_from_the_scores_are_refused():
    with pytest.raises(Refusal, match=r"Life points would be 16, not 18\. .* leave Life points out"):
        enter(each("{name} {score}") + " Life Points 18")
    with pytest.raises(Refusal, match="no score for Stamina"):
        enter(each("{name} {score}", rows=ROWS[:3] + ROWS[4:]) + " Life Points 16")


def test_each_of_two_pools_has_to_agree():
    scores = [16, 17, 10, 14, 13, 12, 9]
    assert enter("16 17 10 14 13 12 9, HP 33, Fatigue 33", "seven-attributes") == scores
    with pytest.raises(Refusal, match="Fatigue would be 33, not 30"):
        enter("16 17 10 14 13 12 9, HP 33, Fatigue 30", "seven-attributes")


def test_a_dash_that_could_be_a_minus_is_asked_about():
    assert meanings(enter, "1-1 0 2", "two-dice") == {"Finesse 1": [1, 1, 0, 2], "Finesse -1": [1, -1, 0, 2]}
    asked = meanings(enter, "brawn - 1 finesse - 0 wits 1 heart 2", "two-dice")
    assert asked == {"Brawn 1": [1, 0, 1, 2], "Brawn -1": [-1, 0, 1, 2]}


def test_a_number_with_no_agreed_place_needs_its_name():
    with pytest.raises(Refusal, match=r"4 scores, and that is 5.* put each score's name before it"):
        enter("12 9 15 3 1", "cairn")


def test_a_score_that_no_points_were_spent_on_can_be_left_out():
    blades = SHELF["blades"]
    scores = entered("Wren", blades, read_scores("prowl 2, skirmish 2, sway 1, Hunt 2", blades)).sheet.scores
    assert scores == dict.fromkeys(blades.stats, 0) | {"prowl": 2, "skirmish": 2, "sway": 1, "hunt": 2}
