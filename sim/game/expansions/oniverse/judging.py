"""What the network and the coach need to know of the Denizens."""

from sim.compiler import each
from sim.game import moments, zones
from sim.game.box import Table
from sim.game.cards import KEYS, of_colour
from sim.game.expansions.oniverse import (
    ARCHITECT,
    CHROMATIC_CHAOS,
    CYCLOBOT,
    DENIZENS,
    HAMMER_BIRD,
    MODULE,
    TRADE_TAKE,
    TREASURE_KEEPER,
)

# Each of these can bring about at most one Door that the player's cards could not.
HELPFUL = (ARCHITECT, CYCLOBOT, HAMMER_BIRD, CHROMATIC_CHAOS, TREASURE_KEEPER)


@MODULE.at(moments.shortlist)
def _worth_taking(table: Table) -> int:
    return KEYS | of_colour(table.run_colour) if table.decision == TRADE_TAKE else 0


@MODULE.at(moments.dealt_cards_left)
def _denizens_left(table: Table) -> int:
    return max(zones.count_of(table.deck, DENIZENS) - table._unused_denizens(), 0)


@MODULE.at(moments.doors_by_other_means)
def _helpful_denizens(table: Table, to_come: bytes) -> int:
    """Count those that are rallied, or may yet be. A view counts the unused ones too."""
    sides = table.side, table.partner.side
    rallied = sum(side.denizens[card - ARCHITECT] for side in sides for card in HELPFUL)
    left = sum(to_come[card] for card in each(DENIZENS)) - table._unused_denizens()
    return rallied + min(sum(to_come[card] for card in HELPFUL), left)
