"""The log of changes."""

from collections.abc import Sequence

from bot.cards.card import Button, Card
from bot.cards.text import bold, clip, dotted, escape, mention
from bot.store.events import LogLine

LINES = 8
_ROOM = 300
_VERBS = {
    "roll": "Rolled",
    "enter": "Entered",
    "import": "Imported",
    "approve": "Approved",
    "rename": "Renamed",
    "delete": "Deleted",
    "restore": "Restored",
    "edit": "Edited",
    "train": "Trained",
    "damage": "Damaged",
    "heal": "Healed",
    "kill": "Killed",
    "revive": "Revived",
    "condition": "Condition changed",
    "round": "Round ended",
    "undo": "Undo",
    "upgrade": "Game updated",
}


def log_card(found: Sequence[LogLine], name: str | None, subject: int, page: int) -> Card:
    """`found` holds one line more than a page if there are older ones."""
    lines = [_entry(line) for line in found[:LINES]] or ["Nothing has happened yet."]
    controls = [Button("Newer", "log", (subject, page - 1))] if page else []
    controls += [Button("Older", "log", (subject, page + 1))] if len(found) > LINES else []
    return Card(f"Log of {name}" if name else "Log", lines, controls=controls, private=True, unframed=True)


def _entry(line: LogLine) -> str:
    actor = f" by {mention(line.actor)}" if line.actor else ""
    what = dotted(bold(line.name), clip(line.detail, _ROOM), "*since undone*" if line.undone else "")
    why = line.reason and f"“{escape(line.reason)}”"
    return f"{what}\n-# {dotted(_VERBS[line.action] + actor, why, f'<t:{line.at}:f>')}"
