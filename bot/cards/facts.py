"""A change's effects and facts in words, for its card and for the log."""

from collections.abc import Iterator, Sequence

import msgspec

from bot.cards.status import condition_text
from bot.cards.text import bold, dotted, escape, faces
from bot.cards.things import counted, counter_number, counter_text, item_text, offer_text
from rules.games.named import Named
from rules.games.system import System
from rules.messages import say
from rules.names import listing
from rules.sheets import choices
from rules.sheets.counters import CounterValue, value_of
from rules.sheets.effects import Damage, Effect, EndRound, Rolled
from rules.sheets.facts import (
    Became,
    Fact,
    Held,
    Moved,
    NewState,
    Overflow,
    PastState,
    Points,
    Renamed,
    Rerolled,
    Said,
    Scores,
    State,
    Told,
    Unhealed,
)
from rules.sheets.sheet import EVERY_FIELD, Condition, Counter, Entry, Item, Offer, Pick, SavedList

NO_CHANGE, NOTHING_TO_SEE = "no change", "no change to be seen"
_LONGEST_QUOTED = 20
_BECAME = {
    "deleted": "deleted",
    "away": "now away",
    "back": "no longer away",
    "approved": "now in play",
    "held": "awaits approval",
    "active": "now active",
    "seated": "joins a table",
    "unseated": "leaves their table",
}


def in_words(
    effects: Sequence[Effect], facts: Sequence[Fact], system: System | None = None, *, readable: bool = True
) -> str:
    """Unless `readable`, without the character's numbers. With no game, keys stand for its names."""
    return dotted(*each_in_words(effects, facts, system, readable=readable))


def each_in_words(
    effects: Sequence[Effect], facts: Sequence[Fact], system: System | None, *, readable: bool
) -> list[str]:
    if facts and isinstance(told := facts[0], Told):
        return [told.in_full if readable else told.in_public or ""]
    stopped = sum(effect.stopped for effect in effects if isinstance(effect, Damage)) if readable else 0
    causes = [
        wound.condition for effect in effects if isinstance(effect, EndRound) for wound in effect.wounds
    ]
    parts = [f"armour stops {stopped}"] if stopped else []
    rolls = [effect for effect in effects if readable and isinstance(effect, Rolled)]
    parts += [f"{escape(one.dice)} ({faces(one.faces)})" for one in rolls]
    pools = {name for fact in facts if isinstance(fact, Points) for name in (fact.pool, f"{fact.pool}_max")}
    for fact in facts:
        said_by_points = isinstance(fact, Moved) and fact.field == "scores" and fact.key in pools
        if not (readable or parts) and type(fact) is State and fact.names:
            parts.append(f"still {escape(fact.names)}")  # With no numbers before it, it would read as news.
        elif (readable or fact.public) and not said_by_points:
            parts.append(_fact(fact, system))
        if causes and isinstance(fact, State):
            parts.append(f"damage from {escape(listing(causes))}")
    return list(filter(None, parts)) or [NO_CHANGE if readable else NOTHING_TO_SEE]


def _fact(fact: Fact, system: System | None) -> str:
    match fact:
        case Points(pool, before, maximum_before, after, maximum):
            if (before, maximum_before) == (after, maximum):
                return f"{_name(pool, system)} still **{after}/{maximum}**"
            return f"{_name(pool, system)} {before}/{maximum_before} → **{after}/{maximum}**"
        case NewState(names):
            return f"now {bold(names)}"
        case PastState(names):
            return f"no longer {escape(names)}"
        case State(names):
            return escape(names)
        case Moved(field, "", str(before), str(after)) if max(len(before), len(after)) > _LONGEST_QUOTED:
            title = EVERY_FIELD[field].title
            if before and after:
                return say("{field} changed", field=title)
            return say("{field} added", field=title) if after else say("{field} removed", field=title)
        case Moved(field, key, before, after):
            name = _name(key, system) if key else EVERY_FIELD[field].title
            return f"{name} {_moved(before, after)}"
        case Held(field, how, entry, was):
            kind = EVERY_FIELD[field].entry
            return _held(how, msgspec.convert(entry, kind), msgspec.convert(was or entry, kind), system)
        case Overflow(points):
            return f"{points} more than there was to lose"
        case Unhealed(condition):
            return f"{escape(condition)} stops healing"
        case Said(text):
            return f"*{escape(text)}*"
        case Rerolled(times):
            return f"reroll {times}"
        case Scores(scores):
            return ", ".join(_short_scores(scores, system))
        case Renamed(was):
            return f"was called {escape(was)}"
        case Became("present"):
            return escape(system.name) if system else ""
        case Became(what):
            return _BECAME[what]
    raise NotImplementedError(f"There are no words for {fact}.")


