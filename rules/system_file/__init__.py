"""Game files: TOML in, a checked System out."""

from functools import cache
from importlib.resources import files

from rules.system import System
from rules.system_file.build import build
from rules.system_file.formulas import check_formulas
from rules.system_file.schema import read

DEFAULT_SYSTEM = "rogue-planet"


def load_system(source: str) -> System:
    game = read(source)
    system = build(game, source)
    check_formulas(system, game.states)
    return system


@cache
def built_in() -> dict[str, System]:
    paths = sorted(files("rules").joinpath("systems").iterdir(), key=lambda path: path.name)
    systems = [load_system(path.read_text("utf-8")) for path in paths if path.name.endswith(".toml")]
    return {system.key: system for system in systems}
