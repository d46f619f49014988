"""A full grid of cells: what each factor does alone, and what two do together."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.jobs import empty_tables
from sim.jobs.tables import NOTE, Measured, Row, Tables
from sim.stats import paired

Factors = Mapping[str, Sequence[str]]  # the cells are their product, the last changing fastest

# No factor may bear the name of another column of the table `grid`.
OTHER_COLUMNS = ("win_rate", "ci_low", "ci_high", "strategy", "rules", NOTE)


def grid_tables(factors: Factors, cells: Sequence[Measured]) -> Tables:
    """Each cell's win rate, the main effects and the interactions of each two factors."""
    levels = pd.DataFrame(product(*factors.values()), columns=list(factors))
    indices = [cell.index for cell in cells]
    totals = cells[0].totals

    def mean_of(**wanted: str) -> NDArray[np.float64]:
        """The weights that average the cells with these levels."""
        chosen = (levels[list(wanted)] == pd.Series(wanted)).all(axis=1).to_numpy()
        weights = np.zeros(len(totals.wins))
        weights[indices] = chosen / chosen.sum()
        return weights

    def effect(weights: NDArray[np.float64], baseline: NDArray[np.float64], among: int) -> Row:
        """The win rate of some cells, and how far it is from a baseline."""
        return {
            "win_rate": float(weights @ totals.wins) / totals.games,
            **paired.contrast(totals, weights - baseline).columns("effect"),
            "is_clear": paired.is_clear(totals, weights - baseline, among),
        }

    overall = mean_of()
    alone = {(f, level): mean_of(**{f: level}) for f, names in factors.items() for level in names}
    effects = [
        {"factor": factor, "level": level, **effect(weights, overall, len(alone))}
        for (factor, level), weights in alone.items()
    ]
    couples = [(a, b) for a, b in combinations(alone, 2) if a[0] != b[0]]
    interactions = [
        dict(zip(("factor_a", "level_a", "factor_b", "level_b"), (*a, *b), strict=True))
        | effect(mean_of(**dict([a, b])), alone[a] + alone[b] - overall, len(couples))
        for a, b in couples
    ]
    rates = pd.DataFrame([cell.win_rate.columns("win_rate") for cell in cells])
    names = pd.DataFrame([cell.labels for cell in cells])
    return {
        "grid": pd.concat([levels, rates, names], axis=1),
        "effects": pd.DataFrame(effects),
        "interactions": empty_tables.table("interactions", interactions),
    }


def size(factors: Mapping[str, Sequence[object]]) -> int:
    """How many cells the factors make."""
    return math.prod(len(levels) for levels in factors.values())
