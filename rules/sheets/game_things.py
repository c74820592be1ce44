"""What a game makes of a thing's brackets and its name: its skills, its tags and its own things."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import cast

from msgspec import inspect
from msgspec.structs import replace

from rules.dice import is_test, lookups, names, parse_formula
from rules.documents import at
from rules.errors import Refusal
from rules.games.system import WORN, System
from rules.games.things import NUMBER, TAG_NUMBERS, Term
from rules.messages import ENGLISH, language, per_language, say, speaking
from rules.names import LONGEST_NAME, bare, fold, number_blind, quoted
from rules.reading.details import Details, GameWords, pieces_of, read_details
from rules.reading.text import Text
from rules.reading.vocabulary import Phrases, as_stored
from rules.sheets.character import Values
from rules.sheets.gear_words import english_detail, english_name, is_as_shown
from rules.sheets.load import load
from rules.sheets.sheet import DETAILS, LONGEST_DAMAGE, LONGEST_ITEM_NOTE, MOST_TAGS, Item, Sheet, Tag

_PLAIN = Item("")
# The lowest and highest of each number that a thing has, as its field declares them.
_BOUNDS = {
    field.name: (kind.ge or 0, kind.le or 0)
    for field in cast(inspect.StructType, inspect.type_info(Item)).fields
    for kind in getattr(field.type, "types", [field.type])
    if isinstance(kind, inspect.IntType)
}


@per_language
def words_of(system: System) -> GameWords:
    pools = {name: one.name for one in system.pools.values() for name in one.typed_names}
    return GameWords(
        partial(_is_name, system),
        partial(_amount, system),
        lambda piece: _skill(system, piece) or _tag(system, piece),
        Phrases(pools),
        next(iter(pools.values()), ""),
        lambda name: bool(system.thing_called(english_name(name, system))),
    )


def _is_name(system: System, name: str) -> bool:
    return any(fold(name) in known for known in (system.values, system.maximums, system.lookups))


def _amount(system: System, text: str) -> str | None:
    with suppress(Refusal):
        dice = parse_formula(text)
        if all(_is_name(system, name) for name in (*names(dice), *lookups(dice))) and not is_test(dice):
            compact = re.sub(r" ([-+*/]) ", r"\1", with_keys(system, str(dice), names(dice)))
            return compact if len(compact) <= LONGEST_DAMAGE else None
    return None


def with_keys(system: System, formula: str, typed_names: Iterable[str]) -> str:
    """With each translated name as its key, so that a formula that is kept works in any language."""
    if language() == ENGLISH:
        return formula
    with speaking(ENGLISH):
        in_english = system.values
    for name in (one for one in typed_names if fold(one) not in in_english):
        begun = {one for known, one in system.values.items() if bare(known).startswith(bare(name))}
        if meant := system.values.get(fold(name)) or (len(begun) == 1 and begun.pop()):
            formula = re.sub(rf'(?<!\w){re.escape(name)}(?!\w)(?![^"]*"$)', meant.key, formula)
    return formula


def _skill(system: System, text: str) -> Details:
    key = number_blind(fold(text))
    alike = (trait for spelling, trait in system.traits.items() if number_blind(spelling) == key)
    trait = system.traits.get(fold(text)) or next(alike, None)
    return {"skill": trait.name} if trait and trait.key in system.editable else {}


def _tag(system: System, piece: str) -> Details:
    """A word that [carrying] gives a size is a tag too."""
    word = piece if system.tag_called(piece) else english_detail(piece, system)
    key, carrying = number_blind(word), system.carrying
    if (tag := system.tag_called(word)) and not tag.is_wording:
        return {"tags": (Tag(tag.name),)}
    if carrying and (key in carrying.sizes or key in carrying.bundles) and len(piece) <= LONGEST_NAME:
        return {"tags": (Tag(word.lower()),)}
    text = Text(piece, "details")
    found = text.whole("numbered_with_plus", "numbered") if system.tags else {}
    if not (tag := system.tag_called(english_detail(text.typed(found["text"]), system)) if found else None):
        return {}
    if "plus_number" in found:
        added = _read(system, tag.details.replace(NUMBER, f"+{found['number']}"), of_a_tag=True)
        return added if tag.is_wording and added.get("adds") else {}
    if not tag.is_wording:
        return {"tags": (Tag(tag.name, found["number"]),)} if found["number"] <= TAG_NUMBERS[1] else {}
    return _read(system, tag.details.replace(NUMBER, str(found["number"])), of_a_tag=True)


@lru_cache(maxsize=1024)
@as_stored()
def _read(system: System, details: str, *, of_a_tag: bool) -> Details:
    """A tag's details can name no tag, so that none leads back to itself."""
    words = words_of(system)._replace(details=partial(_skill, system)) if of_a_tag else words_of(system)
    return read_details("", pieces_of(details), words, {})


