"""The network's chance after each move of one position: first as it rates them, then by trials.

A person's move may take several answers: passes at a turn's earlier offers, and then an option. Its
number is `passes * KINDS + option`.
"""

import math
import threading
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from sim.compiler import Code, Pointer, Record, Rows, call, compiled, each, inlined, program
from sim.game.cards import KINDS, PASS, is_in
from sim.game.driver import Driver, engine
from sim.game.new_cards.card_set import guarded
from sim.game.rng import branch
from sim.game.rules import Rules
from sim.game.state import Position, copy_position
from sim.jobs import inputs
from sim.network.afterstates import new_afterstates
from sim.network.foresight import foresight_program, is_among_seen_cards
from sim.network.handle import TO_RATE_ALL, Afterstates, Network, chance
from sim.network.model import CERTAIN, DOOMED_CHANCE, NEARLY_CERTAIN
from sim.network.playout import Playout, new_playout
from sim.network.pruning import worth_trying
from sim.network.trials import Trials, stake
from sim.plugins import resolve
from sim.plugins.strategy import Strategy
from sim.runner.player import Player

MOST_PASSES = 63
MOVES = (MOST_PASSES + 1) * KINDS
ILLEGAL = -1.0
SLIGHTLY = 1e-9  # in log-odds
TURNS = 2  # that a trial plays
HOPELESS = 0.03  # a move that surely trails by more gets few deals
LEAST_CHANCE = 1e-6  # only a proof gives less

ByMove = Annotated[Rows[float], MOVES]


class MoveRatings(Record):
    """Room to rate the moves of `trials.position`."""

    network: Pointer[Network]
    afterstates: Pointer[Afterstates]
    playout: Pointer[Playout]
    foresight: Pointer[Code]
    trials: Pointer[Trials]
    driver: Driver
    passed: Position
    passes: int  # the most that a move begins with
    favourite: int
    log_odds: ByMove
    chances: ByMove
    # These serve the trials of all moves.
    deals: float
    is_wanted: Annotated[Rows[bool], MOVES]
    variances: ByMove  # of a move's gain over the favourite, from the luck of its deals


class Trialled(NamedTuple):
    """What some moves came to in trials."""

    chances: NDArray[np.float64]
    variances: NDArray[np.float64]
    lost: frozenset[int]  # the places of the moves that are proved to lose
    winning: frozenset[int]  # and of those that win at once
    stake_in_doubt: float  # the network's likely error, as a share of the doubt
    deals: int
    turns: int  # that each deal took
    lines: int  # that were rated


class Rater:
    """Rates moves with a strategy's network under one rule set, on any number of threads."""

    def __init__(self, strategy: Strategy, rules: Rules) -> None:
        # The network has learnt the chances of play without foresight, so that is what plays on.
        plain = resolve.strategy("learned:foresight=false").with_networks(strategy.networks)
        self._wiring, self._is_expanded = Player(plain, rules).wiring, rules.is_expanded
        self._network = inputs.weights_of(strategy, rules).network(rules.is_expanded)
        self._thread = threading.local()

    def room(self) -> MoveRatings:
        """Return this thread's record, ready for a new game or position."""
        if not hasattr(self._thread, "room"):
            self._thread.room, self._thread.trials = self._new_room()
        self._thread.trials.driver = self._wiring.driver([])
        return cast(MoveRatings, self._thread.room)

    def _new_room(self) -> tuple[MoveRatings, Trials]:
        room, trials, expanded = MoveRatings.new(), Trials.new(), self._is_expanded
        room.network, room.trials, room.driver.engine = self._network, trials, engine(expanded)
        room.afterstates = found = new_afterstates(room.driver.game, expanded)
        room.foresight, room.playout = (
            foresight_program(expanded),
            new_playout(self._network, expanded),
        )
        trials.network, trials.afterstates = self._network, found
        return room, trials

    def try_all(self, position: Position, scripts: Sequence[bytes], deals: float) -> Trialled:
        """Rate the moves that some answers make, and try each in about so many deals."""
        room: Any = self.room()
        moves = [(len(script) - 1) * KINDS + script[-1] for script in scripts]
        room.is_wanted[:] = np.isin(np.arange(MOVES), moves).tolist()
        room.passes, room.deals, room.trials.position = max(moves) // KINDS, deals, position
        before, view = self._lines_rated(room), position.view
        guarded(view, lambda: call(_program(self._is_expanded), room, 0))
        chances = np.array([room.chances[move] for move in moves])
        return Trialled(
            chances,
            np.array([room.variances[move] for move in moves]),
            frozenset(np.flatnonzero(chances < DOOMED_CHANCE).tolist()),
            frozenset(place for place, move in enumerate(moves) if room.log_odds[move] >= CERTAIN),
            stake(view, 0.5) / 0.25,
            max(room.trials.firsts[KINDS], 1),
            max(room.trials.last_turn - view.turn, 1),
            max(self._lines_rated(room) - before, 1),
        )

    def _lines_rated(self, room: MoveRatings) -> int:
        return room.afterstates.lines_rated + self._wiring.lines_rated()


