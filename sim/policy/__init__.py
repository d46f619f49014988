"""Everything that a policy may use. See docs/policies.md.

A policy is a function that scores one legal choice; the engine takes the highest score.
"""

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
    colour,
    is_in,
    is_location,
    name,
    symbol,
)
from sim.game.decisions import EXPANSION_SLOTS
from sim.game.rng import Rng
from sim.game.rules import Rules
from sim.game.table import NEW_HAND_DUE, PROPHECY_DUE, REVEAL_DUE
from sim.native import count_bits as count
from sim.native import each
from sim.network.model import Network
from sim.policy.declarations import Memory, Parameters, numbers, parameter, policy
from sim.policy.view import View

__all__ = [
    "BLUE",
    "BROWN",
    "COLOURS",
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
    "PASS",
    "PROPHECY_DUE",
    "RED",
    "REVEAL",
    "REVEAL_DUE",
    "SUN",
    "SUNS",
    "TOWER",
    "WILD",
    "Memory",
    "Network",
    "Parameters",
    "Rng",
    "Rules",
    "View",
    "bit",
    "card_of",
    "colour",
    "count",
    "each",
    "is_in",
    "is_location",
    "name",
    "numbers",
    "parameter",
    "policy",
    "symbol",
]
