"""Splits a difference in win rate by slot and situation. See docs/statistics.md."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.game.box import DECISIONS, SLOTS
from sim.jobs import empty_tables
from sim.jobs.tables import Measured, Row
from sim.runner.departures import CELL_BITS, GROUPS
from sim.runner.situations import BANDS, Disagreement
from sim.runner.totals import Totals
from sim.stats import intervals, paired
from sim.stats.intervals import ALPHA, Estimate

FOLDED = "other disagreements, none clear alone"
RARE_USES = 1.0  # a game


@dataclass(frozen=True)
class Part:
    """Some situations of one cell's games, taken together."""

    tallies: NDArray[Any]
    games: int

    @property
    def per_game(self) -> float:
        """How often the two disagree so."""
        return int(self.tallies["count"].sum()) / self.games

    def estimate(self, alpha: float = ALPHA) -> Estimate:
        """Its share of the difference in win rate."""
        return _mean_by_groups(self.tallies["effects"].sum(axis=0), self.games, alpha)

    def is_clear(self, among: int) -> bool:
        """Whether that share differs from zero, allowing for the number of parts."""
        _, low, high = self.estimate(ALPHA / among)
        return low > 0 or high < 0

    @property
    def situations(self) -> list[int]:
        """Their numbers, in order."""
        return [int(key) % (1 << CELL_BITS) for key in self.tallies["key"]]

    @property
    def slot(self) -> str:
        """That of its first situation."""
        return DECISIONS[Disagreement.of(self.situations[0]).decision].slot

    @property
    def words(self) -> str:
        """For a part that holds one kind of disagreement."""
        first, *_, last = self.situations * 2
        return Disagreement.of(first).words(first % BANDS, last % BANDS)


def _mean_by_groups(sums: NDArray[Any], games: int, alpha: float) -> Estimate:
    """A mean over games, from its sum in each group of them."""
    groups = min(games, GROUPS)
    sizes = (games - np.arange(groups) + GROUPS - 1) // GROUPS
    mean = float(sums.sum()) / games
    squares = float(((sums[:groups] - sizes * mean) ** 2).sum()) * groups / max(groups - 1, 1)
    # As in `Pair.variance`, one game is added each way, so that the spread is never 0.
    half = intervals.t_score(alpha, max(groups - 1, 1)) * math.sqrt(squares + 2) / games
    return Estimate(mean, mean - half, mean + half)


def _split(part: Part, among: int) -> list[Part]:
    """A kind of disagreement; by its bands of Nightmares, if its effect clearly depends on them."""
    tallies = part.tallies
    shares = tallies["count"] / tallies["count"].sum()
    for effects, share in zip(tallies["effects"], shares, strict=True):
        excess = effects - share * tallies["effects"].sum(axis=0)
        _, low, high = _mean_by_groups(excess, part.games, ALPHA / among)
        if low > 0 or high < 0:
            return [Part(tallies[[band]], part.games) for band in range(len(tallies))]
    return [part]


def parts_of(totals: Totals, cell: int) -> tuple[list[Part], list[Part]]:
    """A cell's clear parts, the largest first; and the rest, folded into one for each slot."""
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


def reasons(cells: Sequence[Measured], baseline: Measured) -> pd.DataFrame:
    """Each other cell's parts, which add up to its difference from the baseline."""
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
    return empty_tables.table("reasons", rows)


def labels(cell: Measured, baseline: Measured, part: Part) -> Row:
    """The columns that say whose part this is."""
    return {"a": cell.cell.strategy.name, "b": baseline.cell.strategy.name, "slot": part.slot}


def changed_slot(cell: Measured, baseline: Measured) -> str | None:
    """The slot in which a cell differs from the baseline, if there is exactly one."""
    ours, theirs = (one.cell.strategy.in_play(one.cell.rules) for one in (cell, baseline))
    changed = [slot for slot in SLOTS if ours.get(slot) != theirs.get(slot)]
    return changed[0] if len(changed) == 1 else None


def uses(cells: Sequence[Measured], baseline: Measured, counted: Totals) -> Iterator[Row]:
    """For cells that differ in one slot, which are also the first cells of `counted`."""
    for cell, counts in zip(cells, counted.uses, strict=False):
        slot = str(changed_slot(cell, baseline))
        asked, departing = (int(row[SLOTS.index(slot)]) / counted.games for row in counts)
        difference = paired.difference(paired.Pair.of(cell.totals, cell.index, baseline.index))
        per_use = Estimate(*(end / asked if asked else math.nan for end in difference))
        yield (
            {"a": cell.cell.strategy.name, "b": baseline.cell.strategy.name, "slot": slot}
            | {"policy": cell.cell.strategy.policies[slot].policy.name}
            | {"uses_per_game": asked, "departures_per_game": departing}
            | difference.columns("difference")
            | per_use.side_columns("per_use")
            | {"is_rare": asked < RARE_USES}
        )
