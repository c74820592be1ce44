"""Puts a release's campaign into an empty database of either kind, still at that release's schema."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.store.schema import MIGRATIONS
from tests.bot.store.support import opened

HERE = Path(__file__).parent
RELEASED_TABLES = ("servers", "systems", "characters", "events", "receipts", "macros", "fights", "calls")
RELEASED_TABLES += ("secret_rolls", "aftermaths")
_MORE_HITS = """INSERT INTO events
    WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < {count})
    SELECT server, 1000 + n, n, subject, actor, at, action, reason, detail, public_detail, after, after, undo
    FROM counter, (SELECT * FROM events WHERE reason = 'a lucky shot') AS hit"""


async def load(file, version, url, *statements):
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as source:
        listing = (
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('migrations', 'claims')"
        )
        names = [name for (name,) in source.execute(f"{listing} AND name NOT LIKE 'sqlite%' ORDER BY rowid")]
        tables = {table: source.execute(f"SELECT * FROM {table}").fetchall() for table in names}
    async with (
        opened(url, migrations=MIGRATIONS[:version], patience=600) as database,
        database.transaction(0) as target,
    ):
        for table, rows in tables.items():
            marks = ", ".join(f"${number}" for number, _ in enumerate(rows[0] if rows else (), 1))
            if rows:
                await target.run_many(f"INSERT INTO {table} VALUES ({marks})", rows)
        for statement in statements:
            await target.run(statement)


async def load_campaign(url, more_hits=0):
    await load(HERE / "campaign.db", 1, url, *([_MORE_HITS.format(count=more_hits)] if more_hits else []))
