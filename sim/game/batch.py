"""The compiled loop: plays a range of seeded games and tallies them."""

from functools import cache
from pathlib import Path

from sim.game import deck, moves, turn
from sim.game.cards import COLOURS, GLYPH, SUN, card_of
from sim.game.outcome import (
    CATCHERS_LOST,
    DOOR_DISCARDED,
    GOAL_UNMET,
    POLICY_FAILED,
    WON,
    Outcome,
)
from sim.game.rng import branch
from sim.game.state import Game, Stock
from sim.game.table import BASE_BYTES, TABLE_BYTES, Table
from sim.game.tally import count_game
from sim.native import Record, caster, compiled, copy_bytes, each, inlined, is_expanded
from sim.native.cache import entry_point, source_digest

DECK_STREAM = 0

STOCK_BYTES = Stock.size_in_bytes()
OUTCOME_BYTES = Outcome.size_in_bytes()

# How each game begins.
FROM_SET_UP, FROM_POSITION, FROM_STACKED_DECK = range(3)

ENGINE_DIGEST = source_digest(
    path
    for layer in ("native", "game")
    for path in (Path(__file__).parents[1] / layer).rglob("*.py")
)


class Batch(Record):
    seed: int
    index: int  # the game being played; after a policy's failure, the game that failed
    stop: int
    beginning: int
    outcomes: int  # the address for the next game's outcome
    seats_with_rng: int
    blank_memory: int  # an address
    first_table: Table
    first_stock: Stock
    blank_outcome: Outcome
    game: Game


@cache
def engine(expanded: bool) -> int:
    """The address of `play_batch`, compiled for the base game or for the whole box."""
    names = {"play_batch": play_batch, "as_batch": caster(Batch, expanded)}
    key = f"{ENGINE_DIGEST} {expanded}"
    label = "the engine for the expansions" if expanded else "the engine"
    return entry_point(label, "play_batch(as_batch(first))", names, key, is_slow=True)


@compiled
def play_batch(batch: Batch) -> None:
    game = batch.game
    while batch.index < batch.stop:
        _reset(batch)
        _play_until_over(game, batch.beginning)
        if game.outcome.ending == POLICY_FAILED:
            return
        _measure_end(game)
        count_game(game.tally, game.outcome, game.table.rules.doors_per_colour)
        copy_bytes(batch.outcomes, game.outcome, OUTCOME_BYTES)
        batch.outcomes += OUTCOME_BYTES
        batch.index += 1


@inlined
def _reset(batch: Batch) -> None:
    game = batch.game
    copy_bytes(game.table, batch.first_table, TABLE_BYTES if is_expanded(game) else BASE_BYTES)
    copy_bytes(game.stock, batch.first_stock, STOCK_BYTES)
    copy_bytes(game.outcome, batch.blank_outcome, OUTCOME_BYTES)
    game.outcome.ending = POLICY_FAILED  # until the rules end the game
    if game.memory_bytes:
        copy_bytes(game.memory, batch.blank_memory, 2 * game.memory_bytes)  # for each player
    key = branch(batch.seed, batch.index)
    game.rng._state = branch(key, DECK_STREAM)
    for seat in each(batch.seats_with_rng):
        # Two branches folded together, so that a policy's stream does not lead back to the deck's.
        game.seats[seat].rng._state = branch(key, 2 * seat + 1) ^ branch(key, 2 * seat + 2)


@compiled
def _play_until_over(game: Game, beginning: int) -> None:
    """Kept out of the loop: on Python 3.13, numba guards only a loop's first pass with a `try`."""
    try:
        _play_game(game, beginning)
    except Exception:  # GameOver: numba can catch nothing narrower
        return


@inlined
def _play_game(game: Game, beginning: int) -> None:
    if beginning != FROM_STACKED_DECK:
        deck.shuffle_new_stock(game)
    if beginning == FROM_SET_UP:
        turn.set_up(game)
        _measure_opening(game)
    else:
        turn.finish_turn(game)
    turn.play_turns(game)


@inlined
def _measure_opening(game: Game) -> None:
    table, outcome = game.table, game.outcome
    outcome.draws = outcome.early_nightmares = 0
    outcome.opening_keys = moves.keys_in(table.hand)
    # A series can alternate its symbols if no symbol fills more than every other place.
    most_of_one = (table.rules.series_length + 1) // 2
    for shade in range(len(COLOURS)):
        usable = 0
        for mark in range(SUN, GLYPH + 1):
            usable += min(table.hand[card_of(shade, mark)], most_of_one)
        outcome.opening_series |= usable >= table.rules.series_length


@inlined
def _measure_end(game: Game) -> None:
    table, outcome = game.table, game.outcome
    outcome.turns = table.turn
    outcome.doors = table.door_count
    for shade in range(len(COLOURS)):
        outcome.doors_by_colour[shade] = table.doors[shade] + table.partner.doors[shade]
    if outcome.ending in (WON, CATCHERS_LOST):
        return
    if moves.doors_in(table.discards) or (is_expanded(game) and moves.doors_in(table.removed)):
        outcome.ending = DOOR_DISCARDED
    elif table.door_count == table.rules.doors_to_win:
        outcome.ending = GOAL_UNMET
