"""Rolls as the bot would record them, for tests that have no bot."""

from bot.store.rolls import RollView
from rules.rolls.contests import roll_contest, winner
from rules.rolls.roll import Contest, Participant, RollRecord


def contest(first, second, dice):
    """Each side's result, and the winner's."""
    results = roll_contest(first, second, dice)
    return results, None if (side := winner(results)) is None else results[side]


def contest_view(first, second, dice):
    results, sides = roll_contest(first, second, dice), [first.character, second.character]
    purpose, parties = Contest(second.trait.name), [Participant(one.id) for one in sides]
    rolls = [
        RollRecord(1, 0, purpose, place, roller=parties[place], opponent=parties[1 - place])
        for place in range(len(results))
    ]
    return RollView(rolls, {one.id: one for one in sides}, results=dict(enumerate(results)))
