"""Runs a game's steps for one character, and gives the effects that they come to, with their dice rolled."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple, Protocol, Self

from msgspec.structs import replace

from rules.allowance import STEPS, spend
from rules.dice import Dice, Expression, has_dice, plain_dice, roll
from rules.dice.scope import Scope
from rules.dice.tree import Chain, Handful
from rules.errors import Refusal
from rules.games.steps import EXCESS, OFFERED, Step, Trigger
from rules.games.system import MOST_POINTS
from rules.lists.drawing import draw
from rules.messages import later
from rules.names import fold
from rules.reading.vocabulary import as_stored
from rules.sheets import counters, fingerprints, handling, health, offers, stacks
from rules.sheets.character import Character, Values
from rules.sheets.effects import (
    Arrange,
    Close,
    Count,
    Damage,
    Drop,
    Effect,
    EndRound,
    Equip,
    Grow,
    Heal,
    Kill,
    Open,
    Put,
    RanTriggers,
    Rolled,
    Saw,
    Say,
    SetCount,
    SetPoints,
    Throws,
    Unable,
    Upgrade,
    Use,
    apply,
    only_records,
)
from rules.sheets.gear_words import ThingName
from rules.sheets.sheet import MOST_ROUNDS, Condition, Item, Offer

_LONGEST_CHAIN = 3
_COST = 250  # Of a step, beside its formulas.
_SIGNS = {"+=": 1, "-=": -1}


class Lacking(Refusal):
    """They do not have what a step spends."""


class Revision(NamedTuple):
    """What a second chance did to the total, or to one of a check's rolls."""

    name: str
    change: int | tuple[int, ...]  # How far it moved, or for a reroll, the faces that stayed.
    thrown: Throws


class RollInSteps(Protocol):
    """What the steps that follow a roll can read of it."""

    @property
    def numbers(self) -> Mapping[str, int]: ...
    @property
    def scope(self) -> Scope: ...
    @property
    def checked(self) -> str: ...
    @property
    def checked_ability(self) -> str | None: ...
    def revised(self, dice: Dice, name: str, change: int | tuple[int, ...]) -> Self: ...


class _StepValues(Values):
    """What steps can read: a character's values, their offers, and any check's numbers and dice."""

    def __init__(self, character: Character, names: Mapping[str, int], result: RollInSteps | None) -> None:
        super().__init__(character.system, character.sheet, {**character.common, **names})
        self._character, self._result = character, result

    def _work_out(self, name: str) -> int:
        system, action = self.system, name.removeprefix(OFFERED)
        if action != name and action in system.actions and name not in system.values:
            return offers.count(self._character, action)
        return super()._work_out(name)

    def look_up(self, name: str, argument: int) -> int:
        return self._result.scope.look_up(name, argument) if self._result else super().look_up(name, argument)


