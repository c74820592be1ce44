"""The log of changes."""

from collections.abc import Sequence

from bot.cards.card import Button, Card
from bot.cards.text import bold, clip, dotted, escape, mention
from bot.store.events import LogLine

LINES = 8
_ROOM = 300
_VERBS = {
    "roll": "rolled",
    "enter": "entered",
    "import": "imported",
    "approve": "approved",
    "rename": "renamed",
    "delete": "deleted",
    "restore": "restored",
    "edit": "edited",
    "train": "trained",
    "damage": "damaged",
    "heal": "healed",
    "kill": "killed",
    "revive": "revived",
    "condition": "changed conditions on",
    "round": "ended a round for",
    "undo": "undid a change to",
    "upgrade": "updated the game of",
}


def log_card(found: Sequence[LogLine], name: str | None, subject: int, page: int) -> Card:
    """`found` holds one line more than a page if there are older ones."""
    lines = [_entry(line) for line in found[:LINES]] or ["Nothing has happened yet."]
    controls = [Button("Newer", "log", (subject, page - 1))] if page else []
    controls += [Button("Older", "log", (subject, page + 1))] if len(found) > LINES else []
    return Card(f"Log of {name}" if name else "Log", lines, controls=controls, private=True)


def _entry(line: LogLine) -> str:
    actor = mention(line.actor) if line.actor else "Someone"
    head = dotted(
        f"{actor} {_VERBS[line.action]} {bold(line.name)} <t:{line.at}:R>", "*undone*" if line.undone else ""
    )
    detail = "" if line.action == "delete" else clip(line.detail, _ROOM)
    body = dotted(detail, line.reason and f"“{escape(line.reason)}”")
    return f"{head}\n> {body}" if body else head
