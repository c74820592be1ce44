"""One row for each interaction that saved something: it applies once, and its user gets to hear of it."""

from collections.abc import Iterable

from bot.store.database import Writes
from bot.store.servers import Store


async def add(store: Store, interaction: int, actor: int, at: int, summary: str) -> None:
    await store.run("INSERT INTO receipts VALUES ($2, $1, $3, $4, $5)", interaction, actor, at, summary)


async def spend(store: Store, token: int, actor: int, at: int) -> bool:
    """True the first time a button's token is used. Tokens are stored negated, apart from interactions."""
    sql = "INSERT INTO receipts VALUES ($2, $1, $3, $4, NULL) ON CONFLICT DO NOTHING RETURNING 1"
    return bool(await store.run(sql, -token, actor, at))


async def untold(store: Store, actor: int) -> dict[int, str]:
    rows = await store.run(
        """SELECT interaction, untold FROM receipts WHERE server = $1 AND actor = $2 AND untold IS NOT NULL
        ORDER BY interaction""",
        actor,
    )
    return {row[0]: row[1] for row in rows}


async def mark_told(transaction: Writes, interactions: Iterable[int]) -> None:
    await transaction.run_many(
        "UPDATE receipts SET untold = NULL WHERE interaction = $1", [[each] for each in interactions]
    )
