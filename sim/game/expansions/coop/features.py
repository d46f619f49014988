"""The network's features for the partner's cards and run, and the shared cards."""

from sim.compiler import Row
from sim.game import zones
from sim.game.box import Table
from sim.game.cards import (
    COLOURS,
    KEY,
    MOON,
    SUN,
    WILD,
    card_of,
    colour_of,
    symbol_of,
)
from sim.game.expansions.coop import MODULE
from sim.game.features.base import (
    KNOWN_DEPTH,
    RUN_STATES,
    describe_known_card,
    describe_module,
    need,
    own_need,
    run_state,
    symbols_held,
)
from sim.game.features.blocks import WHOLE, Features, block

FOUR = len(COLOURS)

PARTNERS_HAND = block("partners_hand", 3, 4, 3, 3)  # their need; Suns, Moons and Keys
PARTNERS_RUN = block("partners_run", 2, RUN_STATES, 4, 8)
SHARED = block("shared", 4, 3, 3, 3)  # who needs the colour; Suns, Moons and Keys
PARTNER = block("partner", 2, 7, 7, 3)  # open hands; Doors that each needs; the partner's Keys


@MODULE.at(describe_module)
def _describe_partner(table: Table, hand: Row, features: Features) -> None:
    partner, shared, rules = table.partner, table.shared, table.rules
    own_total = their_total = 0
    for colour in range(FOUR):
        sun, moon, key = card_of(colour, SUN), card_of(colour, MOON), card_of(colour, KEY)
        own, their = (
            own_need(table, colour),
            need(rules, partner.doors[colour], table.doors[colour]),
        )
        own_total, their_total = own_total + own, their_total + their
        suns, moons = partner.hand[sun] + shared[sun], partner.hand[moon] + shared[moon]
        keys, group = partner.hand[key] + shared[key], features.groups[colour]
        run = run_state(rules, partner.run, partner.run_colour, colour)
        group.add(PARTNERS_HAND, (their, suns, moons, keys))
        group.add(PARTNERS_RUN, (their, run, partner.last_symbol, symbols_held(suns, moons, keys)))
        group.add(SHARED, ((own > 0) + 2 * (their > 0), shared[sun], shared[moon], shared[key]))
    keys = zones.keys_in(partner.hand)
    features.groups[WHOLE].add(PARTNER, (1 * rules.open_hands, own_total, their_total, keys))


PARTNERS_KNOWN = block("partners_known", 2, KNOWN_DEPTH + 1, 6, 3)  # and empty places in the hand


@MODULE.at(describe_known_card)
def _describe_known_for_partner(table: Table, card: int, depth: int, features: Features) -> None:
    colour = colour_of(card)
    if colour < WILD:
        their = need(table.rules, table.partner.doors[colour], table.doors[colour])
        empty = max(table.rules.hand_size - table.cards_in_hand, 0)
        features.groups[colour].add(PARTNERS_KNOWN, (their, depth, symbol_of(card), empty))
