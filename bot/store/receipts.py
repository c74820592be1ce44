"""One row for each interaction that saved something: it applies once, and its user gets to hear of it."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.store.database import Writes
from bot.store.servers import Store


class Posted(NamedTuple):
    """Where an act's card is, so that it can be marked when the act is undone."""

    channel: int
    message: int


async def add(store: Store, interaction: int, actor: int, at: int, summary: str) -> None:
    await store.run(
        "INSERT INTO receipts VALUES ($2, $1, $3, $4, $5, NULL, NULL)", interaction, actor, at, summary
    )


async def spend(store: Store, token: int, actor: int, at: int) -> bool:
    """True the first time a button's token is used. Tokens are stored negated, apart from interactions."""
    sql = "INSERT INTO receipts VALUES ($2, $1, $3, $4, NULL, NULL, NULL) ON CONFLICT DO NOTHING RETURNING 1"
    return bool(await store.run(sql, -token, actor, at))


async def untold(store: Store, actor: int) -> dict[int, str]:
    return await store.pairs(
        """SELECT interaction, untold FROM receipts WHERE server = $1 AND actor = $2 AND untold IS NOT NULL
        ORDER BY interaction""",
        actor,
    )


async def mark_told(transaction: Writes, told: Mapping[int, Posted | None]) -> None:
    await transaction.run_many(
        "UPDATE receipts SET untold = NULL, channel = $2, message = $3 WHERE interaction = $1",
        [[interaction, *(card or (None, None))] for interaction, card in told.items()],
    )


async def card_of(store: Store, interaction: int) -> Posted | None:
    rows = await store.run(
        """SELECT channel, message FROM receipts
        WHERE +server = $1 AND interaction = $2 AND message IS NOT NULL""",
        interaction,
    )
    return Posted(*rows[0]) if rows else None
