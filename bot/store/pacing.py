"""Long work in small steps, so that nobody waits on it for long."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from bot.store.database import Database, Queries, Row, Writes
from bot.store.schema import TABLES
from bot.store.servers import marks

ROWS_AT_ONCE = 200
_LONGEST_PAUSE = 1


class Walk:
    """Goes through a table a page at a time. Each row is its primary key and then `columns`.

    An index must begin with the columns that are `equal` and go on with `order`, which by default is the rest
    of the primary key. `partial` is that index's own condition. Any other is the caller's to test, so that
    no page takes long to find.
    """

    def __init__(
        self, table: str, columns: str = "", order: Sequence[str] = (), partial: str = "TRUE", **equal: int
    ) -> None:
        self.table, self.columns, self.finished = table, columns, False
        self._order = order or [key for key in TABLES[table] if key not in equal]
        self._selected = ", ".join(filter(None, [*self._order, *TABLES[table], columns]))
        # Not parameters, for which PostgreSQL may plan as if every server were small.
        self._where = " AND ".join([partial, *(f"{column} = {value:d}" for column, value in equal.items())])
        self._after: Row = ()

    async def next_page(self, db: Queries, most: int = ROWS_AT_ONCE) -> list[Row]:
        order, width = ", ".join(self._order), len(self._order)
        where = f"{self._where} AND ({order}) > ({marks(self._after, 1)})" if self._after else self._where
        sql = f"SELECT {self._selected} FROM {self.table} WHERE {where} ORDER BY {order} LIMIT {most}"
        rows = [tuple(row) for row in await db.run(sql, *self._after)]
        self._after, self.finished = rows[-1][:width] if rows else (), len(rows) < most
        return [row[width:] for row in rows]

    async def rows(self, db: Queries) -> AsyncIterator[Row]:
        while not self.finished:
            for row in await self.next_page(db):
                yield row


class Pacer:
    """Runs transactions one at a time. After each, it leaves the database to others for as long again."""

    def __init__(self, database: Database, turn: asyncio.Lock | None = None) -> None:
        self.database, self._turn = database, turn or asyncio.Lock()

    @asynccontextmanager
    async def paced(self) -> AsyncIterator[None]:
        clock = asyncio.get_running_loop().time
        async with self._turn:
            began = clock()
            yield
            await asyncio.sleep(min(clock() - began, _LONGEST_PAUSE))

    @asynccontextmanager
    async def step(self, server: int) -> AsyncIterator[Writes]:
        async with self.paced(), self.database.transaction(server) as transaction:
            yield transaction

    async def delete(self, server: int, walk: Walk, only: Callable[..., object] = lambda *_: True) -> None:
        """Deletes the rows for whose `columns` the function `only` is true."""
        statement = f"DELETE FROM {walk.table}"
        await self._change(server, walk, statement, lambda *columns: () if only(*columns) else None)

    async def update(self, server: int, walk: Walk, changes: str, values: Callable[..., Row | None]) -> None:
        """`values` is given the walk's columns, and gives the parameters of `changes`, or else None."""
        await self._change(server, walk, f"UPDATE {walk.table} SET {changes}", values)

    async def _change(
        self, server: int, walk: Walk, statement: str, values: Callable[..., Row | None]
    ) -> None:
        keys = TABLES[walk.table]
        by_key = " AND ".join(f"{key} = ${n}" for n, key in enumerate(keys, statement.count("$") + 1))
        while not walk.finished:
            async with self.step(server) as transaction:
                changed = [
                    (*given, *row[: len(keys)])
                    for row in await walk.next_page(transaction)
                    if (given := values(*row[len(keys) :])) is not None
                ]
                if changed:
                    await transaction.run_many(f"{statement} WHERE {by_key}", changed)
