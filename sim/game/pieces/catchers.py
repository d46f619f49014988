"""What the Dreamcatchers hold. A lost catcher stays empty."""

from sim.compiler import each, expansion, inlined
from sim.game import zones
from sim.game.cards import LOST_DREAM
from sim.game.table import CATCHER_COUNT, Table


@inlined
def in_use(table: Table) -> int:
    """The set of catchers that hold any card."""
    catchers = 0
    for number in range(CATCHER_COUNT):
        catchers |= (table.catchers[number].size > 0) << number
    return catchers


@inlined
def holding(table: Table, card: int) -> int:
    """The set of catchers that hold a copy of a card."""
    catchers = 0
    for number in range(CATCHER_COUNT):
        catchers |= (table.catchers[number].cards[card] > 0) << number
    return catchers


@expansion
def dreams_missing(table: Table) -> int:
    """How many Lost Dreams have still to be caught for a win."""
    missing = table.rules.lost_dreams
    for number in range(CATCHER_COUNT):
        missing -= table.catchers[number].cards[LOST_DREAM]
    return missing


@expansion
def doors_caught(table: Table) -> int:
    """The set of Doors that lie on any catcher."""
    doors = 0
    for number in each(in_use(table)):
        doors |= zones.doors_in(table.catchers[number].cards)
    return doors
