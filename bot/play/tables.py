"""Closing a table, and forgetting a channel that is gone."""

from bot.play import history, upgrading
from bot.play.history import Act, Plan
from bot.play.scene import Caller, Scene, Services
from bot.rights import Right
from bot.store import characters, fights
from rules.sheets.making import placing


async def fights_at(scene: Scene, channel: int) -> list[int]:
    """The channels of the fights that are in this one, or at its table."""
    return [
        place for place, one in (await fights.every(scene.store)).items() if channel in (place, one.table)
    ]


async def clear(scene: Scene, channel: int) -> None:
    """Ends the fights in the channel or at its table, and closes the table. Every character is kept."""
    store = scene.store
    for place in await fights_at(scene, channel):
        await fights.end(store, place)
        scene.trail.fights.add(place)
    if channel in store.settings.tables:
        # Its NPCs pass to the server's referees, whose players have not met them.
        plans = [
            Plan(one, placing(one, table=None, hidden=one.npc))
            for one in await characters.at_table(store, channel)
        ]
        await history.commit(scene, Act("close", incidental=True), plans)
        await history.unseat_deleted_npcs(scene, channel)
        await store.change_settings(
            tables={key: table for key, table in store.settings.tables.items() if key != channel}
        )


async def forget(services: Services, server: int, channel: int) -> None:
    scene = Scene(services, Caller(server), Right.ANYONE)
    await upgrading.play(scene, lambda: clear(scene, channel), writes=True)
