"""Which options are tried. A turn would otherwise have thousands of afterstates."""

from sim.compiler import compiled, each, inlined, lowest_bit
from sim.game import moments
from sim.game.base import PUT_UNDER
from sim.game.box import PICKS_FROM_SEEN, Table, decisions_that
from sim.game.cards import bit, is_in
from sim.game.state import choice_at, option_for

ENDS_A_LINE, DEFERRED = decisions_that("ends_a_line"), decisions_that("is_deferred")
SHORTLISTED = PICKS_FROM_SEEN | decisions_that("is_shortlisted")


@inlined
def ends_a_line(table: Table) -> bool:
    """Return whether a line that comes to the open decision ends there."""
    return is_in(table.decision, ENDS_A_LINE)


@inlined
def is_deferred(table: Table) -> bool:
    """Return whether a line passes here, and leaves the choice until the game really asks."""
    return is_in(table.decision, DEFERRED) or bool(moments.defers(table))


@inlined
def worth_trying(table: Table) -> int:
    """Return the open decision's options, less those that are hardly ever best."""
    if not is_in(table.decision, SHORTLISTED):
        return table._options
    return table._options & _shortlist(table) or table._options


@compiled
def _shortlist(table: Table) -> int:
    return _places(table) if is_in(table.decision, PICKS_FROM_SEEN) else moments.shortlist(table)


@inlined
def _places(table: Table) -> int:
    """Return the first place of each different card. Under the deck, Locations simply go first."""
    cards = places = 0
    for place in each(table._options):
        card = choice_at(table, place)
        places |= (not is_in(card, cards)) << place
        cards |= bit(card)
    return bit(option_for(table, lowest_bit(cards))) if table.decision == PUT_UNDER else places
