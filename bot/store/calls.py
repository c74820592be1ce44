"""Checks that a referee has called for."""

import msgspec

from bot.store.servers import Store, to_json
from rules.rolls.calls import Call

decode = msgspec.json.Decoder(Call).decode


async def get(store: Store, identity: int) -> Call | None:
    rows = await store.run("SELECT state FROM calls WHERE server = $1 AND id = $2", identity)
    return decode(rows[0][0]) if rows else None


async def save(store: Store, identity: int, call: Call, at: int) -> None:
    sql = "INSERT INTO calls VALUES ($1, $2, $3, $4) ON CONFLICT (server, id) DO UPDATE SET state = $4"
    await store.run(sql, identity, at, to_json(call))
