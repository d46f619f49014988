"""Training a network by self-play, a step at a time."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from sim.compiler import call
from sim.compiler.lanes import LANES, aligned_zeros
from sim.game.driver import Driver
from sim.game.features.blocks import WHOLE
from sim.game.new_cards.card_set import guarded
from sim.game.rules import Rules
from sim.game.starts import opening
from sim.game.state import State
from sim.network import mixtures
from sim.network.handle import Network
from sim.network.training import luck, upkeep
from sim.network.training.adam import SHARDS, Adam, RunAll
from sim.network.training.learning import MISTAKES_EVERY, Learner, learner_program
from sim.network.training.selfplay import new_actor
from sim.network.training.weak_player import WeakPlayer
from sim.network.weights import Weights

STEP_GAMES = 64
WEAK_PLAYER_EVERY = 4, 8, 16, 32, 64  # these divide a step, and miss the games with mistakes
MAX_OPENINGS = 19_997  # a prime, so that each opening begins with mistakes in its turn
FIRST_RATE, LAST_RATE, WARM_UP = 1e-3, 2e-6, 100
# The first rate for a network that is trained already. With fewer updates it is lower, since a
# short run cannot settle again after large ones.
ONWARD_RATE, ONWARD_UPDATES = 3.6e-4, 18_000
EXPLORATION, MISTAKES, RIVAL_SHARE, LEAST_ERROR = 0.01, 0.6, 0.4, 0.04
SAMPLED_ROUNDS = 1  # of deals, at a new card's choice
NO_LEARNING = 1e30  # as the least error
PROGRESS_SHARE, PROGRESS_GAMES = 0.1, 150_000  # its reward fades over the shorter of these
RIVALS_FROM = 500_000  # games; before that, a new network learns more from further games
UPKEEP_STEPS, UPKEEP_SHARE = 200, 0.7  # no unit is replaced after that share of the steps

Arrays = dict[str, NDArray[Any]]


class Trainer:
    """Changes `weights` in place under their own rules. Under other rules, it only forecasts.

    A network `is_new` to its rules if it may never win them, and so needs a reward for progress.
    Otherwise `boldness` multiplies the learning rate.
    """

    def __init__(
        self,
        weights: Weights,
        seed: int,
        games: int,
        rules: Rules | None = None,
        is_new: bool = False,
        boldness: float = 1.0,
    ) -> None:
        self.weights, self.steps_done, self._seed = weights, 0, seed
        self._onward_rate = ONWARD_RATE * boldness
        self.steps = -(-games // STEP_GAMES)
        # These are the games of a step that the network plays as well as it can.
        self.counted_games = STEP_GAMES - STEP_GAMES // MISTAKES_EVERY
        self._is_new, self._is_judging = is_new, rules is not None
        rule_sets = [weights.rules if rules is None else rules]
        if weights.mixture and rules is None:
            drawn = mixtures.draws(weights.mixture, weights.rules, seed)
            rule_sets = list(islice(drawn, min(games, MAX_OPENINGS)))
        # A game with more modules has more to learn from, so an update takes fewer of them.
        modules = np.mean([len(one.modules) for one in rule_sets])
        self._updates = 1 if modules < 1 else 2 if modules < 3 else 4
        self._networks = {
            kind: weights.network(kind) for kind in {one.is_expanded for one in rule_sets}
        }
        network = next(iter(self._networks.values()))
        self._adam, self._transposed = Adam(weights, network), aligned_zeros(weights.units)
        self._activity = np.zeros((SHARDS, weights.units // LANES + 2, LANES), np.float32)
        states = {its: opening(its).state.to_bytes() for its in set(rule_sets)}
        self._table = opening(max(rule_sets, key=lambda one: len(one.cards_in_play))).state.table
        openings = b"".join(states[its] for its in rule_sets)
        self._learners = [self._learner(network, shard, openings) for shard in range(SHARDS)]
        self._rule_sets = rule_sets
        self._luck = [luck.attach(learner.luck) for learner in self._learners]

    def _learner(self, network: Network, shard: int, openings: bytes) -> Learner:
        """Return the learner that plays one shard of each batch."""
        learner: Any = Learner.new()
        learner.network, learner.second_transposed = network, self._transposed
        learner.gradient, learner.is_used = self._adam.gradients[shard], self._adam.is_used[shard]
        learner.sums = aligned_zeros((WHOLE + 1) * network._vectors)
        learner.activity, learner.games = (
            self._activity[shard],
            STEP_GAMES // self._updates // SHARDS,
        )
        learner.openings, learner.opening_count = openings, len(openings) // State.size_in_bytes()
        learner.least_error = NO_LEARNING if self._is_judging else LEAST_ERROR
        if not self._is_judging:
            learner.episode.exploration, learner.mistakes = EXPLORATION, MISTAKES
        for expanded, its_network in self._networks.items():
            actor = new_actor(its_network, learner.episode, self._seed, expanded)
            if not self._is_judging:
                actor.afterstates.rounds = SAMPLED_ROUNDS
            setattr(learner, "expanded_actor" if expanded else "base_actor", actor)
        return cast(Learner, learner)

    def seat(self, weak_player: Callable[[Rules], Driver], every: int) -> None:
        """Have the policies of a driver, made for each set of modules, play one game in so many."""
        self.counted_games -= STEP_GAMES // every
        self._weak_player = weak_player  # which owns what its drivers point to
        by_modules = {rules.modules: rules for rules in self._rule_sets}
        self._weak_players = [{key: WeakPlayer.new() for key in by_modules} for _ in range(SHARDS)]
        for learner, players in zip(self._learners, self._weak_players, strict=True):
            for modules, player in players.items():
                player.driver = weak_player(by_modules[modules])
            seated = b"".join(players[rules.modules].to_bytes() for rules in self._rule_sets)
            learner.weak_players, learner.weak_player_every = cast(Any, seated), every

    def step(self, run_all: RunAll) -> int:
        """Play one step's games and learn from them. Return how many `counted_games` were won."""
        wins, updates = 0, self.steps * self._updates
        onward_rate = self._onward_rate * min(updates / ONWARD_UPDATES, 1) ** 0.5
        first_rate = FIRST_RATE if self._is_new else onward_rate
        for done in range(self.steps_done * self._updates, (self.steps_done + 1) * self._updates):
            wins += self._play(run_all, done * STEP_GAMES // self._updates)
            if not self._is_judging:
                rate = first_rate + (LAST_RATE - first_rate) * done / updates
                self._adam.step(rate * min((done + 1) / WARM_UP, 1), done + 1, run_all)
        self.steps_done += 1
        is_due = self.steps_done % UPKEEP_STEPS == 0 or self.steps_done == self.steps
        if is_due and not self._is_judging:
            self._keep_up()
        return wins

    def _play(self, run_all: RunAll, played: int) -> int:
        """Play the batch that follows so many games, and return how many were won."""
        by_vector = self.weights.second_layer.reshape(-1, LANES, LANES)
        self._transposed[:] = by_vector.swapaxes(1, 2).reshape(-1, LANES)
        fade = min(PROGRESS_SHARE * self.steps * STEP_GAMES, PROGRESS_GAMES)
        has_rivals = not self._is_judging and (played >= RIVALS_FROM or not self._is_new)
        for shard, learner in enumerate(self._learners):
            learner.first_game = played + shard * learner.games
            learner.progress_reward = max(1 - played / fade, 0) if self._is_new else 0.0
            learner.episode.rival_share = RIVAL_SHARE if has_rivals else 0.0
        run_all(partial(self._run, learner) for learner in self._learners)
        return sum(learner.wins for learner in self._learners)

    def _run(self, learner: Learner) -> None:
        def work() -> None:
            learner.wins = 0
            call(learner_program(), learner, 0)

        guarded(self._table, work, lambda: "a game of training, ")

    def _keep_up(self) -> None:
        if self.steps_done < UPKEEP_SHARE * self.steps:
            random = np.random.default_rng([self._seed, self.steps_done])
            upkeep.replace_dead_units(self.weights, self._activity.sum(axis=0), random)
        elif self.steps_done == self.steps:
            upkeep.sort_units(self.weights, self._activity.sum(axis=0))
        if self.weights.fits_integers:
            upkeep.shrink_large_units(self.weights)
            self.weights.quantize(self.weights.integers)
        self._activity[:] = 0

    def forecasts(self) -> NDArray[np.float64]:
        """Return the games, wins and expected wins so far in each band of forecasts."""
        shards = [
            [(band.games, band.wins, band.expected_wins) for band in learner.calibration]
            for learner in self._learners
        ]
        return np.asarray(np.sum(shards, axis=0), np.float64)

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
        arrays: Arrays = {
            "vectors": weights.vectors,
            "integers": weights.integers,
            "activity": self._activity,
        }
        arrays |= {"momentum": adam.momentum, "squares": adam.squares}
        return arrays | {f"luck_{shard}": worths for shard, worths in enumerate(self._luck)}
