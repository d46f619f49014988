"""Counts the run from the Labyrinth itself, where Crossroads or a Hammer Bird can change it."""

from sim.compiler import compiled, expansion, inlined
from sim.game.cards import CROSSROADS, NO_COLOUR, WILD, colour_of
from sim.game.table import HARD, Table

WORD_BITS = 32


@expansion
def recount(table: Table) -> None:
    """Work out the run afresh, under rules where it cannot be kept card by card."""
    if table.rules.crossroads or table.rules.oniverse:
        _count(table)


@compiled
def _count(table: Table) -> None:
    """The run is the longest unused ending of one colour with at most one Crossroad."""
    cards = table.labyrinth
    run, colour, has_wild = 0, NO_COLOUR, False
    while run < min(len(cards), table.rules.series_length):
        place = len(cards) - 1 - run
        its_colour = colour_of(cards.items[place])
        clashes = has_wild if its_colour == WILD else colour not in (NO_COLOUR, its_colour)
        if clashes or _is_in_series(table, place):
            break
        has_wild |= its_colour == WILD
        colour = colour if its_colour == WILD else its_colour
        run += 1
    if table.rules.crossroads == HARD and run and colour_of(cards.items[len(cards) - run]) == WILD:
        run -= 1  # the Crossroad took the colour of the card before it
    table.run = run
    table.run_colour = WILD if run and colour == NO_COLOUR else colour


@inlined
def _is_in_series(table: Table, place: int) -> bool:
    """Whether the card at a place in the Labyrinth has already counted towards a series."""
    return table.side._in_series[place // WORD_BITS] >> place % WORD_BITS & 1 != 0


@expansion
def mark_series(table: Table, is_series: bool) -> None:
    """If the run has just made a series, keep its cards from counting again."""
    if is_series:
        for place in range(len(table.labyrinth) - table.run, len(table.labyrinth)):
            table.side._in_series[place // WORD_BITS] |= 1 << place % WORD_BITS


@inlined
def take_last(table: Table) -> int:
    """Remove the Labyrinth's last card and return it. The run must then be recounted."""
    place = len(table.labyrinth) - 1
    table.side._in_series[place // WORD_BITS] &= ~(1 << place % WORD_BITS)
    return table.labyrinth.pop(place)


@expansion
def barred_crossroads(table: Table) -> int:
    """In the hard variant a Crossroad can only be the second card of a series."""
    return CROSSROADS if table.rules.crossroads == HARD and table.run != 1 else 0
