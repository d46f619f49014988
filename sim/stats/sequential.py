"""A paired test that stays valid whenever it is looked at or stopped.

It tests by betting. A bet stakes a fixed fraction of its wealth, game after game, on a − b
exceeding some value. If that is false, the wealth is a supermartingale, so by Ville's inequality
the chance that it ever multiplies by 1/α is at most α. The best stake depends on the unknown
difference, so the test uses a weighted mixture of bets with stakes of many sizes.
"""

import math

import numpy as np

from sim.stats.intervals import ALPHA, Estimate
from sim.stats.paired import Pair

SMALLEST_MARGIN = 1e-5
# The largest stake is under a half, so that no one game can take all the wealth. A stake loses
# on a difference much smaller than itself, so the smallest stake is under the smallest margin.
STAKES = 0.48 / 2.0 ** np.arange(math.ceil(math.log2(0.48 / SMALLEST_MARGIN)) + 1)
# Small stakes weigh less in the mixture, since they matter only after tens of millions of games.
_WEIGHTS = np.where(STAKES > 5e-4, 1.0, 0.2)
LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum())
BISECTIONS = 40
NEWTON_STEPS = 3


def _log_wealth(pair: Pair, value: float) -> float:
    """Return the log of the mixture's wealth, which is the evidence that a − b exceeds `value`."""
    logs = (
        pair.only_a * np.log1p(STAKES * (1 - value))
        + pair.only_b * np.log1p(STAKES * (-1 - value))
        + (pair.both + pair.neither) * np.log1p(STAKES * -value)
    )
    return float(np.logaddexp.reduce(LOG_WEIGHTS + logs))


def _swapped(pair: Pair) -> Pair:
    return pair._replace(only_a=pair.only_b, only_b=pair.only_a)


def _is_above(pair: Pair, value: float, alpha: float) -> bool:
    """Return whether a − b surely exceeds `value`, by one side of a two-sided test at `alpha`."""
    return _log_wealth(pair, value) >= math.log(2 / alpha)


def p_value(pair: Pair) -> float:
    """Return the two-sided p-value for equal win rates, which is valid at any stopping time."""
    evidence = max(_log_wealth(pair, 0), _log_wealth(_swapped(pair), 0))
    return math.exp(min(0.0, math.log(2) - evidence))


def is_within(pair: Pair, margin: float, alpha: float) -> bool:
    """Return whether the two win rates surely differ by less than the margin."""
    return _is_above(pair, -margin, alpha) and _is_above(_swapped(pair), -margin, alpha)


def difference(pair: Pair) -> Estimate:
    """Return a − b, with an interval that covers it at every stopping time, 95% of the time."""
    return Estimate(pair.difference, _lower_end(pair), -_lower_end(_swapped(pair)))


def half_width(variance: float, games: int, alpha: float) -> float:
    """Estimate how far the interval will reach each way, given one game's variance."""
    # To second order, a bet's log wealth is linear in the distance from the estimate.
    slopes = games * STAKES
    starts = LOG_WEIGHTS - slopes * STAKES * variance / 2 - math.log(2 / alpha)
    half = float((-starts / slopes).min())  # The best bet alone would suffice here.
    for _ in range(NEWTON_STEPS):
        wealth = np.exp(starts + slopes * half)
        total = float(wealth.sum())
        half -= math.log(total) * total / float(wealth @ slopes)
    return half


def _lower_end(pair: Pair) -> float:
    """Return the highest value that a − b is shown to exceed."""
    low, high = -1.0, pair.difference
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if _is_above(pair, middle, ALPHA) else (low, middle)
    return low
