"""The messages for each kind of act in the history. `{who}` stands for who it was done to."""

from typing import NamedTuple

_ASK_FOR_DELETION = "To remove the character, use /character delete."
_SEAT_YOURSELF = "Use /character switch, /table join or /table leave."


class Words(NamedTuple):
    in_log: str
    latest: str  # For “Your latest act here: …”.
    undone: str = ""
    instead: str = ""  # What to do about one that cannot be undone.


_ACTS = {
    "roll": Words("Rolled", "rolling {who}", "Undid the making of {who}", _ASK_FOR_DELETION),
    "enter": Words("Entered", "making {who}", "Undid the making of {who}", _ASK_FOR_DELETION),
    "import": Words("Imported", "importing {who}", "Undid the import of {who}", _ASK_FOR_DELETION),
    "approve": Words("Approved", "approving {who}", instead=_ASK_FOR_DELETION),
    "rename": Words("Renamed", "renaming {who}", "Undid the renaming of {who}"),
    "delete": Words("Deleted", "deleting {who}", "Undid the deletion of {who}", "Use /character restore."),
    "restore": Words("Restored", "restoring {who}", instead=_ASK_FOR_DELETION),
    "edit": Words("Edited", "editing {who}", "Undid the edit to {who}"),
    "train": Words(
        "Trained", "training {who}", "Undid the training of {who}", "A referee can use /character edit."
    ),
    "reroll": Words("Rerolled", "rerolling {who}", instead="A referee can set scores with /character edit."),
    "arrange": Words(
        "Arranged", "arranging {who}", instead="Press Arrange on their /sheet to change it back."
    ),
    "notes": Words("Notes changed", "changing the notes on {who}", "Undid the change to the notes on {who}"),
    "item-add": Words("Added", "adding gear to {who}", "Undid the addition to {who}"),
    "item-drop": Words("Dropped", "dropping gear from {who}", "Undid the drop from {who}"),
    "item-wear": Words(
        "Armour changed", "changing the armour of {who}", "Undid the change of armour on {who}"
    ),
    "give": Words("Given", "a gift between {who}", "Undid the gift"),
    "track": Words("Tracked", "moving a counter on {who}", "Undid the change of counter on {who}"),
    "list-save": Words("Saved", "saving a list", "Undid the saving of the list"),
    "list-delete": Words("Deleted", "deleting a list", "Undid the deletion of the list"),
    "damage": Words("Damaged", "damage to {who}", "Undid the damage to {who}"),
    "attack": Words("Attack applied", "an attack on {who}", "Undid the attack on {who}"),
    "check": Words("After a check", "a check by {who}", "Undid what came of the check by {who}"),
    "overdue": Words("Changed", "a change to {who}"),
    "do": Words("Action taken", "an action by {who}", "Undid the action by {who}"),
    "heal": Words("Healed", "healing {who}", "Undid the healing of {who}"),
    "kill": Words("Killed", "killing {who}", "Undid the killing of {who}"),
    "revive": Words("Revived", "reviving {who}", "Undid the revival of {who}"),
    "condition": Words(
        "Condition changed", "a change of condition on {who}", "Undid the change of condition on {who}"
    ),
    "round": Words("A round passed", "ending a round", "Undid the end of the round"),
    "away": Words("Marked", "marking {who} away or back", "Undid marking {who} away or back"),
    "switch": Words("Switched", "switching to {who}", instead=_SEAT_YOURSELF),
    "join": Words("Joined", "joining the table with {who}", instead=_SEAT_YOURSELF),
    "leave": Words("Left", "leaving the table with {who}", instead=_SEAT_YOURSELF),
    "make-way": Words("Replaced", "replacing {who}"),
    "close": Words("Table closed", "closing a table", instead="Use /table open, and have its players join."),
    "undo": Words("Undo", "an Undo"),
    "upgrade": Words("Game updated", "updating a game"),
    "appear": Words("Appeared", "bringing {who} into play"),
    "turn": Words("", "ending a turn", "Undid the end of the turn"),
    "back": Words("", "going back a turn", instead="Press Next to go on."),
    "fight-start": Words("", "starting a fight", "Undid the start of the fight"),
    "fight-add": Words("", "adding to a fight", "Undid the addition to the fight"),
    "fight-remove": Words("", "taking someone out of a fight", "Undid the removal from the fight"),
    "fight-move": Words("", "moving someone in a fight", "Undid the move in the order"),
    "fight-end": Words("", "ending a fight", "Undid the end of the fight"),
}


def words(action: str) -> Words:
    """An act with no words of its own is recorded as its command, such as /settings."""
    return Words(action, action, "Undid the change to {who}") if action.startswith("/") else _ACTS[action]
