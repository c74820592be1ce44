"""A form that is refused, or asked about, can be opened again with its text.

Discord sends back only a form's id and values. So the form is kept when it opens, and its id says where.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from bot.cards.card import Form
from bot.play.scene import Scene
from bot.store import questions
from rules.errors import Refusal
from rules.messages import say

_MARK = "~"


class Sent(NamedTuple):
    """What a form's id holds after its handler's arguments."""

    opened_by: int
    first_pressed: int | None = None  # If Edit opened it: the public card that it began from, or else 0.


def marked(form: Form, number: int) -> Form:
    return replace(form, arguments=(*form.arguments, f"{_MARK}{number}"))


def unmarked(arguments: Sequence[Any]) -> tuple[list[Any], Sent | None]:
    marks = [one for one in arguments if str(one).startswith(_MARK)]
    numbers = [int(one.removeprefix(_MARK)) for one in reversed(marks)]
    return [one for one in arguments if one not in marks], Sent(*numbers) if marks else None


def filled(form: Form, values: Mapping[str, Any]) -> Any:
    """The form with these values in its fields, as JSON can hold it."""
    fields = [replace(field, value=values.get(field.key, "")) for field in form.fields]
    return msgspec.to_builtins(replace(form, arguments=tuple(unmarked(form.arguments)[0]), fields=fields))


async def as_sent(scene: Scene, sent: Sent, values: Mapping[str, Any]) -> Any:
    opened = await questions.read(scene.store, sent.opened_by, scene.user, scene.now)
    return opened and opened.form and filled(msgspec.convert(opened.form, Form), values)


async def reopened(scene: Scene, identity: int) -> Form:
    if not (waiting := await questions.read(scene.store, identity, scene.user, scene.now)):
        raise Refusal(say("I no longer have that form's text. Open the form afresh."))
    return marked(msgspec.convert(waiting.form, Form), waiting.pressed.message if waiting.pressed else 0)
