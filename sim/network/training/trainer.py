"""This module trains a network by self-play, a step at a time."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from sim.compiler import call
from sim.compiler.lanes import LANES, Lanes, aligned_zeros
from sim.game.driver import new_driver
from sim.game.rules import Rules
from sim.game.starts import opening
from sim.game.state import State
from sim.network import mixtures
from sim.network.afterstates import new_afterstates
from sim.network.handle import Network
from sim.network.training import selfplay
from sim.network.training.adam import Adam
from sim.network.training.selfplay import Learner
from sim.network.weights import Weights

# A step's games are split the same way on every machine, so the workers change nothing.
SHARDS, SHARD_GAMES = 2, 32
MAX_OPENINGS = 20_000
STEP_GAMES = SHARDS * SHARD_GAMES

FIRST_RATE, LAST_RATE = 1e-3, 5e-6
# The first rate for a network that is trained already. Under so many games it is lower, since a
# short run cannot settle again after large steps.
ONWARD_RATE, ONWARD_GAMES = 3e-4, 1_500_000
TRACE_DECAY, EXPLORATION = 0.8, 0.01
PROGRESS_SHARE, PROGRESS_GAMES = 0.25, 150_000  # its reward fades over the shorter of these

RunAll = Callable[[Iterable[Callable[[], object]]], None]
Arrays = dict[str, NDArray[Any]]


class Trainer:
    """A trainer changes `weights` in place, under their own rules. Given others, it only judges."""

    def __init__(self, weights: Weights, seed: int, games: int, rules: Rules | None = None) -> None:
        self.weights, self.steps_done, self._seed = weights, 0, seed
        self.steps = -(-games // STEP_GAMES)
        self._is_new, self._is_judging = not weights.history, rules is not None
        rule_sets = [weights.rules if rules is None else rules]
        if weights.mixture and rules is None:
            drawn = mixtures.draws(weights.mixture, weights.rules, seed)
            rule_sets = list(islice(drawn, min(games, MAX_OPENINGS)))
        self._networks = {
            kind: weights.network(kind) for kind in {one.is_expanded for one in rule_sets}
        }
        network = next(iter(self._networks.values()))
        self._adam, self._transposed = Adam(weights, network), aligned_zeros(weights.units)
        states = {its: opening(its).state.to_bytes() for its in set(rule_sets)}
        openings = b"".join(states[its] for its in rule_sets)
        self._learners = [self._learner(network, one, openings) for one in self._adam.gradients]

    def _learner(self, network: Network, gradient: Lanes, openings: bytes) -> Learner:
        """Return a shard that adds up its games' gradient in an array."""
        learner: Any = Learner.new()
        learner.network, learner.gradient, learner.openings = network, gradient, openings
        learner.second_transposed = self._transposed
        learner.games, learner.trace_decay = SHARD_GAMES, TRACE_DECAY
        learner.trace.exploration = 0 if self._is_judging else EXPLORATION
        learner.opening_count = len(openings) // State.size_in_bytes()
        for expanded, its_network in self._networks.items():
            driver = new_driver(expanded)
            driver.seed, afterstates = self._seed, new_afterstates(driver.game, expanded)
            driver.keep_position(True)
            afterstates.trace = learner.trace
            for slot in driver.game.slots:
                slot.chooser, slot.search, slot.network = (
                    selfplay.chooser(),
                    afterstates,
                    its_network,
                )
            setattr(learner, "expanded_driver" if expanded else "base_driver", driver)
        return cast(Learner, learner)

    def step(self, run_all: RunAll) -> int:
        """Play one step's games, move the weights, and return how many games were won."""
        wins = self.play(run_all)
        length = min(self.steps * STEP_GAMES / ONWARD_GAMES, 1)
        first_rate = FIRST_RATE if self._is_new else ONWARD_RATE * length**0.5
        rate = first_rate + (LAST_RATE - first_rate) * self.steps_done / self.steps
        self._adam.step(rate, self.steps_done)
        return wins

    def forecasts(self) -> NDArray[np.float64]:
        """Return the games, wins and expected wins so far in each band of forecasts."""
        shards = [
            [(band.games, band.wins, band.expected_wins) for band in learner.calibration]
            for learner in self._learners
        ]
        return np.asarray(np.sum(shards, axis=0), np.float64)

    def play(self, run_all: RunAll) -> int:
        """Play one step's games, leaving the weights alone, and return how many were won."""
        by_vector = self.weights.second_layer.reshape(-1, LANES, LANES)
        self._transposed[:] = by_vector.swapaxes(1, 2).reshape(-1, LANES)
        played = self.steps_done * STEP_GAMES
        fade = min(PROGRESS_SHARE * self.steps * STEP_GAMES, PROGRESS_GAMES)
        for shard, learner in enumerate(self._learners):
            learner.wins, learner.first_game = 0, played + shard * SHARD_GAMES
            learner.progress_reward = max(1 - played / fade, 0) * self._is_new
        run_all(partial(call, selfplay.learner_program(), learner, 0) for learner in self._learners)
        self.steps_done += 1
        return sum(learner.wins for learner in self._learners)

    def state(self) -> Arrays:
        """Return all that a checkpoint needs for training to go on exactly."""
        arrays = self._arrays()
        if self.steps_done == self.steps:  # a sweep keeps one of these for each cell
            arrays = {"vectors": arrays["vectors"]}
        return {**arrays, "steps_done": np.array(self.steps_done)}

    def restore(self, state: Arrays) -> None:
        """Go on from what `state` gave."""
        for name, array in self._arrays().items():
            array[:] = state.get(name, 0)
        self.steps_done = int(state["steps_done"])

    def _arrays(self) -> Arrays:
        weights, adam = self.weights, self._adam
        averages = {"momentum": adam.momentum, "squares": adam.squares}
        return {"vectors": weights.vectors, "integers": weights.integers, **averages}
