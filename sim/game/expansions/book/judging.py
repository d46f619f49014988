"""Which spells and payments the network tries. A turn would otherwise have thousands of lines."""

from sim.compiler import inlined, lowest_bit
from sim.game import moments
from sim.game.box import Table
from sim.game.cards import LOCATIONS, MOONS, NIGHTMARE, PASS, SUNS, bit, colour_of
from sim.game.expansions.book import (
    AT_DOOR,
    AT_NIGHTMARE,
    BEFORE_REFILL,
    CAST_SPELL,
    MODULE,
    PARADOX,
    PAY_FOR_SPELL,
    PLANNING,
    PUNISHMENT,
    SWAP_GOAL,
    SWAP_GOAL_WITH,
)


@MODULE.at(moments.defers)
def _defers_spells(table: Table) -> bool:
    """Put off a spell until it is really offered, unless the line's own choice relies on it."""
    return table.decision == CAST_SPELL and table.occasion == BEFORE_REFILL


@MODULE.at(moments.shortlist)
def _shortlist(table: Table) -> int:
    if table.decision == CAST_SPELL:
        return _spell(table) | bit(PASS)
    if table.decision == PAY_FOR_SPELL:
        return bit(lowest_bit(_payment(table._options)))
    if table.decision == SWAP_GOAL and table.occasion == AT_DOOR:
        return bit(lowest_bit(table._options))
    if table.decision == SWAP_GOAL_WITH and table.occasion == AT_DOOR:
        return table._goals_of(colour_of(table.subject))
    return 0


@inlined
def _spell(table: Table) -> int:
    if table.occasion == AT_DOOR:
        return bit(PLANNING) if colour_of(table.subject) != table.next_goal else 0
    if table.occasion == AT_NIGHTMARE:
        return bit(PUNISHMENT)
    return bit(PARADOX) if table.occasion == BEFORE_REFILL else 0


@inlined
def _payment(cards: int) -> int:
    """Pay first with what might come back to hurt, and last with what a Cyclobot would want."""
    return cards & bit(NIGHTMARE) or cards & ~LOCATIONS or cards & SUNS or cards & MOONS or cards
