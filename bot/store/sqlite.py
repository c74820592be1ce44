"""SQLite: one writer behind a lock, and a separate reader that never waits for it."""

import asyncio
import logging
import os
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import cast

import aiosqlite

from bot.errors import HostError
from bot.store import schema
from bot.store.database import PATIENCE, Queries, Row, Unavailable, Unconfirmed

log = logging.getLogger(__name__)

# After these, SQLite knows that a commit did not happen.
_CLEAN_FAILURES = ("SQLITE_FULL", "SQLITE_BUSY", "SQLITE_IOERR_WRITE")


@lru_cache(maxsize=256)
def _numbered(sql: str) -> str:
    return sql.replace("$", "?")


class _Connection:
    def __init__(self, raw: aiosqlite.Connection) -> None:
        self.raw = raw

    async def run(self, sql: str, *arguments: object) -> Sequence[Row]:
        try:
            return cast(Sequence[Row], await self.raw.execute_fetchall(_numbered(sql), arguments))
        except sqlite3.OperationalError as error:
            raise Unavailable(str(error)) from error

    async def run_many(self, sql: str, rows: Sequence[Row]) -> None:
        try:
            await self.raw.executemany(_numbered(sql), rows)
        except sqlite3.OperationalError as error:
            raise Unavailable(str(error)) from error


class SQLite:
    def __init__(self, path: Path, writer: _Connection, reader: _Connection) -> None:
        self.location, self.reader = str(path), reader
        self._path, self._writer = path, writer
        self._turn = asyncio.Lock()

    @classmethod
    async def open(cls, path: Path, migrations: Sequence[str] = schema.MIGRATIONS) -> "SQLite":
        try:
            async with AsyncExitStack() as on_failure:
                version = await _inspect(path, migrations)
                connections = [await on_failure.enter_async_context(_connect(path)) for _ in range(2)]
                database = cls(path, *map(_Connection, connections))
                await database._prepare(version, migrations)
                on_failure.pop_all()
        except (OSError, sqlite3.Error, Unavailable, Unconfirmed) as error:
            raise HostError(f"Cannot use {path}: {error}. Check the path, its owner and the disk.") from None
        return database

    async def _prepare(self, version: int, migrations: Sequence[str]) -> None:
        for pragma in (
            "journal_mode = WAL",
            "synchronous = FULL",
            "foreign_keys = ON",
            "secure_delete = FAST",
        ):
            await self._writer.run(f"PRAGMA {pragma}")
        await self.reader.run("PRAGMA query_only = ON")
        for number, migration in enumerate(migrations[version:], version + 1):
            if number > 1:
                copy = self._path.with_name(f"{self._path.name}.before-v{number}")
                await asyncio.to_thread(back_up, self._path, copy)
                log.info("Migrating the database to version %d. A copy is at %s", number, copy)
            async with self.transaction(0) as transaction:
                await schema.apply(transaction, number, migration, bytewise="")

    @asynccontextmanager
    async def transaction(self, server: int) -> AsyncIterator[Queries]:
        try:
            async with asyncio.timeout(PATIENCE):
                await self._turn.acquire()
        except TimeoutError:
            raise Unavailable("too many changes are waiting") from None
        try:
            await self._writer.run("BEGIN IMMEDIATE")
            yield self._writer
            await self._commit()
        except BaseException:
            with suppress(sqlite3.Error):
                await self._writer.raw.rollback()
            raise
        finally:
            self._turn.release()

    async def _commit(self) -> None:
        try:
            await self._writer.raw.commit()
        except sqlite3.Error as error:
            failure = Unavailable if error.sqlite_errorname.startswith(_CLEAN_FAILURES) else Unconfirmed
            raise failure(str(error)) from error

    async def close(self) -> None:
        await self.reader.raw.close()
        await self._writer.raw.close()


def back_up(path: Path, file: Path) -> None:
    """Copies one moment of the database, even while a bot writes. The file appears whole or not at all."""
    partial = file.with_name(f"{file.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=PATIENCE)) as source:
            source.execute("VACUUM INTO ?", [str(partial)])
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _connect(path: Path, mode: str = "rw") -> aiosqlite.Connection:
    return aiosqlite.connect(f"{path.as_uri()}?mode={mode}", uri=True, timeout=PATIENCE, isolation_level=None)


async def _inspect(path: Path, migrations: Sequence[str]) -> int:
    """Reads the version without writing, so that a file we refuse is left as it was."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        return 0
    # A crash while the file was first set up leaves a journal, which only a writer can roll back.
    async with _connect(path, "rw" if Path(f"{path}-journal").exists() else "ro") as raw:
        db = _Connection(raw)
        try:
            sound = (await db.run("PRAGMA quick_check(1)"))[0][0] == "ok"
        except sqlite3.DatabaseError:
            sound = False
        if not sound:
            raise HostError(f"{path} is damaged or not a database, and was left untouched. Restore a backup.")
        tables = [name for (name,) in await db.run("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return await schema.version(db, tables, str(path), migrations)
