"""The Towers: a second row to build, which Nightmares knock down."""

from sim.game import moves
from sim.game.asking import ask
from sim.game.cards import COLOURS, PASS, TOWERS, bit, colour, tower_number
from sim.game.decisions import BUILD_TOWER, COLLAPSE, LEFT, RIGHT, TOWER_SIDE
from sim.game.expansions import copies, looks
from sim.game.state import Game, end_if_won
from sim.game.table import HARD, Table
from sim.native import compiled, each, expansion, inlined

NONE, SUN, MOON, BOTH = range(4)  # an edge's symbols, as bits

# The left and right edges of the Towers numbered 3, 4 and 5.
EDGES = (
    ((BOTH, MOON), (SUN, MOON), (NONE, MOON)),  # red
    ((MOON, BOTH), (MOON, MOON), (MOON, NONE)),  # blue
    ((SUN, BOTH), (SUN, SUN), (SUN, NONE)),  # green
    ((BOTH, SUN), (MOON, SUN), (NONE, SUN)),  # brown
)
_EDGES_OF = dict(zip(each(TOWERS), (edges for shade in EDGES for edges in shade), strict=True))
# For each side and each symbol: the set of Towers that show it there.
LEFT_SUNS, LEFT_MOONS, RIGHT_SUNS, RIGHT_MOONS = (
    sum(bit(tower) for tower, edges in _EDGES_OF.items() if edges[side] & mark)
    for side in (LEFT, RIGHT)
    for mark in (SUN, MOON)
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


@compiled
def sides(table: Table, tower: int) -> int:
    """The ends of the row where a Tower fits. The first Tower has just one place."""
    row = table.towers
    if not len(row):
        return bit(RIGHT)
    on_left = neighbours(row.items[0], LEFT) >> tower & 1
    on_right = neighbours(row.items[len(row) - 1], RIGHT) >> tower & 1
    return on_left << LEFT | on_right << RIGHT


@compiled
def has_full_set(table: Table) -> bool:
    for first in range(len(table.towers) - len(COLOURS) + 1):
        colours = 0
        for place in range(first, first + len(COLOURS)):
            colours |= bit(colour(table.towers.items[place]))
        if colours == EVERY_COLOUR:
            return True
    return False


@expansion
def are_unfinished(table: Table) -> bool:
    return table.rules.towers > 0 and not has_full_set(table)


@compiled
def place(table: Table, tower: int, side: int) -> None:
    table.towers.insert(0 if side == LEFT else len(table.towers), tower)
    moves.check_win(table)


@compiled
def offer_building(game: Game) -> bool:
    table, buildable = game.table, 0
    for tower in each(moves.usable(table) & TOWERS):
        buildable |= (sides(table, tower) != 0) << tower
    tower = ask(game, BUILD_TOWER, buildable | bit(PASS)) if buildable else PASS
    if tower == PASS:
        return False
    copies.choose(game, tower)
    moves.take_from_hand(table, tower)
    table.subject = tower
    place(table, tower, ask(game, TOWER_SIDE, sides(table, tower)))
    end_if_won(game)
    return True


@compiled
def look_out(game: Game, tower: int) -> None:
    """A discarded Tower shows as many cards as its number."""
    if game.table.deck_size:
        looks.at_top(game, tower_number(tower))
        looks.put_on_top(game)


@inlined
def _removable(table: Table) -> int:
    row, removable = table.towers, 0
    for index in range(len(row)):
        is_outer = index in (0, len(row) - 1)
        if is_outer or neighbours(row.items[index - 1], RIGHT) & bit(row.items[index + 1]):
            removable |= bit(row.items[index])
    return removable


@compiled
def collapse(table: Table, tower: int) -> None:
    """Lose a Tower, or with PASS keep them all and have the Nightmare come again."""
    if tower == PASS:
        moves.send_to_limbo(table, moves.take_drawn(table))
        return
    moves.discard_drawn(table)
    table.discards[table.towers.pop(table.towers.index(tower))] += 1
    moves.check_win(table)  # its neighbours may now make a set


@expansion
def take_their_toll(game: Game) -> bool:
    """After a penalty. True if this has disposed of the Nightmare."""
    table = game.table
    if not len(table.towers) or (table.rules.towers != HARD and has_full_set(table)):
        return False
    collapse(table, ask(game, COLLAPSE, _removable(table) | bit(PASS)))
    end_if_won(game)
    return True
