"""A paired test that stays valid however often it is looked at, and whenever it is stopped.

A gambler stakes a fixed share of their wealth, game after game, on a − b exceeding some value.
If it does not, their wealth cannot be expected to grow, so by Ville's inequality the chance that
it ever multiplies by 1/α is at most α. Several gamblers, bold to timid, share the purse.
"""

import math

import numpy as np

from sim.analysis.intervals import ALPHA, Estimate
from sim.analysis.paired import Pair

STAKES = 0.48 / 2.0 ** np.arange(10)  # under a half, so that no one game can bankrupt a gambler
BISECTIONS = 40


def _log_wealth(pair: Pair, value: float) -> float:
    """The evidence that a − b is above `value`."""
    logs = (
        pair.only_a * np.log1p(STAKES * (1 - value))
        + pair.only_b * np.log1p(STAKES * (-1 - value))
        + (pair.both + pair.neither) * np.log1p(STAKES * -value)
    )
    return float(np.logaddexp.reduce(logs)) - math.log(len(STAKES))


def _swapped(pair: Pair) -> Pair:
    return pair._replace(only_a=pair.only_b, only_b=pair.only_a)


def _is_above(pair: Pair, value: float, alpha: float) -> bool:
    return _log_wealth(pair, value) >= math.log(2 / alpha)


def p_value(pair: Pair) -> float:
    evidence = max(_log_wealth(pair, 0), _log_wealth(_swapped(pair), 0))
    return math.exp(min(0.0, math.log(2) - evidence))


def is_within(pair: Pair, margin: float, alpha: float) -> bool:
    return _is_above(pair, -margin, alpha) and _is_above(_swapped(pair), -margin, alpha)


def difference(pair: Pair) -> Estimate:
    """a − b, with an interval that covers it at every stopping time, 95% of the time."""
    return Estimate(pair.difference, _lower_end(pair), -_lower_end(_swapped(pair)))


def _lower_end(pair: Pair) -> float:
    low, high = -1.0, pair.difference
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if _is_above(pair, middle, ALPHA) else (low, middle)
    return low
