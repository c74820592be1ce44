"""What is kept of a roll gives the same roll when it is read again."""

import msgspec
import pytest

from rules.dice import roll_command
from rules.doubts import Doubt
from rules.errors import Refusal
from rules.reading.rolls import parse_command
from rules.rolls import calls, secret_dice
from rules.rolls.macros import PlayerScope
from rules.rolls.request import Request, read_request
from rules.rolls.roll import SecretDice
from rules.sheets import choosing
from tests.rules.characters import VLOBB
from tests.rules.dice.support import seeded_dice
from tests.rules.game_files import SHELF
from tests.rules.reading.test_rolls import KNOWN, labelled

SAVED = {"pistol": "2d6+agility", "attack": "d20+pistol>=15"}


def test_secret_dice_are_shown_as_they_fell():
    lines, shown = [notation for _, notation in labelled(" => ")], 0
    for seed, line in enumerate([*lines, "attack", "3#pistol; 4dF", "d20+5[my bonus] adv"]):
        command, scope = parse_command(line, KNOWN), PlayerScope(VLOBB, SAVED, "")
        try:
            result = roll_command(command, seeded_dice(seed), scope)
        except Refusal:
            continue
        stored = msgspec.json.encode(secret_dice.kept(command, result, scope, "Vlobb", ""))
        assert secret_dice.rolled_again(msgspec.json.decode(stored, type=SecretDice)) == result, line
        shown += 1
    assert shown > 0.9 * len(lines)


@pytest.mark.parametrize("system", SHELF.values(), ids=str)
def test_what_a_call_keeps_is_read_with_no_doubt_as_the_check_that_was_asked(system):
    character, read = choosing.rolled("Wren", system, "standard", seeded_dice(1)), 0
    for trait in dict.fromkeys(system.traits.values()):
        for kind in (None, *system.checks.values()):
            lowest = str(kind.difficulties.lowest) if kind and "difficulty" in kind.inputs else None
            request = Request(f"{trait} +1 dis", lowest, kind and kind.name)
            try:
                meant = read_request(system, request)
            except (Refusal, Doubt):
                continue
            (call,) = calls.calls_for([character], request, "")
            assert read_request(system, call.request, call.modifier) == meant
            read += 1
    assert read >= len(set(system.traits.values()))
