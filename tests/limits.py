"""Discord's documented limits, to which both simcord's table and the stand-in hold every request.

Each function yields the limits that a payload breaks. The facts are from Discord's developer documentation
(messages, components, application commands, interactions) and its OpenAPI description.
"""

import re
from collections import Counter

from tests.wire.payloads import embed_texts, nodes, texts

PRIVILEGED_INTENTS = (1 << 1) | (1 << 8) | (1 << 15)
LARGEST_FILE = 10 << 20
_LARGEST_INTEGER = 2**53 - 1
_MESSAGE, _UPDATE, _SUGGESTIONS, _FORM = 4, 7, 8, 9  # Kinds of first response.
_ROW, _BUTTON, _MENU, _TEXT_INPUT, _LABEL, _UPLOAD, _RADIOS, _CHECKBOXES = 1, 2, 3, 4, 18, 19, 21, 22
_SLASH, _SUBCOMMAND, _GROUP = 1, 1, 2
_MOST_COMMANDS = {_SLASH: 100, 2: 15, 3: 15}  # Then those on a user, and those on a message.
_OPTIONS = {_MENU: (1, 25), _RADIOS: (2, 10), _CHECKBOXES: (1, 10)}


def of_request(method, path, body):
    """`path` is what follows the API's version, such as `/channels/1/messages`."""
    match method, path.strip("/").split("/"):
        case "POST", ["interactions", _, _, "callback"]:
            yield from _of_first_response(body["type"], body.get("data") or {})
        case "POST", ["webhooks", _, _] | ["channels", _, "messages"]:
            yield from _of_message(body, new=True)
        case "PATCH", ["webhooks", _, _, "messages", _] | ["channels", _, "messages", _]:
            yield from _of_message(body, new=False)
        case "PUT", ["applications", *_, "commands"]:
            yield from _of_commands(body)


def of_files(sizes):
    if any(size > LARGEST_FILE for size in sizes):
        yield "a file is over 10 MiB"


def _of_first_response(kind, data):
    if kind in (_MESSAGE, _UPDATE):
        yield from _of_message(data, new=kind == _MESSAGE)
    elif kind == _SUGGESTIONS:
        yield from _of_choices(data["choices"])
    elif kind == _FORM:
        yield from _of_form(data)


def _sizes(what, part, **bounds):
    """Each bound is the most characters or items, or the least and the most. Blank text counts as none."""
    for key, bound in bounds.items():
        least, most = bound if isinstance(bound, tuple) else (0, bound)
        value = part.get(key) or ""
        if len(value) > most or len(value.strip() if isinstance(value, str) else value) < least:
            yield f"{what}: {key} holds {len(value)}, and must hold {least} to {most}: {value!r:.120}"


def _repeats(what, values):
    if repeated := [value for value, count in Counter(values).items() if count > 1]:
        yield f"{what} is repeated: {repeated[0]}"


def _of_message(message, *, new):
    embeds, rows, files = (message.get(key) or [] for key in ("embeds", "components", "attachments"))
    says_something = bool((message.get("content") or "").strip() or embeds)
    yield from _sizes("a message", message, content=2000, embeds=10, components=5, attachments=10)
    if new and not (says_something or rows or files):
        yield "the message is empty"
    if sum(map(len, embed_texts(message))) > 6000:
        yield "the embeds hold over 6000 characters"
    for embed in embeds:
        yield from _of_embed(embed)
    for row in rows:
        yield from _of_row(row)
    yield from _repeats("a custom_id", texts(rows, "custom_id"))
    for file in files:
        yield from _sizes("a file", file, filename=1024, description=1024)
    if says_something:
        yield from _of_mentions(message.get("allowed_mentions"))


def _of_mentions(allowed):
    # Discord's default is to ping, so this one is the project's own limit.
    if allowed is None or allowed.get("parse") or allowed.get("roles"):
        yield "typed text could ping"
    else:
        yield from _sizes("allowed_mentions", allowed, users=100)
        yield from _repeats("a user in allowed_mentions", map(str, allowed.get("users") or ()))


def _of_embed(embed):
    yield from _sizes("an embed", embed, title=256, description=4096, fields=25, url=2048)
    for field in embed.get("fields") or ():
        yield from _sizes("an embed's field", field, name=(1, 256), value=(1, 1024))
    if "author" in embed:
        yield from _sizes("an embed's author", embed["author"], name=(1, 256))
    if "footer" in embed:
        yield from _sizes("an embed's footer", embed["footer"], text=(1, 2048))
    addresses = texts(embed, "url", "icon_url")
    for address in addresses:
        if len(address) > 2048 or not re.fullmatch(r"(https?|attachment)://\S+", address):
            yield f"an embed's address is not valid: {address:.120}"
    if not addresses and not "".join(embed_texts({"embeds": [embed]})).strip():
        yield "an embed is empty"
    if not 0 <= (embed.get("color") or 0) <= 0xFFFFFF:
        yield "an embed's colour is out of range"


def _of_row(row):
    controls = row["components"]
    yield from _sizes("a row", row, components=(1, 5))
    if len(controls) > 1 and any(control["type"] != _BUTTON for control in controls):
        yield "a menu shares its row"
    for control in controls:
        yield from _of_control(control)


