"""A network's chance of winning after every legal move of a game, worked out in compiled code."""

from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from sim.coach.lost_games import mark_lost_moves
from sim.coach.questions import DISCARDING
from sim.compiler import (
    Record,
    Rows,
    address_of,
    call,
    caster,
    compiled,
    each,
    inlined,
    lowest_bit,
    read_byte,
)
from sim.compiler.cache import entry_point
from sim.compiler.records import layout
from sim.game import moves
from sim.game.batch import Batch, advance
from sim.game.cards import KINDS, PASS
from sim.game.decisions import PLAY_CARD
from sim.game.outcome import PAUSED, WON
from sim.game.position import Position, copy_position
from sim.game.rules import Rules
from sim.game.state import choice_at
from sim.game.table import Table, copy_table
from sim.network.handle import Network, chance
from sim.network.paths import TO_RATE_ALL, Walk
from sim.network.walk import new_walk
from sim.network.weights import Weights
from sim.runner import positions
from sim.runner.recording import RecordedGame
from sim.runner.wiring import new_batch

NO_MOVE, ILLEGAL = -1, -1.0


class RatedDecision(Record):
    """One decision as a person counts them, who plays or discards in one go."""

    place: int  # in the game's script, of the move's last answer
    move: int
    chances: Annotated[Rows[float], DISCARDING + KINDS]  # by move
    view: Table


class Rating(Record):
    """The work on one game."""

    network: Network
    walk: int  # an address, as are the next three
    script: int
    script_end: int
    row: int  # the next one
    position: Position
    passed: Position
    batch: Batch


RATED, ROW_BYTES = np.dtype(layout(RatedDecision)), RatedDecision.size_in_bytes()
as_row, as_walk = caster(RatedDecision, expanded=True), caster(Walk)


@cache
def _program() -> int:
    names = {"rate": _rate_game, "as_rating": caster(Rating, expanded=True)}
    return entry_point("the reviewer", "rate(as_rating(first))", names)


@compiled
def _rate_options(rating: Rating, position: Position, first_move: int) -> None:
    walk, row = as_walk(rating.walk), as_row(rating.row)
    walk.run(rating.network, position, position.view, TO_RATE_ALL)
    for option in each(walk.rated):
        move = first_move + choice_at(position.view, option)
        row.chances[move] = max(row.chances[move], chance(walk.log_odds[option]))


@compiled
def _rate_discards(rating: Rating) -> None:
    """Put each discard in the place of the pass."""
    row, cards = as_row(rating.row), moves.usable(rating.position.view)
    row.chances[DISCARDING + lowest_bit(cards)], row.chances[PASS] = row.chances[PASS], ILLEGAL
    if cards & (cards - 1):
        row.chances[DISCARDING + lowest_bit(cards)] = ILLEGAL
        copy_position(rating.passed, rating.position)
        rating.passed.add_answer(PASS)
        advance(rating.batch, rating.passed, 0)
        _rate_options(rating, rating.passed, DISCARDING)


@compiled
def _take_answer(rating: Rating) -> int:
    """Follow the script's next answer, and give its choice."""
    if rating.script == rating.script_end:
        return NO_MOVE
    option, position = read_byte(rating.script), rating.position
    choice = choice_at(position.view, option)
    position.add_answer(option)
    advance(rating.batch, position, 0)
    rating.script += 1
    return choice


@inlined
def _rate_game(rating: Rating) -> None:
    position, first_answer, move = rating.position, rating.script, 0
    while position.ending == PAUSED and move != NO_MOVE:
        row, decision = as_row(rating.row), position.view.decision
        copy_table(row.view, position.view)
        for place in range(DISCARDING + KINDS):
            row.chances[place] = ILLEGAL
        _rate_options(rating, position, 0)
        if decision == PLAY_CARD:
            _rate_discards(rating)
        move, cards = _take_answer(rating), moves.usable(row.view)
        if decision == PLAY_CARD and move == PASS:
            move = DISCARDING + (_take_answer(rating) if cards & (cards - 1) else lowest_bit(cards))
        row.move, row.place = move, rating.script - first_answer - 1
        rating.row += ROW_BYTES


class Reviewer:
    """Rates games of one rule set, on one thread."""

    def __init__(self, weights: Weights, rules: Rules) -> None:
        rating = self._rating = Rating.new()
        rating.network, rating.batch = weights.network(), new_batch(rules.is_expanded)
        self._weights, self._walk = weights, new_walk(rating.batch.game, rules.is_expanded)
        rating.walk, self._program = address_of(self._walk), _program()

    def rate(self, game: RecordedGame) -> tuple[NDArray[Any], bool | None]:
        """A RATED row for each decision, an open one included; and whether the game was won."""
        return self._rate(game, 0)

    def rate_open(self, game: RecordedGame) -> NDArray[np.float64]:
        """Return the chance after each move of an unfinished game's open decision."""
        return np.asarray(self._rate(game, len(game.script))[0]["chances"][0])

    def _rate(self, game: RecordedGame, first: int) -> tuple[NDArray[Any], bool | None]:
        """Rate the decisions that follow the first so many answers."""
        rating, script = self._rating, np.frombuffer(game.script[first:], np.uint8)
        room = np.zeros((len(script) + 1) * ROW_BYTES, np.uint8)
        start = positions.opening(game.rules).then(game.script[:first])
        rating.position = positions.reach(start, game.rules.is_expanded, game.seed, game.number)
        rating.script, rating.row = script.ctypes.data, room.ctypes.data
        rating.script_end = rating.script + len(script)
        call(self._program, address_of(rating), 0)
        ending = rating.position.ending
        rows = room[: rating.row - room.ctypes.data].view(RATED)
        mark_lost_moves(rows)
        return rows, None if ending == PAUSED else ending == WON
