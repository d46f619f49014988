"""The driver plays, stops, resumes and looks ahead. Every use of the rules goes through it."""

from functools import cache

from sim.compiler import (
    NULL,
    Code,
    Pointer,
    Record,
    Row,
    Rows,
    call,
    cold,
    compiled,
    copy_bytes,
    each,
    inlined,
    is_expanded,
    program,
)
from sim.game import deck, moments, secrets, turn, zones
from sim.game.base import NO_DECISION
from sim.game.box import Table
from sim.game.cards import COLOURS, GLYPH, SUN, card_of
from sim.game.events import END
from sim.game.outcome import (
    DOOR_DISCARDED,
    GOAL_UNMET,
    OUT_IN_FRESH_HAND,
    OUT_IN_REFILL,
    PAUSED,
    POLICY_FAILED,
    WON,
    Outcome,
    count_game,
)
from sim.game.rng import branch
from sim.game.state import (
    AT_SET_UP,
    NO_CHANCE,
    LiveGame,
    Position,
    State,
    copy_state,
    log_event,
    record_start,
)

DECK_STREAM, REDEAL_STREAM = 0, -2
OUTCOME_BYTES = Outcome.size_in_bytes()
NO_LIMIT = -1


class Driver(Record):
    """Plays seeded games from one start, with the policies in its game's slots.

    Its methods serve Python and compiled code alike.
    """

    engine: Pointer[Code]
    seed: int
    number: int  # of the game being played; after a pause or a policy's failure, of that game
    stop: int
    start: Pointer[State]
    decisions: int
    outcomes: Pointer[Rows[Outcome]]  # if set, each game's outcome is stored here and tallied
    scratch: Pointer[Record]  # room for the policies' look-aheads
    slots_with_rng: int  # a set
    memory: Pointer[Row]  # the policies', for both players
    blank_memory: Pointer[Row]
    memory_bytes: int
    rngs: Pointer[Rows[int]]  # if set, the state in which each slot's random stream goes on
    is_searching: bool  # whether a policy needs the game's position kept, in `position`
    game: LiveGame
    position: Position

    @inlined
    def begin_at(self, start: State, script: Row, answers: int) -> None:
        """Have each game begin from a state, with the first so many answers of a script."""
        self.start, self.game.script, self.game.script_size = start, script, answers

    @inlined
    def keep_position(self, is_wanted: bool) -> None:
        """Keep `position` up to date in the games to come, if that or a policy asks for it."""
        if is_wanted or self.is_searching:
            self.game.position = self.position
        else:
            self.game.position = NULL

    @inlined
    def play(self, first: int, stop: int, decisions: int) -> int:
        """Play a range of games, until one pauses or a policy fails, and return the last ending.

        A game pauses when the policies have made so many decisions, unless that is NO_LIMIT.
        """
        self.number, self.stop, self.decisions = first, stop, decisions
        call(self.engine, self, 0)
        return self.game.outcome.ending

    @inlined
    def resume(self, position: Position, decisions: int) -> int:
        """Play one game on from a position, and return its ending."""
        self.begin_at(position.start, position.answers.items, len(position.answers))
        return self.play(0, 1, decisions)

    @inlined
    def advance(self, position: Position, decisions: int) -> None:
        """Move a position on to its next decision, after the policies have made so many."""
        self.game.position = position
        self.resume(position, decisions)

    @inlined
    def step(self, position: Position, option: int) -> None:
        """Take an option in a position, and move it on to its next decision."""
        position.add_answer(option)
        self.advance(position, 0)

    @inlined
    def roll_out(self, position: Position) -> int:
        """Return the ending if the policies play on from a position, which is not changed."""
        self.keep_position(False)
        return self.resume(position, NO_LIMIT)

    @inlined
    def look_ahead(self, position: Position) -> Table:
        """Return the afterstate of the policies' choices: the view at the next unseen card."""
        self.game.will_look_ahead = True
        self.resume(position, NO_LIMIT)
        return self.game.table


