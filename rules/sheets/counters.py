"""Counters: numbers on the sheet that the game defines or the table invents."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from rules.dice.tree import Handful, Number
from rules.doubts import ask
from rules.errors import Refusal
from rules.games.system import GameCondition, GameCounter, Pool, Skill, Stat, System
from rules.messages import later, say
from rules.names import clean_label, fold, nearly, number_blind, quoted
from rules.reading.conditions import is_defence
from rules.reading.counters import Wish
from rules.reading.things import in_either_number, is_money
from rules.sheets import entries
from rules.sheets.amounts import ask_amount
from rules.sheets.character import Character
from rules.sheets.game_things import typed_key
from rules.sheets.gear_words import ThingName, english_name
from rules.sheets.sheet import Clock, Counter
from rules.sheets.subject import S, Subject, Table

LARGEST = 10**9
TO_FULL = 2 * LARGEST  # The move that fills any counter.
_USUAL_DICE = (4, 6, 8, 10, 12, 20, 100)  # Any other has to be typed as a die: d7.
_HEALTH = ("hp", "hitpoints", "health")  # No counter takes these, or /track would seem to deal damage.
_IN_GEAR = later("{name} is in {who}'s gear. Use /item add or /item drop.")
_INSTEAD = {
    Pool: later("Use /damage or /heal."),
    Stat: later("Use {command}.", command="/character edit"),
    Skill: later("Use {command}.", command="/character train"),
    GameCondition: later("Use {command}.", command="/condition add"),
}


class CounterValue(Struct, frozen=True):
    """A counter as it stands, whoever defined it."""

    key: str  # Its name on the sheet.
    name: str
    value: int
    lowest: int = -LARGEST
    highest: int = LARGEST
    maximum: int | None = None  # Worth showing beside the value.
    defined: GameCounter | None = None
    held: bool = False
    clock: Clock | None = None

    @property
    def is_the_referees(self) -> bool:
        return self.defined is not None and not self.defined.players

    @property
    def is_the_tables(self) -> bool:
        return self.defined is not None and self.defined.common

    @property
    def is_at_start(self) -> bool:
        return self.defined is not None and self.value == self.defined.start


def worth_giving(highest: int) -> int | None:
    """A game's bound, unless it is only there because there must be one."""
    return highest if highest < 9999 else None


def value_of(counter: Counter | Clock, system: System | None) -> CounterValue:
    if defined := system and system.counters.get(counter.name):
        value = min(max(counter.value, defined.lowest), defined.highest)
        maximum = worth_giving(defined.highest)
        return CounterValue(
            defined.key, str(defined), value, defined.lowest, defined.highest, maximum, defined, True
        )
    lowest, highest = (0, counter.maximum) if counter.maximum else (-LARGEST, LARGEST)
    clock = counter if isinstance(counter, Clock) else None
    return CounterValue(
        counter.name, str(counter), counter.value, lowest, highest, counter.maximum, None, True, clock
    )


def every(subject: Subject) -> list[CounterValue]:
    """The game's counters, and then those that the players invented. A table's clocks are not among them."""
    system = subject.system
    if isinstance(subject, Table):
        return [value_of(Counter(*pair), system) for pair in subject.seen_in(system).values.items()]
    assert isinstance(subject, Character)
    found = {
        key: replace(value_of(Counter(key, one.start), system), held=False)
        for key, one in system.counters.items()
    }
    # One that they kept before it was the table's is still on their sheet, and no longer counts.
    held = [one for one in subject.sheet.counters if one.key not in subject.common]
    held += [Counter(*pair) for pair in subject.common.items()]
    return list((found | {one.name: value_of(one, system) for one in held}).values())


def worth_showing(character: Character) -> list[CounterValue]:
    """An empty track is left out, and so is a referee's or an NPC's counter until it has been moved."""

    def is_untouched(one: CounterValue) -> bool:
        is_quiet = not one.value or one.is_the_referees or (character.npc and not one.is_the_tables)
        return is_quiet and one.is_at_start

    def is_hidden(one: CounterValue) -> bool:
        """One of their own that the game leaves off still counts, so it shows once it has moved."""
        is_left_off = not character.system.sheet.shows(one.key, npc=character.npc)
        return is_left_off and (one.is_the_tables or one.is_at_start)

    return [one for one in every(character) if not (is_hidden(one) or is_untouched(one))]


