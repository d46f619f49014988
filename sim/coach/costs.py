"""This module works out a network's chance of winning after every legal move of a game.

The network underrates a move that it would not make, since the move came second partly through the
network's own errors. So such a move is measured again, by play-outs on the next cards.
"""

from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from sim.coach.endgame import mark_lost_moves
from sim.coach.questions import DISCARDING
from sim.compiler import (
    Code,
    Pointer,
    Record,
    Row,
    Rows,
    call,
    compiled,
    each,
    inlined,
    lowest_bit,
    program,
)
from sim.game import moments, moves
from sim.game.base import PLAY_CARD
from sim.game.box import ASKS_WHAT_SHOWED, Table, copy_table
from sim.game.cards import KINDS, NO_CARD, PASS, is_in
from sim.game.driver import Driver, engine
from sim.game.new_cards.card_set import guarded
from sim.game.outcome import PAUSED, WON
from sim.game.rng import branch
from sim.game.rules import Rules
from sim.game.state import Position, choice_at, copy_position, option_for
from sim.network.afterstates import new_afterstates
from sim.network.foresight import foresight_program, is_among_seen_cards
from sim.network.handle import TO_RATE_ALL, Afterstates, Network, chance
from sim.network.model import DOOMED_CHANCE
from sim.network.playout import Playout, new_playout
from sim.network.pruning import worth_trying
from sim.network.weights import Weights
from sim.policy.view import as_view
from sim.runner.recording import RecordedGame

NO_MOVE, ILLEGAL = -1, -1.0
LEAST_MEASURED = 0.002  # a smaller cost would drown in the noise of the play-outs
ALMOST = 1 - 1e-9  # so that a move with lucky play-outs never ties with the best
FEWEST_DEALS, DEALS_IN_DOUBT = 32, 400


class RatedDecision(Record):
    """This is one decision as a person counts them, who plays or discards in one go."""

    place: int  # in the game's script, of the move's last answer
    move: int
    chances: Annotated[Rows[float], DISCARDING + KINDS]  # by move
    view: Table


class Rating(Record):
    """This holds the work on one game."""

    network: Pointer[Network]
    afterstates: Pointer[Afterstates]
    playout: Pointer[Playout]
    foresight: Pointer[Code]
    script: Pointer[Row]
    script_size: int
    script_place: int
    rows: Pointer[Rows[RatedDecision]]
    position: Position
    before: Position  # the decision that is being rated
    passed: Position
    driver: Driver


RATED = RatedDecision.dtype()


@cache
def _program() -> Code:
    return program("the reviewer", _rate_game, expanded=True)


@compiled
def _rate_options(rating: Rating, row: RatedDecision, position: Position, first_move: int) -> None:
    found = rating.afterstates
    found.rate(rating.network, position, position.view, TO_RATE_ALL)
    if is_among_seen_cards(position.view):  # as `learned` does, so that its move is the best
        call(rating.foresight, found, rating.playout)
    usual, best = worth_trying(position.view), 0.0
    for option in each(found.rated & usual):
        best = max(best, chance(found.log_odds[option]))
    for option in each(found.rated):
        move, value = first_move + choice_at(position.view, option), chance(found.log_odds[option])
        # The network never makes a pruned move, so a high rating of one is only a guess.
        value = value if is_in(option, usual) else min(value, best * ALMOST)
        row.chances[move] = max(row.chances[move], value)


@compiled
def _rate_discards(rating: Rating, row: RatedDecision) -> None:
    """Put each discard in the place of the pass."""
    cards = moves.usable(rating.position.view)
    row.chances[DISCARDING + lowest_bit(cards)], row.chances[PASS] = row.chances[PASS], ILLEGAL
    if cards & (cards - 1):
        row.chances[DISCARDING + lowest_bit(cards)] = ILLEGAL
        copy_position(rating.passed, rating.position)
        rating.driver.step(rating.passed, PASS)
        _rate_options(rating, row, rating.passed, DISCARDING)