def new_driver(expanded: bool) -> Driver:
    """Return a driver with no policies, for base games or for all others."""
    driver = Driver.new()
    driver.engine = engine(expanded)
    return driver


@cache
def engine(expanded: bool) -> Code:
    """Return the compiled rules, for base games or for all others."""
    label = "the engine for the expansions" if expanded else "the engine"
    return program(label, _play_games, expanded, is_slow=True)


@compiled
def _play_games(driver: Driver) -> None:
    game, first = driver.game, driver.number
    while driver.number < driver.stop:
        _reset(driver)
        _play_until_over(game)
        is_over = game.outcome.ending >= WON
        if is_over:
            _measure_end(game)
            log_event(game, END, game.outcome.ending, game.table.door_count)
        if game.position:
            _record_stop(game)
        if not is_over:
            return
        if driver.outcomes:
            count_game(game.tally, game.outcome, game.table.rules.doors_per_colour)
            copy_bytes(driver.outcomes[driver.number - first], game.outcome, OUTCOME_BYTES)
        driver.number += 1


@inlined
def _reset(driver: Driver) -> None:
    """Make the next game ready: its state, script, memory and random streams.

    Every stream comes from the key of the seed and the game's number. A game is therefore the same
    whichever thread plays it, and a policy's use of chance cannot change the deck.
    """
    game, key = driver.game, branch(driver.seed, driver.number)
    copy_state(game, driver.start)
    game.outcome.ending = POLICY_FAILED  # until the rules end the game
    game.table._scratch, game.decisions_left = driver.scratch, driver.decisions
    game.script_place, game.redeal_seed, game.looping = 0, branch(key, REDEAL_STREAM), 0
    is_recorded = bool(game.log) | bool(game.position)
    game.is_tracked = (
        is_recorded | game.will_look_ahead | (game.script_size > 0) | (driver.decisions >= 0)
    )
    game.is_looking_ahead, game.is_watched = False, bool(game.log) | game.is_real
    game.is_sampling, game.chance_met = False, NO_CHANCE
    if driver.memory_bytes:
        copy_bytes(driver.memory, driver.blank_memory, driver.memory_bytes)
    for number in each(driver.slots_with_rng):
        # Two branches folded together, so that a policy's stream does not lead back to the deck's.
        slot = game.slots[number]
        slot.rng._state = slot.first_rng = branch(key, 2 * number + 1) ^ branch(key, 2 * number + 2)
        if driver.rngs:
            slot.rng._state = driver.rngs[number]
    if not game.is_dealt:
        game.rng._state, game.is_dealt = branch(key, DECK_STREAM), True
        deck.shuffle_new_stock(game)
    if game.position:
        record_start(game)


@compiled
def _play_until_over(game: LiveGame) -> None:
    # This is kept out of the loop: on Python 3.13, numba guards only a loop's first pass.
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


@cold
def _record_stop(game: LiveGame) -> None:
    """Complete the game's position, now that it is paused or over."""
    position = game.position
    secrets.copy_view(game, position.view)
    position.ending, position.view._scratch = game.outcome.ending, NULL
    if position.ending != PAUSED:
        position.view.decision, position.view._options = NO_DECISION, 0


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
    """Record the turns and Doors, and put an empty deck down to its real cause."""
    table, outcome = game.table, game.outcome
    outcome.turns, outcome.doors = table.turn, table.door_count
    for colour in range(len(COLOURS)):
        outcome.doors_by_colour[colour] = table._doors_gained(colour)
    if outcome.ending not in (OUT_IN_REFILL, OUT_IN_FRESH_HAND):
        return
    if zones.doors_in(table.discards) or (is_expanded(game) and zones.doors_in(table.removed)):
        outcome.ending = DOOR_DISCARDED
    elif table.door_count == table.rules.doors_to_win:
        outcome.ending = moments.missed_goal(table) or GOAL_UNMET
