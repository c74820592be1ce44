"""The one record of a roll: a check, an answer to a call, a side of a contest, or an attack on one target.

Records are stored as JSON, so a released field keeps its name.
"""

from enum import Enum

from msgspec import Struct

from rules.dice import Roll, plain_dice
from rules.lists.drawing import Draw
from rules.lists.random_list import RandomList
from rules.rolls.advantage import Advantage
from rules.rolls.request import Request
from rules.rolls.results import CheckInputs, Result
from rules.rolls.weapons import Source

DAY = 24 * 60 * 60


class RollState(Enum):
    ASKED = "asked"  # Its player has yet to press Roll, or to pick a weapon.
    ROLLED = "rolled"  # It can still change, or something that it brings has yet to land.
    SETTLED = "settled"


class Audience(Enum):
    TABLE = "table"
    REFEREES = "referees"  # As for a blind call.
    MAKER = "maker"  # A secret roll.
    REVEALED = "revealed"  # A secret roll that the table has since been shown.


class DiceSum(Struct, frozen=True, array_like=True):
    formula: str
    faces: str
    added: int
    total: int

    @classmethod
    def of(cls, roll: Roll, total: int) -> "DiceSum":
        return cls(str(roll.expression), plain_dice(roll), total - roll.total, total)


class Summary(Struct, frozen=True, omit_defaults=True):
    """What a check came to. It can be shown whatever has become of the game's file."""

    trait: str
    dice: DiceSum
    unused: DiceSum | None = None  # The other roll, with advantage or disadvantage.
    named: tuple[tuple[str, str, int], ...] = ()  # Each named roll, with its faces and its total.
    modifiers: tuple[tuple[str, int], ...] = ()
    target: int | None = None
    margin: int | None = None
    outcome: str = ""
    success: bool | None = None

    @classmethod
    def of(cls, result: Result) -> "Summary":
        check, outcome = result.check, result.outcome
        named = (
            (name, plain_dice(one), result.changed.get(name, one.total)) for name, one in result.rolls.items()
        )
        return cls(
            check.trait.name,
            DiceSum.of(result.roll, result.total),
            result.unused and DiceSum.of(result.unused, result.unused_total),
            tuple(named),
            check.modifiers,
            check.target,
            result.margin,
            outcome.name if outcome else "",
            outcome.success if outcome else None,
        )


class Purpose(Struct, frozen=True, omit_defaults=True, tag=str.lower):
    """What a roll is for."""


class OwnCheck(Purpose, frozen=True):
    """From /check, or from an action."""


class Call(Purpose, frozen=True):
    title: str
    request: Request
    reason: str = ""
    modifier: int = 0
    advantage: Advantage | None = None


class Contest(Purpose, frozen=True):
    against: str = ""  # The opponent's ability, in a game where they do not roll.


class Terms(Struct, frozen=True, omit_defaults=True):
    """What was typed about an attack, apart from who and with what."""

    difficulty: str | None = None
    modifier: int = 0
    advantage: Advantage | None = None


class Attack(Purpose, frozen=True):
    terms: Terms
    weapon: str = ""  # Empty when unarmed.
    verb: str = ""
    hit: bool | None = None  # None when there was nothing to judge it by.
    graded: bool = False  # The game's outcomes say more than hit or miss.
    damage: DiceSum | None = None
    unused_damage: DiceSum | None = None
    lands: bool = False  # Once accepted, without a referee's Apply.
    applied: int | None = None  # The interaction that holds what it did.
    # To work the damage out again, with the same dice, after a second chance:
    source: Source = "hands"
    weapon_dice: str | None = None
    faces: tuple[tuple[int, int], ...] = ()  # Each after its number of sides.


class SecretDice(Purpose, frozen=True):
    """From /r."""

    rolls: tuple[tuple[str, int], ...]  # Each one's notation, and how many times it was rolled.
    meanings: dict[str, int | str]  # Of the scores and saved rolls that they name.
    faces: tuple[int, ...]
    comment: str
    by: str
    saved_as: str


class SecretDraw(Purpose, frozen=True):
    by: str
    source: RandomList  # Without its entries.
    drawn: Draw


class Worded(Purpose, frozen=True):
    """A secret roll or a referee's card from version 0.2, which kept only its words."""

    heading: str
    lines: list[str]
    tone: int
    footer: str


AnyPurpose = OwnCheck | Call | Contest | Attack | SecretDice | SecretDraw | Worded


class Participant(Struct, frozen=True, array_like=True):
    """A character in a roll."""

    id: int
    known_as: str = ""  # An NPC's name at the time, since players may not know a later one.


class RollRecord(Struct, frozen=True, omit_defaults=True):
    card: int  # The interaction that began it. Rolls that were asked for together share one.
    at: int
    purpose: AnyPurpose
    place: int = 0  # Among the rolls of its card.
    maker: int | None = None  # The member who asked for it.
    table: int | None = None
    roller: Participant | None = None
    opponent: Participant | None = None
    audience: Audience = Audience.TABLE
    state: RollState = RollState.ASKED
    summary: Summary | None = None
    inputs: CheckInputs | None = None
    action: str = ""  # The one whose check it is.
    chances: tuple[str, ...] = ()  # The second chances that were taken.
    acts: tuple[int, ...] = ()  # The interactions whose events came of it. Only a call's answer has several.
    open: bool = False  # To a second chance.
    paid: bool = False  # What it costs, whatever its result.
    to_follow: bool = False  # Its steps have yet to be run. Undo needs that noted even if it has none.
    owes: bool = False  # And its result has some.
    held: bool = False  # Whoever plays the roller has not seen it, so what it owes waits for a referee.
    discarded: bool = False
    undone: bool = False
    due: int | None = None  # When it is accepted if nobody has done so.
    said: tuple[str, ...] = ()  # By the game, of a roll that the log must not tell.

    @property
    def is_public(self) -> bool:
        return self.audience in (Audience.TABLE, Audience.REVEALED)

    @property
    def attack(self) -> Attack | None:
        return self.purpose if isinstance(self.purpose, Attack) else None

    @property
    def awaits_apply(self) -> bool:
        attack = None if self.undone else self.attack
        return bool(attack and attack.applied is None and (attack.damage or self.owes))

    @property
    def participants(self) -> list[Participant]:
        return [one for one in (self.roller, self.opponent) if one]

    @property
    def kept_until(self) -> int:
        return self.at + (30 * DAY if isinstance(self.purpose, Call | Attack) else DAY)