def on_show(table: Table) -> list[CounterValue]:
    """As on a sheet, a referee's counter is left out until it has been moved."""
    return [one for one in every(table) if not (one.is_the_referees and one.is_at_start)]


def find(characters: Sequence[Character], typed: str, *, surely_new: bool) -> list[CounterValue]:
    """A name that is on none of their sheets is a new counter. If it looks like a slip, the user is asked."""
    known = (called(one, typed) for one in characters)
    counted = (_counted_thing(one, typed) for one in characters)
    name = next((found.name for found in chain(known, counted) if found), None)
    name = name or name_meant(characters, _new(characters[0], typed).name, surely_new=surely_new)
    return [called(one, typed) or called(one, name) or _new(one, name) for one in characters]


def name_meant(subjects: Sequence[Subject], name: str, *, surely_new: bool) -> str:
    known = {fold(counter.name): counter.name for one in subjects for counter in every(one)}
    if surely_new or any(called(one, name) for one in subjects) or not (alike := nearly(name, known)):
        return name
    meanings = {one: one for one in alike} | {say("Start a new counter: {name}", name=name): name}
    return ask(say("There is no counter called {name}. Which do you mean?", name=quoted(name)), meanings)


def called(subject: Subject, typed: str) -> CounterValue | None:
    """One of their own comes before the table's of the same name."""
    for one in sorted(every(subject), key=lambda one: one.is_the_tables):
        spellings = one.defined.spellings if one.defined else ()
        if fold(typed) in spellings or number_blind(typed) == number_blind(one.name):
            return one
    return None


def _counted_thing(character: Character, typed: str) -> CounterValue | None:
    """Money that the game keeps as a counter, by any name that /item has for it."""
    thing = (system := character.system).thing_called(english_name(typed, system))
    return called(character, thing.key) if thing and thing.key in system.counters else None


def _new(character: Character, typed: str) -> CounterValue:
    system = character.system
    name = clean_label(typed)
    fixed = {**{name: system.main_pool for name in _HEALTH if system.pools}, **system.values}
    fixed |= {fold(system.carrying.name): system.carrying} if system.carrying else {}
    if value := fixed.get(fold(name)):
        way = next(
            (way for kind, way in _INSTEAD.items() if isinstance(value, kind)), later("Use another name.")
        )
        raise Refusal(
            say("{name} is part of {game}, and not a counter.", name=value, game=system) + " " + way()
        )
    if is_defence(name) and system.reads_defence:
        raise Refusal(
            later(
                "Attacks would ignore a counter called {name}. A referee sets the defence with "
                "/character edit, or adds to it with /condition add.",
                name=name,
            )
        )
    _require_no_thing(character, name)
    return CounterValue(name, name, 0)


def _require_no_thing(character: Character, name: str) -> None:
    """By any name that /item has for their gear, or for the game's money even when they have none."""
    system, held = character.system, [one.name for one in character.sheet.gear]
    key = typed_key(in_either_number(name, held), system)
    if carried := next((one for one in held if typed_key(one, system) == key), None):
        raise Refusal(partial(_IN_GEAR, name=ThingName(carried, system), who=character))
    if (thing := system.thing_called(english_name(name, system))) and is_money(thing.name):
        problem = say(
            "{name} is part of {game}, and not a counter.", name=ThingName(thing.name, system), game=system
        )
        raise Refusal(problem + " " + say("Use {command}.", command="/item add"))


def require_not_carried(subject: Subject, name: str) -> None:
    """A name is a counter's or a thing's. Someone who already has both can still move both."""
    if isinstance(subject, Character) and _carries(subject, name) and not called(subject, name):
        raise Refusal(partial(_IN_GEAR, name=name, who=subject))


def require_not_counted(who: Subject, thing: str) -> None:
    if isinstance(who, Character) and (counter := called(who, thing)) and not _carries(who, thing):
        raise Refusal(
            later("{name} is a counter on {who}'s sheet. Move it with /track.", name=counter.name, who=who)
        )


