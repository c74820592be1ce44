"""What the queries need from a database."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

Row = Sequence[Any]

# How long a command waits for the database before its user is told that nothing was saved.
PATIENCE = 10


class DatabaseFailed(Exception):
    pass


class Unavailable(DatabaseFailed):
    """The database failed or kept us waiting too long. Nothing was saved."""


class Unconfirmed(DatabaseFailed):
    """The database failed during a commit, which may or may not have taken effect."""


class Queries(Protocol):
    async def run(self, sql: str, *arguments: object) -> Sequence[Row]:
        """Runs one statement, whose parameters are written $1, $2 and so on."""


class Writes(Queries, Protocol):
    async def run_many(self, sql: str, rows: Sequence[Row]) -> None: ...


MigrationStep = str | Callable[[Writes], Awaitable[None]]  # SQL or Python.


class Database(Protocol):
    @property
    def location(self) -> str:
        """Where the data is, without a password."""

    @property
    def reader(self) -> Queries: ...

    def transaction(self, server: int) -> AbstractAsyncContextManager[Writes]:
        """Commits on leaving, unless by an exception. One server's transactions run one at a time."""

    async def scrub(self) -> None:
        """Clears what has been deleted out of the database's files, as far as a client can."""

    async def close(self) -> None: ...
