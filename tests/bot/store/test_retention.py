import pytest

from bot.store import retention
from bot.store.deletions import Deletions
from bot.store.retention import DAY, KEPT_AFTER_REMOVAL
from bot.store.schema import MIGRATIONS
from tests.bot.store.support import add_server, column, contents, opened, server_ids
from tests.wire.payloads import APPLICATION
from tests.wire.released.loading import load_campaign

REMOVED = 1_000_000


@pytest.fixture
async def server(played):
    (identity,) = await server_ids(played)
    await retention.mark_removed(played, identity, APPLICATION, REMOVED)
    return identity


async def tidy(database, now, present=False, application=APPLICATION):
    for due in await retention.review(database, application, lambda _: present, now):
        await Deletions(database).purge(due, now)


async def test_everything_of_a_server_goes_on_the_thirtieth_day_and_nothing_else(played, server):
    await add_server(played, 5)
    before = await contents(played)
    await retention.mark_removed(played, server, APPLICATION, REMOVED + DAY)  # A repeated event.
    await tidy(played, REMOVED + 30 * DAY - 1)
    assert await contents(played) == before
    await tidy(played, REMOVED + 30 * DAY)
    assert await server_ids(played) == [5]
    assert sum(map(len, (await contents(played)).values())) == 1


@pytest.mark.parametrize(("application", "present"), [(APPLICATION, None), (APPLICATION + 1, False)])
async def test_another_shard_or_another_bot_forgets_nothing(played, server, application, present):
    before = await contents(played)
    await tidy(played, REMOVED + 9 * KEPT_AFTER_REMOVAL, present, application)
    assert await contents(played) == before


async def test_another_bots_removal_does_not_count(played, server):
    await retention.mark_returned(played, server, APPLICATION)
    await retention.mark_removed(played, server, APPLICATION + 1, REMOVED)
    await tidy(played, REMOVED, application=APPLICATION + 1)
    assert await column(played.reader, "SELECT removed_at FROM servers") == [None]


async def test_a_return_keeps_the_settings_and_starts_the_count_again(played, server):
    settings, now = await column(played.reader, "SELECT settings FROM servers"), REMOVED + KEPT_AFTER_REMOVAL
    assert await retention.review(played, APPLICATION, lambda _: False, now) == [server]
    await retention.mark_returned(played, server, APPLICATION)
    await Deletions(played).purge(server, now)
    await tidy(played, now)
    assert await column(played.reader, "SELECT removed_at FROM servers") == [now]
    assert await column(played.reader, "SELECT settings FROM servers") == settings


async def test_the_releases_mark_counts_for_nothing_until_the_bot_is_seen_there_and_leaves(database_url):
    await load_campaign(database_url)
    async with opened(database_url, migrations=MIGRATIONS[:1]) as old, old.transaction(0) as transaction:
        await transaction.run("UPDATE servers SET removed_at = 1")
    async with opened(database_url) as database:
        for month, present in enumerate((False, False, False, True, False), 1):
            await tidy(database, month * KEPT_AFTER_REMOVAL, present)
            assert await server_ids(database)
        await tidy(database, 6 * KEPT_AFTER_REMOVAL)
        assert not await server_ids(database)


async def test_short_lived_rows_go_in_their_time_and_an_untold_change_waits(played):
    (now,) = await column(played.reader, "SELECT MAX(at) FROM receipts")
    async with played.transaction(0) as transaction:
        await transaction.run("INSERT INTO receipts VALUES (1, 1, 1, $1, 'unheard', NULL, NULL)", now)
    before = await contents(played)
    await retention.prune(played, now + DAY // 2)
    assert await contents(played) == before
    await retention.prune(played, now + 2 * DAY)
    with_cards = {receipt for receipt in before["receipts"] if receipt[-1]}
    assert with_cards and len(with_cards) < len(before["receipts"]) - 1
    public = {roll for roll in before["rolls"] if '"audience"' not in roll[-1]}
    assert public and public != before["rolls"]
    before |= {"receipts": {(1, 1, 1, now, "unheard", None, None), *with_cards}, "rolls": public}
    assert before["questions"]
    before["questions"] = set()
    assert await contents(played) == before
    await retention.prune(played, now + 31 * DAY)
    assert await contents(played) == before | {table: set() for table in ("receipts", "rolls")}
