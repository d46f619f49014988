"""The network's features for the Premonitions and the Happy Dreams."""

from sim.compiler import Row
from sim.game.box import Table
from sim.game.cards import (
    COLOURS,
    is_in,
)
from sim.game.expansions.premonitions import (
    A_PAIR,
    EVERY_COLOUR,
    FIVE_DOORS,
    HAPPY_DREAM,
    MODULE,
    THREE_DOORS,
)
from sim.game.features.base import (
    describe_module,
)
from sim.game.features.blocks import WHOLE, Features, block

FOUR = len(COLOURS)

# A colour's own Premonition; its Doors; whether a pair, and every colour, is face up.
PREMONITIONS_OF_COLOUR = block("premonitions_of_colour", FOUR + 1, 3, 2, 2)
PREMONITION = block("premonition", FOUR, 6)  # and how many Doors would bring it about
HAPPY_DREAMS = block("happy_dreams", 9, 6)  # still to come; hidden Premonitions


@MODULE.at(describe_module)
def _describe_premonitions(table: Table, hand: Row, features: Features) -> None:
    face_up, whole = table.premonitions, features.groups[WHOLE]
    pair, every = 1 * is_in(A_PAIR, face_up), 1 * is_in(EVERY_COLOUR, face_up)
    most = colours_missing = 0
    for colour in range(FOUR):
        held = table._doors_gained(colour)
        most, colours_missing = max(most, held), colours_missing + (held == 0)
        own = colour + 1 if is_in(colour, face_up) else 0
        features.groups[colour].add(PREMONITIONS_OF_COLOUR, (own, held, pair, every))
    doors_away = 2 - most, 3 - table.door_count, colours_missing, 5 - table.door_count
    for premonition in (A_PAIR, THREE_DOORS, EVERY_COLOUR, FIVE_DOORS):
        if is_in(premonition, face_up):
            number = premonition - A_PAIR
            whole.add(PREMONITION, (number, max(doors_away[number], 0)))
    happy = table.deck[HAPPY_DREAM] + table.limbo[HAPPY_DREAM]
    whole.add(HAPPY_DREAMS, (happy, table.premonitions_hidden))
