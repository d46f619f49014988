"""A game in progress: the table, the hidden cards, and the seats of the policies."""

from typing import Annotated, NoReturn

from sim.game.cards import KINDS, bit, is_in
from sim.game.decisions import PICKS_FROM_SEEN, SLOT_OF, SLOTS
from sim.game.events import CHOICE, Journal
from sim.game.outcome import POLICY_FAILED, Outcome
from sim.game.rng import Rng
from sim.game.table import Table
from sim.game.tally import Tally
from sim.native import Record, Row, Rows, address_of, call, caster, inlined, lowest_bit

RING = 256
NO_ANSWER = 63

as_journal = caster(Journal)


class GameOver(Exception):
    """Ends the game at once, from however deep in a turn. Compiled, it is just a jump."""


class Seat(Record):
    """Where the policy for one slot sits. The engine knows it only as an address to call."""

    chooser: int  # called with the table and this seat; it fills in `answer`
    answer: int
    params: int
    memory: int
    network: int
    rng: Rng


class Stock(Record):
    """The cards of the deck whose order nobody knows: a ring from `low` up to `high`, the top."""

    low: int
    high: int
    cards: Annotated[Row, RING]


class Game(Record):
    table: Table
    stock: Stock
    rng: Rng
    outcome: Outcome
    journal: int  # an address, or 0
    seats: Annotated[Rows[Seat], len(SLOTS)]
    tally: Tally


@inlined
def note(game: Game, kind: int, card: int, detail: int) -> None:
    if game.journal:
        as_journal(game.journal).write(kind, card, detail)


@inlined
def end(game: Game, ending: int) -> NoReturn:
    game.outcome.ending = ending
    raise GameOver


@inlined
def ask(game: Game, decision: int, options: int) -> int:
    """Have the player pick one of a set of options. A single option needs no asking."""
    if options & (options - 1) == 0:
        return lowest_bit(options)
    table, seat = game.table, game.seats[SLOT_OF[decision]]
    table.decision = decision
    table._options = options
    seat.answer = NO_ANSWER
    call(seat.chooser, address_of(table), address_of(seat))
    answer = seat.answer & NO_ANSWER
    if not options & bit(answer):
        end(game, POLICY_FAILED)
    if game.journal:
        note(game, CHOICE, choice_at(table, answer), decision)
    return answer


@inlined
def choice_at(table: Table, option: int) -> int:
    """The choice that an option of the open decision stands for."""
    if is_in(table.decision, PICKS_FROM_SEEN) and option < len(table.seen):
        return table.seen.items[option] & (KINDS - 1)  # so that policies need no bounds check
    return option
