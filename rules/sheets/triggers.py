"""Which of a game's triggers a change sets off."""

from rules.dice import names
from rules.games.steps import Trigger
from rules.sheets.character import Character, Values

Fired = tuple[int, ...]  # A trigger's place in the game's file, then the losses that its steps use.


def losses(before: Character, after: Character) -> dict[str, int]:
    old, new = before.sheet.damage, after.sheet.damage
    return {f"{key}_lost": max(0, new.get(key, 0) - old.get(key, 0)) for key in after.system.pools}


def fired(before: Character, after: Character) -> tuple[Fired, ...]:
    """Those that hold now and did not before. Nothing was being lost before, so each loss counts anew."""
    if after.dead or before.deleted or after.deleted or before.sheet == after.sheet:
        return ()
    lost, found = losses(before, after), []
    now = Values(after.system, after.sheet, {**lost, "npc": int(after.npc)})
    then = Values(before.system, before.sheet, {**dict.fromkeys(lost, 0), "npc": int(before.npc)})
    for place, trigger in enumerate(after.system.triggers):
        if now.of(trigger.when) and not then.of(trigger.when):
            found.append((place, *(lost[name] for name in _names_in(trigger) if name in lost)))
    return tuple(found)


def _names_in(trigger: Trigger) -> list[str]:
    formulas = [part for step in trigger.steps for part in (step.when, step.amount) if part]
    return sorted({name for formula in formulas for name in names(formula)})
