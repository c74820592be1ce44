"""Attacks that have been rolled, kept so that Apply deals the very same damage."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

import msgspec

from bot.store.events import Event
from bot.store.servers import Store, to_json
from rules.rolls.strikes import Attack
from rules.sheets.character import Character

decode = msgspec.json.Decoder(Attack).decode


class AttackView(NamedTuple):
    """All that its card is drawn from."""

    identity: int
    attack: Attack
    present: Mapping[int, Character]
    changes: Sequence[Event]


async def get(store: Store, identity: int) -> Attack | None:
    rows = await store.run("SELECT state FROM attacks WHERE server = $1 AND id = $2", identity)
    return decode(rows[0][0]) if rows else None


async def save(store: Store, identity: int, attack: Attack, at: int) -> None:
    sql = "INSERT INTO attacks VALUES ($1, $2, $3, $4) ON CONFLICT (server, id) DO UPDATE SET state = $4"
    await store.run(sql, identity, at, to_json(attack))


async def any_since(store: Store, interaction: int, attackers: Container[int]) -> bool:
    """Discord's ids rise with time."""
    rows = await store.run(
        "SELECT state FROM attacks WHERE server = $1 AND id > $2 ORDER BY id LIMIT 50", interaction
    )
    return any(strike.attacker in attackers for (state,) in rows for strike in decode(state).strikes)
