"""The network's features for the Oniverse Door and the Denizens."""

from sim.compiler import Row
from sim.game import moments
from sim.game.box import Table
from sim.game.cards import (
    WILD,
    is_in,
    symbol_of,
)
from sim.game.expansions.oniverse import (
    ARCHITECT,
    DENIZENS,
    KINDS_OF_DENIZEN,
    MODULE,
    ONIVERSE_DOOR,
)
from sim.game.features.base import (
    describe_known_card,
    describe_module,
)
from sim.game.features.blocks import WHOLE, Features, block

ONIVERSE = block("oniverse", 3, 17)  # its Door held, in the deck or elsewhere; Denizens to come
RALLIED = block("rallied", 2, KINDS_OF_DENIZEN, 2)  # the partner's, or the player's
STORED = block("stored", 2, 7)


@MODULE.at(describe_module)
def _describe_oniverse(table: Table, hand: Row, features: Features) -> None:
    whole = features.groups[WHOLE]
    is_held = table._doors_gained(WILD) > 0
    whole.add(
        ONIVERSE, (0 if is_held else 2 - table.deck[ONIVERSE_DOOR], moments.dealt_cards_left(table))
    )
    for is_own in range(1 - table.rules.coop, 2):
        side = table.side if is_own else table.partner.side
        for kind in range(KINDS_OF_DENIZEN):
            if side.denizens[kind]:
                whole.add(RALLIED, (is_own, kind, side.denizens[kind] - 1))
        for card in side.stored:
            whole.add(STORED, (is_own, symbol_of(card)))


KNOWN_DENIZEN = block("known_denizen", KINDS_OF_DENIZEN)


@MODULE.at(describe_known_card)
def _describe_known_denizen(table: Table, card: int, depth: int, features: Features) -> None:
    if is_in(card, DENIZENS):
        features.groups[WHOLE].add(KNOWN_DENIZEN, (card - ARCHITECT,))