def _carries(character: Character, name: str) -> bool:
    return any(number_blind(one.name) == number_blind(name) for one in character.sheet.gear)


def size_typed(system: System, counter: CounterValue, wish: Wish) -> Wish:
    """Where the game rolls a die of the counter's size, `d8` is that size. If it steps, `+1` is one size."""
    if not isinstance(wish.amount, int) and counter.key in system.die_sizes and wish.how == "set":
        match ask_amount(wish.amount):
            case Handful(Number(1), die):
                return wish._replace(amount=die.sides)
    if not (sizes := counter.defined and counter.defined.sizes) or wish.how in ("fill", "clear"):
        return wish
    if wish.how == "move" and wish.amount == 1:
        distances = (wish.sign * (size - counter.value) for size in sizes)
        return wish._replace(amount=min((one for one in distances if one > 0), default=0))
    if isinstance(wish.amount, int):
        size = wish.sign * wish.amount + (counter.value if wish.how == "move" else 0)
        if size <= 0 or size in (*sizes, *_USUAL_DICE):
            return wish
    raise Refusal(
        later(
            "{counter} is the size of a die. Give a size such as d8, or a number such as -2.",
            counter=counter.name,
        )
    )


def moved(subject: S, key: str, amount: int) -> S:
    """Stops at its bounds. The refusals are here so that Undo meets them too."""
    now = current(subject, key)
    if amount < 0 and not (now.held or now.defined):
        raise Refusal(
            later("There is no {counter} on that sheet. To start it, give it a number.", counter=key)
        )
    if amount == TO_FULL and now.maximum is None:
        raise Refusal(later("{counter} has no maximum. Give it one like this: 12/12.", counter=now.name))
    return _put(subject, now, min(max(now.value + amount, now.lowest), now.highest), now.maximum)


def set_to(subject: S, key: str, value: int, maximum: int | None) -> S:
    now = current(subject, key)
    if maximum and now.defined and maximum != now.highest:
        raise Refusal(
            later(
                "{game} sets the bounds of {counter}. Give just its number.",
                game=subject.system,
                counter=now.name,
            )
        )
    lowest, highest = (0, maximum) if maximum and not now.defined else (now.lowest, now.highest)
    if lowest <= value <= highest:
        return _put(subject, now, value, maximum or now.maximum)
    if now.defined or value < 0:
        sentence = later("{counter} runs from {lowest:,} to {highest:,}. Give a number in that range.")
    else:
        sentence = later(
            "{counter} runs from {lowest:,} to {highest:,}. "
            "Give a number in that range, or type {value}/{value} for a new maximum.",
            value=value,
        )
    raise Refusal(partial(sentence, counter=now.name, lowest=lowest, highest=highest))


def with_typed(character: Character, counter: Counter) -> Character:
    """With a counter from an imported file. The game may have gained a score of its name since."""
    value = character.system.values.get(fold(counter.name))
    if isinstance(value, GameCounter) and (not value.common or value.key == counter.key):
        return set_to(character, value.key, counter.value, counter.maximum)
    return set_to(character, counter.checked().name, counter.value, counter.maximum)


def current(subject: Subject, key: str) -> CounterValue:
    clocks = subject.sheet.clocks if isinstance(subject, Table) else ()
    if clock := next((one for one in clocks if one.name == key), None):
        return value_of(clock, None)
    return next((one for one in every(subject) if fold(one.key) == fold(key)), CounterValue(key, key, 0))


def _put(subject: S, now: CounterValue, value: int, maximum: int | None) -> S:
    if now.clock:
        return entries.put(subject, "clocks", replace(now.clock, value=value, maximum=maximum))
    if isinstance(subject, Table):
        raise Refusal(later("The table no longer has that counter. See /party."))
    if isinstance(subject, Character) and (seen := subject.seen) and now.key in seen.values:
        return replace(subject, seen=replace(seen, values=seen.values | {now.key: value}))
    return entries.put(subject, "counters", Counter(now.key, value, None if now.defined else maximum))
