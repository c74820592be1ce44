"""A change to a counter, as people type it."""

import pytest

from rules.reading.counters import Wish, read_wish
from tests.doubts import meanings


@pytest.mark.parametrize(("change", "amount"), [("-1d4", "1d4"), ("-2", 2)])
def test_a_change_is_offered_without_its_unit_and_keeps_its_sign(change, amount):
    assert meanings(read_wish, f"{change} shots", 100) == {change: Wish("move", amount, -1)}
