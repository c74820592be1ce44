"""Checks the shape of a parsed TOML or JSON file, and words what is wrong for its author."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from rules.errors import Refusal
from rules.names import fold, listing, quoted, suggestion

T = TypeVar("T")

LARGEST_FILE = 1_000_000
_PLAIN_WORDS = {
    "`str`": "text in quotes",
    "`str | null`": "text in quotes",
    "`int`": "a whole number",
    "`int | null`": "a whole number",
    "`int | str`": "a whole number or text in quotes",
    "`int | str | null`": "a whole number or text in quotes",
    "`float`": "a decimal number",
    "`bool`": "true or false",
    "`array`": "a [list]",
    "`array | null`": "a [list]",
    "`object`": "a section of keys",
    "`object | null`": "a section of keys",
    "Object missing required field": "Add the missing key",
    "Invalid enum value": "It cannot be",
    ">=": "at least",
    "<=": "at most",
}


def decode(data: bytes) -> str:
    """A file's text, whether saved as UTF-8, with a byte-order mark, or in Windows' Western code page."""
    from bs4.dammit import UnicodeDammit  # Imported late: most runs never read a file.

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Says where in a file a refusal arose."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from None


def shaped(document: Any, shape: type[T]) -> T:
    _check(document, inspect.type_info(shape), "")
    return _convert(document, shape, "")


def _convert(value: Any, shape: type[T], path: str) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        cause, _, inner = str(error).partition(" - at `$")
        for jargon, plain in _PLAIN_WORDS.items():
            cause = cause.replace(jargon, plain)
        place = re.sub(r"\[\.\.\.\]|`", "", path + inner).strip(".") or "The file"
        raise Refusal(f"{place}: {cause.replace('`', '')[:200]}.") from None


def _check(value: Any, info: inspect.Type, path: str) -> None:
    """Looks at inner sections first, because msgspec's own errors leave out a mapping's keys."""
    match info, value:
        case inspect.UnionType(types), _:
            for option in types:
                _check(value, option, path)
        case inspect.DictType(value_type=inner), dict():
            for key, item in value.items():
                _check(item, inner, f"{path}.{key[:40]}")
        case inspect.VarTupleType(item_type=inner), list():
            for number, item in enumerate(value, 1):
                _check(item, inner, f"{path}[{number}]")
        case inspect.StructType(cls, fields), dict():
            known = {field.encode_name: field.type for field in fields}
            for key, item in value.items():
                if key not in known:
                    hint = suggestion(key, {fold(name): name for name in known})
                    hint = hint or f" The keys here are {listing(known, most=20)}."
                    raise Refusal(f"{path.strip('.') or 'The file'}: {quoted(key)} is not a known key.{hint}")
                _check(item, known[key], f"{path}.{key}")
            _convert(value, cls, path)
