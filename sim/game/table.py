"""The table: everything that a player may know."""

from typing import Annotated

from sim.game.cards import KINDS, PER_COLOUR
from sim.native import Byte, Pile, Record, Row, Short

MAX_CARDS = 250
MAX_LOOK = 10

Counts = Annotated[Row, KINDS]  # copies of each card
ByColour = Annotated[Row, PER_COLOUR]

# What a look-ahead stops short of, because it would turn up unseen cards.
NOTHING, PROPHECY_DUE, REVEAL_DUE, NEW_HAND_DUE = range(4)


class SeenCards(Pile):
    items: Annotated[Row, MAX_LOOK]


class TopCards(Pile):
    items: Annotated[Row, 62]


class LongPile(Pile):
    items: Annotated[Row, MAX_CARDS]


class Settings(Record):
    """The rules in force."""

    hand_size: Byte
    prophecy_size: Byte
    reveal_size: Byte
    series_length: Byte
    doors_per_colour: Byte
    doors_to_win: Byte
    nightmares: Byte
    any_key_opens_door: bool
    shuffle_after_failed_search: bool
    penalties: int  # the set of choices that may pay for a Nightmare
    preferred_penalties: int  # the part of it that must be used when it can be


class Table(Record):
    rules: Settings
    _scratch: int  # where look-aheads are kept

    _options: int  # the open decision's legal answers
    held: int  # the set of cards in hand
    _in_limbo: int  # the set of cards in Limbo
    decision: Byte
    drawn: Byte  # the Door or Dream being resolved
    pending: Byte
    won: bool

    turn: Short
    deck_size: Short
    cards_in_hand: Byte
    door_count: Byte
    last_symbol: Byte
    run_colour: Byte
    run: Byte  # cards so far towards the next series
    placed: Byte  # seen cards already put back
    doors: ByColour
    seen: SeenCards  # cards being looked at, top first; they still count as in the deck

    hand: Counts
    deck: Counts
    limbo: Counts
    discards: Counts
    top: TopCards  # the known top of the deck, next card first
    labyrinth: LongPile
