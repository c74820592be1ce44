"""What belongs to a channel: its fight, and its table."""

from bot.store import characters, fights, servers
from bot.store.database import Database
from bot.store.servers import Store


async def clear(store: Store, channel: int) -> None:
    """Ends the fights in the channel or at its table, and closes the table. Every character is kept."""
    for place, fight in (await fights.every(store)).items():
        if channel in (place, fight.table):
            await fights.end(store, place)
    if channel in store.settings.tables:
        await characters.clear_table(store, channel)
        await store.change_settings(
            tables={key: table for key, table in store.settings.tables.items() if key != channel}
        )


async def forget(database: Database, server: int, channel: int) -> None:
    async with database.transaction(server) as transaction:
        await clear((await servers.arrive(transaction, server)).store, channel)
