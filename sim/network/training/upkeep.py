"""Changes that keep a network's units fit to learn, and leave its estimates as they are."""

from dataclasses import replace

import numpy as np

from sim.compiler.lanes import Lanes, aligned_zeros
from sim.network.model import OUTPUT, SECOND_BIAS, vector_count
from sim.network.weights import LARGEST_SUM, Weights

LEAST_ACTIVITY = 0.0005  # a unit that is active in just one position of a hundred may matter much
NOISE = 0.2
HEADROOM = 0.8


def widened(weights: Weights, units: int, seed: int) -> Weights:
    """Return a network of at least so many units, by splitting its own into near copies."""
    if units <= weights.units:
        return weights
    wider = replace(weights, units=units, vectors=aligned_zeros(vector_count(units)))
    sources = np.arange(units) % weights.units
    shares = np.equal.outer(sources, sources) / np.bincount(sources)[sources]
    noise = np.random.default_rng(seed).normal(0, NOISE, wider.first_layer.shape)
    noise -= noise @ shares  # so that it cancels among the copies of a unit
    wider.first_layer[:] = weights.first_layer[:, sources] * (1 + noise)
    wider.second_layer[:] = weights.second_layer[sources] * shares.diagonal()[:, None]
    wider.arrays["output_layer"][:] = weights.arrays["output_layer"]
    if weights.fits_integers:
        shrink_large_units(wider)
    return wider


def replace_dead_units(weights: Weights, activity: Lanes, random: np.random.Generator) -> None:
    """Make each unit that is never active a near copy of a useful one, with no output yet."""
    last = weights.arrays["output_layer"]
    layers = (
        (activity[:-2].ravel(), [weights.first_layer], weights.second_layer),
        (activity[-2], [weights.second_layer, last[SECOND_BIAS, None]], last[OUTPUT, :, None]),
    )
    for counts, inputs, outputs in layers:
        is_dead = counts < LEAST_ACTIVITY * activity[-1, 0]
        use = np.abs(outputs).sum(axis=1, dtype=float) * ~is_dead
        if is_dead.any() and use.any():
            models = random.choice(len(use), is_dead.sum(), p=use / use.sum())
            for rows in inputs:
                rows[:, is_dead] = rows[:, models] * random.normal(
                    1, NOISE, (len(rows), len(models))
                )
            outputs[is_dead] = 0


def shrink_large_units(weights: Weights) -> None:
    """Scale down each unit whose sums come near the limit of 16 bits, and its output up."""
    scale = np.minimum(HEADROOM * LARGEST_SUM / (weights.largest_sums() + 1e-9), 1)
    weights.first_layer[:] *= scale
    weights.second_layer[:] /= scale[:, None]


def sort_units(weights: Weights, activity: Lanes) -> None:
    """Put the hidden units in order of activity. Play is then faster, since it skips idle pairs."""
    order = np.argsort(activity[:-2].ravel(), kind="stable")
    weights.first_layer[:] = weights.first_layer[:, order]
    weights.second_layer[:] = weights.second_layer[order]
