"""The sections of a game file that a fight uses."""

from collections.abc import Sequence

from rules.errors import Refusal
from rules.games.checks import CheckKind
from rules.games.file import schema
from rules.games.file.entries import optional_at, refer, several
from rules.games.file.step_lines import amounts_at
from rules.games.system import AttackRules, Skill, Stat


def attack(
    section: schema.Attack | None, traits: Sequence[Stat | Skill], checks: Sequence[CheckKind]
) -> AttackRules:
    if section is None:
        return AttackRules()
    typed = several(section.ability)
    if not section.check and (typed or section.against is not None or section.unarmed_ability):
        raise Refusal("attack: name the check that is rolled to hit, or take out ability and against.")
    if section.check and not typed:
        raise Refusal('attack: say what a weapon with no skill is rolled with, as in ability = "strength".')
    unarmed = section.unarmed_ability and refer(section.unarmed_ability, traits, "attack.unarmed_ability")
    return AttackRules(
        always_hits=not section.check,
        check=section.check and refer(section.check, checks, "attack.check").key,
        abilities=tuple(refer(name, traits, "attack.ability").key for name in typed),
        against=optional_at(section.against, "attack.against"),
        unarmed=optional_at(section.unarmed, "attack.unarmed"),
        unarmed_ability=unarmed.name if unarmed else "",
        damage=amounts_at(section.damage, "attack.damage"),
        best_only=section.best_only,
    )
