"""Crossroads are Locations of any colour, and Dead Ends clog the hand."""

from sim.game.cards import KEY, MOON, SUN, SYMBOL_NAMES, WILD, bit, card_of
from sim.game.modules import CORROBORATED, LEVELS, Kind, Module

__all__ = ["CROSSROADS", "DEAD_END", "ESCAPE"]

MODULE = Module("crossroads")
MODULE.setting("crossroads", "off", "Crossroads and Dead Ends", words=LEVELS)
MODULE.setting("dead_ends", 10, "Dead Ends in the deck", 0, 30)
MODULE.preset("crossroads", CORROBORATED, "Wild Locations, and Dead Ends", crossroads="on")
MODULE.preset(
    "crossroads-hard", CORROBORATED, "A Crossroad only as a series' second card", crossroads="hard"
)

CROSSROADS = sum(
    bit(MODULE.card(f"crossroad {SYMBOL_NAMES[symbol]}", Kind.HELD, copies, card_of(WILD, symbol)))
    for symbol, copies in ((SUN, 3), (MOON, 2), (KEY, 1))
)
DEAD_END = MODULE.card("dead end", Kind.STUCK, "dead_ends", family="dead end")

ESCAPE = MODULE.decision(
    "escape",
    "escape",
    "whether to escape, discarding the whole hand as your action",
    "escapes, discarding the whole hand",
    action="escape",
    is_last_resort=True,
    asked="Before `play`",
    choice="`ACCEPT` or `PASS`",
    has_after=True,
)
