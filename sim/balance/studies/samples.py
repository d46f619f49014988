"""Gives each player one sample under each rule set, however many studies ask for it.

Stages differ in length, but all play the same seeded games from the first. So a cell's longest
sample contains its others, and every study quotes that one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.game.rules import Rules
from sim.jobs.tables import Measured
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.stats import paired
from sim.stats.intervals import Estimate


@dataclass(frozen=True)
class Sample(Measured):
    """All the games that a report has of one cell."""

    shared: Measured  # the first of them, which the study's other cells played beside it

    @property
    def cell(self) -> Cell:
        """The strategy and the rules, under the name that the study gave them."""
        return self.shared.cell


class Samples:
    """Finds the longest sample of a cell, among those of every stage."""

    def __init__(self, cells: Iterable[Measured]) -> None:
        by_length = sorted(cells, key=lambda one: one.games)
        self._longest = {_identity(one.cell.strategy, one.cell.rules): one for one in by_length}

    def of(self, shared: Measured) -> Sample:
        """The longest sample of a cell; its own, if no other is longer."""
        longest = self._longest[_identity(shared.cell.strategy, shared.cell.rules)]
        whole = longest if longest.games > shared.games else shared
        return Sample(whole.stage, whole.totals, whole.index, shared)


def _identity(strategy: Strategy, rules: Rules) -> tuple[object, ...]:
    """A key that is equal for the same policies under the same rules, whatever their names."""
    return rules, *(
        (
            slot,
            bound.policy.function,
            frozenset(bound.values(rules).items()),
            (weights := bound.weights(rules)) and weights.digest,
            bound.roll_out and _identity(bound.roll_out, rules),
        )
        for slot, bound in strategy.in_play(rules).items()
    )


def difference(a: Sample, b: Sample) -> Estimate:
    """The win rate of a less that of b, with a 95% interval."""
    if a.totals is b.totals:
        return paired.difference(paired.Pair.of(a.totals, a.index, b.index))
    return gap(a.win_rate, b.win_rate, _correlations([a, b])[0, 1])


def gap(a: Estimate, b: Estimate, correlation: float = 0.0) -> Estimate:
    """The difference a − b of two estimates, by Newcombe's squaring and adding of the arms."""

    def arm(one: float, other: float) -> float:
        return float(np.sqrt(one**2 + other**2 - 2 * correlation * one * other))

    value = a.value - b.value
    return Estimate(
        value,
        value - arm(a.value - a.ci_low, b.ci_high - b.value),
        value + arm(a.ci_high - a.value, b.value - b.ci_low),
    )


def contrast(cells: Sequence[Sample], weights: Sequence[float] | NDArray[np.float64]) -> Estimate:
    """A weighted sum of some samples' win rates, with a 95% interval."""
    rates = [cell.win_rate for cell in cells]
    arms = np.multiply(weights, [(rate.ci_high - rate.ci_low) / 2 for rate in rates])
    value = float(np.dot(weights, [rate.value for rate in rates]))
    half = float(np.sqrt(arms @ _correlations(cells) @ arms))
    return Estimate(value, value - half, value + half)


def _correlations(cells: Sequence[Sample]) -> NDArray[np.float64]:
    """How the win rates of one study's samples vary together, because they share games."""
    totals, places = cells[0].shared.totals, [cell.shared.index for cell in cells]
    rates = totals.wins[places] / totals.games
    together = totals.both_won[np.ix_(places, places)] / totals.games - np.outer(rates, rates)
    # No sample, however uniform, proves that two cells always fare alike.
    together += np.eye(len(cells)) / totals.games
    spreads, games = np.sqrt(together.diagonal()), [cell.games for cell in cells]
    overlap = np.sqrt(np.minimum.outer(games, games) / np.maximum.outer(games, games))
    return np.asarray(overlap * together / np.outer(spreads, spreads))
