"""The process is killed, or SQLite's file is locked, full or unusable."""

import asyncio
import signal

import pytest

from bot.errors import HostError
from bot.host import tools
from tests.wire.crashes import kill_repeatedly
from tests.wire.game import SCORES, damage_taken, hit, locked, lost, seat_golem
from tests.wire.waiting import until


async def test_kill_9_loses_nothing_and_doubles_nothing(discord, bot):
    confirmed, faults = await kill_repeatedly(discord, bot, 3)
    assert confirmed.total() >= 3
    assert faults == {"lost": 0, "doubled": 0, "half applied": 0}


async def test_a_lock_of_five_seconds_delays_changes_and_leaks_nothing(discord, bot):
    referee, player = await seat_golem(discord), discord.player()
    await discord.slash(player, "character create", name="Vlobb", scores=SCORES)
    await discord.slash(referee, "npc create", name="Lurker", scores="17 17 17 17 17 17 17 17")
    with locked(bot.file):
        slow = await hit(discord, referee, 4)
        # Both are deferred in public, before the bot can know that their answers are private.
        refused = await discord.send(discord.referee(), "damage", target="Nobody", amount=1)
        hidden = await discord.send(
            discord.referee(), "character edit", character="Lurker", ability="agi", score=19
        )
        secret = await discord.send(discord.player(), "r", expression="d20", secret=True)
        worded = await discord.send(discord.player(), "r", expression="d20 gm only")
        reading = await discord.slash(player, "check", ability="agility 15")
        await asyncio.sleep(5)
        assert all(reply.deferred and not reply.messages for reply in (slow, refused, hidden, secret, worded))
    await asyncio.gather(slow, refused, hidden, secret, worded)
    assert "Vlobb" in reading.ever_public
    assert lost(slow.ever_public) == await damage_taken(discord, referee) == 4
    assert "Nobody" in refused.text and "19" in hidden.text and "d20" in secret.text
    assert all(reply.private and not reply.ever_public for reply in (refused, hidden, secret, worded))
    assert refused.original is None, "the public placeholder was left behind"


async def test_a_full_disk_saves_nothing_says_so_and_recovers(discord, bot):
    import resource  # Windows has none, and must still be able to collect this file.

    referees = [await seat_golem(discord, server) for server in range(4)]
    # Room for a few more commits, so that the disk fills in the middle of one.
    room = bot.file.with_name("game.db-wal").stat().st_size + 150_000
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    replies = await asyncio.gather(*[await hit(discord, referee) for referee in referees * 10])
    failed = [reply for reply in replies if reply.private]
    assert failed and all("Nothing was saved" in reply.text for reply in failed)
    assert sum([await damage_taken(discord, referee) for referee in referees]) == len(replies) - len(failed)

    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert not (await (await hit(discord, referees[0]))).private
    await until(lambda: not bot.query("SELECT 1 FROM receipts WHERE untold IS NOT NULL"))
    assert bot.query("SELECT COUNT(*) FROM events WHERE action = 'damage'") == [
        (len(replies) - len(failed) + 1,)
    ]
    assert bot.query("PRAGMA integrity_check") == [("ok",)]


async def test_a_file_that_is_no_database_gets_one_line(discord, unstarted):
    unstarted.file.write_bytes(notes := b"session notes\n" * 500)
    await unstarted.spawn()
    assert await unstarted.ended() == 1
    (line,) = unstarted.output.splitlines()
    assert "left untouched" in line and unstarted.file.read_bytes() == notes
    assert discord.gateway.logins == 0


async def test_a_restore_is_refused_while_the_bot_runs_and_works_once_it_has_crashed(discord, bot):
    referee = await seat_golem(discord)
    tools.back_up(url := bot.settings["DATABASE_URL"], backup := bot.folder / "backup")
    await (await hit(discord, referee, 5))
    with pytest.raises(HostError, match="A bot or another program is using"):
        await tools.restore(url, backup, force=True)
    assert lost((await (await hit(discord, referee))).text) == 6
    await bot.stop(signal.SIGKILL)
    await tools.restore(url, backup)
    assert bot.query("SELECT COUNT(*) FROM events WHERE action = 'damage'") == [(0,)]
