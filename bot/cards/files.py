"""Uploads and rosters."""

from collections.abc import Sequence

from bot.cards.card import Button, Card, File, undo_button
from bot.cards.text import escape, plural
from rules.files.roster import Roster
from rules.names import listing, quoted
from rules.sheets.character import Character


def exported_roster(data: bytes, count: int, *, later: bool, more_after: int | None) -> Card:
    """A roster too large for one import comes in several files. `more_after` is the last id in this one."""
    lines = [f"Here is the roster, with {plural(count, 'character')}. It holds NPCs' numbers."]
    if later or more_after:
        lines = [f"Here is a part of the roster, with {plural(count, 'character')}. It holds NPCs' numbers."]
        lines.append("Each part is small enough to import." if more_after else "This is the last part.")
    controls = [Button("Next part", "roster", (more_after,), main=True)] if more_after else []
    return Card("", lines, controls=controls, private=True, file=File("roster.csv", data))


def imported_roster(roster: Roster, admitted: dict[int, Character], undo: int) -> Card:
    npcs = sum(one.npc for one in admitted.values())
    counts = f"{plural(len(admitted) - npcs, 'player character')} and {plural(npcs, 'NPC')}"
    numbered = [one for row, one in admitted.items() if one.name != roster.characters[row].name]
    exceptional = [one for one in admitted.values() if one.values.exceptional]
    worked_out, unknown = (
        list(map(quoted, each)) for each in (roster.worked_out_columns, roster.unread_columns)
    )
    remarks: dict[str, Sequence[object]] = {
        "Numbered, since the file has their names more than once: {}.": numbered,
        "Beyond what a player's character can have, so check for a slip: {}.": exceptional,
        "Added to the party's stash: {}.": roster.stash,
        "Rolled, since the file does not give it: {}.": roster.rolled,
        "Not read, since the game works it out: {}. For wounds, add “lost” to a pool's heading.": worked_out,
        "Not read, since the game has no such thing: {}.": unknown,
    }
    lines = [f"{counts}: {escape(listing(admitted.values()))}."]
    lines += [sentence.format(escape(listing(things))) for sentence, things in remarks.items() if things]
    return Card("Imported the roster", lines, controls=[undo_button(undo)], private=True)
