"""Rearranging a new character's scores, as far as their game allows."""

import re
from contextlib import suppress
from typing import TypeVar

from rules.dice import roll
from rules.errors import Refusal
from rules.games.system import Stat
from rules.sheets import advancement, dealing
from rules.sheets.character import Character
from rules.sheets.effects import Arrange, Effect, Swapped, apply

T = TypeVar("T")


def swappable(character: Character) -> list[Stat]:
    found = _own_scores(character) if character.system.creation.swaps != 0 else []
    return found if len(found) > 1 else []


def movable(character: Character) -> list[Stat]:
    found = _own_scores(character) if character.system.creation.points else []
    return found if len(found) > 1 else []


def can_arrange(character: Character) -> bool:
    return character.fresh and bool(
        character.system.creation.choices or swappable(character) or movable(character)
    )


def swap(character: Character, first: str, second: str) -> list[Effect]:
    """Past the game's limit, the oldest swap is taken back. So is the latest, if it is made again."""
    origin, limit = character.origin, character.system.creation.swaps
    pair = tuple(sorted((first, second)))
    made = origin.swaps if limit else ()
    wanted = made[:-1] if made[-1:] == (pair,) else (*made, pair)[-(limit or 1) :]
    steps = [*reversed(made), *wanted]
    free = {stat.key for stat in swappable(character)}
    if first == second or not free.issuperset(key for step in (pair, *steps) for key in step):
        raise Refusal("Those scores cannot be swapped now. Press Arrange on the /sheet again.")
    scores = _exchanged(character.sheet.scores, steps)
    for stat in swappable(character):
        stat.require(scores[stat.key])
    if character.system.creation.points:
        _require_within_points(character, scores)
    note = Swapped(
        wanted if limit else (), _exchanged(origin.formulas, steps), _exchanged(origin.dice, steps)
    )
    return [*_with_scores(character, scores), note]


def move_point(character: Character, source: str, target: str) -> list[Effect]:
    if source == target or not {source, target} <= {stat.key for stat in movable(character)}:
        raise Refusal("That point cannot be moved now. Press Arrange on the /sheet again.")
    scores = character.sheet.scores
    scores = scores | {source: scores[source] - 1, target: scores[target] + 1}
    _require_within_points(character, scores)
    return _with_scores(character, scores)


def rescored(before: Character, after: Character) -> Arrange:
    """The scores that differ, with the rolled maximums that follow from them."""
    scores = dict(advancement.with_rolled_maximums_moved(before, after).sheet.scores)
    for key, stat in before.system.stats.items():
        # A maximum that stopped at 1 has lost count of its dice, so those are read again where they can be.
        if key not in before.system.abilities and _by_its_dice(before, stat) == before.sheet.scores[key]:
            scores[key] = _by_its_dice(after.with_sheet(scores=scores), stat) or scores[key]
    return Arrange({key: score for key, score in scores.items() if score != before.sheet.scores[key]}, {})


def allowed(character: Character, effects: list[Effect]) -> list[Effect]:
    require_training_fits(character, after := apply(character, effects))
    if after.dead and not character.dead:
        raise Refusal(f"That would kill {character}. Arrange them another way.")
    return effects


def require_training_fits(before: Character, after: Character) -> None:
    """Ranks that were spent under one arrangement must be allowed under the next."""
    spent = advancement.spent_ranks(after)
    over = [
        skill.name
        for key, skill in after.system.skills.items()
        if spent.get(key) and after.sheet.ranks[key] > after.undamaged.of(skill.cap)
    ]
    if over or (spent and sum(spent.values()) > after.undamaged.of(after.system.budget)):
        raise Refusal(
            f"{before} would then have more ranks{f' in {over[0]}' if over else ''} than the game allows. "
            "Ask a referee to /undo their training first."
        )


def _own_scores(character: Character) -> list[Stat]:
    """Those that were rolled or dealt to them, and that no choice has set."""
    system = character.system
    keys = system.creation.dealt or [key for key, one in system.abilities.items() if one.start is None]
    chosen = {one.name for held in character.sheet.choices for one in held.replaced}
    return [system.abilities[key] for key in keys if key not in chosen and character.origin.how == "rolled"]


def _with_scores(character: Character, scores: dict[str, int]) -> list[Effect]:
    effects: list[Effect] = [rescored(character, character.with_sheet(scores=scores))]
    return allowed(character, effects)


def _require_within_points(character: Character, scores: dict[str, int]) -> None:
    for stat in movable(character):
        most = dealing.ceiling(character.system, stat)
        if not stat.lowest <= scores[stat.key] <= most:
            raise Refusal(f"{stat} can start at {stat.lowest} to {most}. Pick another ability.")


def _exchanged(by_key: dict[str, T], pairs: list[tuple[str, ...]]) -> dict[str, T]:
    for first, second in pairs:
        other = {first: second, second: first}
        moved = {other.get(key, key): value for key, value in by_key.items()}
        by_key = {key: moved[key] for key in by_key if key in moved} | moved
    return by_key


def _by_its_dice(character: Character, stat: Stat) -> int | None:
    """What the stored dice give with today's scores, if the formula takes just those dice."""
    faces = [int(face) for face in re.findall(r"\d+", character.origin.dice.get(stat.key, ""))]

    def thrown(sides: int) -> int:
        if not faces or not 1 <= faces[0] <= sides:
            raise Refusal("These are other dice.")
        return faces.pop(0)

    with suppress(Refusal):
        total = roll(stat.rolls["standard"], thrown, character.undamaged).total
        return None if faces else min(max(total, stat.lowest), stat.highest)
    return None
