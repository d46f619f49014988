"""A game is held as a state, as a position at a decision, or live, while the engine plays it.

The rules are straight-line code, so half of a live game lies on the call stack. A position is
therefore the state as its turn began, and the answers given since. To go on from it is to play that
turn again, with those answers as a script.
"""

from typing import Annotated, NoReturn

from sim.compiler import (
    NULL,
    BackPointer,
    Byte,
    Code,
    Int,
    Pile,
    Pointer,
    Record,
    Row,
    Rows,
    cold,
    copy_bytes,
    each,
    inlined,
    is_expanded,
    write_word,
)
from sim.game.box import (
    BASE_BYTES,
    BASE_SLOTS,
    BOX_BYTES,
    PICKS_FROM_SEEN,
    SLOTS,
    Table,
    Unseen,
    copy_table,
)
from sim.game.cards import KINDS, bit, is_in
from sim.game.events import EventLog
from sim.game.outcome import PAUSED, WON, Outcome, Tally
from sim.game.rng import Rng

RING = 256
RECENT_CHOICES = 24
NO_ANSWER = 63
SLOT_COUNT = len(SLOTS) + len(BASE_SLOTS)  # the last are stand-ins
MAX_ANSWERS = 4000  # bytes; no turn has a third as many decisions
# In place of an answer, a script may deal afresh all that the player has not seen. After REDEAL
# come a seed, and the card to put first or NO_CARD. With REDEAL_EACH_GAME the driver has the seed.
REDEAL, REDEAL_EACH_GAME = KINDS, KINDS + 1
REDEAL_BYTES = 1 + Rng.size_in_bytes() + 1

# Play takes up a state before set-up, before a turn's action, or before its refill.
AT_SET_UP, AT_ACTION, AT_REFILL = range(3)
# The unseen cards that a sampled look-ahead may still meet, within a new card's effect.
NO_CHANCE, LOOKS_ONLY, ANY_CHANCE = range(3)


class GameOver(Exception):
    """Stops the game at once, from however deep in a turn. Compiled, it is just a jump."""


class Stock(Record):
    """The deck's cards whose order nobody knows, in a ring from `low` up to the top."""

    low: int
    high: int
    cards: Annotated[Row, RING]


class State(Unseen):
    """All that a game's future depends on, hidden cards included."""

    stock: Stock
    rng: Rng
    outcome: Outcome
    phase: Byte
    is_dealt: bool  # if not, each game shuffles the stock and seeds `rng` for itself
    is_real: bool  # a person names each card as it shows, until the unseen ones are dealt afresh
    sought: int  # the set of cards that a search has found, but not yet taken from the deck
    next_recent: Byte
    recent_choices: Annotated[Rows[Int], RECENT_CHOICES]  # a ring, which `loops.py` keeps
    table: Table  # last, so that a base game copies only the part that it uses


class Answers(Pile):
    """The options taken since a turn began, with any redeals among them."""

    items: Annotated[Row, MAX_ANSWERS]


class Position(Record):
    """A point in a game: what the player sees there, and how to reach it again."""

    view: Table  # what the player is shown at the decision, or at the end
    ending: int  # PAUSED until the game is over
    decisions: int  # made so far in this turn
    last_answer: int  # the option taken last, in this turn or the one before
    is_redealt: bool  # whether the answers end in a redeal
    answers: Answers
    start: State

    @inlined
    def add_answer(self, option: int) -> None:
        """Extend the script by one option. The view is stale until the position is advanced."""
        self._make_room(1)
        self.answers.append(option)
        self.is_redealt = False

    @inlined
    def add_redeal(self, seed: int, top: int) -> None:
        """Deal the unseen cards afresh. The view stays as it is, so nothing has to be played."""
        if not self.is_redealt:  # a second deal leaves nothing of the first
            self._make_room(REDEAL_BYTES)
            self.answers.size += REDEAL_BYTES
        items, first = self.answers.items, len(self.answers) - REDEAL_BYTES
        items[first], items[first + REDEAL_BYTES - 1] = REDEAL, top
        write_word(items, first + 1, seed)
        self.is_redealt = True

    @inlined
    def _make_room(self, size: int) -> None:
        if len(self.answers) + size > MAX_ANSWERS:
            raise MemoryError("too many redeals in one turn")


class PolicySlot(Record):
    """The policy for some decisions. A subclass gives its pointers their types."""

    chooser: Pointer[Code]  # called with the view and this slot; it returns the option to take
    params: Pointer[Record]
    memory: Pointer[Record]
    partners_memory: Pointer[Record]
    network: Pointer[Record]
    search: Pointer[Record]
    stand_in: int  # the slot that answers for this one when expansion cards are in view, or 0
    in_effects: int  # the slot that answers for this one while a new card acts, or 0
    first_rng: int  # the generator's state as the game began
    rng: Rng


