"""Saved rolls, per player and server."""

from bot.store.servers import Store


async def of_player(store: Store, player: int) -> dict[str, str]:
    sql = "SELECT name, expression FROM macros WHERE server = $1 AND player = $2 ORDER BY name"
    return await store.pairs(sql, player)


async def save(store: Store, player: int, name: str, expression: str) -> None:
    await store.run(
        """INSERT INTO macros VALUES ($1, $2, $3, $4)
        ON CONFLICT (server, player, name) DO UPDATE SET expression = $4""",
        player,
        name,
        expression,
    )


async def delete(store: Store, player: int, name: str) -> None:
    await store.run("DELETE FROM macros WHERE server = $1 AND player = $2 AND name = $3", player, name)
