"""A game in progress: its state, which is a plain value, and its wiring to the outside."""

from typing import Annotated, NoReturn

from sim.compiler import Byte, Record, Row, Rows, caster, copy_bytes, each, inlined, is_expanded
from sim.game.cards import KINDS, is_in
from sim.game.decisions import BASE_SLOTS, PICKS_FROM_SEEN, SLOTS
from sim.game.events import EventLog
from sim.game.outcome import PAUSED, WON, Outcome
from sim.game.rng import Rng
from sim.game.table import BASE_BYTES, ByColour, Table
from sim.game.tally import Tally

RING = 256
NO_ANSWER = 63

as_log = caster(EventLog)


# Where play takes up a state: before set-up, before a turn's action, or before its refill.
AT_SET_UP, AT_ACTION, AT_REFILL = range(3)


class GameOver(Exception):
    """Stops the game at once, from however deep in a turn. Compiled, it is just a jump."""


class PolicySlot(Record):
    """The policy for one slot. The engine knows it only as an address to call."""

    chooser: int  # called with the table and this record; it returns the option to take
    params: int
    memory: int  # the first player's; the second's lies `memory_bytes` further on
    memory_bytes: int
    network: int
    search: int
    stand_in: int  # the slot that answers for this one when expansion cards are in view, or 0
    first_rng: int  # the generator's state as the game began
    rng: Rng


class Stock(Record):
    """The cards of the deck whose order nobody knows: a ring from `low` up to `high`, the top."""

    low: int
    high: int
    cards: Annotated[Row, RING]


class State(Record):
    """All that a game's future depends on, hidden cards included."""

    stock: Stock
    rng: Rng
    outcome: Outcome
    phase: Byte
    is_dealt: bool  # if not, each game shuffles the stock and seeds `rng` for itself
    sought: int  # the set of cards that a search has found, but not yet taken from the deck
    unused_denizens: ByColour
    reserve: ByColour  # the hidden Premonitions
    table: Table  # last, so that a base game copies only the part that it uses


class LiveGame(State):
    """A state with its wiring. See `position.py` for how a game is followed and recorded."""

    is_tracked: bool  # whether a decision involves the fields down to `slots`, or only its policy
    log: int  # the address of an EventLog, or 0
    position: int  # the address of the Position to keep up to date, or 0
    script: int  # the address of the next answer to follow
    script_end: int
    is_shadowed: bool  # the policies are asked even so, to keep their memory in step
    observer: int  # if not 0, code that is called with the next field and each of those answers
    observer_notes: int
    decisions_left: int  # for the policies to make, before a pause; negative for no limit
    pause_turn: int  # the game also pauses at its first decision from this turn on, unless it is 0
    goes_blind: bool  # when the script ends
    is_blind: bool  # its table is now just the player's view, and it stops before any draw or look
    starts_recorded: int  # tells one turn's position from another's
    slots: Annotated[Rows[PolicySlot], len(SLOTS) + len(BASE_SLOTS)]  # the last are stand-ins
    answering: int  # with expansions, the slot that was asked last
    shown: Table  # what the player is given, when the table itself holds secrets
    tally: Tally


STATE_BYTES, BASE_STATE_BYTES = State.size_in_bytes(), State.offset_of("table") + BASE_BYTES


@inlined
def copy_state(target: State, source: State) -> None:
    """Overwrite one state with another, leaving out what a base game never uses."""
    copy_bytes(target, source, STATE_BYTES if is_expanded(source) else BASE_STATE_BYTES)


@inlined
def log_event(game: LiveGame, kind: int, card: int, detail: int) -> None:
    """Note what has happened, if this game keeps a log."""
    if game.log:
        as_log(game.log).write(kind, card, detail)


@inlined
def end(game: LiveGame, ending: int) -> NoReturn:
    """Stop the game here, with an ending, PAUSED or POLICY_FAILED."""
    game.outcome.ending = ending
    raise GameOver


@inlined
def stop_if_blind(game: LiveGame, pending: int) -> None:
    """Stop a game that may not see what comes next, with its table saying what that is."""
    if game.is_blind:
        game.table.pending = pending
        end(game, PAUSED)


@inlined
def choice_at(table: Table, option: int) -> int:
    """The choice that an option of the open decision stands for."""
    if is_in(table.decision, PICKS_FROM_SEEN) and option < len(table.seen):
        return table.seen.items[option] & (KINDS - 1)  # so that policies need no bounds check
    return option


@inlined
def option_for(table: Table, choice: int) -> int:
    """The first option that stands for a choice. If the choice is not legal, nor is the option."""
    if is_in(table.decision, PICKS_FROM_SEEN):
        for option in each(table._options):
            if choice_at(table, option) == choice:
                return option
        return NO_ANSWER
    return NO_ANSWER if choice & ~NO_ANSWER else choice


@inlined
def end_if_won(game: LiveGame) -> None:
    """Stop the game here if the table shows a win."""
    if game.table.won:
        end(game, WON)
