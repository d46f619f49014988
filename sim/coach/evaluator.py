"""The evaluator answers "what is each move worth here?" for hints, reviews, advice and examples.

A move is worth the chance that a strategy wins after it, which roll-outs on shared deals measure.
Given a number of games, it plays that many for each move. Given an effort, the player must be
`learned`, and it does better: it starts from the network's trials, and plays its roll-outs where
they can still change the answer. Effort is counted in lines that the network rates, never by the
clock, so the answer is the same on every machine and with any number of cores.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.coach import endgame
from sim.coach.evaluation import CLEAR, Evaluation
from sim.coach.questions import Move
from sim.coach.ratings import Rater, Trialled
from sim.game.outcome import WON
from sim.game.rng import private_seed
from sim.game.starts import Start
from sim.plugins import resolve
from sim.runner import interrupts
from sim.runner.player import Player
from sim.runner.progress import Progress
from sim.runner.threads import Threads, worker_count
from sim.stats import blending
from sim.stats.blending import Belief

Value = TypeVar("Value")
Outcomes = NDArray[Any]

# An effort of 1, a hint's, in lines. Two cores take half a second over it in the base game, and
# up to two under other rules, whose lines are slower.
BASE_LINES, EXPANDED_LINES = 3_600_000, 2_600_000
PYTHON_SLOWNESS = 20  # if a new card runs as plain Python
LINES_IN_A_DEAL = 15  # dealing a roll-out takes as long as rating so many
FIRST_ROUND, TRIALS = 0.15, 0.3  # shares of the effort
FEWEST_GAMES, MOST_GAMES, MOST_DEALS = 2, 20_000, 600  # for a move
CHUNK_GAMES, CHUNKS = 250, 4  # a round is cut into at least so many chunks a move, if it can be
# Standard errors that need not be bettered: of the gap to a move that may be the best, and of any
# move's chance.
FINE, COARSE = 0.002, 0.008
# The errors of the trials, as shares of the doubt (the chance of winning times that of losing).
LEVEL_ERROR = 0.04, 0.15  # shared by all moves: in the base game, and in any other
LEAST_DOUBT = 0.01
OWN_ERROR = 0.3  # of each move, as a share of the stake


class Evaluator:
    """Evaluates positions for one player. Its deals follow from a seed, but are not the seed's."""

    def __init__(
        self, player: Player, seed: int, threads: Threads, progress: Progress | None = None
    ) -> None:
        self.player, self._seed = player, private_seed(seed, 0)
        self._threads, self._progress = threads, progress or Progress(shown=False)

    @cached_property
    def knows_network(self) -> bool:
        """Return whether the player is `learned`, with any weights, and so takes an effort."""
        learned = resolve.strategy("learned").policies["play"].policy
        in_play = self.player.strategy.in_play(self.player.rules).values()
        return all(bound.policy is learned for bound in in_play)

    def evaluate(
        self,
        start: Start,
        moves: Sequence[Move],
        *,
        games: int | None = None,
        effort: float = 1.0,
        is_settled: Callable[[Evaluation], bool] = lambda _: False,
    ) -> Evaluation:
        """Evaluate some moves of the decision that a start leads to.

        `is_settled` may end an effort early, once the caller's own question has its answer.
        """
        if games is not None:
            return self._count_wins(start, moves, games)
        lines = self._lines(effort)
        trials, won, spent = self._first_round(start, moves, lines)
        while True:
            belief = _belief(trials, won, LEVEL_ERROR[self.player.rules.is_expanded])
            found = Evaluation(moves, list(won), belief, trials.lost, trials.winning)
            per_game = max(spent.roll_outs / sum(map(len, won)), 1.0)
            more = _next_round(found, belief, (lines - spent.total) / per_game)
            if not any(more) or is_settled(found):
                return found
            for move, outcomes in enumerate(self._play(start, moves, more, spent)):
                won[move] = np.concatenate([won[move], outcomes["ending"] == WON])

    def suggest(self, start: Start) -> int:
        """Return the option that the player itself takes."""
        return self.player.suggest(self._seed, 0, start)

    def outcomes(self, start: Start, moves: Sequence[Move], effort: float) -> list[Outcomes]:
        """Return how the same games went after each move, for as many as an effort pays for."""
        spent, first = _Spent(), [range(4 * FEWEST_GAMES)] * len(moves)
        begun = self._play(start, moves, first, spent)
        games = min(int(len(first[0]) * self._lines(effort) / spent.total), MOST_GAMES // 4)
        rest = self._play(start, moves, [range(first[0].stop, games)] * len(moves), spent)
        return [np.concatenate(parts) for parts in zip(begun, rest, strict=True)]

    def _count_wins(self, start: Start, moves: Sequence[Move], games: int) -> Evaluation:
        won = np.empty((len(moves), games), bool)
        self._progress.begin_stage(len(moves), 0)
        for first in range(0, games, CHUNKS * CHUNK_GAMES):
            some = range(first, min(first + CHUNKS * CHUNK_GAMES, games))
            played = self._play(start, moves, [some] * len(moves), _Spent())
            won[:, some.start : some.stop] = [one["ending"] == WON for one in played]
            self._progress.reach(some.stop, games)
        return Evaluation(moves, list(won))

    def _lines(self, effort: float) -> float:
        lines = effort * (EXPANDED_LINES if self.player.rules.is_expanded else BASE_LINES)
        return lines if self.player.is_compiled else lines / PYTHON_SLOWNESS

    @cached_property
    def _rater(self) -> Rater:
        return Rater(self.player.strategy, self.player.rules)

    def _first_round(
        self, start: Start, moves: Sequence[Move], lines: float
    ) -> tuple[Trialled, list[NDArray[np.bool_]], "_Spent"]:
        """Run the trials beside the first roll-outs. The fewest trials show what both will cost."""
        position, scripts = start.reach(self._seed, 0), [move.script for move in moves]
        trials = self._rater.try_all(position, scripts, 0)
        spent, per_deal = _Spent(trials.lines), trials.lines / trials.deals
        turns_left = 1 + position.view.deck_size / 2
        games = int(FIRST_ROUND * lines / (per_deal * turns_left / trials.turns))
        games = min(max(games, FEWEST_GAMES), MOST_GAMES // 16)
        lost = trials.lost | endgame.lost_moves(moves)
        deals, later = min(TRIALS * lines / per_deal, MOST_DEALS), None
        if deals > 2 * trials.deals:
            later = self._start(partial(self._rater.try_all, position, scripts, deals))
        first = [range(FEWEST_GAMES if move in lost else games) for move in range(len(moves))]
        played = self._play(start, moves, first, spent)
        if later:
            trials = later()
            spent.trials += trials.lines
        return trials._replace(lost=lost), [one["ending"] == WON for one in played], spent

    def _play(
        self, start: Start, moves: Sequence[Move], games: Sequence[range], spent: "_Spent"
    ) -> list[Outcomes]:
        """Return the outcomes of some games for each move, and count what they took."""
        interrupts.check()
        started = [
            [
                self._start(partial(self._roll_out, start.redealt().then(move.script), chunk))
                for chunk in _chunks(its_games)
            ]
            for move, its_games in zip(moves, games, strict=True)
        ]
        results = [[result() for result in chunks] for chunks in started]
        spent.roll_outs += sum(lines for chunks in results for _, lines in chunks)
        return [np.concatenate([outcomes for outcomes, _ in chunks]) for chunks in results]

    def _roll_out(self, start: Start, games: range) -> tuple[Outcomes, int]:
        before = self.player.wiring.lines_rated()
        outcomes = self.player.play(self._seed, games, start).outcomes
        return outcomes, self.player.wiring.lines_rated() - before + LINES_IN_A_DEAL * len(games)

    def _start(self, task: Callable[[], Value]) -> Callable[[], Value]:
        """Begin a task, and return what gives its result. One in plain Python is only put off."""
        return self._threads.submit(task).result if self.player.is_compiled else task


class _Spent:
    """The lines that an evaluation has rated so far."""

    def __init__(self, trials: int = 0) -> None:
        self.trials, self.roll_outs = trials, 0

    @property
    def total(self) -> int:
        return self.trials + self.roll_outs


def _belief(trials: Trialled, won: Sequence[NDArray[np.bool_]], level_error: float) -> Belief:
    """Blend the trials and the roll-outs. A move is in doubt if either of them says so.

    The trials are a normal prior. Its error has a part that all moves share, since the network may
    misjudge the whole position, and a part of each move's own. The shared part cancels in a gap, so
    gaps are known far better than levels. A move that is proved lost, or that wins at once, has no
    error.
    """
    seen = blending.observed(won)
    doubts = np.maximum(trials.chances * (1 - trials.chances), LEAST_DOUBT)
    # A few roll-outs that all end alike must not pass for proof.
    least = doubts / [len(one) for one in won] - seen.covariance.diagonal()
    seen = Belief(seen.means, seen.covariance + np.diag(least.clip(0)))
    doubts = np.maximum(doubts, (doubts + seen.means * (1 - seen.means)) / 2)
    own = (OWN_ERROR * trials.stake_in_doubt * doubts) ** 2 + trials.variances
    shared = doubts * (level_error + trials.stake_in_doubt)
    means, is_open = trials.chances.copy(), np.ones(len(won))
    means[list(trials.lost)], means[list(trials.winning)] = 0.0, 1.0
    is_open[list(trials.lost | trials.winning)] = 0
    covariance = (np.outer(shared, shared) + np.diag(own)) * np.outer(is_open, is_open)
    return blending.blended(Belief(means, covariance), seen)


def _chunks(games: range) -> list[range]:
    size = min(max(math.ceil(len(games) / CHUNKS), 2 * FEWEST_GAMES), CHUNK_GAMES)
    return [games[first : first + size] for first in range(0, len(games), size)] or [games]


def _next_round(found: Evaluation, belief: Belief, affordable: float) -> list[range]:
    """Return the games that each move plays next. The neediest moves double theirs.

    A move's need is its error against the one that is wanted. While it may be the best, that is
    the fine error of its gap to the leader, which needs the leader's games as much.
    """
    played, leader = np.array([len(one) for one in found.won]), found.best
    gap_errors = belief.gap_errors(leader)
    may_be_best = found.chances[leader] - found.chances < CLEAR * gap_errors
    needs = np.maximum(belief.errors() / COARSE, may_be_best * gap_errors / FINE)
    needs[leader] = max(needs[leader], (needs * may_be_best).max())
    needs[list(found.lost | found.winning)] = 0
    needs[played >= MOST_GAMES] = 0
    is_chosen = needs > max(1.0, needs.max() / 2)
    most = min(2 * played[is_chosen].min(initial=MOST_GAMES), MOST_GAMES)
    wanted = np.where(is_chosen, most - played, 0).clip(0)
    share = min(affordable / max(wanted.sum(), 1), 1.0)
    if share < 0.2:  # too few to be worth a round
        share = 0.0
    return [
        range(have, have + int(share * more)) for have, more in zip(played, wanted, strict=True)
    ]


@contextmanager
def on_every_core(player: Player, seed: int) -> Iterator[Evaluator]:
    """Give an evaluator with threads of its own, and no progress bar."""
    with closing(Threads(worker_count(None))) as threads:
        yield Evaluator(player, seed, threads)
