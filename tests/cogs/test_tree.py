"""What is registered with Discord."""

import re

import pytest
from discord import app_commands

from bot.interactions.runner import handles
from tests import limits


@pytest.fixture
def registered(table):
    tree = table.env.bot.tree
    return {command.name: command.to_dict(tree) for command in tree.get_commands()}


def nested(command):
    yield command
    for option in command.get("options", []):
        yield from nested(option)


async def test_commands_fit_discords_limits(registered):
    assert not list(limits.of_request("PUT", "/applications/1/commands", list(registered.values())))
    for command in (command for command in registered.values() if command["type"] == 1):
        for part in nested(command):
            assert re.fullmatch(r"[a-z_]{1,32}", part["name"])
            assert len(part["description"]) > 1 and not part["description"].endswith("…"), part
            assert part["type"] != 3 or "choices" in part or part["max_length"] <= 6000


async def test_no_command_is_hidden_and_only_dice_travel_with_a_user(registered):
    assert not any(command["default_member_permissions"] for command in registered.values())
    travelling = {name for name, command in registered.items() if 1 in command["integration_types"]}
    assert travelling == {"r", "roll", "odds", "help", "privacy"}
    assert {name for name, command in registered.items() if command["contexts"] != [0]} == travelling


async def test_options_that_name_things_autocomplete(registered):
    naming = {
        "ability",
        "character",
        "target",
        "system",
        "pool",
        "dice",
        "opponent",
        "opponent_ability",
        "skill",
    }
    options = [part for command in registered.values() for part in nested(command) if part["type"] == 3]
    assert naming <= {option["name"] for option in options}
    assert all(option.get("autocomplete") for option in options if option["name"] in naming)


async def test_every_command_passes_through_the_runner(table):
    for command in table.env.bot.tree.walk_commands():
        assert isinstance(command, app_commands.Group) or isinstance(command.callback.handles, handles)
