"""The history as one reader may know it."""

from collections.abc import AsyncIterator
from contextlib import suppress

from bot.play.scene import Scene
from bot.rights import Right
from bot.store import events, systems
from bot.store.directory import Listed
from bot.store.events import Event, LogLine
from rules import namesakes
from rules.errors import Refusal
from rules.sheets.facts import Renamed, Told

_BATCH = 200


async def read(scene: Scene, subject: int | None, skip: int, most: int) -> list[LogLine]:
    """Newest first."""
    asker, lines, named = scene.asker, list[LogLine](), list[Listed]()
    async for event, character, name in _backwards(scene, subject, min(skip + most, _BATCH)):
        readable = asker.may(Right.READ, character)
        seen = readable or (not event.secret and asker.reaches(event.table))
        if not (event.facts and seen and (character.player or asker.reaches(character.table))):
            continue
        if (skip := skip - 1) < 0:
            game = None
            with suppress(Refusal):  # It has been removed, and its keys will have to do for names.
                game = await systems.get(scene.store, character.system)
            lines.append(LogLine(event, name, game, readable))
            named.append(character._replace(name=name))
            if len(lines) == most:
                break
    marked = {
        one.name: namesakes.labels(list({each.id: each for each in named if each.name == one.name}.values()))
        for one in named
    }
    return [line._replace(name=marked[one.name][one.id]) for line, one in zip(lines, named, strict=True)]


async def _backwards(
    scene: Scene, subject: int | None, first: int
) -> AsyncIterator[tuple[Event, Listed, str]]:
    """Each event with its character, and the name that they had then."""
    names: dict[int, str] = {}
    batch = await events.newest(scene.store, subject, None, size := first)
    while batch:
        for event, character in batch:
            name = names.get(character.id, character.name)
            for fact in event.facts:
                if isinstance(fact, Renamed):
                    names[character.id] = fact.was
                elif isinstance(fact, Told):
                    name = fact.name
            yield event, character, name
        if len(batch) < size:
            return
        batch = await events.newest(scene.store, subject, batch[-1][0], size := _BATCH)
