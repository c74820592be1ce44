"""One page of a list of characters. Only that page's are loaded."""

from collections.abc import Sequence

from bot.play import search
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import characters, directory
from bot.store.directory import Listed
from rules import namesakes
from rules.names import natural_order
from rules.sheets.listing import MOST_LISTED, PAGE, Listing


async def party(scene: Scene, page: int) -> Listing:
    return await _page(scene, await directory.party(scene.store, scene.table, MOST_LISTED + 1), page)


async def npcs(scene: Scene, page: int) -> Listing:
    found = search.known(scene, await directory.npcs(scene.store, scene.asker.name_groups, MOST_LISTED + 1))
    return await _page(scene, [npc for npc in found if scene.asker.may(Right.READ, npc)], page)


async def _page(scene: Scene, everyone: Sequence[Listed], wanted: int) -> Listing:
    ordered = sorted(everyone[:MOST_LISTED], key=lambda one: natural_order(one.name))
    pages = max(1, -(-len(ordered) // PAGE))
    number = min(wanted, pages - 1)
    shown = ordered[number * PAGE :][:PAGE]
    loaded, keys = (
        await characters.each_of(scene.store, [one.id for one in shown]),
        {one.key for one in shown},
    )
    names = namesakes.labels([one for one in ordered if one.key in keys])
    found = [loaded[one.id] for one in shown if one.id in loaded]
    return Listing(found, names, number, pages, cut=len(everyone) > MOST_LISTED)
