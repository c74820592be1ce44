"""The history: what each person did, and to whom. The log and Undo both read this one table."""

import zlib
from collections.abc import Sequence
from enum import IntEnum
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from bot.store.database import Row
from bot.store.directory import LISTED_COLUMNS, Listed
from bot.store.servers import Store, to_json
from rules.errors import Refusal
from rules.games.system import System
from rules.sheets.effects import Effect
from rules.sheets.facts import Fact, ListChanged
from rules.sheets.replay import Checkpoint


class Undo(IntEnum):
    """Who may take an event back. A referee of its character always may, unless nobody can."""

    NOBODY = 0
    REFEREE = 1
    WOUNDER = 2  # Also whoever made it, while they may still wound the character.
    PLAYER = 3  # Also whoever made it, while they run the character.
    GIVER = 4  # Also whoever made it, if they could still give from the same character.
    OWNER = 5  # Also whoever made it, while they own the character.


class Status(IntEnum):
    STANDS = 0
    PASSED_OVER = 1  # It stands, and /undo goes by it: it was named once, or it was no act of its own.
    UNDONE = 2


class Event(Struct, frozen=True):
    interaction: int
    subject: int | None  # None for an act that is not to one character, such as a turn.
    version: int | None  # How many events the subject had before.
    actor: int | None  # None for the bot itself, and once that person has erased their data.
    table: int | None  # Where it was done.
    channel: int | None
    at: int
    action: str
    reason: str
    undo: Undo
    status: Status
    secret: bool  # Only the subject's referees may know of it.
    effects: Sequence[Effect]
    facts: Sequence[Fact]
    checkpoint: Checkpoint | None
    number: int = 0  # Its place in the server's history, given when it is saved.


class LogLine(NamedTuple):
    """An event, with what it takes to word it for one reader."""

    event: Event
    name: str
    system: System | None
    readable: bool  # The reader may see the character's numbers.


class Overtaken(Refusal):
    """A later change could not have happened without the one to be taken back."""

    def __init__(self, later: LogLine) -> None:
        super().__init__(f"A later change to {later.name} depends on that one. /log shows it.")
        self.later = later


def _kinds_of(base: type[object]) -> list[type]:
    return [kind for child in base.__subclasses__() for kind in (child, *_kinds_of(child))]


def _list_decoder(base: type[object]) -> Any:
    return msgspec.msgpack.Decoder(list[reduce(or_, _kinds_of(base))]).decode  # type: ignore[misc]


# MessagePack, because JSON would take a hit past 250 bytes.
encode = msgspec.msgpack.encode
decode_effects, decode_facts = _list_decoder(Effect), _list_decoder(Fact)
_decode_checkpoint = msgspec.json.Decoder(Checkpoint).decode
_COLUMNS = """interaction, subject, version, actor, place, channel, at, action, reason, undo, status, secret,
    effects, facts, checkpoint, number"""
_WIDTH = len(Event.__struct_fields__)


def _event(row: Row) -> Event:
    interaction, subject, version, actor, table, channel, at, action, reason, *rest = row
    undo, status, secret, effects, facts, checkpoint, number = rest
    return Event(
        *(interaction, subject, version, actor, table, channel, at, action, reason),
        *(Undo(undo), Status(status), bool(secret), decode_effects(effects), decode_facts(facts)),
        *(checkpoint and _decode_checkpoint(checkpoint), number),
    )


async def _select(store: Store, rest: str, *arguments: object) -> list[Event]:
    return list(map(_event, await store.run(f"SELECT {_COLUMNS} FROM events WHERE {rest}", *arguments)))


async def of_interaction(store: Store, interaction: int) -> list[Event]:
    # The + keeps SQLite on the index of interactions, and off the one that lists a whole server.
    return await _select(store, "+server = $1 AND interaction = $2 ORDER BY +number", interaction)


async def latest_act(store: Store, actor: int, table: int | None, channel: int) -> int | None:
    """The interaction that /undo means: at this table, or in this channel before its table came or went."""
    rows = await store.run(
        f"""SELECT interaction FROM events
        WHERE server = $1 AND actor = $2 AND status = {Status.STANDS:d}
            AND (COALESCE(place, 0) = $3 OR channel = $4)
        ORDER BY number DESC LIMIT 1""",
        actor,
        table or 0,
        channel,
    )
    return rows[0][0] if rows else None


async def since_checkpoint(store: Store, subject: int, version: int) -> list[Event]:
    """A character's events in order, from the last checkpoint that is not after this version."""
    return await _select(
        store,
        """server = $1 AND subject = $2 AND version >= (
            SELECT version FROM events
            WHERE server = $1 AND subject = $2 AND version <= $3 AND checkpoint IS NOT NULL
            ORDER BY version DESC LIMIT 1)
        ORDER BY version""",
        subject,
        version,
    )


async def mark(store: Store, event: Event, status: Status) -> None:
    await store.run(
        "UPDATE events SET status = $3 WHERE server = $1 AND number = $2", event.number, int(status)
    )


async def move_checkpoint(store: Store, event: Event, checkpoint: Checkpoint) -> None:
    sql = "UPDATE events SET checkpoint = $3 WHERE server = $1 AND number = $2"
    await store.run(sql, event.number, to_json(checkpoint))


async def newest(
    store: Store, subject: int | None, before: Event | None, most: int
) -> list[tuple[Event, Listed]]:
    """Changes to one character or to all, newest first, each with its character as they are now."""
    order, start = ("version", before and before.version) if subject else ("number", before and before.number)
    rows = await store.run(
        f"""SELECT {_COLUMNS}, {LISTED_COLUMNS}
        FROM events LEFT JOIN characters ON characters.server = $1 AND id = subject
        WHERE events.server = $1 AND {order} < $2
            AND NOT EXISTS (SELECT 1 FROM deletions WHERE deletions.id = player)
            AND {"subject = $4" if subject else "(subject IS NOT NULL OR action LIKE 'list-%')"}
        ORDER BY {order} DESC LIMIT $3""",
        2**62 if start is None else start,
        most,
        *([subject] if subject else []),
    )
    found = [(_event(row[:_WIDTH]), Listed(*row[_WIDTH:])) for row in map(tuple, rows)]
    return [(event, listed if event.subject else _as_listed(event)) for event, listed in found]


def _as_listed(event: Event) -> Listed:
    """A list is in the log as an unseen NPC would be: for its table's referees alone."""
    name = next(fact.name for fact in event.facts if isinstance(fact, ListChanged))
    return Listed(-zlib.crc32(name.encode()), name, "", None, event.table, True, "")
