"""Text that could mean two numbers is refused, and the clear ways to write each are read."""

import random

import pytest

from sim import parsing
from sim.errors import InputError
from sim.experiments.sweep import aims
from tests.support.command import refusal

SWEEP = "sweep nightmares=8..10 --strategy basic"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run basic -n 10.000", "thousands or decimals; write a whole number with no dot"),
        ("run basic -n 1.000.000", "such as 1000000"),
        ("run basic --seed 7.000", "thousands or decimals"),
        ("run basic --set nightmares=1.000", "thousands or decimals"),
        ("tune expert --test-games 20.000", "thousands or decimals"),
        ("replay basic --seed 1 --game 0..2.000", "thousands or decimals"),
        ("replay basic --seed 1 --game 1,000", "write 1000 for one"),
        ("replay basic --seed 1 --game 0..9,999", '"9, 999" for several'),
        ("replay basic --seed 1 --game 7,1,000", "a comma separates values"),
        ("replay basic --seed 1 --game 1...5k", "third dot"),
        ("sweep nightmares=0...0", "third dot"),
        ("compare expert --vary key_held=1,000", "a comma separates values"),
        ("compare expert --vary key_held=0,05", "a comma separates values"),
        ("compare basic first-fit --margin 1", "1% or 100%"),
        (f"{SWEEP} --target 1", "1% or 100%"),
        (f"{SWEEP} --target turns=...35", "third dot"),
        (f"{SWEEP} --target basic=0...5", "third dot"),
        (f"{SWEEP} --target turns=.35", "one dot"),
        (f"{SWEEP} --target turns=35.", "one dot"),
        (f"{SWEEP} --target turns=-35", "write turns=..35"),
        (f"{SWEEP} --target basic=0.5..60%", "only one end has a % sign"),
        (f"{SWEEP} --target basic=0.1%..0.5", "only one end has a % sign"),
    ],
)
def test_unclear_numbers_are_refused_with_the_cause(line, cause):
    assert cause in refusal(line)


@pytest.mark.parametrize("typed", ["10000", "10,000", "10_000", "1e4", "10k", "0.010M", 10000.0])
def test_clear_counts_are_read(typed):
    assert parsing.games(typed) == 10_000


def test_clear_lists_are_read():
    assert parsing.game_numbers("9, 999", 10) == [9, 999]
    assert parsing.game_numbers("3,17,204..205", 10) == [3, 17, 204, 205]
    assert parsing.listed("50,100", "x", 10) == ["50", "100"]
    assert parsing.listed("1,0,0.05", "x", 10) == ["1", "0", "0.05"]


@pytest.mark.parametrize(
    ("aim", "ends"),
    [
        ("turns=..35", (None, 35)),
        ("turns=0..0.5", (0, 0.5)),
        ("basic=1..100%", (0.01, 1)),
        ("basic=0..5%", (0, 0.05)),
        ("basic=0.5..0.6", (0.5, 0.6)),
        ("basic=100%", (0.975, None)),
        ("basic=1%", (None, 0.035)),
    ],
)
def test_clear_aims_are_read(aim, ends):
    (read,), _ = aims.read([aim], [], is_expanded=False)
    assert (read.low, read.high) == pytest.approx(ends)


def test_a_rate_that_is_written_is_read_back_exactly():
    rng = random.Random(1)
    for rate in (1.0, 1e-6, 0.005, *(rng.random() for _ in range(200))):
        assert parsing.fraction(parsing.percentage(rate), "it") == rate
    with pytest.raises(InputError):
        parsing.fraction(parsing.percentage(1.01), "it")
