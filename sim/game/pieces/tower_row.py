"""Which Towers may stand side by side, and when their row is finished."""

from sim.compiler import compiled, each, expansion, inlined
from sim.game.cards import COLOURS, TOWERS, bit, colour_of, is_in
from sim.game.decisions import LEFT, RIGHT
from sim.game.table import Table

NONE, SUN, MOON, BOTH = range(4)  # an edge's symbols, as bits
# The left and right edges of the Towers numbered 3, 4 and 5.
EDGES = (
    ((BOTH, MOON), (SUN, MOON), (NONE, MOON)),  # red
    ((MOON, BOTH), (MOON, MOON), (MOON, NONE)),  # blue
    ((SUN, BOTH), (SUN, SUN), (SUN, NONE)),  # green
    ((BOTH, SUN), (MOON, SUN), (NONE, SUN)),  # brown
)
_EDGES_OF = dict(zip(each(TOWERS), (edges for colour in EDGES for edges in colour), strict=True))
# For each side and each symbol: the set of Towers that show it there.
LEFT_SUNS, LEFT_MOONS, RIGHT_SUNS, RIGHT_MOONS = (
    sum(bit(tower) for tower, edges in _EDGES_OF.items() if edges[side] & symbol)
    for side in (LEFT, RIGHT)
    for symbol in (SUN, MOON)
)
EVERY_COLOUR = bit(len(COLOURS)) - 1


@inlined
def neighbours(tower: int, side: int) -> int:
    """The set of Towers that may stand on one side of a Tower."""
    if side == RIGHT:
        clashing = LEFT_SUNS * (RIGHT_SUNS >> tower & 1) | LEFT_MOONS * (RIGHT_MOONS >> tower & 1)
    else:
        clashing = RIGHT_SUNS * (LEFT_SUNS >> tower & 1) | RIGHT_MOONS * (LEFT_MOONS >> tower & 1)
    return TOWERS & ~clashing


@inlined
def fitting(table: Table, side: int) -> int:
    """The set of Towers that may join one end of the row. The first Tower has just one place."""
    row = table.towers
    if not len(row):
        return TOWERS * (side == RIGHT)
    return neighbours(row.items[0 if side == LEFT else len(row) - 1], side)


@compiled
def sides(table: Table, tower: int) -> int:
    """The ends of the row where a Tower fits."""
    on_left, on_right = is_in(tower, fitting(table, LEFT)), is_in(tower, fitting(table, RIGHT))
    return on_left << LEFT | on_right << RIGHT


@compiled
def has_full_set(table: Table) -> bool:
    """Whether four adjacent Towers have four colours."""
    for first in range(len(table.towers) - len(COLOURS) + 1):
        colours = 0
        for place in range(first, first + len(COLOURS)):
            colours |= bit(colour_of(table.towers.items[place]))
        if colours == EVERY_COLOUR:
            return True
    return False


@expansion
def are_unfinished(table: Table) -> bool:
    """Whether the Towers are in play and still stand in the way of a win."""
    return table.rules.towers > 0 and not has_full_set(table)
