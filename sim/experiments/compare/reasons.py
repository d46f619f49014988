"""A difference in win rate, split by slot and situation. See docs/method.md."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.game.box import DECISIONS
from sim.jobs.tables import Columns, Measured, Row, typed_table
from sim.runner.departures import CELL_BITS, GROUPS
from sim.runner.situations import BANDS, Disagreement
from sim.runner.totals import Totals
from sim.stats import intervals
from sim.stats.intervals import ALPHA, Estimate

FOLDED = "other disagreements, none clear alone"

REASONS: Columns = {
    "a b slot situation": str,
    "per_game difference ci_low ci_high": float,
    "is_clear": bool,
}


@dataclass(frozen=True)
class Part:
    """One part of a difference: some situations of one cell, taken together."""

    tallies: NDArray[Any]
    games: int

    @property
    def per_game(self) -> float:
        """Return how often in a game the two strategies disagree in these situations."""
        return int(self.tallies["count"].sum()) / self.games

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        """Return this part's share of the difference in win rate."""
        return _mean_by_groups(self.tallies["effects"].sum(axis=0), self.games, alpha)

    def is_clear(self, among: int) -> bool:
        """Return whether that share differs from zero, allowing for the number of parts."""
        _, low, high = self.estimate(ALPHA / among)
        return low > 0 or high < 0

    @property
    def situations(self) -> list[int]:
        """Return the numbers of the situations, in order."""
        return [int(key) % (1 << CELL_BITS) for key in self.tallies["key"]]

    @property
    def slot(self) -> str:
        """Return the slot that decides in the first situation."""
        return DECISIONS[Disagreement.of(self.situations[0]).decision].slot

    @property
    def words(self) -> str:
        """Return the description of a part that holds one kind of disagreement."""
        first, *_, last = self.situations * 2
        return Disagreement.of(first).words(first % BANDS, last % BANDS)


def _mean_by_groups(sums: NDArray[Any], games: int, alpha: float) -> Estimate:
    """Return a mean over games with its interval, from its sum in each group of games."""
    groups = min(games, GROUPS)
    sizes = (games - np.arange(groups) + GROUPS - 1) // GROUPS
    mean = float(sums.sum()) / games
    squares = float(((sums[:groups] - sizes * mean) ** 2).sum()) * groups / max(groups - 1, 1)
    # As in `Pair.variance`, one game is added each way, so that the spread is never 0.
    half = intervals.t_score(alpha, max(groups - 1, 1)) * math.sqrt(squares + 2) / games
    return Estimate(mean, mean - half, mean + half)


def _split(part: Part, among: int) -> list[Part]:
    """Split a kind of disagreement by the Nightmares, if its effect clearly depends on them."""
    tallies = part.tallies
    shares = tallies["count"] / tallies["count"].sum()
    for effects, share in zip(tallies["effects"], shares, strict=True):
        excess = effects - share * tallies["effects"].sum(axis=0)
        _, low, high = _mean_by_groups(excess, part.games, ALPHA / among)
        if low > 0 or high < 0:
            return [Part(tallies[[band]], part.games) for band in range(len(tallies))]
    return [part]


def parts_of(totals: Totals, cell: int) -> tuple[list[Part], list[Part]]:
    """Return a cell's clear parts, the largest first, and the rest merged by slot."""
    tallies = totals.situations[totals.situations["key"] >> CELL_BITS == cell]
    kinds = groupby(
        range(len(tallies)), key=lambda row: tallies["key"][row] % (1 << CELL_BITS) // BANDS
    )
    whole = [Part(tallies[list(rows)], totals.games) for _, rows in kinds]
    parts = [part for kind in whole for part in _split(kind, len(whole))]
    clear, by_slot = [], defaultdict(list)
    for part in parts:
        if part.is_clear(len(parts)):
            clear.append(part)
        else:
            by_slot[part.slot].append(part.tallies)
    folded = [Part(np.concatenate(rest), totals.games) for rest in by_slot.values()]
    return sorted(clear, key=lambda part: -abs(part.estimate().value)), folded


def reason_table(cells: Sequence[Measured], baseline: Measured) -> pd.DataFrame:
    """Return each cell's parts, which add up to its difference from the baseline."""
    rows = []
    for cell in cells:
        clear, folded = parts_of(cell.totals, cell.index)
        for part, is_clear in (*((one, True) for one in clear), *((one, False) for one in folded)):
            rows.append(
                labels(cell, baseline, part)
                | {"situation": part.words if is_clear else FOLDED, "per_game": part.per_game}
                | part.estimate().columns("difference")
                | {"is_clear": is_clear}
            )
    return typed_table(REASONS, rows)


def labels(cell: Measured, baseline: Measured, part: Part) -> Row:
    """Return the columns that name a part's contender, baseline and slot."""
    return {"a": cell.cell.strategy.name, "b": baseline.cell.strategy.name, "slot": part.slot}
