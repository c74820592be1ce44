"""Where a command is being run, by whom, and its way to the store."""

import time
from collections.abc import Awaitable, Callable, Container, Sequence
from contextlib import AsyncExitStack
from typing import Protocol, TypeVar

from msgspec import Struct

from bot.rights import Asker, Right
from bot.store import characters, people, servers
from bot.store.database import Database, Queries
from bot.store.rolls import RollView
from bot.store.servers import NO_SERVER, Deletion, Settings, Store
from rules import allowance
from rules.dice import Dice
from rules.errors import Refusal
from rules.games.steps import Action
from rules.messages import ENGLISH, language_for, later, speak
from rules.sheets.change import Change
from rules.sheets.character import Character
from rules.sheets.clocks import ClockView
from rules.sheets.effects import Effect
from rules.sheets.sheet import Offer
from rules.sheets.subject import Subject

T = TypeVar("T")
# What must come first, before the effects of this kind of act reach a character. It may change them itself.
BeforeChange = Callable[["Scene", str, Character, Sequence[Effect]], Awaitable[None]]

_BEING_DELETED = {
    Deletion.PURGE: later(
        "I was away from this server for 30 days, so its old data is being deleted. "
        "You can start afresh in a few minutes."
    ),
    Deletion.ERASURE: later("Your data is still being erased. Try again in a minute."),
}


class Services(Protocol):
    database: Database
    dice: Dice

    async def off_loop(self, work: Callable[[], T]) -> T: ...
    def channel_name(self, channel: int) -> str | None: ...


class Caller(Struct, frozen=True):
    """What Discord says of an interaction. With only a server, it is the bot acting by itself."""

    server: int
    interaction: int = 0
    application: int | None = None
    channel: int = 0
    parent_channel: int | None = None  # Only a thread has one.
    user: int = 0
    name: str = ""
    manager: bool = False
    roles: Container[int] = ()
    pressed_footer: str = ""
    joined: bool = True  # False in a server that has installed the commands without the bot user.
    locale: str = ""  # The language of the user's Discord.


class Trail(Struct):
    """What has happened so far in a scene."""

    latest: dict[int, Character] = {}  # Each character that has been changed, as they are now.
    passed_over: list[Character] = []  # In a range of targets, but dead, or not dead.
    offered: list[tuple[Character, Action, Offer]] = []
    passed_on: list[Change[Subject]] = []  # To a table's counters, and by their triggers to its party.
    accepted: list[RollView] = []  # Earlier rolls that were settled on the way, and brought changes.
    outdated: list[RollView] = []  # Rolls whose card, posted earlier, is no longer true.
    roll_card: int | None = None  # The rolls whose card this reply is, which may have to be edited later.
    redrawn_roll: int | None = None  # The card of an earlier check or contest that is shown again.
    fights: set[int] = set()  # The channels of those that have been changed.
    rewritten: set[int] = set()  # The interactions whose changes it has taken back, altered or landed.
    condition_names: set[str] = set()  # Each way to type a game's condition that was given or taken off.
    acted: bool = False
    undoable: bool = False
    undone: int | None = None  # The interaction that it took back.
    clock_left: ClockView | None = None  # As that leaves it, for the card of that interaction.


class AlreadyDone(Exception):
    """Discord has delivered an interaction whose change is already saved."""


