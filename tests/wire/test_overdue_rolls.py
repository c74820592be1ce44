"""A running bot lands a roll that has waited a day, with no command from anyone."""

import pytest

from rules.rolls.roll import DAY
from tests.wire.process import edited_source
from tests.wire.waiting import until

FASTER = "bot/host/upkeep.py", "@tasks.loop(hours=1)", "@tasks.loop(seconds=0.2)"


@pytest.mark.parametrize("restarted", [False, True])
async def test_an_overdue_roll_lands_at_a_later_review_or_the_next_start(
    discord, unstarted, tmp_path, restarted
):
    bot, player = unstarted, discord.player(0)
    if not restarted:
        bot.source = edited_source(tmp_path / "source", [FASTER])
    await bot.start()
    await bot.says("Ready")
    await discord.slash(
        player, "character create", name="Bo", scores="16 15 13 12 9 8", system="dungeon-world"
    )
    await discord.slash(discord.referee(0), "check", ability="str -20", character="Bo", secret=True)
    assert "XP 0 → 1" not in (await discord.slash(player, "log")).text
    if restarted:
        assert await bot.stop() == 0
    bot.query("UPDATE rolls SET due = due - ?1, record = json_set(record, '$.due', due - ?1)", DAY + 60)
    if restarted:
        await bot.start()
    await until(lambda: bot.query("SELECT due FROM rolls") == [(None,)])
    assert "XP 0 → 1" in (await discord.slash(player, "log")).text
