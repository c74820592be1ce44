"""Small games whose checks look at their dice."""

from rules.games.file import load_system
from rules.rolls import rolling
from rules.rolls.request import Request
from tests.rules.characters import made

HEAD = """id = "test"
name = "Test"
[abilities]
might = { range = [0, 20], roll = "d4" }
[pools.life]
max = 10
"""
BANDS = """outcomes = [{ name = "Success", when = "total >= 5" }, { name = "Setback", when = "total >= 3" },
  { name = "Disaster" }]"""
IRONSWORN = """roll = "d6"
rolls = { first = "d10", second = "d10" }
total = "min(10, natural + score + modifier)"
outcomes = [{ name = "Strong", when = "total > first and total > second" },
  { name = "Weak", when = "total > first or total > second" }, { name = "Miss" }]"""
BLADES = """roll = "(score + modifier)d6kh1"
no_dice = "2d6kl1"
outcomes = [{ name = "Critical", when = "showing(6) >= 2 and dice > 0" },
  { name = "Full", when = "natural = 6" }, { name = "Partial", when = "natural >= 4" }, { name = "Bad" }]"""
XX = f'roll = "d(score)"\nadvantage = "max(d(score), d6)"\ndisadvantage = "d4"\n{BANDS}'
BREATHLESS = f'roll = "d(max(4, score))"\n{BANDS}'
FATE = """roll = "4dF"
add = "score"
at_least = "difficulty"
difficulty = { range = [-2, 8], default = 0 }
outcomes = [{ name = "Style", when = "margin >= 3" }, { name = "Success", when = "margin > 0" },
  { name = "Tie", when = "margin = 0" }, { name = "Fail" }]"""
KNAVE = """roll = "d20"
add = "score"
at_least = "difficulty + 1"
difficulty = { default = 15 }
[contest]
against = "score + 10"
"""
MAZE_RATS = """roll = "2d6"
add = "score"
at_least = 10
advantage = "3d6kh2"
[contest]
ties = "opponent"
"""
MAUSRITTER = 'roll = "d20"\nat_most = "score"\n[contest]\nby = "-natural"\nmust_succeed = true'
CHECKS = {
    "ironsworn": IRONSWORN,
    "blades": BLADES,
    "24xx": XX,
    "fate": FATE,
    "knave": KNAVE,
    "maze rats": MAZE_RATS,
    "mausritter": MAUSRITTER,
}


def small(check, extra=""):
    return load_system(f"{HEAD}{extra}\n[checks.test]\n{check}")


def prepared(check, score, words="", extra=""):
    return rolling.prepare(made(small(check, extra), str(score)), Request(f"might {words}".strip()))
