"""Making a character: by the dice, from a paper sheet, or from stored numbers."""

import math
from collections.abc import Container, Mapping, Sequence

from msgspec.structs import replace

from rules import allowance
from rules.dice import QUICK_BUDGET, Dice, Expression, TooCostly, bounds_for, has_dice, odds, plain_dice, roll
from rules.dice.analysis import fewest_dice
from rules.errors import Refusal
from rules.games.system import MOST_POINTS, Method, System
from rules.names import listing
from rules.sheets import dealing, limits
from rules.sheets.character import Character, Origin, Values
from rules.sheets.health import settle
from rules.sheets.sheet import Sheet


def rolled(name: str, system: System, method: Method, dice: Dice) -> Character:
    blank = Character(name, system, Sheet({}), Origin("rolled"))
    return settle(roll_missing(blank, method, dice))


def require_dice_for(system: System, given: Sequence[Mapping[str, int]]) -> None:
    """Refuses at once if filling in the rest of each of these sheets' scores would take too many."""
    throws = {key: fewest_dice(stat.rolls["standard"]) for key, stat in system.stats.items() if stat.rolls}
    allowance.require(
        allowance.DICE, sum(throws[key] for scores in given for key in throws.keys() - scores.keys())
    )


def roll_missing(
    character: Character, method: Method, dice: Dice, only: Container[str] | None = None
) -> Character:
    """Fills in each score that the game has and the sheet lacks."""
    scores, origin = dict(character.sheet.scores), character.origin
    formulas, faces = dict(origin.formulas), dict(origin.dice)
    lowest = {key: stat.lowest for key, stat in character.system.stats.items()}
    dealt = dealing.dealt(character.system, scores, dice)
    for key, stat in character.system.stats.items():
        if key in scores or (only is not None and key not in only):
            continue
        if not stat.rolls:
            scores[key] = dealt[key] if stat.start is None else stat.start
            continue
        formula = stat.rolls[method]
        result = roll(formula, dice, character.with_sheet(scores=lowest | scores).undamaged)
        scores[key] = min(max(result.total, stat.lowest), stat.highest)
        if has_dice(formula):
            formulas[key], faces[key] = str(formula), plain_dice(result)
    return replace(character.with_sheet(scores=scores), origin=replace(origin, formulas=formulas, dice=faces))


def with_ordinary_scores(system: System, sheet: Sheet) -> Sheet:
    """Fills in each score that the sheet lacks with the middle of what its dice give."""
    scores = dict(sheet.scores)
    lowest = {key: stat.lowest for key, stat in system.stats.items()}
    for key, stat in system.stats.items():
        if key not in scores:
            values = Values(system, replace(sheet, scores=lowest | scores), undamaged=True)
            if stat.rolls:
                middle = _middle(stat.rolls["standard"], values)
            else:
                middle = dealing.ordinary(system, stat) if stat.start is None else stat.start
            scores[key] = min(max(middle, stat.lowest), stat.highest)
    return replace(sheet, scores=scores)


def _middle(formula: Expression, values: Values) -> int:
    """The average, with a half rounded down. For dice too costly to weigh, half way between their ends."""
    try:
        return math.ceil(2 * odds(formula, values, QUICK_BUDGET).mean) // 2
    except TooCostly:
        return sum(bounds_for(formula, values)) // 2


def entered(name: str, system: System, scores: Mapping[str, int], dice: Dice | None = None) -> Character:
    """With `dice`, a start that has dice is rolled if it was left out."""
    bought = system.creation.dealt if system.creation.points else ()
    unbought = {key: system.stats[key].lowest for key in bought}  # A paper sheet leaves these blank.
    character = Character(name, system, Sheet(unbought | dict(scores)), Origin("entered"))
    if dice:
        starts = [key for key, stat in system.abilities.items() if stat.start is not None and stat.rolls]
        character = roll_missing(character, "standard", dice, only=starts)
    return checked(character)


def checked(character: Character, *, npc: bool = False) -> Character:
    """Refuses a sheet that is incomplete or does not fit its game."""
    require_nothing_dropped(character, npc=npc)
    given, stats = character.sheet.scores, character.system.stats
    scores = {key: given.get(key, stat.start) for key, stat in stats.items()}
    if missing := [stats[key] for key, score in scores.items() if score is None]:
        raise Refusal(
            f"There is no score for {listing(missing, most=26)}. Add what is missing and try again."
        )
    limits.require_workable(whole := character.with_sheet(scores=scores))
    return settle(whole)


def require_nothing_dropped(character: Character, *, npc: bool) -> None:
    """`npc` is given, because a character has no player until they arrive."""
    system, sheet = character.system, character.sheet
    parts = (
        (sheet.scores, system.stats),
        (sheet.ranks, system.skills),
        (sheet.damage, system.pools),
        (sheet.maximums, system.pools.keys() - system.abilities.keys()),
    )
    if dropped := [key[:40] for kept, known in parts for key in kept if key not in known]:
        raise Refusal(
            f"{system} has no place for {listing(dropped)}. Use a version of the game that keeps it."
        )
    for key, score in sheet.scores.items():
        limits.require_score(system, system.stats[key], score, npc=npc)
    for key, maximum in sheet.maximums.items():
        limits.require_maximum(system, system.pools[key], maximum, npc=npc)
    for key, ranks in sheet.ranks.items():
        limits.require_ranks(system.skills[key], ranks)
    for key, damage in sheet.damage.items():
        if not 0 <= damage <= 2 * MOST_POINTS:
            raise Refusal(f"{system.pools[key]} cannot have lost {damage} points. Correct it.")
