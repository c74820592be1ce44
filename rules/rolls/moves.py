"""Moves: actions that are typed as a check, as in `/check face danger edge`."""

from typing import NamedTuple

from rules.doubts import ask
from rules.errors import Refusal
from rules.games.steps import Action
from rules.games.system import Skill, Stat, System
from rules.messages import later, per_language, say
from rules.names import bare, listing, pick
from rules.reading.instructions import Instruction, Line
from rules.rolls.abilities import Ability, find_ability
from rules.rolls.parts import gaps_of

_SHORTEST_ABILITY = 3  # After a move, fewer letters may be a word of the comment, as `he` is.
_SHORTEST_LAST_WORD = 4


class TypedMove(NamedTuple):
    move: Action
    trait: Stat | Skill | None  # If the line names one.
    rest: str
    is_whole: bool = True  # All of its name was typed.


def require_no_signpost(system: System, text: str) -> None:
    """Else `reach a milestone` would be taken for the start of Reach your destination, and a comment."""
    if system.signposts and (found := find_ability(system, text, names=system.signposts)).fits:
        usual = find_ability(system, text, names=system.traits_and_moves)
        if not usual.fits or (usual.start, -usual.end) > (found.start, -found.end):
            begun = (one for name, one in system.signposts.items() if bare(name).startswith(bare(found.name)))
            raise Refusal(system.worded(next(begun).steps[0].subject))


def find_move(system: System, text: str) -> TypedMove | None:
    """Its name may lack its small words, or have others, as in `forge bond` and `test my bond`."""
    if not system.moves:
        return None
    line = find_ability(system, text).line
    places = _main_words(line)
    words = [line.tokens[at].key for at in places]
    for first in range(len(words)):
        for main, name, move in _by_main_words(system):
            if words[first : first + len(main)] == main:
                before = line.typed((0, places[first - 1] + 1 if first else 0))
                after = line.typed((places[first + len(main) - 1] + 1, len(line)))
                if (typed := _find_move(system, f"{before} {name} {after}")) and typed.move is move:
                    return typed
    return _find_move(system, text)


def _main_words(line: Line) -> list[int]:
    small = {at for one in line.each("small_in_a_name") for at in range(*one.span)}
    return [at for at in range(len(line)) if at not in small]


@per_language
def _by_main_words(system: System) -> list[tuple[list[str], str, Action]]:
    """The names of moves that have several, longest first."""
    moves = {name: move for move in system.moves.values() for name in move.typed_names}
    lines = {name: Line(name) for name in moves}
    found = [([it.tokens[at].key for at in _main_words(it)], name, moves[name]) for name, it in lines.items()]
    return sorted((one for one in found if len(one[0]) > 1), key=lambda one: -len(one[0]))


def may_be_of_its_name(typed: TypedMove, said: Instruction) -> bool:
    """As the last word of `secure some advantage` may be."""
    if typed.is_whole:
        return False
    words = {bare(word) for name in typed.move.typed_names for word in name.split()}
    if option := said.get("game_option"):
        return not words.isdisjoint(map(bare, option.spellings))
    return said.meaning == "advantage" and said.meaning in words and not said.has("disadvantage")


def _find_move(system: System, text: str) -> TypedMove | None:
    """An ability comes before a move that is only begun, and a move before a skill of the same name."""
    found = find_ability(system, text, names=system.traits_and_moves)
    if not found.fits:
        return None
    key, line = bare(found.name), found.line
    plain = {name: one for name, one in system.traits.items() if one.spellings.isdisjoint(system.moves)}
    if key not in system.moves and any(bare(name).startswith(key) for name in plain):
        return _after_ability(system, found) if key in plain and found.rest else None
    named = {name: one for name, one in system.moves.items() if bare(name).startswith(key)}
    if key not in map(bare, named) and is_any_check(system, found.name):
        named = {name: one for name, one in named.items() if _has_last_word(found, one)}
    if not named:
        return None
    move, start = (
        pick(found.name, named, later("There is no move called {typed}.")),
        line.forward(found.end, "to_ability"),
    )
    is_whole = key in map(bare, named)
    then = find_ability(system, line.typed((start, len(line))))
    if not (then.fits and (len(then.name) >= _SHORTEST_ABILITY or bare(then.name) in system.traits)):
        return TypedMove(move, None, found.rest, is_whole)
    begun = (one for name, one in system.traits.items() if bare(name).startswith(bare(then.name)))
    if trait := next((one for one in begun if one.key in move.check), None):
        return TypedMove(move, trait, f"{line.typed(found.lead)} {then.rest}".strip(), is_whole)
    if isinstance(system.traits.get(bare(then.name)), Stat):
        raise Refusal(
            say(
                "{move} is rolled with {abilities}. Leave the move out, or put the comment in quotes.",
                move=move,
                abilities=listing(_traits(system, move), "or"),
            )
        )
    return TypedMove(move, None, found.rest, is_whole)


def is_any_check(system: System, typed: str) -> bool:
    """Such as `save`, `sav` or `save to`, which only by chance begin the name of Save to act first."""
    return bool(Line(typed, gaps_of(system)).whole("any_check"))


def _has_last_word(found: Ability, move: Action) -> bool:
    """Whether what follows is the end of its name, as in `sauv init` for Sauvegarde d'initiative."""
    start = found.line.forward(found.end, "before_last_word")
    word = bare(found.line.typed((start, start + 1)))
    last_words = (bare(name.replace("_", " ").split()[-1]) for name in move.typed_names)
    return len(word) >= _SHORTEST_LAST_WORD and any(word in one for one in last_words)


def _after_ability(system: System, ability: Ability) -> TypedMove | None:
    """As in `wits secure an advantage`. One word that runs on, as in `iron battle the troll`, is comment."""
    trait, then = system.traits[bare(ability.name)], find_ability(system, ability.rest, names=system.moves)
    move = system.moves.get(bare(then.name))
    runs_on = then.end - then.start == 1 and then.line.longest(then.end, "word")
    return TypedMove(move, trait, then.rest) if move and trait.key in move.check and not runs_on else None


def trait_for(system: System, move: Action) -> Stat | Skill:
    traits = _traits(system, move)
    if len(traits) == 1:
        return traits[0]
    return ask(say("What do you roll for {move}?", move=move), {one.shown_name: one for one in traits})


def _traits(system: System, move: Action) -> list[Stat | Skill]:
    return [system.editable[key] for key in move.check]
