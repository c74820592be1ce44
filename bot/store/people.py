"""What players and referees are called. The bot cannot list members, so it notes those who use it."""

from collections.abc import Iterable

from bot.store.servers import Store, marks
from rules.names import bare

# Someone who has only rolled dice leaves no name behind.
_HAS_PLAYED = """EXISTS (SELECT 1 FROM characters WHERE player = $2 AND server = $1)
    OR EXISTS (SELECT 1 FROM events WHERE actor = $2 AND server = $1)"""


async def remember(store: Store, person: int, name: str, *, only_if_known: bool = False) -> None:
    await store.run(
        f"""INSERT INTO people SELECT id, CAST($2 AS BIGINT), $3, $4 FROM servers
        WHERE id = $1 AND ({_HAS_PLAYED if only_if_known else "1 = 1"})
        ON CONFLICT (server, id) DO UPDATE SET name = $3, name_key = $4""",
        person,
        name,
        bare(name),
    )


async def names(store: Store, people: Iterable[int]) -> dict[int, str]:
    wanted = set(people)
    sql = f"SELECT id, name FROM people WHERE server = $1 AND id IN ({marks(wanted)})"
    return await store.pairs(sql, *wanted) if wanted else {}


async def called(store: Store, name: str) -> list[int]:
    rows = await store.run("SELECT id FROM people WHERE server = $1 AND name_key = $2", bare(name))
    return [person for (person,) in rows]
