"""Lines written without sight of the parser get their meaning, or a refusal that names a form which works."""

import re
import tomllib
from pathlib import Path

import pytest

from rules.dice import command_odds, parse_command
from rules.dice.leftovers import require_more_than_a_number
from rules.errors import Refusal
from rules.macros import PlayerScope, require_no_name_meant
from rules.names import plain_width
from rules.rolls.abilities import reads_as_check
from rules.rolls.request import Request, read_request
from tests.rules.characters import ROGUE, VLOBB

LINES = tomllib.loads(Path(__file__).with_name("lines_as_typed.toml").read_text("utf-8"))["line"]
ADVANTAGE = {"adv": 1, "dis": -1}


def as_check(typed):
    read = read_request(ROGUE, Request(typed))
    advantage = ADVANTAGE[read.advantage.value] if read.advantage else 0
    return read.trait.key, read.difficulty, read.modifier or 0, advantage, read.kind


def as_dice(typed, *, shows_comment):
    """Two ways of writing a roll mean the same if they have the same odds."""
    command = parse_command(typed)
    require_more_than_a_number(command)
    if shows_comment and command.unread:
        require_no_name_meant(command, ROGUE.traits)
        command = command._replace(unread="")
    return [
        (shares(odds.distribution), odds.chance)
        for odds in command_odds(command, PlayerScope(VLOBB, {}, ""))
        for _ in range(odds.repeats)
    ]


def shares(distribution):
    return {value: weight / distribution.total for value, weight in distribution.weights.items()}


def understood(command, typed):
    typed = plain_width(typed)
    if command == "check" or (command == "odds" and reads_as_check(ROGUE, typed, ())):
        return as_check(typed)
    return as_dice(typed, shows_comment=command == "r")


def meant(line):
    if "dice" in line:
        return as_dice(line.get("read_as", line["dice"]), shows_comment=False)
    check = {"difficulty": None, "modifier": 0, "advantage": 0, "kind": None, **line["check"]}
    kind = read_request(ROGUE, Request(check["ability"], None, check["kind"])).kind
    return check["ability"], check["difficulty"], check["modifier"], check["advantage"], kind


@pytest.mark.parametrize("line", LINES, ids=lambda line: line["typed"])
def test_a_line_gets_its_meaning_or_advice_that_leads_to_it(line):
    if "refusal" in line:
        with pytest.raises(Refusal, match=re.escape(line["refusal"])):
            understood(line["command"], line["typed"])
    assert understood(line["command"], line.get("retyped", line["typed"])) == meant(line)


def test_most_lines_get_their_meaning():
    at_once = [line for line in LINES if not line.keys() & {"refusal", "read_as"}]
    assert len(LINES) >= 200 and len(at_once) >= 0.85 * len(LINES)
