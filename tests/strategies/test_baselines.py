"""The reference strategies score as they do on an independent engine."""

import math
from functools import cache

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from sim.game.outcome import WON
from sim.game.rules import Rules
from tests.support.scenario import player

GAMES = 300_000  # as many as the reference played

# Measured on jimf256/OnirimAI with its rule faults repaired. Means come with standard errors.
BASELINES = {
    "random": {
        "games_by_doors": [191074, 83704, 21488, 3358, 343, 31, 2, 0, 0],
        "doors": (0.461, 0.0013),
        "turns": (29.8558, 0.0076),
        "nightmares": (8.4227, 0.0021),
    },
    "first-fit": {
        "games_by_doors": [2212, 14386, 42298, 74092, 81677, 56896, 23103, 4953, 383],
        "doors": (3.696, 0.0025),
        "turns": (32.1205, 0.0061),
        "nightmares": (8.8527, 0.0021),
    },
}


@cache
def outcomes(strategy):
    return player(strategy, Rules()).play(1, range(GAMES)).outcomes


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["doors", "turns", "nightmares"])
@pytest.mark.parametrize("strategy", BASELINES)
def test_means(strategy, measure):
    games = outcomes(strategy)
    values = games["paid"].sum(axis=1) if measure == "nightmares" else games[measure]
    mean, error = BASELINES[strategy][measure]
    assert abs(values.mean() - mean) < 4 * math.hypot(error, values.std() / math.sqrt(GAMES))


@pytest.mark.parametrize("strategy", BASELINES)
def test_door_distribution(strategy):
    ours = np.bincount(outcomes(strategy)["doors"], minlength=9)
    table = np.array([ours, BASELINES[strategy]["games_by_doors"]])
    last = np.flatnonzero(table[1] >= 10).max()  # chi-square needs the thin tail pooled
    pooled = np.column_stack([table[:, :last], table[:, last:].sum(axis=1)])
    assert chi2_contingency(pooled).pvalue > 0.001


@pytest.mark.parametrize("strategy", BASELINES)
def test_wins(strategy):
    ours = np.count_nonzero(outcomes(strategy)["ending"] == WON)
    theirs = BASELINES[strategy]["games_by_doors"][8]
    assert abs(ours - theirs) <= 4 * math.sqrt(ours + theirs)
