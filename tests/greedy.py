"""Small games whose steps ask for a great deal of work. The tests and the benchmark both play them."""

import json

from tests.wire.game import STURDY

RELIC = "ancient relic of the king"
# A hundred things each, in lots that fit a command. Every relic's name is a near miss for any other's.
RELICS = [", ".join(f"{RELIC} {a}{b}" for b in "abcdefghij") for a in "klmnpqrtvw"]
TRINKETS = [", ".join(f"{a}{b}" for b in "abcdefghij") for a in "klmnpqrtvw"]


def _game(*sections):
    return "\n".join([STURDY.decode(), *sections]).encode()


def _action(name, steps):
    return f"[actions.{name}]\ndo = {json.dumps(steps, indent=0)}"


def _on_every_wound(step):
    """160 steps, though no list of them may be longer than 40."""
    return f"{_action('toil', [step] * 40)}\n[triggers.hurt]\nwhen = 'hull_lost > 0'\ndo = {['do toil'] * 4}"


SPENDS_WHAT_IS_MISSING = _game(_on_every_wound(f"spend {RELIC} zzz"))
DRAWS_WHAT_IS_NO_ROLL = _game(
    _on_every_wound("draw omens"),
    f'[lists.omens]\nentries = """\n{"[[word+1]]" * 90}\n{"[[name+1]]" * 90}"""',
)
SPENDS_IN_EVERY_ACTION = _game(*(_action(f"feast{n}", ["spend wg, wh, wi, wj"] * 38) for n in range(30)))
