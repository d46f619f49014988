"""Each of a designer's cards gets these features, whatever it does."""

from sim.compiler import Row
from sim.game import zones
from sim.game.box import Table
from sim.game.cards import (
    EVERY_NEW_CARD,
    NEW_CARDS,
    NIGHTMARE,
    WILD,
    bit,
    colour_of,
    is_in,
    symbol_of,
)
from sim.game.features.base import (
    KIND_OF,
    KNOWN_DEPTH,
    describe_known_card,
    describe_module,
    own_need,
)
from sim.game.features.blocks import WHOLE, Features, block
from sim.game.new_cards import MODULE
from sim.game.zones import NEW_HAND_DUE, NOTHING

KINDS = len(NEW_CARDS)

NEW_LEFT = block("new_card_left", KINDS, 9, 4)  # copies still to come; Keys held
NEW_PACE = block("new_card_pace", KINDS, 5, 9)  # copies still to come; cards left
NEW_HELD = block("new_card_held", KINDS, 3, 4)  # copies held; Nightmares left
NEW_BELOW = block("new_card_below", KINDS)
NEW_KNOWN = block("new_card_known", KINDS, KNOWN_DEPTH + 1, 4)  # depth; what will become of it
NEW_ACTING = block("new_card_acting", KINDS, 4, 9)  # its effects so far; its last choice
# The lowest cards of the deck, which a new card may fetch.
LOWEST = 5
LOWEST_KIND = block(
    "lowest_kind", LOWEST, max(KIND_OF) + 1, 2
)  # its height; its kind; whether Limbo is empty
LOWEST_OF_COLOUR = block("lowest_of_colour", 2, 2, 6, 2)  # need; not the lowest; symbol; of the run


@MODULE.at(describe_module)
def _describe_new_cards(table: Table, hand: Row, features: Features) -> None:
    whole = features.groups[WHOLE]
    for kind in range(KINDS):
        card = NEW_CARDS[kind]
        left = table.deck[card] + table.limbo[card]
        if left:
            whole.add(NEW_LEFT, (kind, left - 1, zones.keys_in(hand)))
            whole.add(NEW_PACE, (kind, left - 1, table.deck_size >> 3))
        if hand[card]:
            whole.add(NEW_HELD, (kind, hand[card] - 1, table.deck[NIGHTMARE] // 3))
        if table.acting == card:
            whole.add(NEW_ACTING, (kind, max(table._steps - 1, 0), table._last_choice))
    below = 0
    for card in table.bottom:
        below |= bit(card)
    for kind in range(KINDS * (below & EVERY_NEW_CARD != 0)):
        if is_in(NEW_CARDS[kind], below):
            whole.add(NEW_BELOW, (kind,))
    for height in range(min(len(table.bottom), LOWEST)):
        card = table.bottom.items[len(table.bottom) - 1 - height]
        whole.add(LOWEST_KIND, (height, KIND_OF[card], 1 * (table._in_limbo == 0)))
        colour = colour_of(card)
        if colour < WILD:
            is_running = 1 * (table.run > 0 and table.run_colour == colour)
            values = own_need(table, colour), height, symbol_of(card), is_running
            features.groups[colour].add(LOWEST_OF_COLOUR, values)


@MODULE.at(describe_known_card)
def _describe_known_new_card(table: Table, card: int, depth: int, features: Features) -> None:
    fate = table.pending if table.pending <= NEW_HAND_DUE else NOTHING
    for kind in range(KINDS * is_in(card, EVERY_NEW_CARD)):
        if NEW_CARDS[kind] == card:
            features.groups[WHOLE].add(NEW_KNOWN, (kind, depth, fate))
