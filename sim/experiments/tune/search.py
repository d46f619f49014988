"""The search for a strategy's best parameters, by CMA-ES."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cmaes  # type: ignore[import-untyped]
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.game.rules import Rules
from sim.plugins.strategy import Strategy
from sim.policy.declarations import Parameter, Value
from sim.runner.chunk import Cell, Stage
from sim.runner.session import Session
from sim.runner.totals import Totals
from sim.stats import intervals

DOOR_CREDIT = 0.1  # for holding every Door; it shows the way while nothing wins yet
FULL_COVARIANCE_UP_TO = 16  # parameters; beyond, the diagonal variant learns much faster
FIRST_STEP = 0.3  # the length of the first mutations, in units of the parameters' ranges


@dataclass(frozen=True)
class ParameterSearch:
    """A search of one strategy's parameters, each scaled to run from 0 to 1."""

    strategy: Strategy
    rules: Rules
    names: Sequence[str]
    generations: int
    games: int  # for each candidate

    @property
    def population(self) -> int:
        """Return the number of candidates in a generation."""
        return 2 * (4 + int(2 * math.log(len(self.names))))

    @property
    def total_games(self) -> int:
        """Return the number of games that the whole search plays, over every candidate."""
        return self.generations * self.population * self.games

    def starting_values(self) -> dict[str, Value]:
        """Return the values that the strategy gives the searched parameters under these rules."""
        values = self.strategy.values(self.rules)
        return {name: values[name] for name in self.names}

    def with_values(self, values: dict[str, Value]) -> Strategy:
        """Return the strategy with these values in every policy that declares them."""
        policies = {}
        for slot, bound in self.strategy.policies.items():
            if own := {name: values[name] for name in bound.policy.parameters if name in values}:
                policies[slot] = replace(
                    bound, overrides={**bound.overrides, **own}, tuned_for=self.rules
                )
        return replace(self.strategy.with_policies(policies), spec=None)

    def winner(self, values: dict[str, Value]) -> Strategy:
        """Return the strategy with the values that were found, named as tuned."""
        return self.with_values(values).named(f"tuned {self.strategy.name}")

    def run(
        self, session: Session, seed_of: Callable[[int], int], note: str = "tuning"
    ) -> tuple[dict[str, Value], pd.DataFrame]:
        """Search, and return the last generation's mean values and a row for each generation.

        A generation's candidates share their games, and no two generations do.
        """
        declared = [self.strategy.parameters(self.rules)[name] for name in self.names]
        start = map(_scaled, declared, self.starting_values().values())
        optimiser = self._optimiser(np.array([*start, 0.5]), seed_of(0))

        def values_at(point: NDArray[np.float64]) -> dict[str, Value]:
            return dict(zip(self.names, map(_unscaled, declared, point), strict=False))

        rows = []
        for generation in range(1, self.generations + 1):
            points = [optimiser.ask() for _ in range(self.population)]
            cells = [Cell(self.with_values(values_at(point)), self.rules) for point in points]
            totals = session.play(Stage(cells, seed_of(generation), self.games), note)
            optimiser.tell(list(zip(points, -self._fitness(totals), strict=True)))
            rows.append({"generation": generation} | _progress(totals))
        return values_at(optimiser.mean), pd.DataFrame(rows)

    def _optimiser(self, start: NDArray[np.float64], seed: int) -> Any:
        """Return the optimiser. `start` has a spare coordinate, since CMA-ES needs at least two."""
        kind = cmaes.CMA if len(self.names) <= FULL_COVARIANCE_UP_TO else cmaes.SepCMA
        return kind(
            mean=start,
            sigma=FIRST_STEP / math.sqrt(len(self.names)),
            bounds=np.array([[0.0, 1.0]] * len(start)),
            seed=seed % 2**32,
            population_size=self.population,
        )

    def _fitness(self, totals: Totals) -> NDArray[np.float64]:
        """Return each candidate's win rate, with a little credit for the Doors that it held."""
        by_doors = np.array([list(totals.tally(i).games_by_doors) for i in range(self.population)])
        doors = by_doors @ np.arange(by_doors.shape[1]) / self.rules.doors_to_win
        return np.array((totals.wins + DOOR_CREDIT * doors) / totals.games)


def _progress(totals: Totals) -> dict[str, float]:
    """Return a generation's median and best win rates."""
    median = intervals.wilson(int(np.median(totals.wins)), totals.games)
    return median.columns("median_win_rate") | {"best_win_rate": totals.wins.max() / totals.games}


def _scaled(parameter: Parameter, value: Value) -> float:
    """Return where a value lies in its parameter's range, from 0 to 1."""
    if parameter.kind is float:
        return (value - parameter.low) / ((parameter.high - parameter.low) or 1)
    return (value - parameter.low + 0.5) / (parameter.high - parameter.low + 1)


def _unscaled(parameter: Parameter, place: float) -> Value:
    """Return the value at a place in a parameter's range, which undoes `_scaled`.

    Each whole value has an equal share of the range. Fractions keep four figures, to stay readable.
    """
    low, high = parameter.low, parameter.high
    if parameter.kind is float:
        value = float(f"{low + place * (high - low):.4g}")
    else:
        value = math.floor(low + place * (high - low + 1))
    return parameter.kind(min(max(value, low), high))  # type: ignore[no-any-return]
