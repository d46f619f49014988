"""Confidence intervals for rates and means. See docs/method.md."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05


def z_score(alpha: float) -> float:
    """Return the two-sided critical value of the normal distribution."""
    return -NormalDist().inv_cdf(alpha / 2)


Z95 = z_score(ALPHA)


def t_score(alpha: float, freedom: int) -> float:
    """Return the two-sided critical value of Student's t, by the Cornish-Fisher expansion."""
    z = z_score(alpha)
    terms = [(z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96]
    terms.append((3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return z + math.fsum(term / freedom**power for power, term in enumerate(terms, 1))


class Estimate(NamedTuple):
    """A figure and the two ends of its confidence interval."""

    value: float
    ci_low: float
    ci_high: float

    def columns(self, name: str) -> dict[str, float]:
        """Return the columns that make this the main figure of a table's row."""
        return {name: self.value, "ci_low": self.ci_low, "ci_high": self.ci_high}

    def side_columns(self, name: str) -> dict[str, float]:
        """Return the columns that put this beside a row's main figure, all under its own name."""
        return {name: self.value, f"{name}_low": self.ci_low, f"{name}_high": self.ci_high}


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


def wilson(successes: int, trials: int, z: float = Z95) -> Estimate:
    """Return a rate with its Wilson score interval, which stays valid at 0% and 100%."""
    successes, trials = int(successes), int(trials)
    if trials == 0:
        return Estimate(math.nan, 0.0, 1.0)
    centre = (successes + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    low = 0.0 if successes == 0 else centre - half
    return Estimate(successes / trials, low, 1.0 if successes == trials else centre + half)


def standard_error(total: int, squares: int, count: int) -> float:
    """Return the standard error of a mean. A single trial shows no spread, so it gives 0."""
    total, squares, count = int(total), int(squares), int(count)
    return math.sqrt((squares * count - total * total) / max(count - 1, 1)) / max(count, 1)


def mean(total: int, squares: int, count: int) -> Estimate:
    """Return the mean of a count, with an interval that holds even if the event is rare."""
    if count == 0:
        return UNKNOWN
    # What was never seen may still happen: with no spread, this reaches as far as Wilson's.
    half = Z95 * math.hypot(standard_error(total, squares, count), Z95 / count)
    return Estimate(total / count, max(total / count - half, 0.0), total / count + half)


def gap(a: Estimate, b: Estimate, correlation: float = 0.0) -> Estimate:
    """Return the difference a − b, with Newcombe's square-and-add interval."""

    def arm(one: float, other: float) -> float:
        return float(np.sqrt(one**2 + other**2 - 2 * correlation * one * other))

    value = a.value - b.value
    return Estimate(
        value,
        value - arm(a.value - a.ci_low, b.ci_high - b.value),
        value + arm(a.ci_high - a.value, b.value - b.ci_low),
    )


def weighted_sum(
    estimates: Sequence[Estimate], weights: NDArray[np.float64], correlations: NDArray[np.float64]
) -> Estimate:
    """Return a weighted sum of correlated estimates, with a symmetric interval."""
    arms = np.multiply(weights, [(one.ci_high - one.ci_low) / 2 for one in estimates])
    value = float(np.dot(weights, [one.value for one in estimates]))
    half = float(np.sqrt(arms @ correlations @ arms))
    return Estimate(value, value - half, value + half)


def is_precise(successes: int, trials: int, precision: float) -> bool:
    """Return whether both ends of the interval lie within `precision` of the rate."""
    rate, low, high = wilson(successes, trials)
    return max(rate - low, high - rate) <= precision


def games_for(successes: int, trials: int, precision: float) -> int:
    """Estimate how many trials it takes in all to know a rate within `precision`."""
    rate = (successes + 2) / (trials + 4)
    return math.ceil(Z95**2 * max(rate * (1 - rate), precision) / precision**2)


def widening(claims: int) -> float:
    """Return the Bonferroni factor that widens 95% intervals so that all claims hold together."""
    return z_score(ALPHA / max(claims, 1)) / Z95
