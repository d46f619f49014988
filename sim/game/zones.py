"""The base game's table, which holds all that a player may know, and helpers for its zones.

Each expansion subclasses the table to add its own zones, and `box.Table` joins them all.
"""

from typing import TYPE_CHECKING, Annotated

from sim.compiler import (
    BackPointer,
    Byte,
    Pile,
    Record,
    Row,
    Short,
    compiled,
    each,
    inlined,
    is_expanded,
    places_holding,
)
from sim.game.cards import DOOR, KEY, KINDS, NO_CARD, PER_COLOUR, WILD, bit, card_of

MAX_CARDS, MAX_LOOK = 250, 10
HARD = 2  # a level, after off and on

Counts = Annotated[Row, KINDS]  # copies of each card
ByColour = Annotated[Row, PER_COLOUR]

# What a look-ahead stops short of, because it would turn up unseen cards. ACTION_DUE follows
# whatever a player may do before the action. The expansions get theirs from `numbering.py`.
NOTHING, PROPHECY_DUE, REVEAL_DUE, NEW_HAND_DUE = range(4)
LOOK_DUE, ACTION_DUE = 5, 14


class SeenCards(Pile):
    """A pile with room for the longest look at the deck."""

    items: Annotated[Row, MAX_LOOK]


class ShortPile(Pile):
    """A pile with room for a row of pieces on the table."""

    items: Annotated[Row, 32]


class TopCards(Pile):
    """A pile with room for the known top of the deck."""

    items: Annotated[Row, 62]


class LongPile(Pile):
    """A pile with room for every card in the game."""

    items: Annotated[Row, MAX_CARDS]


class Settings(Record):
    """The rules in force. `Module.setting` adds a field for each further setting."""

    penalties: int  # the set of choices that may pay for a Nightmare
    preferred_penalties: int  # the part of it that must be used when it can be
    hand_size: Byte
    prophecy_size: Byte
    reveal_size: Byte
    series_length: Byte
    doors_per_colour: Byte
    doors_to_win: Byte
    nightmares: Byte
    any_key_opens_door: bool
    shuffle_after_failed_search: bool
    _has_modules: bool
    new_cards: bool  # whether a designer's cards or rules are in play
    _has_new_symbol: bool  # and whether a Location of theirs has the Glyphs' numbers
    _has_new_wilds: bool  # or a Crossroad's

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> int: ...


class BaseTable(Record):
    """Every zone, the rules and the open decision, as the player sees them."""

    rules: Settings
    _scratch: BackPointer[Record]  # where a policy's look-aheads are kept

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

    # Any expansion may use the rest, which stays 0 in a base game.
    subject: Byte  # the card that the open decision is about
    player: Byte
    _secret: Byte  # added to a known card that only this player has seen
    _rest_go_under: bool  # only one of the seen cards may go on top
    _new_held: int  # the set of the designer's cards that stay in a hand
    removed: Counts  # out of the game
    bottom: LongPile  # the known bottom of the deck, upper card first

    @inlined
    def _doors_gained(self, colour: int) -> int:
        """Count the Doors of a colour that any player holds."""
        return self.doors[colour]


@inlined
def send_to_limbo(table: BaseTable, card: int) -> None:
    """Set aside a card that has already left its zone."""
    table.limbo[card] += 1
    table._in_limbo |= bit(card)


@inlined
def leave_deck(table: BaseTable, card: int) -> None:
    """Stop counting a card as in the deck. The caller has lifted it out."""
    table.deck[card] -= 1
    table.deck_size -= 1


@inlined
def take_drawn(table: BaseTable) -> int:
    """Return the card being resolved, and leave none in its place."""
    card = table.drawn
    table.drawn = NO_CARD
    return card


@inlined
def discard_drawn(table: BaseTable) -> None:
    """Move the card being resolved to the discard pile."""
    table.discards[take_drawn(table)] += 1


@compiled
def discard_seen(table: BaseTable, place: int) -> int:
    """Move the card at a place in `seen` from the deck to the discards, and return it."""
    card = table.seen.pop(place)
    leave_deck(table, card)
    table.discards[card] += 1
    return card


@inlined
def places_seen(table: BaseTable) -> int:
    """Return the set of places in `seen`, as the options of a decision."""
    return bit(len(table.seen)) - 1


@inlined
def doors_in(counts: Row) -> int:
    """Return the set of Doors of which a row of counts has any."""
    doors = 0
    for colour in range(WILD + 1):
        doors |= (counts[card_of(colour, DOOR)] > 0) << card_of(colour, DOOR)
    return doors


@inlined
def doors_held(doors: Row) -> int:
    """Return the set of Doors in a row that counts them by colour."""
    held = 0
    for colour in range(WILD + 1):
        held |= (doors[colour] > 0) << card_of(colour, DOOR)
    return held


@inlined
def kinds_in(counts: Row) -> int:
    """Return the set of cards of which a row of counts has any."""
    return ~places_holding(counts, 0)


@compiled
def count_of(counts: Row, cards: int) -> int:
    """Count the cards of a set in a row of counts."""
    total = 0
    for card in each(cards):
        total += counts[card]
    return total


@inlined
def keys_in(counts: Row) -> int:
    """Count the Keys in a row of counts, wild ones included."""
    keys = 0
    for colour in range(WILD + 1):
        keys += counts[card_of(colour, KEY)]
    return keys


@inlined
def unseen_count(table: BaseTable) -> int:
    """Count the cards of the deck whose place is not known."""
    known = len(table.top) + len(table.seen) + (len(table.bottom) if is_expanded(table) else 0)
    return table.deck_size - known


@inlined
def unseen_copies(table: BaseTable, card: int) -> int:
    """Count the copies of a card in the deck whose place is not known."""
    known = _copies(table.top, card) + _copies(table.seen, card)
    if is_expanded(table):
        known += _copies(table.bottom, card)
    return max(table.deck[card] - known, 0)


@inlined
def _copies(pile: Pile, card: int) -> int:
    copies = 0
    for other in pile:
        copies += other == card
    return copies
