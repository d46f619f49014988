"""The Book's row of Goals, and the prices of its spells."""

from sim.compiler import expansion, inlined, lowest_bit, places_holding, row_sum
from sim.game.cards import NO_COLOUR, bit, colour_of
from sim.game.table import HARD, Table

COSTS, HARD_COSTS = (5, 7, 10), (6, 9, 12)  # of PARADOX, PLANNING and PUNISHMENT


@inlined
def open_goals(table: Table) -> int:
    """The set of places in the row whose Goals are not met."""
    return (bit(len(table.goals)) - 1) & ~table.goals_met


@inlined
def next_goal(table: Table) -> int:
    """The colour of the Door that would be kept now."""
    places = open_goals(table)
    return table.goals.items[lowest_bit(places)] if places else NO_COLOUR


@inlined
def goals_of(table: Table, colour: int) -> int:
    """The set of places in the row whose Goals have a colour, met or not."""
    return places_holding(table.goals.items, colour) & (bit(len(table.goals)) - 1)


@expansion
def offer_door(table: Table, door: int) -> bool:
    """Whether a Door is out of turn. If it is not, it meets its Goal."""
    if not table.rules.book:
        return False
    if colour_of(door) != next_goal(table):
        return True
    table.goals_met |= bit(lowest_bit(open_goals(table)))
    return False


@expansion
def reopen_goal(table: Table, door: int) -> None:
    """Move the Goal of a Door just given up to the front of the open ones."""
    if table.rules.book:
        # The met Goals always lead the row, one for each Door held.
        colour = table.goals.pop(lowest_bit(goals_of(table, colour_of(door))))
        table.goals.insert(table.door_count, colour)
        table.goals_met >>= 1


@inlined
def cost(table: Table, spell: int) -> int:
    """How many discarded cards a spell takes, at the level in play."""
    return HARD_COSTS[spell] if table.rules.book == HARD else COSTS[spell]


@inlined
def discard_count(table: Table) -> int:
    """The size of the discard pile, which is what pays for spells."""
    return row_sum(table.discards)
