"""Discord's documented limits. Each function yields the ones that a payload breaks."""

import re

from tests.wire.payloads import embed_texts, nodes, texts

PRIVILEGED_INTENTS = (1 << 1) | (1 << 8) | (1 << 15)


def _too_long(tree, **most):
    for key, length in most.items():
        if any(len(text) > length for text in texts(tree, key)):
            yield f"a {key} is over {length} characters"


def of_message(message, *, new):
    embeds, rows = message.get("embeds") or [], message.get("components") or []
    yield from _too_long(message, content=2000)
    yield from _too_long(embeds, title=256, name=256, description=4096, value=1024, text=2048)
    yield from _too_long(rows, custom_id=100, label=100, placeholder=150)
    if len(embeds) > 10 or sum(map(len, embed_texts(message))) > 6000:
        yield "the embeds hold too much"
    if len(rows) > 5 or any(len(row["components"]) > 5 for row in rows):
        yield "too many components"
    if len(identities := texts(rows, "custom_id")) != len(set(identities)):
        yield "two components share a custom_id"
    if new and not (message.get("content") or embeds or rows or message.get("attachments")):
        yield "the message is empty"
    if new and (message.get("allowed_mentions") or {"parse": ["users"]}).get("parse"):
        yield "typed text could ping"


def of_choices(choices):
    yield from _too_long(choices, name=100, value=100)
    if len(choices) > 25:
        yield "over 25 suggestions"


def of_commands(commands):
    if len(commands) > 100:
        yield "over 100 commands"
    for command in commands:
        yield from _too_long(command, description=100)
        if sum(map(len, texts(command, "name", "description", "value"))) > 8000:
            yield f"/{command['name']} holds over 8000 characters"
        for node in nodes(command):
            if len(node.get("options", ())) > 25 or len(node.get("choices", ())) > 25:
                yield f"{node['name']} has over 25 options or choices"
            if node.get("description") and not re.fullmatch(r"[a-z0-9_-]{1,32}", node["name"]):
                yield f"{node['name']} is not a valid name"
