"""Combining a prior estimate of several chances with trials of each on shared random numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A prior's errors have heavy tails. So it is a mixture: each scale of error, with its probability.
ERROR_SCALES = {1.0: 0.85, 3.0: 0.13, 10.0: 0.02}


class Belief(NamedTuple):
    """Some chances, and the covariance of their errors."""

    means: Floats
    covariance: Floats

    def errors(self) -> Floats:
        """Return each chance's standard error."""
        return np.sqrt(self.covariance.diagonal())

    def gap_errors(self, other: int) -> Floats:
        """Return the standard error of each chance's difference from one of them."""
        variances, shared = self.covariance.diagonal(), self.covariance[other]
        return np.asarray(np.sqrt(np.maximum(variances + variances[other] - 2 * shared, 0.0)))


def observed(wins: Sequence[NDArray[np.bool_]]) -> Belief:
    """Return the rates of some series of wins. Equal places in two series had the same luck."""
    counts = np.array([len(one) for one in wins])
    deviations = np.zeros((len(wins), counts.max()))
    for row, one in zip(deviations, wins, strict=True):
        row[: len(one)] = (one - one.mean()) / len(one)
    # No sample, however uniform, proves that there is no spread. So each gets two odd games.
    covariance = np.einsum("ig,jg->ij", deviations, deviations) + np.diag(2 / counts**2)
    return Belief(np.array([one.mean() for one in wins]), covariance)


def blended(prior: Belief, seen: Belief) -> Belief:
    """Return the posterior of a normal model, averaged over the scales of the prior's error.

    What was seen counts for more as it grows precise, and for much more if it refutes the prior.
    """
    surprise, beliefs, log_weights = seen.means - prior.means, [], []
    for scale, probability in ERROR_SCALES.items():
        spread = scale**2 * prior.covariance
        inverse = np.linalg.inv(spread + seen.covariance)
        gain = spread @ inverse
        beliefs.append(Belief(prior.means + gain @ surprise, spread - gain @ spread))
        fit = np.linalg.slogdet(inverse)[1] - surprise @ inverse @ surprise
        log_weights.append(np.log(probability) + fit / 2)
    weights = np.exp(np.array(log_weights) - max(log_weights))
    means = np.average([one.means for one in beliefs], 0, weights)
    spreads = [one.covariance + np.outer(one.means - means, one.means - means) for one in beliefs]
    return Belief(means, np.average(spreads, 0, weights))
