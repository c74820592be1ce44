"""The sections of a game file that a campaign uses: skills, counters, carrying and lists."""

from collections.abc import Mapping

from rules.documents import at, inside
from rules.errors import Refusal
from rules.games.checks import CheckKind
from rules.games.file import schema
from rules.games.file.entries import formula_at, named_by, optional_at, refer, several, title
from rules.games.named import Named
from rules.games.system import LOAD, Carrying, GameCounter, Skill, Stat
from rules.lists import RandomList, read_games_list
from rules.names import clean_label, fold, number_blind, one_line


def skills(
    game: schema.Game, abilities: Mapping[str, Stat], checks: Mapping[str, CheckKind]
) -> dict[str, Skill]:
    named = [Named(*named_by("skills", key, section)) for key, section in game.skills.items()]
    found = {}
    for one in named:
        parent = game.skills[one.key].parent
        parent = parent and refer(parent, named, f"skills.{one.key}.parent").key
        found[one.key] = _skill(one, parent, game, abilities, checks)
    return found


def _skill(
    named: Named,
    parent: str | None,
    game: schema.Game,
    abilities: Mapping[str, Stat],
    checks: Mapping[str, CheckKind],
) -> Skill:
    """A specialisation takes from its parent whatever it does not say itself."""
    own, place = game.skills[named.key], f"skills.{named.key}"
    general = game.skills[parent] if parent else own
    if parent and general.parent:
        raise Refusal(f"{place}.parent: {parent} has a parent itself. Name a skill that has none.")
    basis = own if own.ability or own.base is not None else general
    typed = several(basis.ability)
    keys = tuple(dict.fromkeys(refer(name, abilities.values(), f"{place}.ability").key for name in typed))
    check = refer(own.check or general.check or next(iter(checks)), checks.values(), f"{place}.check")
    if keys and basis.base is not None:
        raise Refusal(f"{place}: give it an ability to add to, or a base of its own, but not both.")
    if keys and "rank" not in check.inputs:
        example = 'roll = "(score + rank)d6"' if "score" in check.rolled_with else 'add = "score + rank"'
        raise Refusal(f"{place}: checks.{check.key} never uses its ranks. Put rank beside score: {example}.")
    cap = formula_at(*((game.training.cap, "training.cap") if own.cap is None else (own.cap, f"{place}.cap")))
    base = optional_at(basis.base, f"{place}.base")
    verb = one_line(own.verb or general.verb or "")
    return Skill(named.key, named.name, named.aliases, named.about, keys, base, check.key, cap, parent, verb)


def counters(game: schema.Game) -> dict[str, GameCounter]:
    found = {}
    for key, section in game.counters.items():
        named, (lowest, highest) = named_by("counters", key, section), section.range
        if not lowest <= section.start <= highest:
            raise Refusal(
                f"counters.{key}: it starts at {section.start}, outside the range {lowest} to {highest}. "
                "Change the start, or give the range lowest first."
            )
        found[key] = GameCounter(*named, section.start, lowest, highest, section.players)
    return found


def carrying(section: schema.Carrying) -> Carrying:
    with at("carrying"):
        name = clean_label(section.name, "name")
    sizes, bundles = (
        {number_blind(word.replace("_", " ")): number for word, number in part.items()}
        for part in (section.sizes, section.bundles)
    )
    limit = formula_at(section.limit, "carrying.limit")
    return Carrying(
        LOAD,
        name,
        (),
        "",
        limit,
        section.slots,
        sizes,
        bundles,
        section.refuse_over,
        optional_at(section.extra, "carrying.extra"),
    )


def lists(game: schema.Game, *, accepted: bool) -> dict[str, RandomList]:
    found: dict[str, RandomList] = {}
    for key, section in game.lists.items():
        with at(inside("lists", key)):
            name = clean_label(section.name or title(key), "name")
            if fold(name) in found:
                raise Refusal(f"Another list is called {name}. Rename one.")
            found[fold(name)] = read_games_list(name, section.entries, accepted=accepted)
    return found
