"""The network's features for the known bottom of the deck."""

from sim.compiler import Row, handles
from sim.game.box import Table, family
from sim.game.cards import (
    COLOURS,
    DOOR,
    KEY,
    NIGHTMARE,
    colour_of,
    is_in,
    symbol_of,
)
from sim.game.features.base import (
    describe_module,
)
from sim.game.features.blocks import WHOLE, Features, block

FOUR = len(COLOURS)
LOST_DREAMS, HAPPY_DREAMS = family("lost dream"), family("happy dream")

DOORS_BELOW = block("doors_below", 3)
BOTTOM = block("bottom", 8, 4, 3)  # cards; the Nightmares and Keys among them
DREAMS_BELOW = block("dreams_below", 3, 3)  # Lost Dreams and Happy Dreams


@handles(describe_module, "_has_modules")
def _describe_bottom(table: Table, hand: Row, features: Features) -> None:
    if not len(table.bottom):
        return
    nightmares = keys = doors = lost = happy = 0
    for card in table.bottom:
        nightmares, keys = nightmares + (card == NIGHTMARE), keys + (symbol_of(card) == KEY)
        doors += (symbol_of(card) == DOOR) << 8 * colour_of(card)
        lost, happy = lost + is_in(card, LOST_DREAMS), happy + is_in(card, HAPPY_DREAMS)
    if lost + happy:
        features.groups[WHOLE].add(DREAMS_BELOW, (lost, happy))
    features.groups[WHOLE].add(BOTTOM, (len(table.bottom) // 4, nightmares, keys))
    for colour in range(FOUR):
        if doors >> 8 * colour & 255:
            features.groups[colour].add(DOORS_BELOW, (doors >> 8 * colour & 255,))