@compiled
def _measure_again(rating: Rating, row: RatedDecision, move: int) -> None:
    """Replace a costly move's chance by the mean of its play-outs, up to the best move's."""
    best, estimate = ILLEGAL, row.chances[move]
    for other in row.chances:
        best = max(best, other)
    if estimate < DOOMED_CHANCE or best - estimate < LEAST_MEASURED:
        return
    deals, view = FEWEST_DEALS + DEALS_IN_DOUBT * estimate * (1 - estimate), as_view(row.view)
    unseen = total = 0.0
    for card in range(KINDS * (not moments.has_secrets(row.view))):  # else the counts are unsure
        if view.unseen(card):
            share = view.unseen(card) / view.deck_size
            total += view.unseen(card) * _mean_chance(rating, move, card, deals * share)
            unseen += view.unseen(card)
    mean = total / unseen if unseen else _mean_chance(rating, move, NO_CARD, 2 * deals)
    row.chances[move] = min(mean, best * ALMOST)


@compiled
def _mean_chance(rating: Rating, move: int, next_card: int, deals: float) -> float:
    """Return the mean of a move's play-outs, in deals that have a given card next."""
    fork, view, total = rating.playout.fork, rating.before.view, 0.0
    cards, count = moves.usable(view), max(round(deals), 1)
    for deal in range(count):
        copy_position(fork, rating.before)
        fork.add_redeal(branch(branch(view.turn, next_card), deal), next_card)
        fork.add_answer(PASS if move >= DISCARDING else option_for(view, move))
        if move >= DISCARDING and cards & (cards - 1):
            fork.add_answer(move - DISCARDING)
        total += rating.playout.win_chance()
    return total / count


@compiled
def _take_answer(rating: Rating) -> int:
    """Follow the script's next answer, and return its choice."""
    if rating.script_place == rating.script_size:
        return NO_MOVE
    option = rating.script[rating.script_place]
    choice = choice_at(rating.position.view, option)
    rating.driver.step(rating.position, option)
    rating.script_place += 1
    return choice


@inlined
def _rate_game(rating: Rating) -> int:
    """Fill a row for each decision, and return how many there are."""
    position, rows, move = rating.position, 0, 0
    while position.ending == PAUSED and move != NO_MOVE:
        row, decision = rating.rows[rows], position.view.decision
        if is_in(decision, ASKS_WHAT_SHOWED):
            move = _take_answer(rating)
            continue
        copy_table(row.view, position.view)
        copy_position(rating.before, position)
        for place in range(DISCARDING + KINDS):
            row.chances[place] = ILLEGAL
        _rate_options(rating, row, position, 0)
        if decision == PLAY_CARD:
            _rate_discards(rating, row)
        move, cards = _take_answer(rating), moves.usable(row.view)
        if decision == PLAY_CARD and move == PASS:
            move = DISCARDING + (_take_answer(rating) if cards & (cards - 1) else lowest_bit(cards))
        row.move, row.place = move, rating.script_place - 1
        for other in range(DISCARDING + KINDS):
            if move in (other, NO_MOVE):  # a hint shows every move
                _measure_again(rating, row, other)
        rows += 1
    return rows


class Reviewer:
    """A reviewer rates games of one rule set, on one thread."""

    def __init__(self, weights: Weights, rules: Rules) -> None:
        rating = self._rating = Rating.new()
        expanded = rules.is_expanded
        rating.network = network = weights.network(expanded)
        rating.driver.engine, rating.playout = engine(expanded), new_playout(network, expanded)
        rating.foresight = foresight_program(expanded)
        rating.afterstates = new_afterstates(rating.driver.game, expanded)

    def rate(self, game: RecordedGame) -> tuple[NDArray[Any], bool | None]:
        """Return a RATED row for each decision, an open one included, and whether it was won."""
        return self._rate(game, 0)

    def rate_open(self, game: RecordedGame) -> NDArray[np.float64]:
        """Return the chance after each move of an unfinished game's open decision."""
        return np.asarray(self._rate(game, len(game.script))[0]["chances"][0])

    def _rate(self, game: RecordedGame, first: int) -> tuple[NDArray[Any], bool | None]:
        """Rate the decisions that follow the first so many answers."""
        rating: Any = self._rating
        rating.rows = rows = np.zeros(len(game.script) - first + 1, RATED)
        position = game.opening.then(game.script[:first]).reach(game.seed, game.number)
        rating.script, rating.script_size = game.script, len(game.script)

        def work() -> int:
            rating.position, rating.script_place = position, first
            return call(_program(), rating, 0)

        rows = rows[: guarded(position.view, work, lambda: f"game {game.number}, ")]
        mark_lost_moves(rows)
        return rows, None if rating.position.ending == PAUSED else rating.position.ending == WON