class Run:
    """`names` are further numbers that the steps can use. `aliases` stand for things of the game's.

    `offer` is the one that is being taken. The steps read and change its number in place of the sheet's.
    """

    def __init__(
        self,
        character: Character,
        dice: Dice,
        names: Mapping[str, int] | None = None,
        result: RollInSteps | None = None,
        *,
        onlooker: bool = False,
        offer: Offer | None = None,
    ) -> None:
        self._offer, self._offers_own = offer, offers.own_counter(character, offer)
        self._left_alone = character.system.common if onlooker else {}
        self.character, self._source, self._result = character, dice, result
        self._thrown: list[int] = []
        self.effects: list[Effect] = []
        self.names = {**(result.numbers if result else names or {}), **offers.circumstances(character)}
        is_a_number = result and result.checked not in character.system.standalone
        self.aliases = {"checked": result.checked} if result and is_a_number else {}
        if result and is_a_number and (ability := result.checked_ability):
            self.aliases["checked_ability"] = ability
        self.revisions: list[Revision] = []
        self.wearing: Mapping[str, Item | None] = {}  # In an attack: things, by the name for their uses.

    @property
    def thrown(self) -> Throws:
        return tuple(self._thrown)

    def _dice(self, sides: int) -> int:
        self._thrown += sides, (face := self._source(sides))
        return face

    @property
    def values(self) -> Values:
        own = self.character.values
        aliased = {alias: own.value(key) + self._base(key) for alias, key in self._aliased.items()}
        return _StepValues(self.character, self.names | self._offers_own | aliased, self._result)

    @property
    def _aliased(self) -> dict[str, str]:
        pools = self.character.system.pools
        wholes = {
            f"{alias}_max": f"{key}_max" if key in pools else key for alias, key in self.aliases.items()
        }
        return self.aliases | wholes

    @as_stored()
    def take(self, steps: Sequence[Step], *, forgiving: bool = False) -> "Run":
        """If `forgiving`, a step that cannot be done is told of, and does not stop what caused it."""
        for step in steps:
            spend(STEPS, _COST)
            try:
                if step.when is None or self.values.of(step.when):
                    self._step(step, forgiving)
                elif step.verb == "let":
                    self.names.setdefault(step.subject, 0)
            except Refusal as refusal:
                if not forgiving:
                    raise
                self.emit(Unable.because(refusal))
        return self

    def _step(self, step: Step, forgiving: bool) -> None:
        character, system, subject = self.character, self.character.system, step.subject
        match step.verb:
            case "let":
                self.names[subject] = self._amount(step.amount)
            case "=" | "+=" | "-=" if subject not in self._left_alone:
                self._change(step)
            case "gain":
                self._gain(step)
            case "lose":
                self._lose(subject)
            case "offer":
                self._make_offer(step)
            case "item" | "spend":
                self._handle(subject, adding=step.verb == "item")
            case "draw" | "take":
                self._draw(step)
            case "do":
                self.take(system.action_named(subject).steps, forgiving=forgiving)
            case "say":
                self.emit(Say(subject))
            case "die" if not character.dead:
                self.emit(Kill())
            case "reroll":
                self._revise(fold(subject), step.kept_faces)
            case "refuse":
                raise Refusal(lambda: system.worded(subject))

    def _change(self, step: Step) -> None:
        system, key = self.character.system, self._aliased.get(step.subject, step.subject)
        amount, sign = self._amount(step.amount, toward=key), _SIGNS.get(step.verb)
        if key in self.wearing and key not in system.settable:
            self._wear(key, amount)
            return
        if key not in system.settable:
            self._revise(key, sign * amount if sign else amount - self.names[key])
            return
        if not sign and step.subject in self.aliases:
            amount -= self._base(key)
        field, key = system.settable[key]
        if key in self._offers_own:
            wanted = self._offers_own[key] + sign * amount if sign else amount
            self._offers_own[key] = self._within(key, wanted)
        elif field == "counters":
            self.emit(Count(key, sign * amount) if sign else SetCount(key, self._within(key, amount), None))
        elif field != "pools":
            self.emit(Grow(field, key, (sign or 1) * amount, relative=bool(sign)))
        elif not sign:
            maximum = self.character.values.maximum(system.pools[key])
            to_full = amount == maximum and str(step.amount).endswith("_max")
            self.emit(Heal(key, 2 * MOST_POINTS) if to_full else SetPoints(key, amount))
        elif amount > 0:
            self.emit(Heal(key, amount) if sign > 0 else Damage(key, amount, 0))

    def _wear(self, name: str, amount: int) -> None:
        """A thing with no uses never wears out."""
        thing = self.wearing[name]
        stack = stacks.held(self.character, thing) if thing and thing.uses else None
        if stack and (times := min(amount, stack.uses_left)) > 0:
            self.emit(Use(stacks.part_of(stack, 1), times))
            self.names[name] = stack.uses_left - times

    def _within(self, key: str, number: int) -> int:
        counter = self.character.system.counters.get(key)
        lowest, highest = counter.range if counter else (-MOST_POINTS, MOST_POINTS)
        return min(max(number, lowest), highest)

    def _revise(self, name: str, change: int | tuple[int, ...]) -> None:
        """Later steps see the roll as this leaves it."""
        assert self._result
        earlier = len(self._thrown)
        self._result = self._result.revised(self._dice, name, change)
        self.revisions.append(Revision(name, change, self.thrown[earlier:]))
        self.names |= self._result.numbers

    def _base(self, key: str) -> int:
        """`picked` and `checked` are a skill's number as the sheet shows it, which starts from its base."""
        skill = self.character.system.skills.get(key)
        return self.character.values.of(skill.base) if skill else 0

    def _gain(self, step: Step) -> None:
        """One that they already have is only ever made to last longer."""
        known = self.character.system.condition_spellings[fold(step.subject)]
        held = next((one for one in self.character.sheet.conditions if one.key in known.spellings), None)
        rounds = min(self._amount(step.amount), MOST_ROUNDS) if step.amount else None
        if rounds is not None and rounds < 1:
            return
        if not held:
            self.emit(Put("conditions", Condition(known.name, rounds)))
        elif held.rounds and (rounds is None or rounds >= held.rounds):
            self.emit(Put("conditions", replace(held, rounds=rounds, turn=None)))

    def _lose(self, name: str) -> None:
        sheet, system = self.character.sheet, self.character.system
        if known := system.condition_spellings.get(fold(name)):
            held = [one for one in sheet.conditions if one.key in known.spellings]
            self.emit(*(Drop("conditions", one.name) for one in held[:1]))
        else:
            self.emit(*(Close(one) for one in sheet.offers if one.name == system.action_named(name).key))

    def _make_offer(self, step: Step) -> None:
        """One that is made in taking another carries on with its number, unless it is given its own."""
        named = tuple(one.key for one in self.character.system.offered_by(step))
        if not (keys := named or (self._offer.actions if self._offer else ())):
            return
        value, number = next(iter(self._offers_own.items()), ("", 0))
        if step.value:
            value, number = step.value, self._within(step.value, self._amount(step.amount))
        self.emit(Open(Offer(keys[0], keys[1:], value, number), first=bool(self._offer)))

    def _draw(self, step: Step) -> None:
        lists = self.character.system.lists
        one = lists[fold(step.subject.replace("_", " "))]
        drawn = draw(one, lists, self._dice, self._amount(step.amount) if step.amount else None)
        self.names["drawn"] = drawn.roll
        if not step.amount:  # As for any other die, so that a player cannot undo it and draw again.
            self.emit(Rolled(one.die, str(drawn.roll), drawn.roll))
        if step.verb == "take":
            self._handle(drawn.text, adding=True)
        else:
            self.emit(Say(f"{one.name} {drawn.roll}: {drawn.text}"))

    def _handle(self, things: str, *, adding: bool) -> None:
        character = self.character
        if not (adding or can_spend(character, things)):
            raise Lacking(
                later(
                    "That takes “{thing}”, which {name} lacks. Get it, then /item add it.",
                    thing=ThingName(things, character.system),
                    name=character,
                )
            )
        handled = (handling.add if adding else handling.drop)(character, things, self._dice)
        rolls = (Rolled(str(one.expression), plain_dice(one), one.total) for _, one in handled.rolls)
        self.emit(*rolls, *handled.effects)

    def _amount(self, formula: Expression | None, toward: str = "") -> int:
        if formula is None or not has_dice(formula):
            return self.values.of(formula)
        result = roll(formula, self._dice, self.values)
        for each in result.handfuls:
            total = each.handful.die.total(throw.face for throw in each.throws if throw.kept)
            added = result.total - total if _adds_to_one_handful(formula) else 0
            faces = plain_dice(result._replace(handfuls=(each,)))
            self.emit(Rolled(str(each.handful), faces, total, added, toward))
        return result.total

    def emit(self, *effects: Effect) -> None:
        self.character = apply(self.character, effects)
        self.effects += effects


