"""Confidence intervals for one rate or one mean. See docs/statistics.md."""

import math
from statistics import NormalDist
from typing import NamedTuple

ALPHA = 0.05


def z_score(alpha: float) -> float:
    """The two-sided critical value of the normal distribution."""
    return -NormalDist().inv_cdf(alpha / 2)


Z95 = z_score(ALPHA)


def t_score(alpha: float, freedom: int) -> float:
    """The same for Student's distribution, by Cornish and Fisher's series."""
    z = z_score(alpha)
    terms = [(z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96]
    terms.append((3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


class Estimate(NamedTuple):
    """A figure with the two ends of its confidence interval."""

    value: float
    ci_low: float
    ci_high: float

    def columns(self, name: str) -> dict[str, float]:
        """As the main figure of a table's row."""
        return {name: self.value, "ci_low": self.ci_low, "ci_high": self.ci_high}

    def side_columns(self, name: str) -> dict[str, float]:
        """For an estimate beside the row's main one, which has `ci_low` and `ci_high`."""
        return {name: self.value, f"{name}_low": self.ci_low, f"{name}_high": self.ci_high}


def wilson(successes: int, trials: int, z: float = Z95) -> Estimate:
    """A rate with its Wilson score interval, which behaves at 0% and 100%."""
    successes, trials = int(successes), int(trials)
    if trials == 0:
        return Estimate(math.nan, 0.0, 1.0)
    centre = (successes + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    low = 0.0 if successes == 0 else centre - half
    return Estimate(successes / trials, low, 1.0 if successes == trials else centre + half)


def standard_error(total: int, squares: int, count: int) -> float:
    """Of a mean. One game shows no spread, so it gives 0."""
    total, squares, count = int(total), int(squares), int(count)
    return math.sqrt((squares * count - total * total) / max(count - 1, 1)) / max(count, 1)


def mean(total: int, squares: int, count: int) -> Estimate:
    """The mean of something counted in each game, with an interval that holds if it is rare."""
    if count == 0:
        return Estimate(math.nan, math.nan, math.nan)
    # What was never seen may still happen: with no spread, this reaches as far as Wilson's.
    half = Z95 * math.hypot(standard_error(total, squares, count), Z95 / count)
    return Estimate(total / count, max(total / count - half, 0.0), total / count + half)


def is_precise(successes: int, trials: int, precision: float) -> bool:
    """Whether both ends of the interval lie within `precision` of the rate."""
    rate, low, high = wilson(successes, trials)
    return max(rate - low, high - rate) <= precision


def games_for(successes: int, trials: int, precision: float) -> int:
    """About how many games that precision will take."""
    rate = (successes + 2) / (trials + 4)
    return math.ceil(Z95**2 * max(rate * (1 - rate), precision) / precision**2)


def widening(claims: int) -> float:
    """How much wider 95% intervals must be for so many to hold together (Bonferroni)."""
    return z_score(ALPHA / max(claims, 1)) / Z95
