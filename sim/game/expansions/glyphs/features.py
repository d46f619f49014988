"""The network's features for the Glyphs."""

from sim.compiler import Row, handles
from sim.game.box import Table
from sim.game.cards import (
    COLOURS,
    GLYPH,
    card_of,
)
from sim.game.features.base import (
    describe_module,
    own_need,
)
from sim.game.features.blocks import Features, block

FOUR = len(COLOURS)

GLYPHS = block("glyphs", 4, 3, 3, 2)  # need; held; in the deck; whether a Glyph may be played


@handles(describe_module, "glyphs", "_has_new_symbol")
def _describe_glyphs(table: Table, hand: Row, features: Features) -> None:
    may_play = 1 * (table.last_symbol != GLYPH)
    for colour in range(FOUR):
        glyph, needed = card_of(colour, GLYPH), own_need(table, colour)
        features.groups[colour].add(GLYPHS, (needed, hand[glyph], table.deck[glyph], may_play))
