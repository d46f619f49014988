"""A paired test that stays valid however often it is looked at, and whenever it is stopped.

A gambler stakes a fixed share of their wealth, game after game, on a − b exceeding some value.
If it does not, their wealth cannot be expected to grow, so by Ville's inequality the chance that
it ever multiplies by 1/α is at most α. Several gamblers, bold to timid, share the purse.
"""

import math

import numpy as np

from sim.stats.intervals import ALPHA, Estimate
from sim.stats.paired import Pair

SMALLEST_MARGIN = 1e-5
# The boldest stake is under a half, so that no one game can bankrupt a gambler. A stake loses
# money on a gap much smaller than itself, so the most timid is under the smallest margin.
STAKES = 0.48 / 2.0 ** np.arange(math.ceil(math.log2(0.48 / SMALLEST_MARGIN)) + 1)
# The timid start poorer: they matter only after tens of millions of games.
_SHARES = np.where(STAKES > 5e-4, 1.0, 0.2)
LOG_SHARES = np.log(_SHARES / _SHARES.sum())
BISECTIONS = 40
NEWTON_STEPS = 3


def _log_wealth(pair: Pair, value: float) -> float:
    """The evidence that a − b is above `value`."""
    logs = (
        pair.only_a * np.log1p(STAKES * (1 - value))
        + pair.only_b * np.log1p(STAKES * (-1 - value))
        + (pair.both + pair.neither) * np.log1p(STAKES * -value)
    )
    return float(np.logaddexp.reduce(LOG_SHARES + logs))


def _swapped(pair: Pair) -> Pair:
    """The same games, with a and b changing places."""
    return pair._replace(only_a=pair.only_b, only_b=pair.only_a)


def _is_above(pair: Pair, value: float, alpha: float) -> bool:
    """Whether a − b surely exceeds `value`, by one side of a two-sided test at `alpha`."""
    return _log_wealth(pair, value) >= math.log(2 / alpha)


def p_value(pair: Pair) -> float:
    """The two-sided p-value for equal win rates, valid at any stopping time."""
    evidence = max(_log_wealth(pair, 0), _log_wealth(_swapped(pair), 0))
    return math.exp(min(0.0, math.log(2) - evidence))


def is_within(pair: Pair, margin: float, alpha: float) -> bool:
    """Whether the two win rates surely differ by less than the margin."""
    return _is_above(pair, -margin, alpha) and _is_above(_swapped(pair), -margin, alpha)


def difference(pair: Pair) -> Estimate:
    """a − b, with an interval that covers it at every stopping time, 95% of the time."""
    return Estimate(pair.difference, _lower_end(pair), -_lower_end(_swapped(pair)))


def half_width(variance: float, games: int, alpha: float) -> float:
    """About how far the interval will reach each way, given one game's variance."""
    # To second order, a gambler's log wealth is linear in the distance from the estimate.
    slopes = games * STAKES
    starts = LOG_SHARES - slopes * STAKES * variance / 2 - math.log(2 / alpha)
    half = float((-starts / slopes).min())  # where the best gambler alone would suffice
    for _ in range(NEWTON_STEPS):
        wealth = np.exp(starts + slopes * half)
        total = float(wealth.sum())
        half -= math.log(total) * total / float(wealth @ slopes)
    return half


def _lower_end(pair: Pair) -> float:
    """The highest value that a − b is shown to exceed."""
    low, high = -1.0, pair.difference
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if _is_above(pair, middle, ALPHA) else (low, middle)
    return low
