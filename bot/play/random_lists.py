"""Finding, saving and drawing from lists. A table's come first, then the server's, then the game's."""

import zlib
from collections.abc import Iterator, Sequence

from bot.play import finding, history
from bot.play.history import Act
from bot.play.scene import Scene
from bot.rights import Right
from bot.store import random_lists as stored
from bot.store.events import Event, Undo
from rules import allowance
from rules.errors import Refusal
from rules.lists import DEEPEST, Draw, RandomList, draw, read_list, references, written
from rules.names import fold, pick
from rules.sheets.facts import ListChanged

MOST_LISTS = 100
_STEPS_AN_ENTRY = 30
_NO_ROOM = f"There can be {MOST_LISTS} lists here. Make room with /list delete."


async def names(scene: Scene) -> dict[str, str]:
    """Of all that can be drawn from here, by folded name."""
    found = {key: one.name for key, one in (await finding.system(scene)).lists.items()}
    for table in dict.fromkeys([None, scene.table]):
        found |= await stored.names(scene.store, table)
    return dict(sorted(found.items()))


async def find(scene: Scene, typed: str) -> RandomList:
    known = await names(scene)
    return await _read(
        scene, pick(typed, known, "list", "" if known else "A referee makes one with /list save.")
    )


async def own(scene: Scene, name: str) -> RandomList | None:
    found = await stored.get(scene.store, scene.table, name)
    return read_list(*found) if found else None


async def require_readable(scene: Scene, one: RandomList) -> None:
    """A table's referee may draw from the server's lists, but only the server's referees read them."""
    if not await stored.get(scene.store, scene.table, one.name) and await stored.get(
        scene.store, None, one.name
    ):
        scene.asker.require(Right.SERVER_REFEREE)


async def draw_from(scene: Scene, first: RandomList) -> Draw:
    known, lists, latest = await names(scene), {fold(first.name): first}, [first]
    for _ in range(DEEPEST + 1):
        wanted = {fold(name) for one in latest for name in references(one)} & known.keys() - lists.keys()
        latest = [await _read(scene, known[key]) for key in wanted]
        lists |= {fold(one.name): one for one in latest}
    return draw(first, lists, scene.dice)


async def save(scene: Scene, one: RandomList) -> bool:
    """True if it replaced a list."""
    before = await stored.get(scene.store, scene.table, one.name)
    if not before:
        await _require_room(scene, scene.table)
    await _change(scene, "list-save", one.name, before, written(one))
    return before is not None


async def delete(scene: Scene, name: str) -> str:
    if not (before := await stored.get(scene.store, scene.table, name)):
        raise Refusal(
            f"{name} is the game's or the server's. Delete it from the game's file, or where it was saved."
        )
    await _change(scene, "list-delete", before.name, before, None)
    return before.name


async def require_unchanged(scene: Scene, made: Sequence[Event]) -> None:
    """Before an Undo."""
    for table, change in _changes(made):
        scene.asker.require_refereeing(table)
        now = await stored.get(scene.store, table, change.name)
        if _fingerprint(now.entries if now else None) != change.fingerprint:
            raise Refusal(
                f"The list {change.name} has been changed since. Undo that first, or /list save it."
            )
        if not now:
            await _require_room(scene, table)


async def restore(scene: Scene, made: Sequence[Event]) -> None:
    for table, change in _changes(made):
        await stored.put(scene.store, table, change.name, change.before)


async def _read(scene: Scene, name: str) -> RandomList:
    for table in dict.fromkeys([scene.table, None]):
        if found := await stored.get(scene.store, table, name):
            allowance.spend(
                allowance.STEPS, len(found.entries) // 4 + _STEPS_AN_ENTRY * found.entries.count("\n")
            )
            return read_list(*found)
    return (await finding.system(scene)).lists[fold(name)]


async def _change(
    scene: Scene, action: str, name: str, before: stored.Stored | None, after: str | None
) -> None:
    await stored.put(scene.store, scene.table, name, after)
    change = ListChanged(name, before.entries if before else None, _fingerprint(after))
    await history.note(scene, Act(action, Undo.REFEREE, private=True), change)


async def _require_room(scene: Scene, table: int | None) -> None:
    if len(await stored.names(scene.store, table)) >= MOST_LISTS:
        raise Refusal(_NO_ROOM)


def _changes(made: Sequence[Event]) -> Iterator[tuple[int | None, ListChanged]]:
    return ((event.table, fact) for event in made for fact in event.facts if isinstance(fact, ListChanged))


def _fingerprint(entries: str | None) -> int | None:
    return None if entries is None else zlib.crc32(entries.encode())