def _adds_to_one_handful(formula: Expression) -> bool:
    terms = [("+", formula.first), *formula.rest] if isinstance(formula, Chain) else []
    rolled = [(sign, isinstance(term, Handful)) for sign, term in terms if has_dice(term)]
    return rolled == [("+", True)] and all(sign in "+-" for sign, _ in terms)


@as_stored()
def can_spend(character: Character, things: str) -> bool:
    """With any dice in the amount at their lowest."""
    try:
        apply(character, handling.drop(character, things, lambda sides: 1).effects)
    except Refusal:
        return False
    return True


def with_consequences(character: Character, effects: Sequence[Effect], dice: Dice) -> list[Effect]:
    """The effects, and what the game's triggers add.

    The table's counters are changed once, by the triggers of whoever made the change. The rest of the party,
    who only `Saw` it, are onlookers. So is a character who is being made.
    """
    saw_a_change = any(isinstance(effect, Saw) for effect in effects)
    if only_records(effects) and not saw_a_change:
        return list(effects)
    system, after = character.system, apply(character, effects)
    onlooker = character.pending or any(isinstance(one, Saw | Upgrade | Arrange | Equip) for one in effects)
    thrown, links = set_off(system.triggers, character, effects, after, dice, onlooker=onlooker)
    rules, added = b"".join(fingerprints.of_triggers(system)), [effect for link in links for effect in link]
    lengths = tuple(map(len, links)) if system.common else ()
    return [*effects, RanTriggers(rules, thrown, len(added), onlooker, lengths), *added]


