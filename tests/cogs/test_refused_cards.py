"""When Discord refuses a card as invalid, its text still arrives, and the host's log has the cause."""

import logging

import pytest

from tests.cogs.test_initiative import fight
from tests.table import VLOBB, Posted

__all__ = ["fight"]

CAUSE = "Invalid Form Body: embeds.0 is odd"
FIRST, FOLLOW_UP, EDIT = ("POST", "/interactions/*"), ("POST", "/webhooks/*"), ("PATCH", "/webhooks/*")


@pytest.fixture
def refuse(table, caplog):
    """Makes Discord refuse the next requests on a route. Each must be logged, and nothing else may be."""
    logger, expected, logged = logging.getLogger("bot.interactions.reply"), [], []

    def refuse(route, times=1):
        table.env.inject_error(*route, status=400, code=50035, message=CAUSE, times=times)
        expected.extend([logging.ERROR] * times)

    def is_another(record):
        logged.extend([record.levelno] * (CAUSE in record.getMessage()))
        return CAUSE not in record.getMessage()

    logger.addFilter(is_another)
    yield refuse
    logger.removeFilter(is_another)
    assert logged == expected


def is_plain(answer):
    return not any(message.embeds for message in answer.messages)


async def test_a_first_reply_comes_as_text_and_its_buttons_work(table, vlobb, refuse):
    refuse(FIRST)
    hit = await table.referee("damage", target="Vlobb", amount="3")
    assert is_plain(hit) and "16/16 → 13/16" in hit.public_text
    await table.referee.press(hit, "Undo")
    assert "16/16" in await table.stands("Vlobb")


async def test_if_the_text_is_refused_too_it_comes_without_its_buttons(table, vlobb, refuse):
    refuse(FIRST, times=2)
    hit = await table.referee("damage", target="Vlobb", amount="3")
    assert "16/16 → 13/16" in hit.public_text and not hit.controls and "buttons and files are missing" in hit


async def test_if_no_form_of_it_is_taken_the_user_is_told_so(table, vlobb, refuse):
    refuse(FIRST, times=3)
    (await table.referee("damage", target="Vlobb", amount="3")).refuses("Discord refused my reply")


async def test_a_private_reply_stays_private(table, vlobb, refuse):
    refuse(FIRST)
    secret = await vlobb("r", expression="d6 listen", secret=True)
    assert secret.private and is_plain(secret) and "listen" in secret


async def test_a_private_follow_up_stays_private(table, refuse):
    await table.referee("npc create", name="Boss", scores=VLOBB)
    refuse(FOLLOW_UP)
    hit = await table.referee("damage", target="Boss", amount="3")
    assert "13/16" in hit and "13/16" not in hit.public_text and not hit.messages[1].embeds


async def test_a_long_card_runs_on_and_loses_nothing(table, refuse):
    await table.referee("npc create", name="Imp of the deep and dark", scores=VLOBB, count=20)
    await table.referee("condition add", target="Imp of the deep and dark 1-20", name="Cursed " * 4, rounds=3)
    framed = await table.referee("npc list")
    refuse(FIRST)
    text = await table.referee("npc list")
    assert text.private and len(text.messages) > 1
    assert set(framed.text.splitlines()) <= set(text.text.replace("-# ", "").splitlines())


async def test_a_turn_still_pings_and_its_card_is_kept_true(table, fight, refuse):
    refuse(FIRST)
    turn = await table.referee("initiative next")
    birch = table.players[1]
    assert turn.messages[0].content == birch.mention and "Birch's turn" in turn
    assert turn.pinged == [birch.id, birch.id]  # The first was in the card that was refused.
    await table.referee("damage", target="Birch", amount="9")
    assert "Birch · 7/16" in table.turn_card and "Birch · 16/16" not in table.turn_card


async def test_a_redrawn_card_becomes_text_and_then_a_card_again(table, fight, refuse):
    refuse(EDIT)
    await table.referee("damage", target="Birch", amount="9")
    assert is_plain(fight) and "Birch · 7/16" in fight and "Next" in fight.buttons
    await table.referee("damage", target="Birch", amount="1")
    assert not is_plain(fight) and "Birch · 6/16" in fight and "7/16" not in fight


IMP = "Imp of the deep and dark"


@pytest.fixture
async def crowded_fight(table, fight):
    """Its card has two pages, and the text of the first needs two plain messages."""
    await table.referee("npc create", name=IMP, scores=VLOBB, count=20)
    for name in ("Cursed beyond all hope", "Soaked in lamp oil", "Deafened by the bell"):
        await table.referee("condition add", target=f"{IMP} 1-20", name=name)
    table.dice.add(d20=[1], d1000000=[5])
    await table.referee("initiative add", target=f"{IMP} 1-20")


def lines_about_birch(table):
    """In the fight's cards, old and new, as the channel now shows them."""
    texts = (Posted(table.env, one).text for one in table.channel.history())
    return [
        line.removeprefix("▶ ")[:13]
        for text in texts
        for line in text.splitlines()
        if "🎲" in line and "Birch · " in line
    ]


async def test_text_that_ran_on_is_kept_true_in_every_message(table, crowded_fight, refuse):
    refuse(FIRST)
    turn = await table.referee("initiative next")
    assert len(turn.messages) == 3 and lines_about_birch(table) == ["Birch · 16/16"]
    refuse(EDIT)
    await table.referee("damage", target="Birch", amount="1")
    assert is_plain(turn) and lines_about_birch(table) == ["Birch · 15/16"]
    await table.referee("damage", target="Birch", amount="1")
    assert not is_plain(turn) and lines_about_birch(table) == ["Birch · 14/16"]


async def test_text_that_ran_on_shrinks_whole_when_its_turn_is_over(table, crowded_fight, refuse):
    refuse(FIRST)
    turn = await table.referee("initiative next")
    await table.referee("initiative next")
    assert len(turn.messages) == 3 and IMP not in turn and len(lines_about_birch(table)) == 1


async def test_a_page_turned_in_text_that_ran_on_replaces_all_of_it(table, crowded_fight, refuse):
    refuse(FIRST)
    await table.referee("initiative next")
    await table.referee.press(table.turn_card, "Page 2 ▶")
    assert lines_about_birch(table) == []
    refuse(FIRST)
    await table.referee.press(table.turn_card, "◀ Page 1")
    assert lines_about_birch(table) == ["Birch · 16/16"]
    await table.referee("damage", target="Birch", amount="1")
    assert lines_about_birch(table) == ["Birch · 15/16"] and not is_plain(table.turn_card)


async def test_a_pressed_card_becomes_text_and_then_a_card_again(table, fight, refuse):
    call = await table.referee("call", ability="agility 15")
    refuse(FIRST)
    await table.players[0].press(call, "Roll")
    assert is_plain(call) and call.text.count("(rolled ") == 1
    await table.players[1].press(call, "Roll")
    assert not is_plain(call) and call.text.count("(rolled ") == 2


async def test_a_refused_form_is_explained_in_private(table, vlobb, refuse):
    sheet = await table.referee("sheet", character="Vlobb")
    refuse(FIRST)
    (await table.referee.press(sheet, "Damage")).refuses("form", "Type the command")
