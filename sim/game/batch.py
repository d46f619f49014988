"""The compiled loop: plays a range of seeded games from one start, and tallies them."""

from functools import cache

from sim.compiler import (
    Record,
    address_of,
    call,
    caster,
    compiled,
    copy_bytes,
    each,
    inlined,
    is_expanded,
)
from sim.compiler.cache import entry_point
from sim.game import deck, turn, zones
from sim.game.cards import COLOURS, GLYPH, SUN, card_of
from sim.game.outcome import (
    CATCHERS_LOST,
    DOOR_DISCARDED,
    GOAL_UNMET,
    POLICY_FAILED,
    WON,
    Outcome,
)
from sim.game.position import Position, record_start, record_stop
from sim.game.rng import Rng, branch
from sim.game.state import AT_SET_UP, LiveGame, State, copy_state
from sim.game.tally import count_game

DECK_STREAM, REDEAL_STREAM = 0, -2

OUTCOME_BYTES = Outcome.size_in_bytes()
NO_LIMIT = -1


class Batch(Record):
    """What the engine is to do. The fields that hold addresses may be 0, but for `start`."""

    engine: int  # the address of the engine that plays it
    seed: int
    index: int  # the game being played; after a pause or a policy's failure, that game
    stop: int
    start: int  # the State that each game begins from
    script: int  # the answers that it begins with
    script_bytes: int
    redeal_seed: int  # a place in the script, to be given a new seed for each game
    decisions: int  # how many the policies make after that, before a pause; or NO_LIMIT
    outcomes: int  # where the next game's outcome goes
    scratch: int  # room for the policies' look-aheads
    slots_with_rng: int  # a set
    memory: int  # the policies', for both players
    blank_memory: int
    memory_bytes: int
    is_searching: bool  # whether a policy needs the game's position kept, in `position`
    game: LiveGame
    position: Position


as_state, as_rng = caster(State), caster(Rng)


@cache
def engine(expanded: bool) -> int:
    """The address of `play_batch`, compiled for the base game or for the whole box."""
    names = {"play_batch": play_batch, "as_batch": caster(Batch, expanded)}
    label = "the engine for the expansions" if expanded else "the engine"
    return entry_point(label, "play_batch(as_batch(first))", names, is_slow=True)


@inlined
def advance(batch: Batch, position: Position, decisions: int) -> None:
    """Move a position on to its next decision, after the policies have made so many."""
    batch.game.position = address_of(position)
    _play_from(batch, position, decisions)


@inlined
def roll_out(batch: Batch, position: Position) -> int:
    """How the game ends if the policies play on from a position, which stays as it is."""
    batch.game.position = address_of(batch.position) if batch.is_searching else 0
    _play_from(batch, position, NO_LIMIT)
    return batch.game.outcome.ending


@inlined
def _play_from(batch: Batch, position: Position, decisions: int) -> None:
    """Run the engine on one game from a position, and leave the batch's index as it was."""
    index, answers = batch.index, position.answers
    batch.start, batch.stop, batch.decisions = address_of(position.start), index + 1, decisions
    batch.script, batch.script_bytes = address_of(answers.items), len(answers)
    call(batch.engine, address_of(batch), 0)
    batch.index = index


@compiled
def play_batch(batch: Batch) -> None:
    """Play the games from `index` up to `stop`, or until one pauses or a policy fails."""
    game = batch.game
    while batch.index < batch.stop:
        _reset(batch)
        _play_until_over(game)
        is_over = game.outcome.ending >= WON
        if is_over:
            _measure_end(game)
        if game.position:
            record_stop(game)
        if not is_over:
            return
        if batch.outcomes:
            count_game(game.tally, game.outcome, game.table.rules.doors_per_colour)
            copy_bytes(batch.outcomes, game.outcome, OUTCOME_BYTES)
            batch.outcomes += OUTCOME_BYTES
        batch.index += 1


@inlined
def _reset(batch: Batch) -> None:
    """Make ready the game at `index`: its state, script, memory and random streams."""
    game, key = batch.game, branch(batch.seed, batch.index)
    copy_state(game, as_state(batch.start, game))
    game.outcome.ending = POLICY_FAILED  # until the rules end the game
    game.table._scratch, game.decisions_left = batch.scratch, batch.decisions
    game.script, game.script_end = batch.script, batch.script + batch.script_bytes
    is_followed = (game.log | game.position | batch.script_bytes | game.goes_blind) != 0
    game.is_tracked, game.is_blind = is_followed or batch.decisions >= 0, False
    if batch.memory_bytes:
        copy_bytes(batch.memory, batch.blank_memory, batch.memory_bytes)
    for number in each(batch.slots_with_rng):
        # Two branches folded together, so that a policy's stream does not lead back to the deck's.
        slot = game.slots[number]
        slot.rng._state = slot.first_rng = branch(key, 2 * number + 1) ^ branch(key, 2 * number + 2)

    if batch.redeal_seed:
        as_rng(batch.redeal_seed)._state = branch(key, REDEAL_STREAM)
    if not game.is_dealt:
        game.rng._state, game.is_dealt = branch(key, DECK_STREAM), True
        deck.shuffle_new_stock(game)
    if game.position:
        record_start(game)


@compiled
def _play_until_over(game: LiveGame) -> None:
    """Kept out of the loop: on Python 3.13, numba guards only a loop's first pass with a `try`."""
    try:
        _play_game(game)
    except Exception:  # GameOver: numba can catch nothing narrower
        return


@inlined
def _play_game(game: LiveGame) -> None:
    """Play on from the state's phase. It ends only by raising GameOver."""
    if game.phase == AT_SET_UP:
        turn.set_up(game)
        _measure_opening(game)
        turn.begin_turn(game)
    turn.play_turns(game)


@inlined
def _measure_opening(game: LiveGame) -> None:
    """Record what the first hand offers, and start counting draws from here."""
    table, outcome = game.table, game.outcome
    outcome.draws = outcome.early_nightmares = 0
    outcome.opening_keys = zones.keys_in(table.hand)
    # A series can alternate its symbols if no symbol fills more than every other place.
    most_of_one = (table.rules.series_length + 1) // 2
    for colour in range(len(COLOURS)):
        usable = 0
        for symbol in range(SUN, GLYPH + 1):
            usable += min(table.hand[card_of(colour, symbol)], most_of_one)
        outcome.opening_series |= usable >= table.rules.series_length


@inlined
def _measure_end(game: LiveGame) -> None:
    """Record the turns and Doors, and put a loss down to its real cause."""
    table, outcome = game.table, game.outcome
    outcome.turns = table.turn
    outcome.doors = table.door_count
    for colour in range(len(COLOURS)):
        outcome.doors_by_colour[colour] = table.doors[colour] + table.partner.doors[colour]
    if outcome.ending in (WON, CATCHERS_LOST):
        return
    if zones.doors_in(table.discards) or (is_expanded(game) and zones.doors_in(table.removed)):
        outcome.ending = DOOR_DISCARDED
    elif table.door_count == table.rules.doors_to_win:
        outcome.ending = GOAL_UNMET
