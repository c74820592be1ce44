"""Cards as Discord gets them."""

import pytest

from bot.cards.card import Card
from bot.cards.message import as_message, further_pings


@pytest.mark.parametrize("count", [1, 80, 81, 101, 250])
@pytest.mark.parametrize("unframed", [False, True])
def test_everyone_is_pinged_once_however_many_there_are(count, unframed):
    users = [10**19 + number for number in range(count)]
    card = Card("Roll", ["x" * 1700], pings=users * 2, unframed=unframed)
    pinged = []
    for message in map(as_message, [card, *further_pings(card)]):
        allowed = message["allowed_mentions"].users if "allowed_mentions" in message else []
        assert len(message["content"]) <= 2000 and len(allowed) <= 100
        assert all(f"<@{user.id}>" in message["content"] for user in allowed)
        pinged += [user.id for user in allowed]
    assert pinged == users