class LiveGame(State):
    """A state with all that connects it to the outside. Only the driver sets it up."""

    is_tracked: bool  # whether a decision involves anything below but its policy
    is_watched: bool  # whether a card that shows must be named or logged

    # What is recorded.
    log: Pointer[EventLog]
    position: Pointer[Position]
    starts_recorded: int  # tells one turn's position from another's

    # The answers that are given before any policy chooses.
    script: Pointer[Row]
    script_size: int
    script_place: int
    redeal_seed: int
    is_shadowed: bool  # the policies are asked even so, to keep their memory in step
    observer: Pointer[Code]  # called with `notes` and each of those answers
    notes: BackPointer[Record]

    # Where the game pauses after that.
    decisions_left: int  # for the policies to make; negative for no limit
    pause_turn: int  # at the first decision from this turn on, unless it is 0
    give_up_turn: int  # at a new card's first effect from this turn on, unless it is 0
    will_look_ahead: bool  # at the first unseen card
    is_looking_ahead: bool  # the script has ended, and the table is now just the player's view

    # A look-ahead that samples has dealt afresh at the script's end, and goes on in that deal.
    will_sample: bool
    is_sampling: bool
    chances: Byte
    chance_met: Byte  # what it would have needed to go on, once it has stopped
    cut: int  # how many cards go from the top of the fresh deal to its bottom
    slots: Annotated[Rows[PolicySlot], SLOT_COUNT]
    looping: int  # the set of options that no policy is offered now
    answering: int  # with expansions, the slot that was asked last
    shown: Table  # what the player is given, when the table's secrets must be hidden on a copy
    tally: Tally


STATE_BYTES, BASE_STATE_BYTES = State.size_in_bytes(), State.offset_of("table") + BASE_BYTES
BOX_STATE_BYTES = State.offset_of("table") + BOX_BYTES
SIZE_BYTES = Answers.offset_of("items")


@inlined
def copy_state(target: State, source: State) -> None:
    """Overwrite one state with another, leaving out what its rules never use."""
    if not is_expanded(source):
        copy_bytes(target, source, BASE_STATE_BYTES)
    elif source.table.rules.new_cards:
        copy_bytes(target, source, STATE_BYTES)
    else:
        copy_bytes(target, source, BOX_STATE_BYTES)


@inlined
def copy_position(target: Position, source: Position) -> None:
    """Overwrite one position with another, copying only the bytes that are in use."""
    copy_table(target.view, source.view)
    target.ending, target.decisions = source.ending, source.decisions
    target.last_answer, target.is_redealt = source.last_answer, source.is_redealt
    copy_bytes(target.answers, source.answers, SIZE_BYTES + len(source.answers))
    copy_state(target.start, source.start)


@cold
def record_start(game: LiveGame) -> None:
    """Begin the game's position anew, as a turn begins."""
    position = game.position
    copy_state(position.start, game)
    position.start.table._scratch = NULL
    position.answers.size = position.decisions = 0
    position.is_redealt = False
    game.starts_recorded += 1


@inlined
def log_event(game: LiveGame, kind: int, card: int, detail: int) -> None:
    """Note what has happened, if this game keeps a log."""
    if game.log:
        game.log.write(kind, card, detail)


@inlined
def end(game: LiveGame, ending: int) -> NoReturn:
    """Stop the game here, with an ending, PAUSED or POLICY_FAILED."""
    game.outcome.ending = ending
    raise GameOver


@inlined
def end_if_won(game: LiveGame) -> None:
    """Stop the game here if the table shows a win."""
    if game.table.won:
        end(game, WON)


@inlined
def stop_before_chance(game: LiveGame, pending: int, needed: int = ANY_CHANCE) -> None:
    """Stop a look-ahead short of unseen cards, with its table saying what would come next.

    One that samples goes past the first chance of a new card's effect, and then past its looks.
    """
    if is_expanded(game) and game.is_sampling and game.table.acting and game.chances >= needed:
        game.chances = LOOKS_ONLY
    elif game.is_looking_ahead or (is_expanded(game) and game.is_sampling):
        game.table.pending, game.chance_met = pending, needed
        end(game, PAUSED)


@inlined
def choice_at(table: Table, option: int) -> int:
    """Return the choice that an option of the open decision stands for."""
    if is_in(table.decision, PICKS_FROM_SEEN) and option < len(table.seen):
        return table.seen.items[option] & (KINDS - 1)  # so that policies need no bounds check
    return option


@inlined
def choices_at(table: Table) -> int:
    """Return the set of choices that the open decision's options stand for."""
    if not is_in(table.decision & (KINDS - 1), PICKS_FROM_SEEN):
        return table._options
    choices = 0
    for option in each(table._options):
        choices |= bit(choice_at(table, option))
    return choices


@inlined
def option_for(table: Table, choice: int) -> int:
    """Return the first option that stands for a choice. An illegal choice gets an illegal one."""
    if is_in(table.decision, PICKS_FROM_SEEN):
        for option in each(table._options):
            if choice_at(table, option) == choice:
                return option
        return NO_ANSWER
    return NO_ANSWER if choice & ~NO_ANSWER else choice
