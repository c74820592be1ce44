"""Words that ask for secrecy are never answered in public unasked, even where nothing can be secret."""

import pytest


@pytest.fixture
async def referee(table):
    await table.players[0].create("Ash")
    await table.referee("npc create", name="Spy")
    return table.referee


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("call", {"ability": "perception 15", "reason": "gm only: the spy is lying"}),
        ("damage", {"target": "Spy", "amount": "3", "reason": "secretly, don't tell the players"}),
        ("damage", {"target": "Spy", "amount": "3", "reason": "secret"}),
        ("condition add", {"target": "Spy", "name": "Charmed, don't tell the players"}),
        ("condition add", {"target": "Ash", "name": "Cursed gm only"}),
        ("condition add", {"target": "Ash", "name": "Cursed (secret)"}),
        ("item add", {"character": "Ash", "item": "cursed ring (gm only: drains 1 life a day)"}),
        ("item add", {"character": "Ash", "item": "secretly a dagger"}),
        ("item add", {"character": "Ash", "item": "stolen ring, secretly"}),
        ("track", {"target": "Ash", "name": "suspicion secretly", "change": "+1"}),
    ],
)
async def test_nothing_is_shown_or_saved_until_the_asker_agrees(table, referee, command, options):
    async def seen():
        return [(await table.players[0](each)).text for each in ("sheet", "log", "party")]

    before = await seen()
    question = await referee(command, **options)
    assert question.meanings == ["Post it as written"] and "cannot be secret" in question
    assert not question.pinged and await seen() == before
    (await table.players[0]("sheet", character="Spy")).refuses()
    assert (await referee.answer(question, "Post it as written")).public_text


async def test_the_command_is_done_once_after_an_earlier_question(table, referee):
    which = await referee("damage", target="Ash", amount="1d1 fire", reason="gm only")
    question = await referee.answer(which, "1d1")
    assert "“gm only”" in question and question.private
    assert "16/16 → 15/16" in (await referee.answer(question, "Post it")).public_text
    which = await referee("item add", character="Ash", item="secretly 50 credits")
    assert (await referee.answer(which, which.meanings[0])).meanings == ["Post it as written"]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("call", {"ability": "perception 15", "reason": "secret door"}),
        ("condition add", {"target": "Ash", "name": "Hidden"}),
        ("item add", {"character": "Ash", "item": "hidden blade"}),
        ("character rename", {"character": "Ash", "name": "Secret Police Officer"}),
    ],
)
async def test_ordinary_text_is_posted_at_once(referee, command, options):
    assert (await referee(command, **options)).public_text


async def test_an_answer_that_is_private_anyway_does_not_ask(referee):
    await referee("macro save", name="trap", expression="1d6 secret")
    added = await referee("item add", character="Spy", item="ring (gm only)")
    moved = await referee("track", target="Spy", name="suspicion secretly", change="+1d1+trap")
    assert all(one.private and "Undo" in one.buttons for one in (added, moved))


@pytest.mark.parametrize(("meaning", "shown"), [("Call without", False), ("Call, and show", True)])
async def test_a_call_made_blind_in_words_asks_about_the_words_after_them(referee, meaning, shown):
    question = await referee("call", ability="perception 15 gm only the spy is lying")
    call = await referee.answer(question, meaning)
    assert "Results" in call.buttons and ("the spy is lying" in call.public_text) == shown
    assert "Results" in (await referee("call", ability="perception 15 gm only")).buttons


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("damage", {"amount": "trap"}),
        ("heal", {"amount": "trap+1"}),
        ("damage", {"amount": "worse"}),
        ("attack", {"weapon": "trap"}),
        ("track", {"name": "doom", "change": "+1d1+trap"}),
    ],
)
async def test_a_saved_secret_roll_is_not_rolled_in_public_unasked(table, referee, command, options):
    await referee.create("Birch")
    await referee("damage", target="Ash", amount="9")
    await referee("macro save", name="trap", expression="1d6 secret")
    await referee("macro save", name="worse", expression="trap+2")
    question = await referee(command, target="Ash", **options)
    assert question.meanings == ["Roll it in public"] and "“trap”" in question
    assert (await referee.answer(question, "Roll it in public")).public_text
