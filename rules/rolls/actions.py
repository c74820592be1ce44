"""The actions that a game defines: which a character can take now, and what one comes to."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules import allowance
from rules.dice import Dice
from rules.doubts import ask
from rules.errors import Refusal
from rules.games.named import by_spelling
from rules.games.steps import IN_FIGHT, Action
from rules.games.system import System
from rules.messages import later, say
from rules.names import captioned, fold, listing, pick, quoted
from rules.rolls.moves import is_any_check, trait_for
from rules.rolls.request import Reading, reading_of
from rules.rolls.results import Result, as_past
from rules.sheets import fingerprints, health, needs, offers
from rules.sheets.character import Character, Values, require_in_play
from rules.sheets.consequences import Lacking, Run, can_spend
from rules.sheets.effects import Close, Effect, Open, RanAction
from rules.sheets.sheet import Offer

_STEPS_TO_SORT_OUT = 100_000


def nameable(system: System) -> list[Action]:
    return [one for one in system.actions.values() if not one.after]


def by_key(system: System, key: str) -> Action:
    if key not in system.actions:
        raise Refusal(say("{game} no longer has that action. /system show lists those it has.", game=system))
    return system.actions[key]


def find(character: Character, typed: str) -> Action:
    known = by_spelling(nameable(system := character.system))
    if not known:
        raise Refusal(
            say(
                "{name}'s game, {game}, has no actions. Use /heal, /track and /item instead.",
                name=character,
                game=system,
            )
        )
    action = pick(
        typed,
        known,
        later("There is no {game} action called {typed}.", game=system),
        by_words=True,
        yields=lambda one: one.who == "offer" and not offer_of(character, one),
    )
    if fold(typed) in known or offer_of(character, action) or not is_any_check(system, typed):
        return action
    return ask(say("Which do you mean by {typed}?", typed=quoted(typed)), {action.shown_name: action})


def offer_of(character: Character, action: Action, stamp: str = "") -> Offer | None:
    """The one with that stamp, or else the first in line."""
    holding = [one for one in character.sheet.offers if action.key in one.actions]
    return min(
        holding,
        key=lambda one: (one.stamp != stamp, action not in offers.needed(character, one)),
        default=None,
    )


def is_possible(character: Character, action: Action, result: Result | None = None) -> bool:
    if not (offer := offer_of(character, action)) and action.who == "offer":
        return False
    return not (character.dead or character.pending) and (
        action.needs is None or bool(_values(character, result, offer).of(action.needs))
    )


def require_possible(
    character: Character, action: Action, result: Result | None = None, stamp: str = ""
) -> None:
    require_in_play(character)
    if not (offer := offer_of(character, action, stamp)) and action.who == "offer":
        raise Refusal(
            say(
                "{name} cannot take {action} now. It is offered when its time comes.",
                name=character,
                action=action,
            )
        )
    if action.needs:
        needs.require(character, action, _values(character, result, offer), result.numbers if result else ())


def _values(character: Character, result: Result | None, offer: Offer | None) -> Values:
    return Run(character, lambda sides: 1, result=result, offer=offer).values


def is_referees(character: Character, action: Action) -> bool:
    """Whether the helpless can rest or cast a spell is for the referee to say."""
    if action.referee_when and _values(character, None, None).of(action.referee_when):
        return True
    return action.who == "referee" or (
        action.who == "player" and not action.after and health.fallen(character)
    )


def possible(character: Character) -> list[Action]:
    """Those on offer come first. Moves come last, since a menu may be too short and they can be typed."""
    found = [one for one in nameable(character.system) if not one.is_signpost and is_possible(character, one)]
    with allowance.optional(_STEPS_TO_SORT_OUT):  # An action that is left in says what it lacks when taken.
        found = [one for one in found if _can_pay(character, one)]
    return sorted(
        found, key=lambda one: (False, False) if offer_of(character, one) else (True, bool(one.check))
    )


def waits_for_peace(action: Action, system: System) -> bool:
    """It is sure to be refused in a fight."""
    steps, done = list(action.steps), set[str]()
    for step in steps:  # It grows by the steps of each action that is sure to be done too.
        if step.verb == "do" and not step.when and step.subject not in done:
            done.add(step.subject)
            steps += system.action_named(step.subject).steps
    return any(one.verb == "refuse" and str(one.when) == f"{IN_FIGHT} > 0" for one in steps)


def _can_pay(character: Character, action: Action) -> bool:
    return all(
        can_spend(character, one.subject) for one in action.steps if one.verb == "spend" and not one.when
    )


def run(
    character: Character,
    action: Action,
    picked: Sequence[str],
    dice: Dice,
    result: Result | None = None,
    stamp: str = "",
) -> Run:
    """Steps that speak of `picked` are taken once for each pick, and the others just once."""
    require_possible(character, action, result, stamp)
    if action.pick and (len(set(picked)) != action.picks or not set(picked) <= set(action.pick)):
        raise Refusal(
            say("{action} takes {picks} from its menu. Pick that many.", action=action, picks=action.picks)
        )
    taken = Run(character, dice, result=result, offer=(offer := offer_of(character, action, stamp)))
    if offer:
        taken.emit(Close(replace(offer, times=1)))
    try:
        for step in action.steps:
            for key in picked if step.speaks_of("picked") else picked[:1] or [""]:
                taken.aliases |= {"picked": key} if key else {}
                taken.take([step])
    except Lacking as lacking:  # What the action is for may name another way.
        raise Refusal(
            f"{lacking} {captioned(action, action.shown_about)}" if action.about else str(lacking)
        ) from None
    record = RanAction(
        *(rules_of(character.system, action), taken.thrown, len(taken.effects)),
        *(action.key, tuple(picked), as_past(result) if result else None),
        moved={one.name: one.change for one in taken.revisions if isinstance(one.change, int)},
        rerolled=tuple(one.name for one in taken.revisions if not isinstance(one.change, int)),
        offer=stamp,
    )
    taken.effects.insert(0, record)
    return taken


def rules_of(system: System, action: Action) -> bytes:
    return fingerprints.of(system, (action.needs, action.steps))


def reading(character: Character, action: Action) -> Reading:
    """The action's check."""
    system = character.system
    return replace(reading_of(system, trait_for(system, action), None, action.kind), move=action)


