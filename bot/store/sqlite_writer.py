"""SQLite's one writer. Transactions that arrive together, for different servers, share one commit.

Each is told that it is saved only once that commit is on disk. If the commit fails, all of them fail.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

import aiosqlite

from bot.store.database import PATIENCE, Row, Unavailable, Writes
from bot.store.sqlite_batches import Reader, Statement, run_in_transaction


class _Transaction:
    """Holds its writes back until the commit, unless it reads after writing."""

    def __init__(self, raw: aiosqlite.Connection, reader: Reader, savepoint: asyncio.Lock) -> None:
        loop = asyncio.get_running_loop()
        self.begun: asyncio.Future[None] = loop.create_future()
        self.finished: asyncio.Future[None] = loop.create_future()
        self.committed: asyncio.Future[None] = loop.create_future()
        self.held_back: list[Statement] = []
        self.half_done = False  # It has written under a savepoint, and may yet be refused.
        self._raw, self._reader, self._savepoint = raw, reader, savepoint

    async def run(self, sql: str, *arguments: object) -> Sequence[Row]:
        if not (self.held_back or self.half_done) and sql.startswith("SELECT"):
            return await self._reader.run(sql, *arguments)
        self.held_back.append((sql, arguments))
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "RETURNING" not in sql:
            return []
        if not self.half_done:
            await self._savepoint.acquire()
            self.half_done = True
            self.held_back.insert(0, ("SAVEPOINT own", ()))
        statements, self.held_back = self.held_back, []
        return await run_in_transaction(self._raw, statements)

    async def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        self.held_back += [(sql, row) for row in rows]

    async def finish(self, *, keep: bool) -> None:
        has_savepoint = self.half_done
        try:
            if not keep:
                self.held_back = []
                self.committed.cancel()
                if has_savepoint:
                    await run_in_transaction(self._raw, [("ROLLBACK TO own", ())])
            self.half_done = False
        finally:
            if has_savepoint:
                self._savepoint.release()
            self.finished.set_result(None)


class Writer:
    def __init__(self, raw: aiosqlite.Connection) -> None:
        self._raw, self._reader, self._savepoint = raw, Reader(raw), asyncio.Lock()
        self._servers: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._waiting: list[_Transaction] = []
        self._driver: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def transaction(self, server: int) -> AsyncIterator[Writes]:
        turn, transaction = self._servers.setdefault(server, asyncio.Lock()), None
        try:
            async with asyncio.timeout(PATIENCE):
                await turn.acquire()
                transaction = _Transaction(self._raw, self._reader, self._savepoint)
                self._enqueue(transaction)
                await transaction.begun
            yield transaction
        except BaseException as error:
            if transaction:
                await transaction.finish(keep=False)
            if isinstance(error, TimeoutError):
                raise Unavailable("the database is locked or too busy") from None
            raise
        else:
            await transaction.finish(keep=True)
            await transaction.committed
        finally:
            if transaction:
                turn.release()

    def _enqueue(self, transaction: _Transaction) -> None:
        self._waiting.append(transaction)
        if self._driver is None or self._driver.done():
            self._driver = asyncio.create_task(self._drive())

    async def _drive(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            try:
                await self._reader.run("BEGIN IMMEDIATE")
            except Exception as error:
                _resolve([each.begun for each in group], error)
                continue
            _resolve([each.begun for each in group])
            await asyncio.wait([each.finished for each in group])
            _resolve([each.committed for each in group], await self._commit(group))

    async def _commit(self, group: list[_Transaction]) -> Exception | None:
        try:
            if any(each.half_done for each in group):
                raise Unavailable("a refused change could not be rolled back alone")
            statements = [statement for each in group for statement in each.held_back]
            await run_in_transaction(self._raw, [*statements, ("COMMIT", ())])
        except Exception as error:
            with suppress(Exception):
                await self._raw.rollback()
            return error
        return None


def _resolve(futures: list[asyncio.Future[None]], error: Exception | None = None) -> None:
    for future in futures:
        if future.done():
            continue
        if error:
            future.set_exception(error)
        else:
            future.set_result(None)
