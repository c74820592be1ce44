"""Everything that is kept. One set of queries serves SQLite and PostgreSQL."""

from importlib.util import find_spec
from pathlib import Path

from bot.errors import HostError
from bot.store.database import Database
from bot.store.sqlite import SQLite

_SQLITE = "sqlite:///"


def sqlite_path(url: str) -> Path | None:
    return Path(url.removeprefix(_SQLITE)).expanduser().resolve() if url.startswith(_SQLITE) else None


async def open_database(url: str) -> Database:
    """Connects, and creates or migrates the schema."""
    if path := sqlite_path(url):
        return await SQLite.open(path)
    require_postgres(url)
    from bot.store.postgres import Postgres

    return await Postgres.open(url)


def require_postgres(url: str) -> None:
    if not url.startswith(("postgresql://", "postgres://")):
        raise HostError("A database is given as sqlite:///path/to/file.db or postgresql://user@host/name.")
    if not find_spec("asyncpg"):
        raise HostError('PostgreSQL needs asyncpg. In the project\'s folder, run: pip install ".[postgres]"')
