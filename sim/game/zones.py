"""Moving cards between the table's zones, and counting them, whatever rules are in play."""

from sim.compiler import Row, compiled, each, inlined, places_holding
from sim.game.cards import (
    DOOR,
    HELD,
    KEY,
    NO_CARD,
    WILD,
    bit,
    card_of,
    is_in,
)
from sim.game.table import Table


@inlined
def send_to_limbo(table: Table, card: int) -> None:
    """Set aside a card that has already left its zone."""
    table.limbo[card] += 1
    table._in_limbo |= bit(card)


@inlined
def leave_deck(table: Table, card: int) -> None:
    """Stop counting a card as in the deck. The caller has lifted it out."""
    table.deck[card] -= 1
    table.deck_size -= 1


@inlined
def take_drawn(table: Table) -> int:
    """Return the card being resolved, and leave none in its place."""
    card = table.drawn
    table.drawn = NO_CARD
    return card


@inlined
def discard_drawn(table: Table) -> None:
    """Move the card being resolved to the discard pile."""
    table.discards[take_drawn(table)] += 1


@inlined
def doors_in(counts: Row) -> int:
    """The set of Doors of which a row of counts has any."""
    doors = 0
    for colour in range(WILD + 1):
        doors |= (counts[card_of(colour, DOOR)] > 0) << card_of(colour, DOOR)
    return doors


@inlined
def doors_held(doors: Row) -> int:
    """The set of Doors in a row that counts them by colour."""
    held = 0
    for colour in range(WILD + 1):
        held |= (doors[colour] > 0) << card_of(colour, DOOR)
    return held


@inlined
def places_seen(table: Table) -> int:
    """The set of places in `seen`, as the options of a decision."""
    return bit(len(table.seen)) - 1


@compiled
def discard_seen(table: Table, place: int) -> int:
    """Move the card at a place in `seen` from the deck to the discards, and return it."""
    card = table.seen.pop(place)
    leave_deck(table, card)
    table.discards[card] += 1
    return card


@inlined
def stays_in_hand(card: int) -> bool:
    """Whether a drawn card is kept: a Location, a Tower or a Dead End."""
    return is_in(card, HELD)


@inlined
def kinds_in(counts: Row) -> int:
    """The set of cards of which a row of counts has any."""
    return ~places_holding(counts, 0)


@compiled
def count_of(counts: Row, cards: int) -> int:
    """How many cards of a set a row of counts has."""
    total = 0
    for card in each(cards):
        total += counts[card]
    return total


@inlined
def keys_in(counts: Row) -> int:
    """How many Keys a row of counts has, Crossroad Keys included."""
    keys = 0
    for colour in range(WILD + 1):
        keys += counts[card_of(colour, KEY)]
    return keys
