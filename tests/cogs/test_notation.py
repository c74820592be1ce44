import pytest


@pytest.mark.parametrize(
    ("typed", "faces", "shown"),
    [
        ("1d20 advantage", {"d20": [4, 17]}, ["= 17"]),
        ("1d20+5 with disadvantage", {"d20": [4, 17]}, ["= 9"]),
        ("4d6 drop lowest", {"d6": [6, 5, 3, 1]}, ["= 14"]),
        ("2d6 plus 3", {"d6": [1, 2]}, ["= 6"]),
        ("2d6 and 1d8", {"d6": [1, 2], "d8": [7]}, ["= 10"]),
        ("4d6 ie", {"d6": [6, 1, 1, 1, 1]}, ["= 10"]),
        ("2d6 adv1", {"d6": [1, 5, 6]}, ["= 11"]),
        ("d20+5 vs 15", {"d20": [10]}, ["Success"]),
        ("1d20+5 DC 15", {"d20": [9]}, ["Failure"]),
        ("2d6 －1", {"d6": [1, 2]}, ["= 2"]),
        ("２ｄ６＋１", {"d6": [1, 2]}, ["= 4"]),
        ("d66", {"d6": [3, 5]}, ["(3)", "(5)", "= 35"]),
        ("3w6+2", {"d6": [1, 2, 3]}, ["= 8"]),
        ("W20", {"d20": [7]}, ["= 7"]),
        ("3d6x10", {"d6": [1, 2, 3]}, ["= 60"]),
        ("d20\nd6", {"d20": [11], "d6": [4]}, ["= 11", "= 4"]),
    ],
)
async def test_what_was_typed_is_rolled(table, typed, faces, shown):
    table.dice.add(**faces)
    rolled = await table.players[0]("r", expression=typed)
    assert all(part in rolled for part in shown) and not table.dice.left


async def test_a_question_shows_what_would_be_rolled(table):
    assert (await table.players[0]("r", expression="1d66")).meanings == ["d66", "1d(66)"]
    assert "3d6kh2" in (await table.players[0]("r", expression="2d6 adv")).meanings


async def test_help_shows_the_notation_unless_it_is_a_saved_roll(table, vlobb):
    (await vlobb("r", expression="help")).refuses("2d6+3", "4d6 drop lowest")
    await vlobb("macro save", name="help", expression="1d4")
    table.dice.add(d4=[3])
    assert "= 3" in await vlobb("r", expression="help")


async def test_odds_take_instructions_and_no_comment(table):
    player = table.players[0]
    assert "58.33%" in await player("odds", expression="2d6+3 vs 10")
    assert "Mean 38.50, from 11 to 66" in await player("odds", expression="d66")
    question = await player("odds", expression="2d6+3 hard")
    assert question.meanings and "“hard”" in question


async def test_an_amount_takes_instructions_and_no_comment(table, vlobb):
    await table.referee("damage", target="Vlobb", amount="５")
    table.dice.add(d6=[1, 2])
    await table.referee("damage", target="Vlobb", amount="2d6 plus 1")
    assert (await table.referee("damage", target="Vlobb", amount="2d6 fire")).meanings == ["2d6"]
    assert "7/16" in await table.stands("Vlobb")


async def test_a_saved_roll_keeps_its_line_break(table, vlobb):
    assert "d20; d6" in await vlobb("macro save", name="both", expression="d20\nd6")
    table.dice.add(d20=[11], d6=[4])
    rolled = await vlobb("r", expression="both")
    assert "= 11" in rolled and "= 4" in rolled


async def test_roll_again_keeps_a_line_break(table):
    rolled = await table.players[0]("r", expression="2d20\nd4")
    table.dice.add(d20=[11, 1], d4=[4])
    again = await table.players[0].press(rolled, "Roll again")
    assert "= 12" in again and "= 4" in again


async def test_odds_of_a_saved_roll_pass_over_its_comment(table, vlobb):
    await vlobb("macro save", name="climb", expression="2d6+3 vs 10 up the wall")
    assert "58.33%" in await vlobb("odds", expression="climb")


async def test_a_score_after_under_is_no_comment(table, vlobb):
    assert "1d20<=agility" in (await vlobb("r", expression="d20 under agility")).meanings
    for words in ("with str mod", "with agility bonus", "agility check"):
        assert (await vlobb("r", expression=f"d20 {words}")).meanings[0] in ("1d20+str", "1d20+agility")
    assert "agility check" in await vlobb("r", expression="d20+3 agility check")


async def test_a_lone_number_asks_only_where_it_is_typed_as_a_roll(table, vlobb):
    assert (await vlobb("r", expression="20")).meanings == ["d20", "1d20+20"]
    assert "= 5" in await vlobb("r", expression="2+3")
    await vlobb("macro save", name="edge", expression="3")
    assert "= 3" in await vlobb("r", expression="edge")


async def test_odds_are_asked_for_in_words_and_advise_the_same_check(table, vlobb):
    for line in ("chance of 10 or more on 2d6", "chance of 2d6>=10", "odds of rolling 10+ on 2d6"):
        assert "16.67%" in await vlobb("odds", expression=line)
    question = await vlobb("odds", expression="willpower 25 to resist fear")
    assert "against 25" in await vlobb.answer(question, "Willpower vs 25")
    assert "only the game's dice" in await vlobb("odds", expression="willpower 25 reroll 1s")


async def test_healing_to_full_names_the_word(table, vlobb):
    (await table.referee("heal", target="party", amount="to full")).refuses("“full”")


async def test_a_channel_keeps_its_name_and_is_no_repeat(table, vlobb):
    channel = f"<#{table.channel.id}>"
    for line in (f"d20 {channel}", f"{channel} d20"):
        table.dice.add(d20=[7])
        rolled = await vlobb("r", expression=line)
        assert "﹟table" in rolled and "1d20 (7) = 7" in rolled
    assert "﹟table" in await vlobb("check", ability=f"agility 15 {channel}")
