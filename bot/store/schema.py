"""The tables, as a list of migrations. A released migration is never edited; add another."""

import sqlite3
from collections.abc import Iterator, Sequence

from bot.errors import HostError
from bot.store import version_2, version_3
from bot.store.database import MigrationStep, Queries, Writes

# SQL, or several steps that are SQL or Python.
Migration = str | Sequence[MigrationStep]

# {bytewise} makes PostgreSQL order text as SQLite does, which prefix searches rely on.
MIGRATIONS: Sequence[Migration] = (
    """
    CREATE TABLE servers (
        id BIGINT PRIMARY KEY,
        application BIGINT NOT NULL,
        removed_at BIGINT,
        settings TEXT NOT NULL
    );
    CREATE TABLE systems (
        server BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
        id TEXT NOT NULL,
        source TEXT NOT NULL,
        PRIMARY KEY (server, id)
    );
    CREATE TABLE characters (
        server BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
        id BIGINT NOT NULL,
        name TEXT NOT NULL,
        name_key TEXT {bytewise} NOT NULL,
        system TEXT NOT NULL,
        player BIGINT,
        seat BIGINT,
        active SMALLINT NOT NULL,
        away SMALLINT NOT NULL,
        pending SMALLINT NOT NULL,
        hidden SMALLINT NOT NULL,
        deleted SMALLINT NOT NULL,
        sheet TEXT NOT NULL,
        origin TEXT NOT NULL,
        PRIMARY KEY (server, id)
    );
    CREATE UNIQUE INDEX characters_by_name ON characters (server, name_key) WHERE deleted = 0;
    CREATE UNIQUE INDEX one_active_character ON characters (server, player) WHERE active = 1;
    CREATE INDEX characters_by_player ON characters (player, server);
    CREATE TABLE events (
        server BIGINT NOT NULL,
        number BIGINT NOT NULL,
        interaction BIGINT NOT NULL,
        subject BIGINT NOT NULL,
        actor BIGINT,
        at BIGINT NOT NULL,
        action TEXT NOT NULL,
        reason TEXT NOT NULL,
        detail TEXT NOT NULL,
        public_detail TEXT,
        before TEXT NOT NULL,
        after TEXT NOT NULL,
        undo TEXT NOT NULL,
        PRIMARY KEY (server, number),
        UNIQUE (interaction, subject),
        FOREIGN KEY (server, subject) REFERENCES characters ON DELETE CASCADE
    );
    CREATE INDEX events_by_subject ON events (server, subject, number);
    CREATE INDEX events_by_actor ON events (actor, server, number);
    CREATE TABLE receipts (
        interaction BIGINT PRIMARY KEY,
        server BIGINT NOT NULL,
        actor BIGINT NOT NULL,
        at BIGINT NOT NULL,
        untold TEXT
    );
    CREATE INDEX untold_receipts ON receipts (server, actor, interaction) WHERE untold IS NOT NULL;
    CREATE INDEX receipts_by_actor ON receipts (actor);
    CREATE TABLE macros (
        server BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
        player BIGINT NOT NULL,
        name TEXT {bytewise} NOT NULL,
        expression TEXT NOT NULL,
        PRIMARY KEY (server, player, name)
    );
    CREATE INDEX macros_by_player ON macros (player);
    CREATE TABLE fights (
        server BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
        channel BIGINT NOT NULL,
        state TEXT NOT NULL,
        PRIMARY KEY (server, channel)
    );
    CREATE TABLE calls (
        server BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
        id BIGINT NOT NULL,
        at BIGINT NOT NULL,
        state TEXT NOT NULL,
        PRIMARY KEY (server, id)
    );
    CREATE TABLE aftermaths (
        server BIGINT NOT NULL REFERENCES servers ON DELETE CASCADE,
        id BIGINT NOT NULL,
        at BIGINT NOT NULL,
        fallen TEXT NOT NULL,
        PRIMARY KEY (server, id)
    );
    CREATE TABLE secret_rolls (
        id BIGINT PRIMARY KEY,
        server BIGINT NOT NULL,
        roller BIGINT NOT NULL,
        at BIGINT NOT NULL,
        subject BIGINT,
        card TEXT
    );
    CREATE INDEX secret_rolls_by_roller ON secret_rolls (roller, server, at)
    """,
    version_2.STEPS,
    version_3.STEPS,
)

# Parents first, each with its primary key. `migrations` and `claims` are not data, so are never copied.
TABLES = {
    "servers": ("id",),
    "systems": ("server", "id"),
    "characters": ("server", "id"),
    "table_sheets": ("server", "id"),
    "events": ("server", "number"),
    "people": ("server", "id"),
    "receipts": ("interaction",),
    "macros": ("server", "player", "name"),
    "fights": ("server", "channel"),
    "fight_cards": ("server", "channel"),
    "rolls": ("server", "card", "place"),
    "questions": ("server", "id"),
    "deletions": ("id",),
}


class NotOurs(HostError):
    pass


async def version(db: Queries, tables: Sequence[str], location: str, migrations: Sequence[Migration]) -> int:
    """The schema's version, given the names of the database's tables. Changes nothing."""
    if not tables:
        return 0
    if "migrations" not in tables or "characters" not in tables:
        raise NotOurs(f"{location} holds another program's data. Point DATABASE_URL at a new database.")
    found: int = (await db.run("SELECT MAX(version) FROM migrations"))[0][0] or 0
    require_known(found, location, migrations)
    return found


def require_known(version: int, location: str, migrations: Sequence[Migration]) -> None:
    if version > len(migrations):
        raise HostError(f"{location} is from a newer Tablekeeper, and was left untouched. Upgrade the bot.")


async def apply(transaction: Writes, number: int, migration: Migration, *, bytewise: str) -> None:
    """Runs a migration and records it, in the caller's transaction."""
    await transaction.run("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)")
    if await transaction.run("INSERT INTO migrations VALUES ($1) ON CONFLICT DO NOTHING RETURNING 1", number):
        for step in [migration] if isinstance(migration, str) else migration:
            if isinstance(step, str):
                for statement in _statements(step.replace("{bytewise}", bytewise)):
                    await transaction.run(statement)
            else:
                await step(transaction)


def _statements(script: str) -> Iterator[str]:
    """Split at each semicolon that is not inside quotes."""
    statement = ""
    for piece in script.rstrip("; \n").split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement.removesuffix(";")
            statement = ""
    if statement:  # A quote was left open, which the database will report.
        yield statement
