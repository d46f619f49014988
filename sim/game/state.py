"""A game in progress: the table, the hidden cards, and the seats of the policies."""

from typing import Annotated, NoReturn

from sim.game.cards import KINDS, is_in
from sim.game.decisions import BASE_SLOTS, PICKS_FROM_SEEN, SLOTS
from sim.game.events import Journal
from sim.game.outcome import WON, Outcome
from sim.game.rng import Rng
from sim.game.table import ByColour, Table
from sim.game.tally import Tally
from sim.native import Record, Row, Rows, caster, each, inlined

RING = 256
NO_ANSWER = 63

as_journal = caster(Journal)


class GameOver(Exception):
    """Ends the game at once, from however deep in a turn. Compiled, it is just a jump."""


class Seat(Record):
    """Where the policy for one slot sits. The engine knows it only as an address to call."""

    chooser: int  # called with the table and this seat; it returns the option to take
    params: int
    memory: int
    network: int
    stand_in: int  # the seat that answers for this one when expansion cards are in view, or 0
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
    seats: Annotated[Rows[Seat], len(SLOTS) + len(BASE_SLOTS)]  # the last are the stand-ins
    answering: int  # with expansions, the seat that was asked last
    memory: int  # the address of the policies' memory; the partner's and a spare block follow it
    memory_bytes: int
    unused_denizens: ByColour
    reserve: ByColour  # the hidden Premonitions
    shown: Table  # what the player is given, when the table itself holds secrets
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
def end_if_won(game: Game) -> None:
    if game.table.won:
        end(game, WON)
