"""The check of Discord's limits catches what it is there to catch."""

import pytest

from tests import limits

QUIET = {"content": "Hello", "allowed_mentions": {"parse": []}}
BUTTON = {"type": 2, "style": 1, "label": "Go", "custom_id": "go"}
OPTION = {"label": "One", "value": "1"}
MENU = {"type": 3, "custom_id": "pick", "options": [OPTION]}
INPUT = {"type": 4, "custom_id": "name"}
COMMAND = {"type": 1, "name": "roll", "description": "Roll"}
TEXT = {"type": 3, "name": "dice", "description": "Dice"}


def row(*controls):
    return {"components": [{"type": 1, "components": list(controls)}]}


def form(field=INPUT, label="Name", title="New"):
    fields = [{"type": 18, "label": label, "component": field}]
    return {"type": 9, "data": {"title": title, "custom_id": "new", "components": fields}}


def suggestions(*names):
    return {"type": 8, "data": {"choices": [{"name": name, "value": "v"} for name in names]}}


def broken(method, path, body):
    return " ".join(limits.of_request(method, path, body))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"content": "x" * 2001}, "content"),
        ({"allowed_mentions": None}, "could ping"),
        ({"allowed_mentions": {"users": ["1", 1]}}, "repeated"),
        ({"allowed_mentions": {"users": list(range(101))}}, "users"),
        ({"embeds": [{"color": 1}]}, "empty"),
        ({"embeds": [{"description": "x" * 4097}]}, "description"),
        ({"embeds": [{"description": "x" * 3001}] * 2}, "6000"),
        ({"embeds": [{"author": {"name": "x" * 257}}]}, "author"),
        ({"embeds": [{"thumbnail": {"url": "a portrait"}}]}, "address"),
        (row(BUTTON | {"label": "x" * 81}), "label"),
        (row(BUTTON | {"custom_id": "x" * 101}), "custom_id"),
        (row(BUTTON, BUTTON), "repeated"),
        (row(BUTTON, MENU), "shares its row"),
        (row(MENU | {"options": []}), "options"),
        (row(MENU | {"options": [OPTION, OPTION]}), "repeated"),
        (row(MENU | {"options": [OPTION | {"label": " "}]}), "label"),
        (row(MENU | {"max_values": 2}), "asks for"),
    ],
)
def test_a_message_is_checked_on_every_route(change, fault):
    for method, path, wrap in (
        ("POST", "/interactions/1/t/callback", lambda data: {"type": 4, "data": data}),
        ("POST", "/interactions/1/t/callback", lambda data: {"type": 7, "data": data}),
        ("POST", "/webhooks/1/t", dict),
        ("PATCH", "/webhooks/1/t/messages/@original", dict),
        ("POST", "channels/1/messages", dict),
        ("PATCH", "/channels/1/messages/2", dict),
    ):
        assert not broken(method, path, wrap(QUIET | row(BUTTON)))
        assert fault in broken(method, path, wrap(QUIET | change))


@pytest.mark.parametrize(
    ("response", "fault"),
    [
        (form(title="x" * 46), "title"),
        (form(label="x" * 46), "label"),
        (form(INPUT | {"max_length": 3, "value": "four"}), "value"),
        (form(INPUT | {"placeholder": "x" * 101}), "placeholder"),
        (form(MENU | {"min_values": 0}), "required"),
        (suggestions(*"x" * 26), "choices"),
        (suggestions("x" * 101), "name"),
        ({"type": 4, "data": {}}, "empty"),
    ],
)
def test_forms_and_suggestions_are_checked(response, fault):
    assert fault in broken("POST", "/interactions/1/t/callback", response)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"name": "Roll"}, "valid name"),
        ({"description_localizations": {"fr": "x" * 101}}, "description"),
        ({"options": [TEXT | {"max_length": 6001}]}, "6000"),
        ({"options": [TEXT, TEXT | {"name": "why", "required": True}]}, "after an optional"),
        ({"options": [TEXT, COMMAND]}, "subcommands"),
    ],
)
def test_commands_are_checked(change, fault):
    assert fault in broken("PUT", "/applications/1/commands", [COMMAND | change])
