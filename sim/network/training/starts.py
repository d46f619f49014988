"""The weights that training begins with."""

import math
from dataclasses import replace

import numpy as np

from sim.compiler.lanes import LANES, aligned_copy, aligned_zeros
from sim.game.rules import Rules
from sim.network.features import base
from sim.network.features.first_set import SHAPES, highest_values
from sim.network.model import OUTPUT, OUTPUT_BIAS, vector_count
from sim.network.weights import FEATURES, FIRST_SET, SECOND_SET, Weights

TREND_ROWS = 3  # the last trained rows, whose slope carries on into new ones
NOISE = 0.04


def untrained(rules: Rules, units: int, seed: int) -> Weights:
    """A network of small random weights, the same for the same seed.

    Only a few families begin as noise. The rest are 0, and so harmless until they are trained.
    """
    random = np.random.default_rng(seed)
    weights = Weights(aligned_zeros(vector_count(FEATURES[SECOND_SET], units)), units, rules, {})
    for first, *shape in (base.HAND, base.RUN):
        rows = weights.first_layer[first:][: math.prod(shape)].reshape(*shape, units)
        for axis, size in enumerate(shape):  # features that share a value begin alike
            rows.swapaxes(axis, -2)[:] += random.normal(0, NOISE, (size, units))
    weights.second_layer[:] = random.normal(0, units**-0.5, (units, LANES))
    weights.vectors[OUTPUT - OUTPUT_BIAS - 1] = random.normal(0, LANES**-0.5, LANES)
    return weights


def adapted(start: Weights, rules: Rules, mixture: str | None = None) -> Weights:
    """A copy to train under other rules, or for a mixture."""
    weights = replace(start, vectors=aligned_copy(start.vectors), rules=rules, mixture=mixture)
    if start.feature_set == FIRST_SET:
        _extrapolate(start, weights)
    return weights


def _extrapolate(start: Weights, weights: Weights) -> None:
    """Fill in the first feature set's rows for higher counts than its rules had.

    Those rows were never trained. Left as noise they wreck the player, and as copies of the last
    trained row they rate an eleventh Nightmare as free, which self-play is slow to unlearn.
    """
    rows = weights.first_layer
    old, new = (highest_values(one.limits(), one.rules["hand_size"]) for one in (start, weights))
    for first in old:
        family = rows[first : first + math.prod(SHAPES[first])].reshape(*SHAPES[first], -1)
        for axis, (last, most) in enumerate(zip(old[first], new[first], strict=True)):
            by_count = family.swapaxes(0, axis)
            span = min(TREND_ROWS, last - 1)  # "none left" is a case apart, not on the trend
            slope = (by_count[last] - by_count[last - span]) / span if span > 0 else 0
            for count in range(last + 1, most + 1):
                by_count[count] = by_count[count - 1] + slope
