"""What a game's [contest] decides."""

import pytest
from msgspec.structs import replace

from bot.cards.checks import contest_card
from bot.rights import EVERYONE, Asker
from rules.errors import Refusal
from rules.rolls.contests import prepare_contest
from tests.dice import ScriptedDice
from tests.rules.characters import made
from tests.rules.rolled import contest_view
from tests.rules.seeing_games import KNAVE, MAUSRITTER, MAZE_RATS, XX, small


def settled(check, scores, line="might", other=None, **faces):
    system = small(check)
    one, two = made(system, str(scores[0]), "One", 1), made(system, str(scores[1]), "Two", 2)
    return contest_view(*prepare_contest(one, replace(two, player=None), line, other), ScriptedDice(**faces))


def text(contest, reader=EVERYONE):
    return "\n".join(contest_card(contest, reader).lines)


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [([6, 3], "**Two** wins"), ([12, 6], "**One** wins"), ([13, 6], "**Both fail**"), ([3, 3], "**A tie**")],
)
def test_the_lowest_roll_that_passes_wins(faces, verdict):
    assert verdict in text(settled(MAUSRITTER, (12, 5), d20=faces))


def test_a_tie_can_go_to_the_opponent():
    assert "**Two** wins" in text(settled(MAZE_RATS, (1, 1), d6=[3, 4, 5, 2]))


def test_a_game_can_name_the_check_for_contests():
    rules = f'{XX}\n[checks.duel]\nroll = "d12"\nat_least = 5\n[contest]\ncheck = "duel"'
    assert "**One** wins" in text(settled(rules, (4, 4), d12=[9, 2]))


@pytest.mark.parametrize(("face", "winner"), [(15, "Two"), (16, "One")])
def test_one_side_rolls_against_a_number_that_players_do_not_see(face, winner):
    contest = settled(KNAVE, (4, 9), d20=[face])
    assert f"**{winner}** wins" in text(contest)
    assert "against" not in text(contest) and "difficulty" not in text(contest)
    assert "difficulty 19" in text(contest, Asker(server_referee=True))


@pytest.mark.parametrize(("line", "other"), [("might 12", None), ("might", "+2"), ("might", "adv")])
def test_a_side_that_does_not_roll_takes_no_terms(line, other):
    with pytest.raises(Refusal, match="Only One rolls"):
        settled(KNAVE, (4, 9), line, other)
