"""What only PostgreSQL does: connections that are lost, silent or scarce."""

import asyncio
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import pytest

from bot.errors import HostError
from bot.store import servers
from bot.store.database import Unavailable, Unconfirmed
from tests.bot.store.support import APPLICATION, add_server, needs_postgres, opened, server_ids
from tests.wire.waiting import PATIENCE

pytestmark = needs_postgres


class Cable:
    """Carries connections to the server, until told to lose what the server says."""

    def __init__(self):
        self.silent = False
        self.silent_after = None  # Bytes from the client.

    @asynccontextmanager
    async def to(self, url):
        parts, ends = urlsplit(url), []

        async def join(from_client, to_client):
            from_server, to_server = await asyncio.open_connection(parts.hostname, parts.port)
            ends.extend([to_client, to_server])
            await asyncio.gather(
                self._carry(from_client, to_server, True), self._carry(from_server, to_client, False)
            )

        listener = await asyncio.start_server(join, "127.0.0.1", 0)
        here = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        try:
            yield url.replace(f"{parts.hostname}:{parts.port}", here) + "&sslmode=disable"
        finally:
            for end in (listener, *ends):
                end.close()

    async def _carry(self, reader, writer, outward):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                self.silent |= bool(outward and self.silent_after and self.silent_after in data)
                if outward or not self.silent:
                    writer.write(data)
        writer.close()


@pytest.mark.parametrize(
    ("last_words", "error", "kept"),
    [(b"INSERT INTO servers", Unavailable, []), (b"COMMIT\0", Unconfirmed, [61])],
)
async def test_a_server_that_falls_silent_gives_the_true_answer_in_time(
    database, database_url, last_words, error, kept
):
    cable = Cable()
    async with cable.to(database_url) as url, opened(url, patience=2) as distant:
        cable.silent_after = last_words
        with pytest.raises(error):
            await asyncio.wait_for(add_server(distant, 61), PATIENCE)
        assert await server_ids(database) == kept
        cable.silent, cable.silent_after = False, None
        await add_server(distant, 61)
        assert await server_ids(database) == [61]


async def test_a_frozen_process_loses_its_lock_and_is_not_told_that_it_saved(database, database_url):
    async with opened(database_url, patience=1) as frozen:
        with pytest.raises((Unavailable, Unconfirmed)):
            async with frozen.transaction(62) as transaction:
                await servers.mark_present(transaction, 63, APPLICATION)
                await add_server(database, 62)
    assert await server_ids(database) == [62]


async def test_a_busy_server_does_not_take_every_connection(database):
    async with database.transaction(64):
        waiting = asyncio.gather(*(add_server(database, 64) for _ in range(30)))
        await asyncio.create_task(add_server(database, 65))
        assert await server_ids(database) == [65]
    await waiting


async def test_a_wrong_address_gets_one_line_without_the_password(database_url):
    parts = urlsplit(database_url)
    for url in ("nobody:hunter2@{}/none", "{}/none?user=nobody&password=a@hunter2"):
        with pytest.raises(
            HostError, match=r"^Cannot connect to postgresql://.*/none: .*DATABASE_URL\.$"
        ) as refusal:
            async with opened("postgresql://" + url.format(f"{parts.hostname}:{parts.port}")):
                pass
        assert "hunter2" not in str(refusal.value)
