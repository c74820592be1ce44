"""Finds one person's data on every server, and gives it as a download. No query reads more than a page."""

from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

import msgspec

from bot.store import calls, events, secret_rolls, servers, signed
from bot.store.database import Queries
from bot.store.pacing import Walk
from rules.sheets.effects import Effect
from rules.sheets.facts import Fact

Entries = AsyncIterator[Any]
InWords = Callable[[Sequence[Effect], Sequence[Fact]], str]

_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("sheet", "origin", "command"), msgspec.json.decode),
    **dict.fromkeys(("server", "id"), str),  # JSON readers round large numbers.
    "effects": events.decode_effects,
    "facts": events.decode_facts,
}
_NEXT_SERVER = """SELECT MIN(server) FROM (
    SELECT MIN(server) AS server FROM characters WHERE player = $1 AND server > $2
    UNION ALL SELECT MIN(server) FROM events WHERE actor = $1 AND server > $2
    UNION ALL SELECT MIN(server) FROM people WHERE id = $1 AND server > $2
    UNION ALL SELECT MIN(server) FROM macros WHERE player = $1 AND server > $2) AS each_table"""


async def servers_of(db: Queries, user: int) -> list[int]:
    """Where they have a character, a name or a saved roll, have acted, or may be named as a referee."""
    named = Walk("servers", f"settings LIKE '%{user:d}%'")
    found, last = {server async for server, is_named in named.rows(db) if is_named}, -1
    while (last := (await db.run(_NEXT_SERVER, user, last))[0][0]) is not None:
        found.add(last)
    return sorted(found)


def history_of(server: int, character: int, columns: str = "") -> Walk:
    return Walk("events", columns, ("version",), server=server, subject=character)


def secret_rolls_of(user: int, columns: str = "") -> Walk:
    return Walk("secret_rolls", columns, ("server", "at", "id"), roller=user)


async def download(db: Queries, user: int, in_words: InWords) -> AsyncIterator[bytes]:
    """A JSON object, a line at a time."""
    yield b'{\n  "user": "%d"' % user
    for section, entries in _sections(db, user, await servers_of(db, user), in_words).items():
        yield b',\n  "%s": [' % section.encode()
        separator = b"\n    "
        async for entry in entries:
            yield separator + msgspec.json.encode(entry)
            separator = b",\n    "
        yield b"\n  ]"
    yield b"\n}\n"


def _sections(db: Queries, user: int, places: Sequence[int], in_words: InWords) -> dict[str, Entries]:
    character = "server, id, name, system, active, deleted, sheet, origin"
    return {
        "characters": _entries(db, Walk("characters", character, player=user)),
        "names": _entries(db, Walk("people", "server, name", id=user)),
        "saved_rolls": _entries(db, Walk("macros", "server, name, expression", player=user)),
        "secret_rolls": _entries(db, secret_rolls_of(user, "server, at, card")),
        "waiting_rolls": _waiting_rolls(db, user, places),
        "written_at_tables": signed.written_by(db, user, places),
        "changes_to_your_characters": _changes(db, user, in_words),
        # An NPC's numbers and a blind result stay hidden here too, so these come without their detail.
        "changes_you_made": _entries(db, Walk("events", "server, at, action, reason", actor=user)),
        "open_questions": _entries(db, Walk("questions", "server, at, command", asker=user)),
        "recent_commands": _entries(db, Walk("receipts", "server, at", actor=user)),
        "referee_in": _refereeing(db, user, places),
        "called_checks": _called_checks(db, user, places),
    }


async def _entries(db: Queries, walk: Walk) -> Entries:
    keys = walk.columns.split(", ")
    async for row in walk.rows(db):
        cells = zip(keys, row[-len(keys) :], strict=True)
        yield {key: _READERS[key](cell) if key in _READERS else cell for key, cell in cells}


async def _changes(db: Queries, user: int, in_words: InWords) -> Entries:
    async for server, character in Walk("characters", player=user).rows(db):
        async for change in _entries(db, history_of(server, character, "at, action, effects, facts, reason")):
            change["detail"] = in_words(change["effects"], change.pop("facts"))
            yield {"server": str(server), "id": str(character), **change}


async def _waiting_rolls(db: Queries, user: int, places: Sequence[int]) -> Entries:
    """Their characters' checks that are kept for a second chance."""
    own = {tuple(row) async for row in Walk("characters", player=user).rows(db)}
    for server in places:
        kept = Walk(
            "secret_rolls", "subject, at, card", ("at", "id"), roller=secret_rolls.NOBODY, server=server
        )
        async for *_, subject, at, card in kept.rows(db):
            if card and (server, subject) in own:
                yield {"server": str(server), "id": str(subject), "at": at, "check": card}


async def _refereeing(db: Queries, user: int, places: Sequence[int]) -> Entries:
    for server in places:
        settings = (await servers.arrive(db, server)).store.settings
        if user in (*settings.referee_members, *(table.referee for table in settings.tables.values())):
            yield str(server)


async def _called_checks(db: Queries, user: int, places: Sequence[int]) -> Entries:
    for server in places:
        async for *_, state in Walk("calls", "state", server=server).rows(db):
            call = calls.decode(state)
            for one in (one for one in call.called if one.player == user):
                roll = None if call.blind else one.answer
                yield {"server": str(server), "check": call.title, "name": one.name, "roll": roll}
