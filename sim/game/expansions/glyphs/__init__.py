"""The Glyphs are a fourth symbol, and come with one more Door of each colour."""

from sim.game.base import PUT_UNDER
from sim.game.cards import COLOUR_NAMES, COLOURS, DOOR, GLYPH, GLYPHS, card_of
from sim.game.modules import PRINTED, Kind, Module

__all__ = ["GLYPHS", "INCANTATION", "INCANTATION_DUE"]

MODULE = Module("glyphs")
MODULE.setting("glyphs", False, "The Glyphs")
MODULE.preset("glyphs", PRINTED, "A fourth symbol, Incantations and twelve Doors", glyphs=True)

for _colour in COLOURS:
    MODULE.card(f"{COLOUR_NAMES[_colour]} glyph", Kind.HELD, 2, card_of(_colour, GLYPH))
    MODULE.copies[card_of(_colour, DOOR)] = 1

INCANTATION_DUE = MODULE.pending("incantation")
INCANTATION = MODULE.decision(
    "incantation",
    "incantation",
    "which Door to take in the Incantation",
    "picks the {} in the Incantation",
    sentences={"pass": "takes no Door in the Incantation"},
    from_seen=True,
    takes_yes=True,
    asked="A Glyph is discarded",
    choice="A Door in `seen`, or `PASS`",
    has_after=True,
)
MODULE.also_asks = (PUT_UNDER,)
