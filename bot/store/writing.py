"""Writes characters and their events. The import rules keep this to bot.play.history."""

from bot.store.events import Event, encode
from bot.store.servers import Store, to_json
from rules.names import bare
from rules.sheets.character import Character

# Every search asks for the deleted or for the rest, so none finds a stash.
_NOT_A_CHARACTER = 2


async def save_character(store: Store, character: Character, before: Character) -> None:
    moving = to_json(character.sheet), character.changes, character.edition
    # Setting an indexed column rewrites its indexes, even if the value is the same.
    if before.changes and _place(character) == _place(before) and character.origin is before.origin:
        sql = "UPDATE characters SET sheet = $3, changes = $4, edition = $5 WHERE server = $1 AND id = $2"
        await store.run(sql, character.id, *moving)
        return
    await store.run(
        """INSERT INTO characters (server, id, system, player, name_key, origin, sheet, changes, edition,
            name, seat, approved_at, active, away, pending, unseen, deleted, conditioned, fresh, weapon)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
        ON CONFLICT (server, id) DO UPDATE SET name_key = $5, origin = $6, sheet = $7, changes = $8,
            edition = $9, name = $10, seat = $11, approved_at = $12, active = $13, away = $14, pending = $15,
            unseen = $16, deleted = $17, conditioned = $18, fresh = $19, weapon = $20""",
        *(
            character.id,
            character.system.key,
            character.player,
            bare(character.name),
            to_json(character.origin),
        ),
        *moving,
        *_place(character),
    )


def _place(one: Character) -> tuple[object, ...]:
    deleted = _NOT_A_CHARACTER if one.is_stash else one.deleted
    flags = (one.active, one.away, one.pending, one.unseen, deleted, one.conditioned, one.fresh)
    return one.name, one.table, one.approved_at, *map(int, flags), one.weapon


async def add_event(store: Store, event: Event) -> None:
    await store.run(
        """INSERT INTO events VALUES ($1, (SELECT COALESCE(MAX(number), 0) + 1 FROM events WHERE server = $1),
            $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)""",
        event.interaction,
        event.subject,
        event.version,
        event.actor,
        event.table,
        event.channel,
        event.at,
        event.action,
        event.reason,
        int(event.undo),
        int(event.status),
        int(event.secret),
        encode(event.effects),
        encode(event.facts),
        event.checkpoint and to_json(event.checkpoint),
    )
