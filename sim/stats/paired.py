"""Comparisons of players who played the same games. See docs/method.md."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from sim.stats import intervals
from sim.stats.intervals import Z95, Estimate

# With more discordant games than this, the normal approximation is as good as the exact test.
EXACT_UP_TO = 2000


class JointWins(Protocol):
    """The wins of several players who all played the same games."""

    @property
    def games(self) -> int:
        """Return how many games each player played."""

    @property
    def both_won(self) -> NDArray[np.int64]:
        """Return the games that each two players both won. The diagonal has each one's wins."""


class Pair(NamedTuple):
    """A 2×2 table of the games won by both players, by one only, and by neither."""

    both: int
    only_a: int
    only_b: int
    neither: int

    @classmethod
    def of(cls, joint: JointWins, a: int, b: int) -> "Pair":
        """Return the table for two of the players, given by their indices."""
        both = int(joint.both_won[a, b])
        only_a, only_b = int(joint.both_won[a, a]) - both, int(joint.both_won[b, b]) - both
        return cls(both, only_a, only_b, joint.games - both - only_a - only_b)

    @property
    def games(self) -> int:
        """Return how many games each of the two played."""
        return sum(self)

    @property
    def difference(self) -> float:
        """Return the win rate of a minus that of b."""
        return (self.only_a - self.only_b) / self.games

    @property
    def variance(self) -> float:
        """Return the variance of one game's difference. A game added each way keeps it above 0."""
        a, b = ((only + 1) / (self.games + 2) for only in (self.only_a, self.only_b))
        return a + b - (a - b) ** 2


def difference(pair: Pair, z: float = Z95) -> Estimate:
    """Return a − b, with Bonett and Price's adjusted interval for paired proportions."""
    centre = (pair.only_a - pair.only_b) / (pair.games + 2)
    half = z * math.sqrt(pair.variance / (pair.games + 2))
    return Estimate(pair.difference, max(centre - half, -1.0), min(centre + half, 1.0))


def mcnemar(pair: Pair) -> float:
    """Return McNemar's two-sided p-value for the hypothesis that the win rates are equal."""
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
    """Estimate the smallest difference that passes McNemar's test with continuity correction."""
    return intervals.z_score(alpha) * math.sqrt(variance / games) + 1 / games


def _moments(joint: JointWins, weights: NDArray[np.float64]) -> tuple[float, float]:
    """Return the mean and the variance of one game's weighted sum of wins."""
    value = float(weights @ joint.both_won.diagonal()) / joint.games
    spread = float(weights @ joint.both_won @ weights) / joint.games - value**2
    # As in `Pair.variance`: no sample, however uniform, proves that there is no spread.
    return value, max(spread, 0.0) + 2 * float(np.abs(weights).max()) ** 2 / (joint.games + 2)


def contrast(joint: JointWins, weights: NDArray[np.float64], z: float = Z95) -> Estimate:
    """Return a weighted sum of win rates, with an interval that allows for the shared games."""
    value, spread = _moments(joint, weights)
    half = z * math.sqrt(spread / joint.games)
    return Estimate(value, value - half, value + half)


def is_clear(joint: JointWins, weights: NDArray[np.float64], among: int) -> bool:
    """Return whether a contrast differs from zero, allowing for the number of contrasts."""
    value, spread = _moments(joint, weights)
    # This is a score test, since the spread about the estimate is too small on a few games.
    error = math.sqrt((spread + value**2) / joint.games)
    return abs(value) > Z95 * intervals.widening(among) * error


def excludes_zero(estimate: Estimate, among: int) -> bool:
    """Return whether a 95% interval excludes zero once it is widened for the number of effects."""
    _, low, high = estimate
    return abs(high + low) > (high - low) * intervals.widening(among)


def correlations(
    joint: JointWins, players: Sequence[int], games: Sequence[int]
) -> NDArray[np.float64]:
    """Return the correlations between some players' win rates.

    Each rate rests on that player's number of `games`, of which `joint` describes the first ones.
    """
    both_won = joint.both_won[np.ix_(players, players)] / joint.games
    covariance = both_won - np.outer(both_won.diagonal(), both_won.diagonal())
    # No sample, however uniform, proves that two players always fare alike.
    covariance += np.eye(len(players)) / joint.games
    spreads = np.sqrt(covariance.diagonal())
    overlap = np.sqrt(np.minimum.outer(games, games) / np.maximum.outer(games, games))
    return np.asarray(overlap * covariance / np.outer(spreads, spreads))
