"""What two players share: cards in hand, and the Doors of each colour."""

from sim.compiler import expansion, inlined
from sim.game.cards import COLOURS, DOOR, KINDS, card_of
from sim.game.rules import SHARED_CARDS
from sim.game.table import Table


@inlined
def personal_places(table: Table) -> int:
    """How many cards of a full co-op hand are the player's alone."""
    return table.rules.hand_size - SHARED_CARDS


@inlined
def share(table: Table, card: int, copies: int) -> None:
    """Mark copies of a card in hand as shared, or with a negative number as personal."""
    table.shared[card] += copies
    table.shared_count += copies


@expansion
def share_overflow(table: Table, card: int) -> None:
    """A card just added to the hand fills a personal place if one is free."""
    if table.rules.coop and table.cards_in_hand - table.shared_count > personal_places(table):
        share(table, card, 1)


@expansion
def clear_shared(table: Table) -> None:
    """Leave no card marked as shared, once the hand has gone."""
    for card in range(KINDS):
        table.shared[card] = 0
    table.shared_count = 0


@expansion
def doors_barred(table: Table, colour: int) -> int:
    """The Doors of a colour that the partner holds, or must be left."""
    return max(table.partner.doors[colour], 1) * table.rules.coop


@expansion
def barred(table: Table) -> int:
    """The Doors that the player may not gain, since too few would be left for the partner."""
    doors = 0
    for colour in range(len(COLOURS) * table.rules.coop):
        doors |= (table.doors[colour] + 1 >= table.rules.doors_per_colour) << card_of(colour, DOOR)
    return doors


@expansion
def secret_mark(table: Table) -> int:
    """What to add to a known card to show who saw it; 0 unless hands are closed."""
    return table._secret