@cache
def _program(expanded: bool) -> Code:
    return program("the trials of moves", _try_all, expanded)


@compiled
def rate_moves(ratings: MoveRatings) -> None:
    """Fill in `chances` and `favourite` by the network's first ratings.

    A pass is worth the best move of the question that it leads to, which the network knows better
    than it knows the pass. So the other options of its own question shift along with it.
    """
    log_odds, size = ratings.log_odds, (ratings.passes + 1) * KINDS
    copy_position(ratings.passed, ratings.trials.position)
    for passes in range(ratings.passes + 1):
        if passes:
            ratings.driver.step(ratings.passed, PASS)
        best = _rate_question(ratings, passes * KINDS)
        if passes:
            passing = (passes - 1) * KINDS + PASS
            shift = best - log_odds[passing]
            for move in range(passes * KINDS):
                if abs(log_odds[move]) < CERTAIN / 2:  # a win or a doomed game stays so
                    log_odds[move] = min(
                        max(log_odds[move] + shift, -NEARLY_CERTAIN), NEARLY_CERTAIN
                    )
            log_odds[passing] = -math.inf
    ratings.favourite = 0
    for move in range(size):
        ratings.chances[move] = ILLEGAL if log_odds[move] == -math.inf else chance(log_odds[move])
        ratings.variances[move] = 0.0
        if log_odds[move] > log_odds[ratings.favourite]:
            ratings.favourite = move


@inlined
def _rate_question(ratings: MoveRatings, first_move: int) -> float:
    """Rate the options of one question as `learned` does, and return the best log-odds."""
    found, view = ratings.afterstates, ratings.passed.view
    found.rate(ratings.network, ratings.passed, view, TO_RATE_ALL)
    if is_among_seen_cards(view):
        found.foreseen_in = -1  # no earlier look is continued
        call(ratings.foresight, found, ratings.playout)
    usual, best = worth_trying(view), -math.inf
    for option in each(found.rated & usual):
        best = max(best, found.log_odds[option])
    for option in range(KINDS):
        value = found.log_odds[option] if is_in(option, found.rated) else -math.inf
        if not is_in(option, usual):  # it never makes this move, so a high rating is only a guess
            value = min(value, best - SLIGHTLY)
        ratings.log_odds[first_move + option] = value
    return best


@inlined
def begin_trials(ratings: MoveRatings, deals: float, turns: int) -> None:
    """Plan the trials against the favourite. Their seed holds only what the player knows."""
    trials, favourite = ratings.trials, ratings.favourite
    view, rated = trials.position.view, ratings.chances[favourite]
    trials.seed = branch(view.turn << 8 | view.deck_size, view.held)
    trials.begin(favourite // KINDS, favourite % KINDS, rated, deals, turns)


@inlined
def try_move(ratings: MoveRatings, move: int, to_beat: float) -> float:
    """Return a move's gain over the favourite in trials."""
    return ratings.trials.try_rival(move // KINDS, move % KINDS, ratings.chances[move], to_beat)


@inlined
def _try_all(ratings: MoveRatings) -> None:
    try:
        _try_each(ratings)
    except Exception:  # a card has failed, and left its note for `guarded`
        return


@compiled
def _try_each(ratings: MoveRatings) -> None:
    rate_moves(ratings)
    begin_trials(ratings, ratings.deals, TURNS)
    favourite, trials = ratings.favourite, ratings.trials
    if ratings.chances[favourite] < DOOMED_CHANCE:
        return
    level = (trials.favourites_chance() + ratings.chances[favourite]) / 2
    for move in range((ratings.passes + 1) * KINDS):
        if ratings.is_wanted[move] and move != favourite and ratings.chances[move] >= DOOMED_CHANCE:
            tried = level + try_move(ratings, move, -HOPELESS)
            ratings.chances[move] = min(max(tried, LEAST_CHANCE), 1.0)
            ratings.variances[move] = trials.variance
    ratings.chances[favourite] = max(level, LEAST_CHANCE)
