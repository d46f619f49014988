"""Trains a network by self-play, a step at a time."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.game.batch import Batch
from sim.game.rules import Rules
from sim.native import address_of, call, caster
from sim.native.cache import entry_point
from sim.native.lanes import LANES, Lanes, aligned_copy, aligned_zeros
from sim.network.features import FEATURES, SHAPES, highest_values
from sim.network.model import OUTPUT, last_vectors, second_layer, vector_count
from sim.network.weights import Weights
from sim.plugins import resolve
from sim.runner.player import Player
from sim.runner.positions import opening
from sim.runner.wiring import Connections
from sim.training import selfplay
from sim.training.selfplay import Learner

# A step's games are split the same way on every machine, so the workers change nothing.
SHARDS, SHARD_GAMES = 2, 32
STEP_GAMES = SHARDS * SHARD_GAMES

FIRST_RATE, LAST_RATE = 1e-3, 5e-6
ONWARD_RATE = 3e-4  # the first rate when the network is trained already
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 0.002  # Adam's
TRACE_DECAY = 0.65
DOOR_REWARD_SHARE, DOOR_REWARD_GAMES = 0.25, 60_000  # it fades over the shorter of these
TREND_ROWS = 3  # the last trained rows, whose slope carries on into new ones

# The averages of an unused feature would decay into subnormal numbers, which are very slow.
NOT_QUITE_ZERO = 1e-12

RunAll = Callable[[Iterable[Callable[[], None]]], None]
Arrays = dict[str, NDArray[Any]]


def untrained(rules: Rules, units: int, seed: int) -> Weights:
    """A network of small random weights, the same for the same seed."""
    blocks, random = units // LANES, np.random.default_rng(seed)
    vectors = aligned_zeros(vector_count(blocks))
    second, last = second_layer(blocks), last_vectors(blocks)
    vectors[:second] = random.normal(0, 0.04, (second, LANES))
    vectors[second:last] = random.normal(0, units**-0.5, (last - second, LANES))
    vectors[last + OUTPUT] = random.normal(0, LANES**-0.5, LANES)
    return Weights(vectors, units, rules, {})


def adapted(start: Weights, rules: Rules) -> Weights:
    """A copy to train under other rules, with the rows for higher counts extrapolated.

    Those rows were never trained. Left as noise they wreck the player, and as copies of the last
    trained row they rate an eleventh Nightmare as free, which self-play is slow to unlearn.
    """
    weights = replace(start, vectors=aligned_copy(start.vectors), rules=rules)
    rows = weights.vectors[: second_layer(weights.units // LANES)].reshape(FEATURES, -1)
    old, new = (
        highest_values(one.network()._limits, one.rules["hand_size"]) for one in (start, weights)
    )
    for first in old:
        family = rows[first : first + math.prod(SHAPES[first])].reshape(*SHAPES[first], -1)
        for axis, (last, most) in enumerate(zip(old[first], new[first], strict=True)):
            by_count = family.swapaxes(0, axis)
            span = min(TREND_ROWS, last - 1)  # "none left" is a case apart, not on the trend
            slope = (by_count[last] - by_count[last - span]) / span if span > 0 else 0
            for count in range(last + 1, most + 1):
                by_count[count] = by_count[count - 1] + slope
    return weights


class Trainer:
    """Changes `weights` in place. It plays their own rules, unless given others."""

    def __init__(self, weights: Weights, seed: int, games: int, rules: Rules | None = None) -> None:
        self.weights, self.steps_done, self._seed = weights, 0, seed
        self._rules = weights.rules if rules is None else rules
        self.steps = -(-games // STEP_GAMES)
        self._is_new = not weights.history
        self._momentum, self._squares = (np.zeros_like(weights.vectors) for _ in range(2))
        self._transposed = aligned_zeros(weights.units)
        self._gradients = [aligned_zeros(len(weights.vectors)) for _ in range(SHARDS)]
        names = {
            "learn": selfplay.play_and_learn,
            "as_learner": caster(Learner),
            "as_batch": caster(Batch),
        }
        self._learn = entry_point(
            "the learner", "learn(as_learner(first), as_batch(second))", names
        )
        self._player = Player(resolve.strategy("learned").with_weights(weights), self._rules)
        self._learners = [self._learner(gradient) for gradient in self._gradients]

    def _learner(self, gradient: Lanes) -> Learner:
        """A shard that adds up its games' gradient in this array."""
        learner = Learner.new()
        learner.network, learner.opening = self.weights.network(), opening(self._rules).state
        learner.second_transposed = self._transposed.ctypes.data
        learner.gradient = gradient.ctypes.data
        learner.games, learner.trace_decay = SHARD_GAMES, TRACE_DECAY
        return learner

    def step(self, run_all: RunAll) -> int:
        """Play one step's games, move the weights, and return how many games were won."""
        wins = self.play(run_all)
        gradient, *others = self._gradients
        for other in others:
            gradient += other
        self._descend(gradient, spare=others[0])
        return wins

    def forecasts(self) -> NDArray[np.float64]:
        """For each band of forecast so far: games, wins and expected wins."""
        shards = [
            [(band.games, band.wins, band.expected_wins) for band in learner.calibration]
            for learner in self._learners
        ]
        return np.asarray(np.sum(shards, axis=0), np.float64)

    def play(self, run_all: RunAll) -> int:
        """Play one step's games, leaving the weights alone, and return how many were won."""
        blocks = self.weights.units // LANES
        second = self.weights.vectors[second_layer(blocks) : last_vectors(blocks)]
        self._transposed[:] = second.reshape(blocks, LANES, LANES).swapaxes(1, 2).reshape(-1, LANES)
        played = self.steps_done * STEP_GAMES
        fade = min(DOOR_REWARD_SHARE * self.steps * STEP_GAMES, DOOR_REWARD_GAMES)
        for learner in self._learners:
            learner.wins, learner.door_reward = 0, max(1 - played / fade, 0) * self._is_new
        run_all(partial(self._play_shard, shard, played) for shard in range(SHARDS))
        self.steps_done += 1
        return sum(learner.wins for learner in self._learners)

    def _play_shard(self, shard: int, played: int) -> None:
        """Play one shard's part of a step, which begins after `played` games."""
        self._gradients[shard].fill(0)
        batch = self._player.wiring.batch(connections := Connections())
        batch.seed, batch.index = self._seed, played + shard * SHARD_GAMES
        call(self._learn, address_of(self._learners[shard]), connections.keep(batch))

    def _descend(self, gradient: Lanes, spare: Lanes) -> None:
        """Adam, with a rate that falls in a straight line. Working in place halves its time."""
        first_rate = FIRST_RATE if self._is_new else ONWARD_RATE
        rate = first_rate + (LAST_RATE - first_rate) * self.steps_done / self.steps
        rate *= (1 - BETA_2**self.steps_done) ** 0.5 / (1 - BETA_1**self.steps_done)
        gradient += NOT_QUITE_ZERO
        self._momentum *= BETA_1  # both are kept as sums, and scaled to means below
        self._momentum += gradient
        self._squares *= BETA_2
        self._squares += np.square(gradient, out=spare)
        scale = (1 - BETA_2) ** 0.5
        np.sqrt(self._squares, out=spare)
        spare += EPSILON / scale
        np.divide(self._momentum, spare, out=spare)
        spare *= rate * (1 - BETA_1) / scale
        np.subtract(self.weights.vectors, spare, out=self.weights.vectors)

    def state(self) -> Arrays:
        """All that a checkpoint needs for training to go on exactly."""
        arrays = {
            "vectors": self.weights.vectors,
            "momentum": self._momentum,
            "squares": self._squares,
        }
        return arrays | {"steps_done": np.array(self.steps_done)}

    def restore(self, state: Arrays) -> None:
        """Go on from what `state` gave."""
        self.weights.vectors[:], self.steps_done = state["vectors"], int(state["steps_done"])
        self._momentum[:], self._squares[:] = state["momentum"], state["squares"]
