"""The words for each kind of act in the history. `{}` stands for who it was done to."""

from typing import NamedTuple

_ASK_FOR_DELETION = "To remove the character, use /character delete."
_SEAT_YOURSELF = "Use /character switch, /table join or /table leave."


class Words(NamedTuple):
    in_log: str
    latest: str  # For “Your latest act here: …”.
    undone: str = ""
    instead: str = ""  # What to do about one that cannot be undone.


_ACTS = {
    "roll": Words("Rolled", "rolling {}", "Undid the making of {}", _ASK_FOR_DELETION),
    "enter": Words("Entered", "making {}", "Undid the making of {}", _ASK_FOR_DELETION),
    "import": Words("Imported", "importing {}", "Undid the import of {}", _ASK_FOR_DELETION),
    "approve": Words("Approved", "approving {}", instead=_ASK_FOR_DELETION),
    "rename": Words("Renamed", "renaming {}", "Undid the renaming of {}"),
    "delete": Words("Deleted", "deleting {}", "Undid the deletion of {}", "Use /character restore."),
    "restore": Words("Restored", "restoring {}", instead=_ASK_FOR_DELETION),
    "edit": Words("Edited", "editing {}", "Undid the edit to {}"),
    "train": Words(
        "Trained", "training {}", "Undid the training of {}", "A referee can use /character edit."
    ),
    "reroll": Words("Rerolled", "rerolling {}", instead="A referee can set scores with /character edit."),
    "arrange": Words("Arranged", "arranging {}", instead="Press Arrange on their /sheet to change it back."),
    "notes": Words("Notes changed", "changing the notes on {}", "Undid the change to the notes on {}"),
    "item-add": Words("Added", "adding gear to {}", "Undid the addition to {}"),
    "item-drop": Words("Dropped", "dropping gear from {}", "Undid the drop from {}"),
    "item-wear": Words("Armour changed", "changing the armour of {}", "Undid the change of armour on {}"),
    "give": Words("Given", "a gift between {}", "Undid the gift"),
    "track": Words("Tracked", "moving a counter on {}", "Undid the change of counter on {}"),
    "list-save": Words("Saved", "saving a list", "Undid the saving of the list"),
    "list-delete": Words("Deleted", "deleting a list", "Undid the deletion of the list"),
    "damage": Words("Damaged", "damage to {}", "Undid the damage to {}"),
    "attack": Words("Attack applied", "an attack on {}", "Undid the attack on {}"),
    "check": Words("After a check", "a check by {}", "Undid what came of the check by {}"),
    "overdue": Words("Changed", "a change to {}"),
    "do": Words("Action taken", "an action by {}", "Undid the action by {}"),
    "heal": Words("Healed", "healing {}", "Undid the healing of {}"),
    "kill": Words("Killed", "killing {}", "Undid the killing of {}"),
    "revive": Words("Revived", "reviving {}", "Undid the revival of {}"),
    "condition": Words(
        "Condition changed", "a change of condition on {}", "Undid the change of condition on {}"
    ),
    "round": Words("A round passed", "ending a round", "Undid the end of the round"),
    "away": Words("Marked", "marking {} away or back", "Undid marking {} away or back"),
    "switch": Words("Switched", "switching to {}", instead=_SEAT_YOURSELF),
    "join": Words("Joined", "joining the table with {}", instead=_SEAT_YOURSELF),
    "leave": Words("Left", "leaving the table with {}", instead=_SEAT_YOURSELF),
    "make-way": Words("Replaced", "replacing {}"),
    "close": Words("Table closed", "closing a table", instead="Use /table open, and have its players join."),
    "undo": Words("Undo", "an Undo"),
    "upgrade": Words("Game updated", "updating a game"),
    "appear": Words("Appeared", "bringing {} into play"),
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
    return Words(action, action, "Undid the change to {}") if action.startswith("/") else _ACTS[action]