def _moved(before: object, after: object) -> str:
    if before in (None, ""):
        return f"set to {bold(str(after))}"
    if after in (None, ""):
        return f"cleared from {escape(str(before))}"
    return f"{escape(str(before))} → {bold(str(after))}"


def _name(key: str, system: System | None) -> str:
    known: Named | None = system and (
        system.pools.get(key) or system.stats.get(key) or system.skills.get(key)
    )
    return escape(known.name if known else key.replace("_", " ").capitalize())


def _short_scores(scores: dict[str, int], system: System | None) -> Iterator[str]:
    stats = system.stats if system else {}
    for key in dict.fromkeys([*stats, *scores]):
        if key in scores:
            yield f"{escape(stats[key].short if key in stats else key)} {scores[key]}"


def _held(how: str, entry: Entry, was: Entry, system: System | None) -> str:
    if isinstance(entry, Item) and isinstance(was, Item):
        return _stack(how, entry, was)
    if isinstance(entry, SavedList):
        return {"gained": say("list saved"), "changed": say("list replaced"), "lost": say("list deleted")}[
            how
        ]
    if isinstance(entry, Offer):
        return "" if how == "lost" else f"next: {offer_text(entry, system)}"
    if isinstance(entry, Counter) and isinstance(was, Counter):
        return _counter(how, value_of(entry, system), value_of(was, system))
    if isinstance(entry, Pick) and isinstance(was, Pick) and how != "lost":
        (choice, option), (_, earlier) = choices.in_words(entry, system), choices.in_words(was, system)
        return f"{escape(choice)} {f'{escape(earlier)} → ' if how == 'changed' else ''}{bold(option)}"
    if how == "lost":
        return f"{bold(entry.name)} ends" if isinstance(entry, Condition) else f"loses {bold(entry.name)}"
    text = condition_text(entry) if isinstance(entry, Condition) else _entry_text(entry)
    return f"gains {text}" if how == "gained" else text


def _stack(how: str, now: Item, was: Item) -> str:
    if how != "changed":
        return f"gains {item_text(now)}" if how == "gained" else f"no longer has {counted(now)}"
    if now.stowed != was.stowed:
        return f"{'takes off' if now.stowed else 'puts on'} {escape(now.name)}"
    parts = [f"{was.count:,} → **{now.count:,}**"] if now.count != was.count else []
    parts += [f"uses {was.uses_left:,} → **{now.uses_left:,}**"] if now.uses else []
    return f"{escape(now.name)} {', '.join(parts)}"


def _counter(how: str, now: CounterValue, was: CounterValue) -> str:
    if now.defined and how != "changed":
        start = now._replace(value=now.defined.start)
        was, now = (start, now) if how == "gained" else (now, start)
    elif how != "changed":
        return (
            f"new counter: {counter_text(now)}"
            if how == "gained"
            else f"{escape(now.name)} cleared from {now.value:,}"
        )
    if how != "changed" and now == was:  # The game's own, set to where it starts.
        return ""
    return f"{escape(now.name)} {counter_number(was)} → **{counter_number(now)}**"


def _entry_text(entry: Entry) -> str:
    shown = {key: value for key, value in msgspec.to_builtins(entry).items() if key not in ("name", "author")}
    details = [value if key == "text" else f"{key} {value}" for key, value in shown.items() if value != ""]
    return escape(f"{entry.name} ({', '.join(details)})" if details else entry.name)
