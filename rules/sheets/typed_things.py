"""Reads things as people write them: `3 torches, Pistol (2d6, ballistic pistol), 2d6 arrows`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from rules.dice import Expression, is_test, lookups, names, parse_formula
from rules.errors import Refusal
from rules.games.system import System
from rules.names import bare, fold, number_blind, one_line, quoted
from rules.reading.rolls import parse
from rules.sheets.sheet import (
    LONGEST_DAMAGE,
    LONGEST_ITEM_NOTE,
    MOST_ARMOUR,
    MOST_OF_A_THING,
    MOST_SLOTS,
    MOST_USES,
    Item,
)

_DICE = r"\d*d\d+(?: ?[-+*x×] ?\d+(?:d\d+)?\b)*"
_NUMBER = r"\d{1,3}(?:[, ]\d{3})+|\d+k?"
_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_HOW_MANY = rf"{_DICE}|{_NUMBER}|(?:a |one )?dozen|an?|all(?: of)?(?: my| the)?|{'|'.join(_WORDS)}"
# After one of these, a number is a size and not a count.
_SIZE = r"(?:ft|foot|feet|m|mm|metre|meter|inch|gauge|cal|calibre|caliber|handed|person|man)\b"
_COUNT_FIRST = re.compile(
    rf"\+?(?P<count>{_HOW_MANY})(?: ?[x×] | ?×| (?!{_SIZE})|(?<=\d)(?=(?:[cgsep]p|cr|g)$))(?P<name>.+)", re.I
)
_COUNT_LAST = re.compile(
    rf"(?P<name>.+?)(?: x ?| ?× ?|: ?|(?<=s) (?=\d+$))(?P<count>{_DICE}|{_NUMBER})", re.I
)
_MONEY = re.compile(
    rf"(?P<name>[$€£¥]|gold|silver|copper|coin|cash|money|cr|[cgs]p) ?(?P<count>{_NUMBER})", re.I
)
# Equipment lists put these after the name: `Crossbow, light`.
_SORT = re.compile(
    r"(?:light|heavy|long|short|hand|great|small|large|iron|silk|hempen|hooded|bullseye|fine)(?= ?[(\[]|$)",
    re.I,
)
_USES_OF = re.compile(r"(?:uses?|charges?|doses?) (?:of|from) (?:my |the )?(.+)", re.I)
_NOT_DAMAGE = re.compile(r"heal|potion|\b(?:hp|uses|charges|rounds|turns|minutes|hours|days)\b", re.I)
_ALREADY_ROLLED = re.compile(rf"{_DICE} \((\d+)\)(?= \w)", re.I)  # As /draw shows it.
_ENCHANTED = re.compile(r"\+[1-5] .*[^s]")
_AND = re.compile(rf"(?:(?<=[)\]]) and | and (?=(?:{_HOW_MANY})[x×]? ))", re.I)
_DAMAGE = re.compile(
    r"(?:(?:damage|dmg):? |\+(?=\d+ d))?(\d*d\d.*?|\d+(?= d))"
    r"(?: (?!d(?:amage|mg))([a-z]{3,}))?(?: damage| dmg)?",
    re.I,
)
_NUMBERS = {
    "armour": (r"armou?r", MOST_ARMOUR),
    "slots": (r"slots?", MOST_SLOTS),
    "uses": (r"uses?|charges?", MOST_USES),
}
_PARTLY_USED = re.compile(r"(\d{1,9})(?: of |/)(\d{1,9}) (?:uses|charges)", re.I)
_WORN = {"worn": False, "on": False, "notworn": True, "off": True, "stowed": True}


class Thing(NamedTuple):
    item: Item  # One of it.
    quantity: int | Expression | None = None  # None if they did not say.
    everything: bool = False
    of_uses: bool = False  # The quantity counts its uses.

    @property
    def detailed(self) -> bool:
        return self.item != Item(self.item.name, stowed=self.item.stowed)


def read_things(text: str, system: System) -> list[Thing]:
    parts: list[str] = []
    for part in (one for whole in _outside_brackets(text) for one in _AND.split(whole)):
        if parts and _SORT.match(part) and parts[-1][-1].isalpha():
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    if not parts:
        raise Refusal("Name a thing, such as rope, 3 torches or Pistol (2d6).")
    if len(parts) > Item.most:
        raise Refusal(f"That is over {Item.most} things. Give fewer at once.")
    return [_thing(re.sub(r"(?i)^(?:and|[-•*]) |\.$", "", part), system) for part in parts]


def written(item: Item) -> str:
    """One of it, in words that are read back as the same kind of thing."""
    numbers = {"armour {}": item.armour or None, "{} slots": item.slots, "{} uses": item.uses}
    damage = f"{item.damage} damage" if item.damage and item.damage.isdecimal() else item.damage
    details = [damage, item.skill, *(form.format(n) for form, n in numbers.items() if n is not None)]
    inside = ", ".join(filter(None, [*details, item.note]))
    return f"{item.name} ({inside})" if inside else item.name


def completions(gear: Sequence[Item], text: str) -> list[str]:
    """Whole lines that finish the thing being typed. With no number, a stack is offered as one and as all."""
    before, count, start = re.findall(r"(?is)(.*(?:, |;) *)?((?:\d[\d,]*k?|\d*d\d+|all) +|\d+$)?(.*)", text)[
        0
    ]
    names, lines = Counter(number_blind(item.name) for item in gear), []
    fitting = [
        one for one in gear if bare(start) in bare(one.name) or number_blind(start) == number_blind(one.name)
    ]
    for item in sorted(fitting, key=lambda one: not bare(one.name).startswith(bare(start))):
        name = written(item) if names[number_blind(item.name)] > 1 else item.name
        counts = [f"{count.strip()} "] if count else ["1 × ", "all "] if item.count > 1 else [""]
        lines += [f"{before}{each}{name}" for each in counts]
    return lines or [text.strip()] * bool(text.strip())


def _outside_brackets(text: str) -> Iterator[str]:
    """The parts between commas and semicolons. The comma in 1,000 parts nothing."""
    depth = start = 0
    for mark in re.finditer(r"[()\[\];\n]|(?<!\d),|,(?!\d{3}\b)|\Z", text):
        depth += {"(": 1, "[": 1, ")": -1, "]": -1}.get(mark[0], 0)
        if depth < 0 or (depth and not mark[0]):
            raise Refusal(f"The brackets in {quoted(text[start:])} do not pair up. Write Pistol (2d6).")
        if not depth and mark[0] not in (")", "]"):
            yield from filter(None, [one_line(text[start : mark.start()])])
            start = mark.end()


def _thing(text: str, system: System) -> Thing:
    text = _ALREADY_ROLLED.sub(r"\1", text)
    brackets = re.search(r"[(\[](.*)[)\]]", text)
    inside = re.sub(r"[)\]] ?[(\[]", ",", brackets[1]) if brackets else ""
    if brackets:
        text = one_line(f"{text[: brackets.start()]} {text[brackets.end() :]}")
    details = list(_outside_brackets(inside))
    if dice := re.fullmatch(rf"(.*[^\dx×:\s]) ({_DICE})", text, re.I):  # As in `sword d8`.
        text, details = dice[1], [dice[2], *details]
    name, count = _counted(text)
    if of_uses := count and _USES_OF.fullmatch(name):
        name = of_uses[1]
    if number := next((one for one in details if re.fullmatch(r"[x×]?\d+", one)), None):
        if re.search("(?i)armou?r$", name):
            details[details.index(number)] = f"armour {number}"
        elif count is None and (name.endswith("s") or not number.isdecimal()):
            count = details.pop(details.index(number)).lstrip("x×")
    item = _detailed(Item(name), details, system).checked()
    if count and count.lower().startswith("all"):
        return Thing(item, everything=True)
    return Thing(item, _count(count, name) if count else None, of_uses=bool(of_uses))


def _counted(text: str) -> tuple[str, str | None]:
    if re.match(r"[-−–]\d", text):
        raise Refusal(f"Leave the minus out of {quoted(text)}. To take things away, use /item drop.")
    if re.match(r"\d+(?:[.,]\d+|/\d+) ", text) and not re.match(rf"(?:{_NUMBER}) ", text):
        raise Refusal(f"Things come in whole numbers, so {quoted(text)} cannot be counted. Round it.")
    if not text or re.fullmatch(rf"{_DICE}|{_NUMBER}|all", text, re.I):
        raise Refusal("That does not say what the thing is. Write its name too, as in 3 torches.")
    found = (form.fullmatch(text) for form in (_COUNT_FIRST, _COUNT_LAST, _MONEY))
    counted = None if _ENCHANTED.fullmatch(text) else next(filter(None, found), None)
    return (counted["name"], counted["count"]) if counted else (text, None)


def _count(typed: str, name: str) -> int | Expression:
    key = fold(typed).replace(",", "")
    if re.search(r"d\d", key):
        return parse(typed)
    key = "twelve" if key.endswith("dozen") else "one" if key in ("a", "an") else key
    count = _WORDS.index(key) + 1 if key in _WORDS else None
    count = count or int(key.replace("k", "000"))
    if not 1 <= count <= MOST_OF_A_THING:
        raise Refusal(f"Give a number of {name} from 1 to {MOST_OF_A_THING:,}.")
    return count


def _detailed(item: Item, details: list[str], system: System) -> Item:
    """What is not understood is kept as a note, as is a second value for the same thing."""
    known: dict[str, Any] = {}
    notes: list[str] = []
    for detail in details:
        found = _detail(detail, system)
        if "damage" in found and _NOT_DAMAGE.search(f"{item} {detail}"):
            found = {}
        if not found or found.keys() & known.keys():
            found = {"note": detail}
        notes += filter(None, [found.pop("note", None)])
        known |= found
    if len(note := ", ".join(notes)) > LONGEST_ITEM_NOTE:
        raise Refusal(f"The note on {item} can have {LONGEST_ITEM_NOTE} characters. Shorten it.")
    return replace(item, **known, note=note)


def _detail(text: str, system: System) -> dict[str, Any]:
    if (damage := _DAMAGE.fullmatch(text)) and (dice := _damage(damage[1], system)):
        return {"damage": dice, "note": damage[2]}
    if partly := _PARTLY_USED.fullmatch(text):
        left, uses = map(int, partly.groups())
        return {"uses": uses, "used": uses - left} if 1 <= left <= uses <= MOST_USES else {}
    for key, (word, most) in _NUMBERS.items():
        if found := re.fullmatch(rf"(?:{word}):? ?\+?(\d{{1,9}})|\+?(\d{{1,9}}) ?(?:{word})", text, re.I):
            if not (least := int(key == "uses")) <= (number := int(found[1] or found[2])) <= most:
                raise Refusal(f"{quoted(text)} does not fit. Give a number from {least} to {most:,}.")
            return {key: number}
    if fold(text) in _WORN:
        return {"stowed": _WORN[fold(text)]}
    traits = {number_blind(spelling): one for spelling, one in system.traits.items()}
    trait = system.traits.get(fold(text)) or traits.get(number_blind(fold(text)))
    return {"skill": trait.name} if trait else {}


def _damage(text: str, system: System) -> str | None:
    with suppress(Refusal):
        dice = parse_formula(text)
        known = {*system.values, *system.maximums, *system.lookups}
        if known.issuperset(map(fold, (*names(dice), *lookups(dice)))) and not is_test(dice):
            compact = re.sub(r" ([-+*/]) ", r"\1", str(dice))
            return compact if len(compact) <= LONGEST_DAMAGE else None
    return None
