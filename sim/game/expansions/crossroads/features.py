"""The network's features for the Crossroads and the Dead Ends."""

from sim.compiler import Row, handles
from sim.game.box import Table
from sim.game.cards import (
    KEY,
    MOON,
    SUN,
    WILD,
    card_of,
    colour_of,
)
from sim.game.expansions.crossroads import DEAD_END
from sim.game.features.base import (
    describe_module,
)
from sim.game.features.blocks import WHOLE, Features, block

WILD_HAND = block("wild_hand", 2, 3, 3, 2)  # hard; Suns, Moons and Keys
WILD_LEFT = block("wild_left", 4, 3, 2)
WILD_RUN = block("wild_run", 3, 4, 2)  # how far back a Crossroad lies in the run; the run; hard
DEAD_ENDS = block("dead_ends", 6, 17)  # held; still to come


@handles(describe_module, "crossroads", "_has_new_wilds")
def _describe_crossroads(table: Table, hand: Row, features: Features) -> None:
    whole = features.groups[WHOLE]
    sun, moon, key = card_of(WILD, SUN), card_of(WILD, MOON), card_of(WILD, KEY)
    is_hard, cards, back = max(table.rules.crossroads - 1, 0), table.labyrinth, 0
    for place in range(1, table.run + 1):
        back += place * (colour_of(cards.items[len(cards) - place]) == WILD)
    whole.add(WILD_HAND, (is_hard, hand[sun], hand[moon], hand[key]))
    whole.add(WILD_LEFT, (table.deck[sun], table.deck[moon], table.deck[key]))
    whole.add(WILD_RUN, (back, table.run, is_hard))
    whole.add(DEAD_ENDS, (table.hand[DEAD_END], table.deck[DEAD_END] + table.limbo[DEAD_END]))
