"""What each decision of a game has cost, by the network's trials alone. It is quick and compiled.

The network rates every legal move. If the move that was made is not its favourite, the two then
meet in trials, since the favourite came first partly through the network's own errors.
"""

import math
from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from sim.coach.questions import DISCARDING
from sim.coach.ratings import (
    HOPELESS,
    ILLEGAL,
    LEAST_CHANCE,
    TURNS,
    MoveRatings,
    Rater,
    begin_trials,
    rate_moves,
    try_move,
)
from sim.compiler import (
    Code,
    Pointer,
    Record,
    Row,
    Rows,
    call,
    compiled,
    inlined,
    is_expanded,
    lowest_bit,
    program,
)
from sim.game import moves
from sim.game.base import PLAY_CARD
from sim.game.box import ASKS_WHAT_SHOWED, Table, copy_table
from sim.game.cards import KINDS, PASS, is_in
from sim.game.new_cards.card_set import guarded
from sim.game.outcome import PAUSED, WON
from sim.game.state import Position, choice_at, copy_position, option_for
from sim.network.model import DOOMED_CHANCE
from sim.network.trials import stake
from sim.runner.recording import RecordedGame

NO_MOVE = -1
# Deals for a unit of doubt, which is the chance of winning times that of losing: in the base game,
# and in any other, where the network errs more.
DEALS_IN_DOUBT = 400, 700
ERROR_LEFT = 0.5  # the share of the stake by which trials may err, however many deals they have
LEAST_ERROR = 0.002
GAP_ERROR = 0.5  # of a gap between two first ratings, as a share of it


class RatedDecision(Record):
    """One decision as a person counts them, who plays or discards in one go."""

    first: int  # the place in the game's script of the move's first answer
    place: int  # and of its last
    move: int  # a choice, or DISCARDING plus a card
    chances: Annotated[Rows[float], DISCARDING + KINDS]  # by move
    error: float  # the standard error of the move's cost
    roll_outs: int  # of the move, if the evaluator has checked this row
    view: Table


class GameRating(Record):
    """The work on one game."""

    ratings: Pointer[MoveRatings]
    script: Pointer[Row]
    script_size: int
    script_place: int
    rows: Pointer[Rows[RatedDecision]]
    turns: int  # of a trial; with 0, the first ratings stand
    position: Position


RATED = RatedDecision.dtype()


def rate_game(
    rater: Rater, game: RecordedGame, has_trials: bool = True
) -> tuple[NDArray[Any], bool | None]:
    """Return a RATED row for each decision, an open one included, and whether the game was won."""
    rating: Any = GameRating.new()
    rating.ratings, rating.script, rating.script_size = rater.room(), game.script, len(game.script)
    rating.rows = rows = np.zeros(len(game.script) + 1, RATED)
    rating.turns = TURNS if len(game.rules.modules) < 2 else 1  # or a review would take seconds
    if not has_trials:
        rating.turns = 0
    position = game.opening.reach(game.seed, game.number)

    def work() -> int:
        rating.position, rating.script_place = position, 0
        return call(_program(game.rules.is_expanded), rating, 0)

    rows = rows[: guarded(position.view, work, lambda: f"game {game.number}, ")]
    return rows, None if rating.position.ending == PAUSED else rating.position.ending == WON


@cache
def _program(expanded: bool) -> Code:
    return program("the reviewer", _rate_safely, expanded)


@inlined
def _rate_safely(rating: GameRating) -> int:
    try:
        return _rate_decisions(rating)
    except Exception:  # a card has failed, and left its note for `guarded`
        return 0


@compiled
def _rate_decisions(rating: GameRating) -> int:
    """Fill a row for each decision, and return how many there are."""
    position, ratings, rows, made = rating.position, rating.ratings, 0, 0
    while position.ending == PAUSED and made != NO_MOVE:
        row = rating.rows[rows]
        if is_in(position.view.decision, ASKS_WHAT_SHOWED):
            made = _take_answer(rating)
            continue
        copy_table(row.view, position.view)
        copy_position(ratings.trials.position, position)
        cards = moves.usable(row.view)
        ratings.passes = 1 if row.view.decision == PLAY_CARD and cards & (cards - 1) else 0
        rate_moves(ratings)
        row.first, made = rating.script_place, _take_answer(rating)
        if made == PASS and ratings.passes:
            made = KINDS + _take_answer(rating)
        row.move, row.place = NO_MOVE, rating.script_place - 1
        if made != NO_MOVE:
            row.move, row.error = _as_choice(row.view, made), _try_made(ratings, made, rating.turns)
        _store_chances(ratings, row)
        rows += 1
    return rows


@compiled
def _take_answer(rating: GameRating) -> int:
    """Follow the script's next answer, and return the first option that makes the same choice."""
    if rating.script_place == rating.script_size:
        return NO_MOVE
    option, view = rating.script[rating.script_place], rating.position.view
    first = option_for(view, choice_at(view, option))
    rating.ratings.driver.step(rating.position, option)
    rating.script_place += 1
    return first


@inlined
def _try_made(ratings: MoveRatings, made: int, turns: int) -> float:
    """Give the favourite and the made move their chances in trials, and return the gap's error.

    A move that is rated nearly as high is not worth trying. The other moves keep their odds against
    the favourite.
    """
    trials, chances = ratings.trials, ratings.chances
    rated = chances[ratings.favourite]
    at_stake = stake(trials.position.view, rated)
    error = max(ERROR_LEFT * at_stake, LEAST_ERROR)
    is_close = rated - chances[made] < max(error / 2, LEAST_ERROR)
    if is_close or chances[made] < DOOMED_CHANCE or not turns:
        return error
    begin_trials(ratings, DEALS_IN_DOUBT[1 * is_expanded(ratings)] * rated * (1 - rated), turns)
    try_move(ratings, made, -HOPELESS - 2 * at_stake)
    level = max(trials.favourites_chance(), LEAST_CHANCE)
    for move in range((ratings.passes + 1) * KINDS):
        if chances[move] >= DOOMED_CHANCE:
            wins, losses = (
                chances[move] * level * (1 - rated),
                (1 - chances[move]) * (1 - level) * rated,
            )
            chances[move] = wins / (wins + losses) if wins + losses > 0 else level
    # A few deals may tell less than the first ratings do, whose error grows with their gap.
    rated_gain = trials.rival.rated - rated
    spread = (at_stake - GAP_ERROR * rated_gain) ** 2
    belief = spread / (spread + trials.variance)
    gain = belief * trials.found + (1 - belief) * rated_gain
    chances[ratings.favourite], chances[made] = level, min(max(level + gain, LEAST_CHANCE), 1.0)
    error = ERROR_LEFT * stake(trials.position.view, max(min(level, 0.5), chances[made]))
    return math.sqrt(error * error + belief * trials.variance)


@inlined
def _store_chances(ratings: MoveRatings, row: RatedDecision) -> None:
    for move in range(DISCARDING + KINDS):
        row.chances[move] = ILLEGAL
    for move in range((ratings.passes + 1) * KINDS):
        is_copy = move < KINDS and option_for(row.view, choice_at(row.view, move)) != move
        if ratings.chances[move] != ILLEGAL and not is_copy:
            row.chances[_as_choice(row.view, move)] = ratings.chances[move]


@inlined
def _as_choice(view: Table, move: int) -> int:
    """Return the number that a row has for a move. A pass may force the only discard."""
    if move == PASS and view.decision == PLAY_CARD:
        return DISCARDING + lowest_bit(moves.usable(view))
    return choice_at(view, move) if move < KINDS else move