def with_offers_score(character: Character, asked: Reading, stamp: str = "") -> Reading:
    """An offered check may have been given the score at which it is to be made."""
    offer = offer_of(character, asked.move, stamp) if asked.move else None
    return replace(asked, score=offer.number) if offer and offer.value == asked.trait.key else asked


def as_offered(character: Character, asked: Reading) -> Reading:
    """A plain check may be the very one that they have been offered, such as a save after a wound."""
    if asked.move or not character.sheet.offers:
        return asked
    system = character.system
    keys = (key for offer in character.sheet.offers for key in offer.actions if key in system.actions)
    meanings = {
        one.shown_name: replace(asked, move=one)
        for one in (system.actions[key] for key in keys)
        if asked.trait.key in one.check
        and not one.pick
        and reading_of(system, asked.trait, None, one.kind).kind is asked.kind
        and is_possible(character, one)
    }
    if not meanings:
        return asked
    question = say(
        "{name} has yet to roll {action}. Is this that roll?", name=character, action=listing(meanings, "or")
    )
    return ask(question, meanings | {say("No, another {ability} check", ability=asked.trait): asked})


def newly_offered(after: Character, effects: Sequence[Effect]) -> list[tuple[Character, Action, Offer]]:
    """Those that these effects offered, and that can still be taken."""
    made = {one.offer.key for one in effects if isinstance(one, Open)}
    still_open = (one for one in after.sheet.offers if one.key in made)
    return [(after, action, offer) for offer in still_open for action in open_to(after, offer)]


def open_to(character: Character, offer: Offer) -> list[Action]:
    return [] if character.dead or character.pending else offers.needed(character, offer)