class Scene:
    store: Store

    def __init__(
        self,
        services: Services,
        caller: Caller,
        right: Right | None,
        before_change: BeforeChange | None = None,
    ) -> None:
        self.services, self.caller, self.before_change = services, caller, before_change
        self.id, self.now = caller.interaction, int(time.time())
        self.server, self.channel = caller.server, caller.channel
        self.user, self.user_name = caller.user, caller.name
        self.table: int | None = None  # The channel of the table that this place belongs to.
        self.writing = self.returned = self.name_is_new = self.has_fights = self.borrows = False
        self.oldest_untold: int | None = None
        self._right = right

    async def play(self, work: Callable[[], Awaitable[T]], *, writes: bool) -> T:
        """Runs `work`, then commits whatever it wrote. After an exception nothing is kept."""
        self.asker, self.trail, self.writing = Asker(), Trail(), False
        async with AsyncExitStack() as self._exits:
            await (self.begin() if writes else self._arrive(self.services.database.reader))
            result = await work()
            if self.writing and not self.asker.checked:
                raise PermissionError("A handler wrote without naming a right or checking one.")
            if self.writing and self.name_is_new:
                await people.remember(self.store, self.user, self.user_name, only_if_known=True)
            return result

    def dice(self, sides: int) -> int:
        allowance.spend(allowance.DICE, 1)
        return self.services.dice(sides)

    def speak(self, settings: Settings) -> None:
        """Puts this place's language in force: the table's, the server's, or outside a server the user's."""
        if self.server == NO_SERVER:
            speak(language_for(self.caller.locale) or ENGLISH)
        else:
            speak(settings.language_at(self.table))

    async def begin(self) -> None:
        """Gets ready to write. What was read before may be out of date."""
        if self.writing:
            return
        transaction = await self._exits.enter_async_context(self.services.database.transaction(self.server))
        self.writing = True
        arrival, application = await self._arrive(transaction), self.caller.application
        if arrival.already_done:
            raise AlreadyDone
        if self.server != NO_SERVER and application and (self.returned or arrival.application is None):
            await servers.mark_present(transaction, self.server, application, joined=self.caller.joined)

    async def own_character(self) -> Character | None:
        """Who the asker was playing here when the command began. Failing that, the one that they borrow."""
        if self.table is not None:
            own = await characters.playing(self.store, self.user, self.table)
        else:
            own = await characters.from_row(self.store, self._active) if self._active else None
        if self.borrows and (own is None or own.borrower):
            lent = await characters.borrowed_at(self.store, self.user, self.table)
            return lent[0] if len(lent) == 1 else None if lent else own
        return own

    async def _arrive(self, db: Queries) -> servers.Arrival:
        arrival = await servers.arrive(db, self.server, self.user, self.id)
        tables, parent = arrival.store.settings.tables, self.caller.parent_channel
        self.table = self.channel if self.channel in tables else parent if parent in tables else None
        if self.user:  # What the bot does by itself on the way leaves the command's language in force.
            self.speak(arrival.store.settings)
        if arrival.deletion and self.user:
            raise Refusal(_BEING_DELETED[arrival.deletion])
        self.store, self._active = arrival.store, arrival.active_character
        self.oldest_untold, self.borrows = arrival.oldest_untold, arrival.borrows
        self.returned = arrival.removed or arrival.application not in (None, self.caller.application)
        self.store.writing, self.has_fights = self.writing, arrival.has_fights
        self.name_is_new = bool(self.user) and arrival.noted_name != self.user_name
        checked, self.asker = self.asker.checked, self._asker(self.store.settings)
        if self.table and self.asker.shared and await characters.has_seat(self.store, self.user, self.table):
            self.asker.own_table = self.table
        self.asker.require(self._right or Right.MEMBER)
        self.asker.checked = checked or self._right is not None
        return arrival

    def _asker(self, settings: Settings) -> Asker:
        if self.server == NO_SERVER:
            return Asker(self.user)
        caller = self.caller
        # The server's own id is its @everyone role.
        roles = settings.referee_roles
        has_role = bool(roles) and any(role == self.server or role in caller.roles for role in roles)
        runs_table = self.table is not None and settings.tables[self.table].referee == self.user
        return Asker(
            user=self.user,
            member=True,
            manager=caller.manager,
            server_referee=caller.manager or has_role or self.user in settings.referee_members,
            table=self.table,
            own_table=self.table if runs_table else None,
            shared=settings.is_shared(self.table),
            named_here=runs_table,
            referees_another=bool(settings.tables)
            and not runs_table
            and any(one.referee == self.user and not one.shared for one in settings.tables.values()),
            self_service=settings.self_service,
        )
