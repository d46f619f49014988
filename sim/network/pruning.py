"""This module says which options are tried. A turn has thousands of afterstates in all."""

from sim.compiler import compiled, each, inlined, lowest_bit
from sim.game.base import PROPHECY_ORDER, PUT_ON_TOP, PUT_UNDER
from sim.game.box import PICKS_FROM_SEEN, Table
from sim.game.cards import (
    KEYS,
    LOCATIONS,
    MOONS,
    NIGHTMARE,
    PASS,
    SUNS,
    bit,
    colour_of,
    is_in,
    of_colour,
)
from sim.game.expansions.book import (
    AT_DOOR,
    AT_NIGHTMARE,
    BEFORE_REFILL,
    CAST_SPELL,
    PARADOX,
    PAY_FOR_SPELL,
    PLANNING,
    PUNISHMENT,
    SWAP_GOAL,
    SWAP_GOAL_WITH,
)
from sim.game.expansions.coop import DRAFT, SWAP_GIVE
from sim.game.expansions.dreamcatchers import FREE_CATCHER, USE_FAILSAFE
from sim.game.expansions.oniverse import TRADE_TAKE, USE_DENIZEN
from sim.game.expansions.premonitions import HAPPY_DREAM, PURGE
from sim.game.state import choice_at, option_for

# A line that comes to one of these ends there, so that cards are placed one at a time.
ENDS_A_LINE = bit(PROPHECY_ORDER) | bit(PUT_ON_TOP) | bit(PURGE) | bit(DRAFT)
# A line passes at these, and they are weighed only when the game really asks.
DEFERRED = bit(CAST_SPELL) | bit(SWAP_GIVE) | bit(USE_DENIZEN) | bit(USE_FAILSAFE)
SHORTLISTED = PICKS_FROM_SEEN | sum(
    map(bit, (CAST_SPELL, SWAP_GOAL, SWAP_GOAL_WITH, PAY_FOR_SPELL, TRADE_TAKE))
)


@inlined
def ends_a_line(table: Table) -> bool:
    """Return whether a line that comes to the open decision ends there."""
    return is_in(table.decision, ENDS_A_LINE)


@inlined
def is_deferred(table: Table) -> bool:
    """Return whether a line passes here. It never does at a spell that makes a choice pay."""
    is_answer = table.decision == CAST_SPELL and table.occasion != BEFORE_REFILL
    is_after_fetch = table.decision == FREE_CATCHER and table.drawn == HAPPY_DREAM
    return (is_in(table.decision, DEFERRED) and not is_answer) or is_after_fetch


@inlined
def worth_trying(table: Table) -> int:
    """Return the open decision's options, less those that are hardly ever best."""
    if not is_in(table.decision, SHORTLISTED):
        return table._options
    return table._options & _shortlist(table) or table._options


@compiled
def _shortlist(table: Table) -> int:
    if is_in(table.decision, PICKS_FROM_SEEN):
        return _places(table)
    if table.decision == CAST_SPELL:
        return _spell(table) | bit(PASS)
    if table.decision == PAY_FOR_SPELL:
        return bit(lowest_bit(_payment(table._options)))
    if table.decision == TRADE_TAKE:
        return KEYS | of_colour(table.run_colour)
    if table.occasion != AT_DOOR:
        return 0
    if table.decision == SWAP_GOAL:
        return bit(lowest_bit(table._options))
    return table._goals_of(colour_of(table.subject))


@inlined
def _places(table: Table) -> int:
    """Return the first place of each different card. Under the deck, Locations simply go first."""
    cards = places = 0
    for place in each(table._options):
        card = choice_at(table, place)
        places |= (not is_in(card, cards)) << place
        cards |= bit(card)
    return bit(option_for(table, lowest_bit(cards))) if table.decision == PUT_UNDER else places


@inlined
def _spell(table: Table) -> int:
    if table.occasion == AT_DOOR:
        return (colour_of(table.subject) != table.next_goal) << PLANNING
    return (table.occasion == BEFORE_REFILL) << PARADOX | (
        table.occasion == AT_NIGHTMARE
    ) << PUNISHMENT


@inlined
def _payment(cards: int) -> int:
    """Pay first with what might come back to hurt, and last with what a Cyclobot would want."""
    return cards & bit(NIGHTMARE) or cards & ~LOCATIONS or cards & SUNS or cards & MOONS or cards
