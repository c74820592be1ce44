"""Lets a restore see that a bot is using a PostgreSQL database.

Behind a pooler no lock or connection would show it. A claim is renewed only hourly, so that a database which
is billed while awake can still sleep.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from bot.store.database import Database, DatabaseFailed, Queries, Row
from bot.store.servers import NO_SERVER

TABLE = "claims"
_RENEWED_AFTER, _RETRIED_AFTER, _LASTS = 3600, 60, 3900
_NOW = "CAST(EXTRACT(EPOCH FROM now()) AS BIGINT)"
# A process takes over the claim of the one that had its shards, which may have crashed.
_CLAIM = f"""INSERT INTO claims VALUES ($1, $2, {_NOW} + {_LASTS})
    ON CONFLICT (shards) DO UPDATE SET holder = $2, ends = excluded.ends"""


@asynccontextmanager
async def held(database: Database, shards: str) -> AsyncIterator[None]:
    holder = secrets.randbits(62)

    async def renew() -> None:
        while True:
            renewed = await _try(database, _CLAIM, shards, holder)
            await asyncio.sleep(_RENEWED_AFTER if renewed else _RETRIED_AFTER)

    renewing = asyncio.create_task(renew())
    try:
        yield
    finally:
        renewing.cancel()
        await _try(database, "DELETE FROM claims WHERE holder = $1", holder)


async def any_stand(db: Queries) -> bool:
    return bool(await db.run(f"SELECT 1 FROM claims WHERE ends > {_NOW}"))


async def replace(database: Database, rows: Sequence[Row]) -> None:
    await _try(database, "DELETE FROM claims")
    for row in rows:
        await _try(database, "INSERT INTO claims VALUES ($1, $2, $3)", *row)


async def _try(database: Database, sql: str, *arguments: object) -> bool:
    with suppress(DatabaseFailed):
        async with database.transaction(NO_SERVER) as transaction:
            await transaction.run(sql, *arguments)
        return True
    return False
