"""The Oniverse Door, and the Denizens that a player has rallied."""

from sim.compiler import compiled, expansion, inlined
from sim.game.cards import ARCHITECT, CHROMATIC_CHAOS, DOORS, TREASURE_KEEPER, WILD, bit, symbol_of
from sim.game.pieces import sharing
from sim.game.table import Table


@expansion
def door_needed(table: Table, colour: int) -> int:
    """1 for WILD while the Oniverse Door is still to be gained; otherwise 0."""
    return (colour == WILD) * (table.rules.oniverse - table.doors[WILD] - table.partner.doors[WILD])


@expansion
def has(table: Table, denizen: int) -> bool:
    """Whether the player has rallied a Denizen of this kind, and not yet spent it."""
    return table.side.denizens[denizen - ARCHITECT] > 0


@inlined
def has_any(table: Table) -> bool:
    """Whether the player has rallied any Denizen that is not yet spent."""
    rallied = 0
    for copies in table.side.denizens:
        rallied |= copies
    return rallied != 0


@inlined
def spend(table: Table, denizen: int) -> None:
    """Discard a rallied Denizen, as it is used."""
    table.side.denizens[denizen - ARCHITECT] -= 1
    table.discards[denizen] += 1


@expansion
def spend_architect(table: Table, card: int) -> None:
    """Use up an Architect, if the card about to be laid repeats the last symbol."""
    if symbol_of(card) == table.last_symbol:
        spend(table, ARCHITECT)


@expansion
def doors_by_chaos(table: Table) -> int:
    """The set of Doors that a Chromatic Chaos would let a series take; empty without one."""
    return DOORS & ~sharing.barred(table) if has(table, CHROMATIC_CHAOS) else 0


@expansion
def stored_cards(table: Table) -> int:
    """The set of cards that the player's Treasure Keepers hold."""
    cards = 0
    for card in table.side.stored:
        cards |= bit(card)
    return cards


@compiled
def release_stored(table: Table, card: int) -> None:
    """The card passes through the hand, however full, on its way to being used."""
    table.side.stored.pop(table.side.stored.index(card))
    spend(table, TREASURE_KEEPER)
    table.hand[card] += 1
    table.cards_in_hand += 1
    table.held |= bit(card)
