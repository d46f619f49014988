"""An evaluation gives each move of a position its chance of winning, with an interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.coach.questions import Move
from sim.coach.ratings import LEAST_CHANCE
from sim.stats import intervals, paired
from sim.stats.blending import Belief
from sim.stats.intervals import Z95, Estimate

# A loss is clear from so many standard errors on. That allows for the best of several moves
# being the luckiest, and for the many decisions of a game.
CLEAR = 2.6


@dataclass(frozen=True)
class Evaluation:
    """Moves are known by their places in `moves`."""

    moves: Sequence[Move]
    won: Sequence[NDArray[np.bool_]]  # each move's roll-outs, which begin with the same deals
    belief: Belief | None = None  # if the network's trials count too, and not roll-outs alone
    lost: frozenset[int] = frozenset()  # the moves that are proved to lose
    winning: frozenset[int] = frozenset()  # and those that win at once

    @cached_property
    def chances(self) -> NDArray[np.float64]:
        """Return each move's chance of winning."""
        if self.belief is None:
            return np.array([one.mean() for one in self.won])
        chances = self.belief.means.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
        chances[list(self.lost)], chances[list(self.winning)] = 0.0, 1.0
        return chances

    @property
    def ranked(self) -> list[int]:
        """List the moves from the best to the worst. Equals keep their order."""
        return [int(move) for move in np.argsort(-self.chances, kind="stable")]

    @property
    def best(self) -> int:
        """Return the move with the highest chance."""
        return int(self.chances.argmax())

    def chance(self, move: int) -> Estimate:
        """Return a move's chance of winning."""
        if self.belief is None:
            return intervals.wilson(int(self.won[move].sum()), len(self.won[move]))
        value = float(self.chances[move])
        half = Z95 * float(self.belief.errors()[move])
        return Estimate(value, max(value - half, 0.0), min(value + half, 1.0))

    def gap(self, move: int, other: int) -> Estimate:
        """Return a move's chance less another's."""
        if move == other:
            return Estimate(0.0, 0.0, 0.0)
        if self.belief is None:
            cells = np.bincount(2 * ~self.won[move] + ~self.won[other], minlength=4)
            return paired.difference(paired.Pair(*map(int, cells)))
        value = float(self.chances[move] - self.chances[other])
        half = Z95 * float(self.belief.gap_errors(other)[move])
        return Estimate(value, value - half, value + half)

    def cost(self, move: int) -> Estimate:
        """Return how far a move is behind the best."""
        return self.gap(self.best, move)

    def is_clearly_worse(self, move: int) -> bool:
        """Return whether a move is behind the best by more than the error can explain."""
        return is_clear(self.cost(move))

    def is_within(self, move: int, margin: float) -> bool:
        """Return whether no other move can well be better by more than a margin."""
        return all(self.gap(other, move).ci_high < margin for other in range(len(self.moves)))


def standard_error(estimate: Estimate) -> float:
    """Return the standard error behind an interval."""
    return (estimate.ci_high - estimate.ci_low) / (2 * Z95)


def is_clear(gap: Estimate) -> bool:
    """Return whether a gap is surely above zero."""
    return (gap.ci_low + gap.ci_high) / 2 > CLEAR * standard_error(gap)


def points_text(estimate: Estimate, sign: str = "", unit: str = "") -> str:
    """Write an estimate in points with its 95% margin. A wide margin takes the decimal away."""
    margin = 100 * max(estimate.ci_high - estimate.value, estimate.value - estimate.ci_low)
    is_near_zero = margin < 5 and abs(100 * estimate.value) < 2 * margin  # or 3 ± 3 would mislead
    places = 1 if margin < 2 or is_near_zero else 0
    value = f"{100 * estimate.value:{sign}z.{places}f}{unit}"
    return (
        f"{value} ± {math.ceil(margin * 10**places) / 10**places:.{places}f}" if margin else value
    )
