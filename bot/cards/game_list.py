"""The list of games, and how a game's rules are laid out to fit a phone."""

import re
from collections.abc import Iterator, Mapping, Sequence

from bot.cards.card import Card, Menu, page_controls
from bot.cards.text import bold, clip, dotted, escape, plural
from rules.games.named import Named
from rules.games.system import System
from rules.names import listing

_A_PAGE, _ABOUT = 7, 110
_SHOWN_LETTERS, _ALWAYS_SHOWN = 1800, 200


def game_list(games: Sequence[Named], current: Named, page: int = 0) -> Card:
    pages = -(-len(games) // _A_PAGE)
    page, lines = min(page, pages - 1), []
    for one in sorted(games, key=lambda one: one.key != current.key)[page * _A_PAGE :][:_A_PAGE]:
        lines += ["", dotted(bold(one.name), escape(one.key), "**played here**" * (one.key == current.key))]
        lines += [escape(clip(one.about, _ABOUT))] if one.about else []
    place, buttons = page_controls(page, pages, "systems")
    footer = dotted(place, "/system show has the rules. /system add takes your own.")
    return Card("Games", lines[1:], footer=footer, controls=buttons, private=True)


def laid_out(system: System, rules: Mapping[str, list[str]], part: str) -> Card:
    """One `part`, or else the whole with its longest sections behind a menu."""
    asides = {
        "Rulings": [f"• {escape(one)}" for one in system.rulings],
        "Left to the table": [f"• {escape(one)}" for one in system.left_to_the_table],
    }
    sections = {"Making a character": list(_creation(system)), **rules, **asides}
    sections = {name: lines for name, lines in sections.items() if lines}
    if part in sections:
        return Card(f"{system} · {part}", sections[part], private=True)
    sizes = {name: sum(map(len, lines)) for name, lines in sections.items()}
    for name in sorted(sizes, key=lambda name: (name not in asides, name == "Checks", -sizes[name])):
        if sum(sizes.values()) > _SHOWN_LETTERS and sizes[name] > _ALWAYS_SHOWN:
            del sizes[name]
    lines = list(filter(None, [escape(system.about), system.link and f"<{system.link}>"]))
    for name in sizes:
        lines += ["", f"__{name}__", *sections[name]]
    folded = {name: name for name in sections if name not in sizes}
    lines += ["", f"*In the menu: {listing(folded, most=25)}*"] if folded else []
    menus = [Menu("Read more", "system-part", (system.key,), folded)] if folded else []
    return Card(
        system.name, lines if lines[0] else lines[1:], footer=system.credit, controls=menus, private=True
    )


def _creation(system: System) -> Iterator[str]:
    rules = system.creation
    if rules.array:
        yield f"Scores to share out: {', '.join(map(str, rules.array))}"
    if rules.points:
        yield f"Points to share out: {rules.points}" + (f", up to {rules.most} in one" if rules.most else "")
    if rules.swaps:
        yield f"{plural(rules.swaps, 'pair')} of scores may be swapped"
    if rules.gear:
        yield "Gear: " + escape(
            re.sub(r"\[(.+?)]", lambda name: f"a roll on {name[1]}".replace("_", " "), rules.gear)
        )
    for choice in rules.choices.values():
        names = listing((one.name for one in choice.options.values()), "or", most=25)
        yield dotted(bold(choice.name), escape(choice.about), escape(names))