def set_off(
    triggers: Sequence[Trigger],
    before: Character,
    effects: Sequence[Effect],
    after: Character,
    dice: Dice,
    *,
    onlooker: bool,
) -> tuple[Throws, list[list[Effect]]]:
    """The dice of the triggers that a change sets off, and the effects of each link, up to three.

    A last link withdraws the offers that are no longer needed.
    """
    start = before
    thrown: Throws = ()
    links: list[list[Effect]] = []
    common = after.system.common
    triggers = [one for one in triggers if not (onlooker and _is_only_for(common, one))]
    for _ in range(_LONGEST_CHAIN):
        if after.dead or before.deleted or after.deleted:
            break
        excess = _excess(before, effects) if after.system.excesses else {}
        if before.sheet == after.sheet and before.common == after.common and not any(excess.values()):
            break
        is_revived = before.dead  # Coming back with 1 point is no wound.
        moves = points_lost(after if is_revived else before, after) | excess
        for key in after.system.gains:
            gained = 0 if onlooker else after.values.value(key) - before.values.value(key)
            moves[f"{key}_gained"] = max(0, gained)
        run = Run(after, dice, moves, onlooker=onlooker)
        # Nothing was being lost or gained before, so each time counts anew.
        now, then = run.values, Run(before, dice, dict.fromkeys(moves, 0)).values
        for trigger in [one for one in triggers if now.of(one.when) and not then.of(one.when)]:
            run.take(trigger.steps, forgiving=True)
        thrown, links = thrown + run.thrown, [*links, run.effects]
        before, effects, after = after, run.effects, run.character
    if after.sheet.offers and not after.deleted:
        links.append([Close(one) for one in offers.ended(start, after)])
    return thrown, links


def points_lost(before: Character, after: Character) -> dict[str, int]:
    """By the names that steps read them under."""
    old, new = before.sheet.damage, after.sheet.damage
    return {f"{key}_lost": max(0, new.get(key, 0) - old.get(key, 0)) for key in after.system.pools}


def _excess(character: Character, effects: Sequence[Effect]) -> dict[str, int]:
    """The damage that was more than a pool could lose, and the moves that ran past a counter's bounds."""
    system, found = character.system, Counter[str]()
    for effect in effects:
        after = effect.applied_to(character)
        if isinstance(effect, Damage):
            found.update(effect.excesses(character))
        elif isinstance(effect, EndRound) and system.pools:
            dealt = sum(wound.amount for wound in effect.wounds)
            found.update(health.excesses(character, system.main_pool, dealt))
        elif isinstance(effect, Count) and effect.amount != counters.TO_FULL:
            was, now = (counters.current(one, effect.counter).value for one in (character, after))
            found[effect.counter] += abs(effect.amount - (now - was))
        character = after
    return {key + EXCESS: min(found[key], 2 * MOST_POINTS) for key in system.excesses}


def _is_only_for(keys: Container[str], trigger: Trigger) -> bool:
    """It changes some of these and nothing else, so what it says need be said only once."""
    doing = [step for step in trigger.steps if step.verb not in ("let", "say", "draw")]
    return bool(doing) and all(step.verb in ("=", *_SIGNS) and step.subject in keys for step in doing)
