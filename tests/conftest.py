import gc
import logging
import os
import secrets

import asyncpg
import pytest
import simcord

from bot.store.engines import open_database
from tests.table import Table, check_limits


def pytest_collection_finish():
    """Otherwise the garbage collector spends much of the run looking through the collected tests."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
async def database_url(tmp_path):
    """A new SQLite file, or with TEST_POSTGRES_URL set, a new schema on that server."""
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        yield f"sqlite:///{tmp_path / 'game.db'}"
        return
    schema, connection = f"test_{secrets.token_hex(6)}", await asyncpg.connect(server)
    await connection.execute(f"CREATE SCHEMA {schema}")
    await connection.close()
    yield f"{server}{'&' if '?' in server else '?'}search_path={schema}"
    connection = await asyncpg.connect(server)
    await connection.execute(f"DROP SCHEMA {schema} CASCADE")
    await connection.close()


@pytest.fixture
async def database(database_url):
    opened = await open_database(database_url)
    yield opened
    await opened.close()


@pytest.fixture
async def table(database, caplog):
    """A server on simcord with a referee and three players, and the real bot behind it."""
    table = Table(database)
    env = simcord.Env(table.new_bot(), shard_count=1, settle_timeout=30)
    await env.start()
    yield table.open(env)
    await env.shutdown()
    env.raise_errors()
    check_limits(env.http_requests)  # With those that no command waited for, such as redrawn cards.
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors, errors[0].getMessage()
    assert not table.dice.left, "scripted dice were left over"


@pytest.fixture
async def vlobb(table):
    """The player of the rulebook's example character."""
    await table.players[0].create("Vlobb")
    return table.players[0]