def _of_control(control):
    kind = control["type"]
    if "url" not in control:
        yield from _sizes("a control", control, custom_id=(1, 100))
    if kind == _BUTTON:
        yield from _sizes("a button", control, label=(0 if control.get("emoji") else 1, 80), url=512)
    elif kind == _TEXT_INPUT:
        least, most = control.get("min_length") or 0, control.get("max_length", 4000)
        yield from _sizes("a text input", control, label=45, placeholder=100, value=most)
        if not 0 <= least <= most <= 4000 or not most:
            yield f"a text input takes {least} to {most} characters"
    elif kind == _UPLOAD and not 0 <= control.get("min_values", 1) <= control.get("max_values", 1) <= 10:
        yield "an upload takes over 10 files"
    elif kind in _OPTIONS:
        yield from _of_options(control)


def _of_options(menu):
    options = menu.get("options") or []
    yield from _sizes("a menu", menu, options=_OPTIONS[menu["type"]], placeholder=150)
    for option in options:
        yield from _sizes("a menu's option", option, label=(1, 100), value=(1, 100), description=100)
    yield from _repeats("a menu's value", (option["value"] for option in options))
    least = menu.get("min_values", 1)
    most = menu.get("max_values", len(options) if menu["type"] == _CHECKBOXES else 1)
    if not 0 <= least <= most <= len(options) or not most:
        yield f"a menu of {len(options)} asks for {least} to {most}"
    if sum(bool(option.get("default")) for option in options) > most:
        yield "a menu opens with more chosen than it takes"


def _of_form(form):
    yield from _sizes("a form", form, title=(1, 45), custom_id=(1, 100), components=(1, 5))
    yield from _repeats("a field's custom_id", texts(form["components"], "custom_id"))
    for part in form["components"]:
        if part["type"] == _ROW:
            yield from _of_row(part)
        elif part["type"] == _LABEL:
            field = part["component"]
            yield from _sizes("a field", part, label=(1, 45), description=100)
            yield from _of_control(field)
            if field.get("required", True) and field.get("min_values") == 0:
                yield "a required field takes no value"
        else:
            yield from _sizes("a form's text", part, content=(1, 4000))


def _of_choices(choices):
    yield from _sizes("an option", {"choices": choices}, choices=25)
    for choice in choices:
        for name in _in_every_language(choice, "name"):
            yield from _sizes("a choice", {"name": name}, name=(1, 100))
        if isinstance(choice["value"], str):
            yield from _sizes("a choice", choice, value=(1, 100))
        elif abs(choice["value"]) > _LARGEST_INTEGER:
            yield "a choice's number is too large"


def _in_every_language(part, key):
    return [part.get(key) or "", *(part.get(f"{key}_localizations") or {}).values()]


def _of_commands(commands):
    for kind, most in _MOST_COMMANDS.items():
        of_kind = [command["name"] for command in commands if command.get("type", _SLASH) == kind]
        yield from _sizes(f"type {kind}", {"commands": of_kind}, commands=most)
        yield from _repeats("a command's name", of_kind)
    for command in commands:
        if command.get("type", _SLASH) != _SLASH:
            yield from _sizes("a menu command", command, name=(1, 32), description=0)
            continue
        yield from _of_option(command, depth=0)
        parts = [part for part in nodes(command) if "name" in part]
        words = [
            max(_in_every_language(part, key), key=len) for part in parts for key in ("name", "description")
        ]
        if sum(map(len, [*words, *texts(command, "value")])) > 8000:
            yield f"/{command['name']} holds over 8000 characters"


def _of_option(option, depth):
    """A slash command, a group, a subcommand or one of their options."""
    what, inner = option["name"], option.get("options") or []
    for name in _in_every_language(option, "name"):
        if not re.fullmatch(r"[-'\w]{1,32}", name) or name != name.lower():
            yield f"{name} is not a valid name"
    for description in _in_every_language(option, "description"):
        yield from _sizes(what, {"description": description}, description=(1, 100))
    yield from _sizes(what, option, options=25)
    yield from _repeats(f"an option of {what}", (each["name"] for each in inner))
    yield from _of_choices(option.get("choices") or [])
    if option.get("choices") and option.get("autocomplete"):
        yield f"{what} has both choices and suggestions"
    if max(option.get("min_length") or 0, option.get("max_length") or 0) > 6000:
        yield f"{what} takes over 6000 characters"
    if max(abs(option.get(key) or 0) for key in ("min_value", "max_value")) > _LARGEST_INTEGER:
        yield f"{what} takes too large a number"
    required = [bool(each.get("required")) for each in inner]
    if required != sorted(required, reverse=True):
        yield f"{what} has a required option after an optional one"
    nests = {each["type"] in (_SUBCOMMAND, _GROUP) for each in inner}
    if len(nests) > 1 or (True in nests and depth and (depth > 1 or option["type"] != _GROUP)):
        yield f"{what} has subcommands where none can be"
    for each in inner:
        yield from _of_option(each, depth + 1)
