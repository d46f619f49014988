"""Everything that a policy may use. See docs/policies.md.

A policy is a function that scores one legal choice; the engine takes the highest score.
"""

from sim.compiler import count_bits as count
from sim.compiler import each
from sim.compiler import lowest_bit as first
from sim.game.base import (
    DISCARD_CARD,
    OPEN_DOOR,
    PAY_NIGHTMARE,
    PLAY_CARD,
    PROPHECY_DISCARD,
    PROPHECY_ORDER,
)
from sim.game.box import BASE_SLOTS, EXPANSION_SLOTS
from sim.game.cards import (
    BLUE,
    BROWN,
    COLOURS,
    DOOR,
    DOORS,
    GLYPH,
    GREEN,
    KEY,
    KEYS,
    LOCATIONS,
    MOON,
    MOONS,
    NEW_HAND,
    NIGHTMARE,
    NO_CARD,
    NO_COLOUR,
    NO_SYMBOL,
    PASS,
    RED,
    REVEAL,
    SUN,
    SUNS,
    TOWER,
    WILD,
    bit,
    card_of,
    is_in,
    is_location,
    name,
    of_colour,
)
from sim.game.cards import colour_of as colour
from sim.game.cards import symbol_of as symbol
from sim.game.rng import Rng
from sim.game.rules import Rules
from sim.game.zones import NEW_HAND_DUE, PROPHECY_DUE, REVEAL_DUE
from sim.network.handle import Network
from sim.policy.declarations import Memory, Parameters, batched, numbers, parameter, picks, policy
from sim.policy.search import Deal, Ratings, Search
from sim.policy.view import View

__all__ = [
    "BASE_SLOTS",
    "BLUE",
    "BROWN",
    "COLOURS",
    "DISCARD_CARD",
    "DOOR",
    "DOORS",
    "EXPANSION_SLOTS",
    "GLYPH",
    "GREEN",
    "KEY",
    "KEYS",
    "LOCATIONS",
    "MOON",
    "MOONS",
    "NEW_HAND",
    "NEW_HAND_DUE",
    "NIGHTMARE",
    "NO_CARD",
    "NO_COLOUR",
    "NO_SYMBOL",
    "OPEN_DOOR",
    "PASS",
    "PAY_NIGHTMARE",
    "PLAY_CARD",
    "PROPHECY_DISCARD",
    "PROPHECY_DUE",
    "PROPHECY_ORDER",
    "RED",
    "REVEAL",
    "REVEAL_DUE",
    "SUN",
    "SUNS",
    "TOWER",
    "WILD",
    "Deal",
    "Memory",
    "Network",
    "Parameters",
    "Ratings",
    "Rng",
    "Rules",
    "Search",
    "View",
    "batched",
    "bit",
    "card_of",
    "colour",
    "count",
    "each",
    "first",
    "is_in",
    "is_location",
    "name",
    "numbers",
    "of_colour",
    "parameter",
    "picks",
    "policy",
    "symbol",
]