def item_of(name: str, details: Details, typed: str) -> Item:
    """Refuses a detail that is past its limit."""
    for field, number in details.items():
        lowest, highest = _BOUNDS.get(field, (0, 1))
        if isinstance(number, int) and not lowest <= number <= highest:
            raise Refusal(
                say(
                    "{number:,} does not fit {thing}. Give a number from {lowest} to {highest:,}.",
                    number=number,
                    thing=quoted(typed),
                    lowest=lowest,
                    highest=highest,
                )
            )
    if len(details["note"]) > (most := LONGEST_ITEM_NOTE):
        raise Refusal(say("The note on {name} can have {most} characters. Shorten it.", name=name, most=most))
    if len(details.get("tags", ())) > MOST_TAGS:
        raise Refusal(say("{name} can have {most} tags. Leave some out.", name=name, most=MOST_TAGS))
    return Item(name, **details).checked()


def typed_key(name: str, system: System) -> str:
    """As `System.thing_key`, with the names of the table's language: `épée` and `sword` are equal."""
    return system.thing_key(english_name(name, system))


def is_only_counted(name: str, system: System) -> bool:
    """One of the game's things with no numbers of its own, so that `medicine (3)` can only be three."""
    thing = system.thing_called(english_name(name, system))
    return bool(thing and not thing.details)


def _in_any_language(item: Item, system: System) -> Item:
    """One of the game's things takes its English name, by which rules find it.

    A weapon or armour holds its numbers itself, so it keeps a word of the user's own if it weighs the same.
    """
    english = replace(item, name=english_name(item.name, system))
    full = _by_its_name(english, system)
    if (
        english.name == item.name
        or not (full.damage or full.skill or full.armour)
        or is_as_shown(item.name, system)
    ):
        return full
    own, carrying = replace(full, name=item.name), system.carrying
    return full if carrying and load([own], carrying, system) != load([full], carrying, system) else own


def _sized_by_its_first_word(item: Item, system: System) -> Item:
    """`Parchemin de sommeil` is kept as typed, and so its load cannot tell that it is a scroll."""
    first, *rest = item.name.split()
    if not (rest and system.carrying) or item.slots is not None or item.tags or item.damage or item.armour:
        return item
    size = system.carrying.sizes.get(typed_key(first, system))
    return item if english_name(first, system) == first else replace(item, slots=size)


def _used_like_its_kind(item: Item, system: System) -> Item:
    """A `light crossbow` is rolled with whatever the game's crossbow is."""
    if item.skill or not item.damage:
        return item
    kinds = filter(None, (system.thing_called(english_name(word, system)) for word in item.name.split()))
    skills = {_by_its_name(Item(kind.name), system).skill for kind in kinds if kind.details}
    return replace(item, skill=skills.pop()) if len(skills) == 1 else item


def as_the_game_has_it(item: Item, system: System) -> Item:
    item = _used_like_its_kind(_sized_by_its_first_word(_in_any_language(item, system), system), system)
    uses = system.carrying and system.carrying.uses
    return replace(item, uses=uses) if uses and not item.uses and (item.damage or item.armour) else item


def as_its_note_has_it(item: Item, system: System) -> Item:
    """With the details of a game's thing that its brackets name: `Heirloom (sword)`."""
    if item.damage or item.armour or system.thing_called(english_name(item.name, system)):
        return item
    things = filter(None, (system.thing_called(english_name(one, system)) for one in item.note.split(", ")))
    return _filled(item, [_by_its_name(Item(thing.name), system) for thing in things], (*DETAILS, "tags"))


