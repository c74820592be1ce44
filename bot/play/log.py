"""The history as one reader may know it."""

from contextlib import suppress

from bot.play.scene import Scene
from bot.rights import Right
from bot.store import events, systems
from bot.store.events import LogLine
from rules import namesakes
from rules.errors import Refusal
from rules.messages import say
from rules.sheets.subject import Subject


async def read(scene: Scene, subject: Subject | None, skip: int, most: int) -> list[LogLine]:
    """Newest first."""
    found = await events.newest(scene.store, subject, scene.asker.name_groups, skip, most)
    characters = [one for event, one in found if not event.to_table]
    lines = []
    for event, one in found:
        game = None
        with suppress(Refusal):  # It has been removed, and its keys will have to do for names.
            game = await systems.get(scene.store, one.system)
        if event.to_table:  # Its secret events have been left out.
            lines.append(LogLine(event, _placed(scene, one.name, event.table), game, readable=True))
        else:
            alike = {each.id: each for each in characters if each.name == one.name}
            name = namesakes.labels(list(alike.values()))[one.id]
            lines.append(LogLine(event, name, game, scene.asker.may(Right.READ, one)))
    return lines


def _placed(scene: Scene, name: str, table: int | None) -> str:
    """Every table has a stash of the same name."""
    if table == scene.table:
        return name
    if table is None:
        return say("{name} (outside any table)", name=name)
    channel = scene.services.channel_name(table)
    return (
        say("{name} (in #{channel})", name=name, channel=channel)
        if channel
        else say("{name} (at another table)", name=name)
    )
