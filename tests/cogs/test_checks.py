import pytest

from tests.table import OREN


async def test_every_way_of_typing_a_difficulty(table, vlobb):
    for options in (
        {"ability": "agility", "difficulty": "15"},
        {"ability": "agility 15"},
        {"ability": "AGI vs 15"},
        {"ability": "ag15"},
        {"ability": "agility 15", "difficulty": "15"},
        {"ability": "Agility 15 — running, jumping, sneaking"},
    ):
        table.dice.add(d20=[1])
        assert "❌ Failure by 1\n1d20 (1) + 13 = 14 against 15" in await vlobb("check", **options)


async def test_bad_checks_are_refused_privately(table, vlobb):
    for options, cause in (
        ({"ability": "agility 15", "difficulty": "20"}, "two difficulties, 15 and 20"),
        ({"ability": "st"}, "Stamina"),
        ({"ability": "agilty 15"}, "Did you mean Agility?"),
        ({"ability": "agility 101"}, "1 to 100"),
        ({"ability": "agility +2"}, "modifier"),
        ({"ability": "agility", "dice": "d100"}, "d20, 1d6 or 2d6"),
    ):
        (await vlobb("check", **options)).refuses(cause)


async def test_without_a_difficulty_the_referee_judges(table, vlobb):
    table.dice.add(d6=[3, 4])
    check = await vlobb("check", ability="will", dice="2d6", modifier=-2)
    assert check.text.splitlines()[1:] == [
        "🎲 20, for the referee to judge",
        "2d6 (3, 4) + 15 − 2 = 20",
        "Includes −2 modifier",
    ]


@pytest.mark.parametrize(("face", "verdict"), [(50, "Success by 0"), (51, "Failure by 1")])
async def test_d100_rolls_under_five_times_the_attribute(table, face, verdict):
    player = table.players[0]
    await player.create("Oren", OREN, system="seven-attributes")
    table.dice.add(d100=[face])
    check = await player("check", ability="agl", dice="d100")
    assert verdict in check and "needing 50 or less" in check and "50.00% chance" in check
    (await player("check", ability="agl 15", dice="d100")).refuses("times the difficulty", "1 to 10")


async def test_only_a_referee_rolls_for_another(table, vlobb):
    (await table.players[1]("check", ability="agility", character="Vlobb")).refuses("Only Vlobb's player")
    await table.referee("damage", target="Vlobb", amount="17")
    assert "Unconscious · Rolled by Referee" in await table.referee("check", ability="agi", character="Vlobb")


async def test_a_secret_check_reveals_the_same_roll_once(table, vlobb):
    table.dice.add(d20=[7])
    secret = await vlobb("check", ability="agility 15", secret=True)
    assert secret.private
    revealed = await vlobb.press(secret, "Reveal")
    assert not revealed.private and "Revealed: Vlobb" in revealed and "1d20 (7) + 13 = 20" in revealed
    (await vlobb.press(secret, "Reveal")).refuses("revealed already")


async def test_suggestions_keep_the_number_and_follow_the_game(table, vlobb):
    assert await vlobb.suggest("check", "ability", "agi vs 15") == ["Agility 15"]
    assert await vlobb.suggest("check", "ability", "st") == ["Strength", "Stamina"]
    assert await vlobb.suggest("check", "ability", "agility easy") == ["Agility easy"]
    assert await vlobb.suggest("check", "difficulty") == ["easy", "extreme"]
    assert await vlobb.suggest("check", "difficulty", "17") == ["17"]
    assert await vlobb.suggest("check", "dice") == ["d20", "1d6", "2d6"]
    await table.players[1].create("Oren", OREN, system="seven-attributes")
    assert await table.referee.suggest("check", "ability", "pc", character="Oren") == ["Precision"]
    assert await vlobb.suggest("contest", "opponent_ability", "con", opponent="Oren") == ["Constitution"]
    assert await table.referee.suggest("damage", "pool", target="Oren") == ["Health points", "Fatigue"]
    assert await vlobb.suggest("check", "character") == ["Vlobb"]
    assert await vlobb.suggest("roll character", "system", "s") == ["Seven Attributes"]


async def test_a_check_in_a_thread_is_answered_there(table, vlobb):
    thread = await table.thread(table.channel)
    assert (await vlobb.at(thread)("check", ability="agility 15")).messages[0].channel_id == thread.id


@pytest.mark.parametrize(
    ("faces", "verdict"), [([10, 12], "Vlobb wins"), ([10, 13], "A tie"), ([1, 5], "Oren wins")]
)
async def test_a_contest_across_games(table, vlobb, faces, verdict):
    await table.players[1].create("Oren", OREN, system="seven-attributes")
    table.dice.add(d20=faces)
    assert verdict in await vlobb("contest", ability="agi", opponent="Oren")


async def test_contests_that_are_refused(table, vlobb):
    await table.players[1].create("Oren", OREN, system="seven-attributes")
    (await vlobb("contest", ability="agi", opponent="Vlobb")).refuses("someone else")
    (await vlobb("contest", ability="charisma", opponent="Oren")).refuses("Oren:", "Charisma")
    (await vlobb("contest", ability="agi", opponent="Vlobb", character="Oren")).refuses("Only Oren's")
    assert "Oren, Willpower" in await vlobb("contest", ability="cha", opponent="Oren", opponent_ability="wil")