def _by_its_name(item: Item, system: System) -> Item:
    """One of the game's things takes its proper name, and the details that were left out.

    With damage or armour that is not the game's, it is a thing of the user's. Only a weapon's skill and
    a shield's way of adding are kept then.
    """
    if not (thing := system.thing_called(item.name)):
        return with_what_tags_say(item, system)
    usual = Item(thing.name, **_read(system, thing.details, of_a_tag=False))
    if number_blind(item.name) != number_blind(thing.name):
        item = replace(item, name=thing.name)
    if item.damage or item.armour:
        own = with_what_tags_say(replace(item, adds=item.adds or (usual.adds and item.armour > 0)), system)
        whole = with_what_tags_say(usual, system)
        if item.damage == whole.damage and item.armour in _ways_to_give(whole.armour, system):
            return _completed(own, whole, system)
        return _filled(own, [whole], ["skill"]) if item.damage else own
    tags = {tag.name: tag for tag in (*usual.tags, *item.tags)}
    tagged = with_what_tags_say(replace(item, tags=tuple(tags.values())[-MOST_TAGS:]), system)
    return _filled(tagged, [usual])


def _ways_to_give(armour: int, system: System) -> set[int]:
    """A book may print armour as the whole number to beat: 14 for chain that adds 3 to 11."""
    against = system.attack.against
    if not (armour and against and set(names(against)) == {WORN}):
        return {armour}
    return {armour, armour + Values(system, Sheet({})).of(against)}


def _completed(item: Item, usual: Item, system: System) -> Item:
    """It keeps any size that it has, as a number or as a word such as bulky."""
    sizes = system.carrying.sizes if system.carrying else {}
    if item.slots is not None or any(number_blind(tag.name) in sizes for tag in item.tags):
        unsized = tuple(tag for tag in usual.tags if number_blind(tag.name) not in sizes)
        usual = replace(usual, slots=None, tags=unsized)
    lacking = (tag for tag in usual.tags if tag.name not in {one.name for one in item.tags})
    return _filled(replace(item, tags=(*item.tags, *lacking)[:MOST_TAGS]), [usual])


def wears_out(item: Item, system: System) -> bool:
    """Whether its uses are its state of repair, as where the game's own arms and armour have uses."""
    usual = (_read(system, one.details, of_a_tag=False) for one in system.things.values())
    return bool(item.damage or item.armour) and any(
        "uses" in one and one.keys() & {"damage", "armour"} for one in usual
    )


def with_what_tags_say(item: Item, system: System) -> Item:
    """Where two disagree, the earlier in the game's file counts."""
    held = {system.tag_called(tag.name) for tag in item.tags}
    tags = [one for one in system.tags.values() if one in held and not one.is_wording]
    return _filled(item, [Item("", **_read(system, one.details, of_a_tag=True)) for one in tags])


def _filled(item: Item, sources: Sequence[Item], fields: Sequence[str] = DETAILS) -> Item:
    for source in sources:
        lacking = (field for field in fields if getattr(item, field) == getattr(_PLAIN, field))
        item = replace(item, **{field: getattr(source, field) for field in lacking})
    return item


def prove(system: System) -> None:
    """That each of the game's things and tags can be typed, and gives what its file says."""
    for key, thing in system.things.items():
        with at(f"things.{key}"):
            _require_rules(thing, _read(system, thing.details, of_a_tag=False))
    for key, tag in system.tags.items():
        with at(f"tags.{key}"):
            _require_rules(tag, _read(system, tag.details.replace(NUMBER, "1"), of_a_tag=True))
            for name in tag.every_name:
                _require_no_other_meaning(system, f"1 {name}" if tag.is_wording else name)


def _require_rules(term: Term, details: Details) -> None:
    if details["note"] or details.keys() & {"count", "used", "stowed"}:
        raise Refusal(
            say(
                "{text} is not a detail, or repeats one. Write details such as d8, armour 1 or 3 uses. "
                "A thing can also have the file's tags.",
                text=quoted(details["note"] or term.details),
            )
        )
    item_of(term.name, details, term.details)


def _require_no_other_meaning(system: System, piece: str) -> None:
    if _read(system, piece, of_a_tag=True).keys() != {"note"} or pieces_of(piece) != [piece]:
        raise Refusal(
            say("{text} already means something in brackets. Pick another name.", text=quoted(piece))
        )
