"""PostgreSQL, for several processes: a lock per server takes the place of SQLite's single writer."""

import asyncio
import logging
import os
import shutil
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast
from urllib.parse import unquote, urlsplit

import asyncpg
import platformdirs

from bot.errors import HostError
from bot.store import schema
from bot.store.database import PATIENCE, Row, Unavailable, Unconfirmed, Writes

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

log = logging.getLogger(__name__)

_CONNECTIONS = 10
_MIGRATION_LOCK = -1
_OUTAGES = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.ReadOnlySQLTransactionError,
)


class _Connection:
    def __init__(self, raw: "PoolConnectionProxy[asyncpg.Record]", patience: float) -> None:
        self.raw, self._patience = raw, patience

    async def run(self, sql: str, *arguments: object) -> Sequence[Row]:
        try:
            return cast(Sequence[Row], await self.raw.fetch(sql, *arguments, timeout=self._patience))
        except _OUTAGES as error:
            raise Unavailable(repr(error)) from error

    async def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        try:
            await self.raw.executemany(sql, rows, timeout=self._patience)
        except _OUTAGES as error:
            raise Unavailable(repr(error)) from error


class Postgres:
    def __init__(self, url: str, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self.location, self.reader = _location(url), self
        self._url, self._pool = url, pool
        # The pool hands connections out unfairly under load; a semaphore keeps arrivals in order.
        self._places = asyncio.Semaphore(_CONNECTIONS)

    @classmethod
    async def open(cls, url: str, migrations: Sequence[str] = schema.MIGRATIONS) -> "Postgres":
        try:
            pool = await asyncpg.create_pool(
                url, min_size=1, max_size=_CONNECTIONS, timeout=PATIENCE, reset=_keep
            )
        except ValueError:
            raise HostError(
                "DATABASE_URL cannot be read. Percent-encode any symbols in its password."
            ) from None
        except (*_OUTAGES, asyncpg.PostgresError) as error:
            raise HostError(f"Cannot connect to {_location(url)}: {error}. Check DATABASE_URL.") from None
        database = cls(url, pool)
        try:
            await database._migrate(migrations)
        except BaseException as error:
            pool.terminate()
            if isinstance(error, asyncpg.PostgresError | Unavailable | Unconfirmed):
                raise HostError(f"Cannot set up {database.location}: {error}. Check its owner.") from None
            raise
        return database

    async def _migrate(self, migrations: Sequence[str]) -> None:
        while True:
            async with self._transaction(_MIGRATION_LOCK, patience=3600) as transaction:
                tables = await transaction.run(
                    "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
                )
                version = await schema.version(
                    transaction, [row[0] for row in tables], self.location, migrations
                )
                if version == len(migrations):
                    return
                if version:
                    folder = platformdirs.user_data_path("tablekeeper", appauthor=False, ensure_exists=True)
                    copy = folder / f"postgresql.before-v{version + 1}.dump"
                    await asyncio.to_thread(back_up, self._url, copy)
                    log.info("Migrating the database to version %d. A copy is at %s", version + 1, copy)
                await schema.apply(transaction, version + 1, migrations[version], bytewise='COLLATE "C"')

    async def run(self, sql: str, *arguments: object) -> Sequence[Row]:
        async with self._connection(PATIENCE) as connection:
            return await connection.run(sql, *arguments)

    @asynccontextmanager
    async def transaction(self, server: int) -> AsyncIterator[Writes]:
        async with self._transaction(server, PATIENCE) as transaction:
            yield transaction

    @asynccontextmanager
    async def _transaction(self, lock: int, patience: float) -> AsyncIterator[Writes]:
        async with self._connection(patience) as connection:
            try:
                await connection.run("BEGIN ISOLATION LEVEL READ COMMITTED")
                await connection.run("SELECT pg_advisory_xact_lock($1)", lock)
                yield connection
            except BaseException:
                with suppress(Unavailable):
                    await connection.run("ROLLBACK")
                raise
            try:
                await connection.run("COMMIT")
            except Unavailable as error:
                raise Unconfirmed(str(error)) from error

    @asynccontextmanager
    async def _connection(self, patience: float) -> AsyncIterator[_Connection]:
        try:
            async with asyncio.timeout(PATIENCE):
                await self._places.acquire()
        except TimeoutError:
            raise Unavailable("too many queries are waiting") from None
        try:
            try:
                raw = await self._pool.acquire(timeout=PATIENCE)
            except (*_OUTAGES, asyncpg.PostgresError) as error:
                raise Unavailable(repr(error)) from error
            try:
                yield _Connection(raw, patience)
            finally:
                with suppress(*_OUTAGES):  # What was committed stays committed.
                    await self._pool.release(raw, timeout=PATIENCE)
        finally:
            self._places.release()

    async def close(self) -> None:
        self._pool.terminate()


def back_up(url: str, file: Path) -> None:
    if not (pg_dump := shutil.which("pg_dump")):
        raise HostError(
            "A copy of a PostgreSQL database needs pg_dump. Install PostgreSQL's client programs."
        )
    parts, partial = urlsplit(url), file.with_name(f"{file.name}.partial")
    # The password goes by the environment, since anyone can read a command line.
    environment = os.environ | ({"PGPASSWORD": unquote(parts.password)} if parts.password else {})
    address = url.replace(f":{parts.password}@", "@", 1)
    partial.touch(mode=0o600)
    command = [pg_dump, "--format=custom", "--no-owner", f"--file={partial}", f"--dbname={address}"]
    if (done := subprocess.run(command, env=environment, capture_output=True, text=True)).returncode:
        partial.unlink(missing_ok=True)
        raise HostError(f"pg_dump failed: {' '.join(done.stderr.split())}")
    partial.replace(file)


def _location(url: str) -> str:
    return "postgresql://" + url.partition("://")[2].rpartition("@")[2].partition("?")[0]


async def _keep(connection: object) -> None:
    """We leave no session state behind, so the pool's usual reset would be a wasted round trip."""
