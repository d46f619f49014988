"""Numbers are given out by name."""

import pytest

from sim.game.numbering import Numbering


def test_a_released_name_keeps_its_number_and_a_new_one_gets_the_next_that_is_free():
    numbers = Numbering("card", {"old": 1}, range(3))
    assert [numbers.take(name) for name in ("new", "newer", "old")] == [0, 2, 1]
    with pytest.raises(ValueError, match="two modules declare the card 'old'"):
        numbers.take("old")
    with pytest.raises(ValueError, match="no number left for the card 'last'"):
        numbers.take("last")
