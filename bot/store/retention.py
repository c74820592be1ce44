"""Purges a server 30 days after this bot was removed from it, and short-lived rows when their time is up."""

from collections.abc import Callable

from bot.store import questions, servers
from bot.store.database import Database, Row
from bot.store.pacing import Pacer, Walk
from bot.store.schema import TABLES
from bot.store.servers import NO_SERVER, Deletion
from rules.rolls.roll import DAY

KEPT_AFTER_REMOVAL = 30 * DAY
_ENDS = {
    "receipts": f"at + CASE WHEN untold IS NULL AND message IS NULL THEN {DAY} ELSE {30 * DAY} END",
    "questions": f"at + {questions.LIFETIME}",
    "rolls": "CASE WHEN due IS NULL THEN kept_until END",  # One that has yet to land stays until it does.
}


async def mark_removed(database: Database, server: int, application: int, now: int | None) -> None:
    """Discord has said so. If the time is not known, the count begins at the next review."""
    async with database.transaction(server) as transaction:
        await transaction.run(
            """UPDATE servers SET joined = 1, removed_at = $3
            WHERE id = $1 AND application = $2 AND removed_at IS NULL""",
            server,
            application,
            now,
        )


async def mark_returned(database: Database, server: int, application: int, *, joined: bool = True) -> None:
    async with database.transaction(server) as transaction:
        await servers.mark_present(transaction, server, application, joined=joined)


async def review(
    database: Database, application: int, is_in: Callable[[int], bool | None], now: int
) -> list[int]:
    """Notes the comings and goings that were missed, and gives the servers whose time is up.

    `is_in` says whether this bot is in a server, or None where this process cannot know.
    """
    due = []

    def standing(server: int, owner: int, joined: int, removed_at: int | None) -> Row | None:
        present = is_in(server)
        if present and (removed_at is not None or (owner == application and not joined)):
            return application, None
        if present is False and owner == application:
            if removed_at is None and joined:
                return application, now
            if removed_at is not None and removed_at <= now - KEPT_AFTER_REMOVAL:
                due.append(server)
        return None

    walk = Walk("servers", "id, application, joined, removed_at")
    await Pacer(database).update(NO_SERVER, walk, "joined = 1, application = $1, removed_at = $2", standing)
    return due


async def begin_purge(database: Database, server: int, now: int) -> bool:
    """False if a command has cancelled the removal since the review. Otherwise there is no way back."""
    async with database.transaction(server) as transaction:
        return bool(
            await transaction.run(
                f"""INSERT INTO deletions SELECT id, '{Deletion.PURGE}' FROM servers
                WHERE id = $1 AND removed_at <= $2 ON CONFLICT DO NOTHING RETURNING 1""",
                server,
                now - KEPT_AFTER_REMOVAL,
            )
        )


async def purge(steps: Pacer, server: int) -> None:
    """Children go first, so that no deletion cascades."""
    for table, keys in reversed(TABLES.items()):
        if "server" in keys:
            await steps.delete(server, Walk(table, server=server))
        elif table not in ("servers", "deletions"):
            await steps.delete(server, Walk(table, "server"), lambda owner: owner == server)
    async with steps.step(server) as transaction:
        await transaction.run("DELETE FROM servers WHERE id = $1", server)


async def prune(database: Database, now: int) -> None:
    for table, ends in _ENDS.items():
        await Pacer(database).delete(NO_SERVER, Walk(table, ends), lambda end: end and end < now)


async def overdue_rolls(database: Database, now: int) -> list[tuple[int, int]]:
    """The server and card of each, but for those of deleted characters, which wait for their return."""
    deleted = "(SELECT deleted FROM characters WHERE characters.server = rolls.server AND id = subject)"
    waiting = Walk("rolls", f"due, {deleted}", ("server", "subject", "card", "place"), "due IS NOT NULL")
    found = [row async for row in waiting.rows(database.reader)]
    return sorted({(server, card) for server, card, _, due, gone in found if due < now and not gone})
