"""What every part of a game has: a key, and the names that players can type for it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from rules.dice import is_name
from rules.documents import NOT_A_KEY, at, inside, read_with
from rules.errors import Refusal
from rules.games.fields import Label, Section, Sentence, Title
from rules.names import LONGEST_NAME, clean_label, fold


class Keyed(Section, frozen=True, kw_only=True):
    key: Annotated[str, NOT_A_KEY] = ""  # It stands before the section, as in [pools.hp].
    name: Label = ""

    def __str__(self) -> str:
        return self.name


class Named(Keyed, frozen=True, kw_only=True, eq=False):
    aliases: Annotated[tuple[Title, ...], Meta(max_length=5)] = ()
    about: Sentence = ""

    @property
    def spellings(self) -> set[str]:
        return {fold(spelling) for spelling in (self.key, self.name, *self.aliases)}


N = TypeVar("N", bound=Named)


def by_spelling(things: Iterable[N]) -> dict[str, N]:
    return {spelling: thing for thing in things for spelling in sorted(thing.spellings)}


def title(key: str) -> str:
    return key.replace("_", " ").capitalize()


def formula_title(key: str) -> str:
    """Refuses a key that a formula could not name."""
    if not key.isidentifier() or key != key.lower() or len(key) > LONGEST_NAME:
        raise Refusal(
            f"A key is one word of up to {LONGEST_NAME} small letters, as in hit_points. "
            'Put any other spelling in name = "Hit Points".'
        )
    if not is_name(key) or key.endswith("_max"):
        raise Refusal("A formula would read this key as dice, a function or a maximum. Pick another.")
    return title(key)


def keyed(most: int, name_of: Callable[[str], str] = formula_title, fewest: int | None = None) -> Meta:
    """For sections by key. Each is told its key, and is called `name_of` that unless it has a name."""

    def read(sections: Mapping[str, Keyed], place: str) -> dict[str, Keyed]:
        found = {}
        for key, section in sections.items():
            with at(inside(place, key)):
                usual = name_of(key)
                found[key] = replace(section, key=key, name=clean_label(section.name or usual, "name"))
        return found

    return Meta(min_length=fewest, max_length=most, extra=read_with(read).extra)
