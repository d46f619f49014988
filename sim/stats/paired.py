"""Statistics for cells that played the same games. See docs/statistics.md."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.runner.totals import Totals
from sim.stats import intervals
from sim.stats.intervals import Z95, Estimate

EXACT_UP_TO = 2000  # games on which two differ; beyond, the normal tail is as good


class Pair(NamedTuple):
    """The 2×2 table: games won by both, by one only, and by neither."""

    both: int
    only_a: int
    only_b: int
    neither: int

    @classmethod
    def of(cls, totals: Totals, a: int, b: int) -> "Pair":
        """The table for two cells of a stage, given by their indices."""
        both = int(totals.both_won[a, b])
        only_a, only_b = int(totals.wins[a]) - both, int(totals.wins[b]) - both
        return cls(both, only_a, only_b, totals.games - both - only_a - only_b)

    @property
    def games(self) -> int:
        """How many games each of the two played."""
        return sum(self)

    @property
    def difference(self) -> float:
        """The win rate of a, less that of b."""
        return (self.only_a - self.only_b) / self.games

    @property
    def variance(self) -> float:
        """Of one game's difference, with one game added each way so that it is never 0."""
        a, b = ((only + 1) / (self.games + 2) for only in (self.only_a, self.only_b))
        return a + b - (a - b) ** 2


def difference(pair: Pair, z: float = Z95) -> Estimate:
    """a − b, with Bonett and Price's adjusted interval for paired proportions."""
    centre = (pair.only_a - pair.only_b) / (pair.games + 2)
    half = z * math.sqrt(pair.variance / (pair.games + 2))
    return Estimate(pair.difference, max(centre - half, -1.0), min(centre + half, 1.0))


def mcnemar(pair: Pair) -> float:
    """The two-sided p-value that each is as likely as the other to win alone."""
    differing, fewer = pair.only_a + pair.only_b, min(pair.only_a, pair.only_b)
    if differing > EXACT_UP_TO:
        return min(1.0, math.erfc((differing - 2 * fewer - 1) / math.sqrt(2 * differing)))
    ways, tail = 1, 0
    for count in range(fewer + 1):
        tail += ways
        ways = ways * (differing - count) // (count + 1)
    return min(1.0, 2 * tail / (1 << differing))


def holm(p_values: list[float]) -> list[float]:
    """Adjust p-values so that the chance of any false finding among them stays as stated."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


def half_width(variance: float, games: int, alpha: float) -> float:
    """About how far from zero a difference must be for McNemar's test, continuity included."""
    return intervals.z_score(alpha) * math.sqrt(variance / games) + 1 / games


def _moments(totals: Totals, weights: NDArray[np.float64]) -> tuple[float, float]:
    """The mean and the variance of one game's weighted sum of wins."""
    value = float(weights @ totals.wins) / totals.games
    spread = float(weights @ totals.both_won @ weights) / totals.games - value**2
    # As in `Pair.variance`: no sample, however uniform, proves that there is no spread.
    return value, max(spread, 0.0) + 2 * float(np.abs(weights).max()) ** 2 / (totals.games + 2)


def contrast(totals: Totals, weights: NDArray[np.float64], z: float = Z95) -> Estimate:
    """A weighted sum of the cells' win rates, with an interval that allows for the shared games."""
    value, spread = _moments(totals, weights)
    half = z * math.sqrt(spread / totals.games)
    return Estimate(value, value - half, value + half)


def is_clear(totals: Totals, weights: NDArray[np.float64], among: int) -> bool:
    """Whether a contrast differs from zero, allowing for the number of contrasts."""
    value, spread = _moments(totals, weights)
    # A score test: spread about the estimate, not about zero, would flatter a few games.
    error = math.sqrt((spread + value**2) / totals.games)
    return abs(value) > Z95 * intervals.widening(among) * error


def excludes_zero(estimate: Estimate, among: int) -> bool:
    """Whether an effect stands once its 95% interval is widened for the number of effects."""
    widening = intervals.widening(among)
    centre, half = (
        (estimate.ci_high + estimate.ci_low) / 2,
        (estimate.ci_high - estimate.ci_low) / 2,
    )
    return abs(centre) > half * widening
