"""The network's features for the row of Towers, and the Towers that could join it."""

from sim.compiler import Row, compiled, count_bits, each, inlined
from sim.game import zones
from sim.game.box import Table
from sim.game.cards import (
    COLOURS,
    NIGHTMARE,
    colour_of,
    is_in,
    of_colour,
)
from sim.game.expansions.towers import (
    LEFT,
    LEFT_MOONS,
    LEFT_SUNS,
    MODULE,
    RIGHT,
    RIGHT_MOONS,
    RIGHT_SUNS,
    TOWERS,
    neighbours,
)
from sim.game.features.base import (
    KNOWN_DEPTH,
    describe_known_card,
    describe_module,
)
from sim.game.features.blocks import WHOLE, Features, block

FOUR = len(COLOURS)

# Whether a colour is missing; none held, one, or one that fits; those to come; those that fit.
TOWERS_OF_COLOUR = block("towers_of_colour", 2, 3, 4, 4)
TOWER_ROW = block("tower_row", FOUR + 1, 3, 4, 2)  # best stretch; what the hand adds; others; hard
TOWER_EDGES = block("tower_edges", FOUR, 4, 4)
TOWER_AT_STAKE = block("tower_at_stake", FOUR + 1)
TOWER_PACE = block("tower_pace", FOUR + 1, 8, 12)  # Nightmares left; cards left
TOWERS_HELD = block("towers_held", FOUR + 1, 4, 3)  # all of them; those of a missing colour
KNOWN_TOWER = block("known_tower", KNOWN_DEPTH + 1, 3)  # of no use; of a missing colour; it fits


@compiled
def best_stretch(table: Table) -> tuple[int, int, int, int]:
    """Find the longest stretch of different colours at an end of the row of Towers.

    Return its length, the Towers of the other colours, and those that fit on its left and right.
    """
    row, best = table.towers, (0, TOWERS, TOWERS, TOWERS)
    if table.has_tower_set:
        return FOUR, 0, 0, 0
    if not len(row):
        return best
    for side in range(2):
        length, others = 0, TOWERS
        while length < len(row):
            tower = row.items[length if side == LEFT else len(row) - 1 - length]
            if not is_in(tower, others):
                break
            length, others = length + 1, others & ~of_colour(colour_of(tower))
        left = neighbours(row.items[0], LEFT) & others
        right = neighbours(row.items[len(row) - 1], RIGHT) & others
        if length > best[0]:
            if length < len(row):  # so it can grow at its own end alone
                left, right = (left, 0) if side == LEFT else (0, right)
            best = length, others, left, right
    return best


@inlined
def _towers_to_add(held: int, left: int, right: int) -> int:
    """Count the Towers held that can lengthen the stretch one after another, up to two."""
    for tower in each(held & (left | right)):
        on_left = neighbours(tower, LEFT) | right if is_in(tower, left) else 0
        on_right = neighbours(tower, RIGHT) | left if is_in(tower, right) else 0
        if (on_left | on_right) & held & ~of_colour(colour_of(tower)):
            return 2
    return 1 * (held & (left | right) != 0)


@inlined
def _edge(tower: int, suns: int, moons: int) -> int:
    return is_in(tower, suns) + 2 * is_in(tower, moons)


@MODULE.at(describe_module)
def _describe_towers(table: Table, hand: Row, features: Features) -> None:
    length, others, left, right = best_stretch(table)
    held, to_come = zones.kinds_in(hand) & TOWERS, zones.kinds_in(table.deck) & TOWERS
    whole, fitting, row = features.groups[WHOLE], left | right, table.towers
    for colour in range(FOUR):
        its = of_colour(colour)
        in_hand = (held & its != 0) + (held & its & fitting != 0)
        counts = count_bits(to_come & its), count_bits(to_come & its & fitting)
        is_missing = 1 * (others & its != 0)
        features.groups[colour].add(TOWERS_OF_COLOUR, (is_missing, in_hand, counts[0], counts[1]))
    is_hard = table.rules.towers - 1
    more = _towers_to_add(held & others, left, right)
    whole.add(TOWER_ROW, (length, more, len(row) - length, is_hard))
    whole.add(TOWER_PACE, (length, table.deck[NIGHTMARE], table.deck_size >> 3))
    whole.add(TOWERS_HELD, (length, count_bits(held), count_bits(held & others)))
    if 0 < length < FOUR:
        on_left = _edge(row.items[0], LEFT_SUNS, LEFT_MOONS)
        on_right = _edge(row.items[len(row) - 1], RIGHT_SUNS, RIGHT_MOONS)
        whole.add(TOWER_EDGES, (length, on_left, on_right))
    if table.drawn == NIGHTMARE and length and (is_hard or length < FOUR):
        whole.add(TOWER_AT_STAKE, (length,))


@MODULE.at(describe_known_card)
def _describe_known_tower(table: Table, card: int, depth: int, features: Features) -> None:
    if is_in(card, TOWERS):
        _, others, left, right = best_stretch(table)
        use = is_in(card, others) + is_in(card, left | right)
        features.groups[colour_of(card)].add(KNOWN_TOWER, (depth, use))
