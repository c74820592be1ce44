"""The list of games, a game's guide, and each part of its rules."""

from collections.abc import Sequence

from bot.cards.card import Card, Menu, page_controls
from bot.cards.text import bold, clip, dotted, escape
from rules.games.named import Named
from rules.games.system import System
from rules.messages import say

_A_PAGE, _ABOUT = 7, 110


def game_list(games: Sequence[Named], current: Named, page: int = 0) -> Card:
    pages = -(-len(games) // _A_PAGE)
    page, lines = min(page, pages - 1), []
    for one in sorted(games, key=lambda one: one.key != current.key)[page * _A_PAGE :][:_A_PAGE]:
        lines += [
            "",
            dotted(bold(one.shown_name), escape(one.key), say("**played here**") * (one.key == current.key)),
        ]
        lines += [escape(clip(one.shown_about, _ABOUT))] if one.about else []
    place, buttons = page_controls(page, pages, "systems")
    footer = dotted(place, say("/system show says how to play. /system add takes your own."))
    return Card(say("Games"), lines[1:], footer=footer, controls=buttons, private=True)


def guide_card(system: System, *, private: bool = True) -> Card:
    from bot.cards.guide import guide_lines, guide_of  # Imported late, like the rules below.

    parts = {key: title for key, (title, _) in _parts(system).items()}
    return Card(
        system.shown_name,
        list(guide_lines(system, system)),
        footer=system.worded(guide_of(system).short_credit) or system.credit,
        controls=[Menu(say("Rules and credit…"), "system-part", (system.key,), parts)],
        private=private,
    )


def rules_card(system: System, part: str) -> Card:
    """The guide stands in for a part that the game no longer has."""
    title, lines = _parts(system).get(part, ("", []))
    return Card(f"{system} · {title}", lines, private=True) if lines else guide_card(system)


def _parts(system: System) -> dict[str, tuple[str, list[str]]]:
    from bot.cards.game_rules import parts_of_rules  # Imported late: it is large, and read between games.

    return parts_of_rules(system)
