"""Everything that a designer's own cards and rules may use. See docs/cards.md.

Each is a function that asks its `effect` for one thing after another. The names of the cards, and
the helpers for sets of them, are those of `sim.policy`.
"""

from sim.cards.declarations import dream, held, location, when
from sim.cards.effect import ANY, Effect
from sim.game.new_cards import (
    ACTION,
    BOTTOM,
    CARD_DISCARDED,
    CARD_PLAYED,
    DECK,
    DISCARDS,
    DOOR_GAINED,
    GAINED,
    HAND,
    LABYRINTH,
    LIMBO,
    NIGHTMARE_DRAWN,
    PENALTY,
    PILE,
    SEEN,
    SET_UP,
    TOP,
    TURN_BEGINS,
    TURN_ENDS,
)

__all__ = [
    "ACTION",
    "ANY",
    "BOTTOM",
    "CARD_DISCARDED",
    "CARD_PLAYED",
    "DECK",
    "DISCARDS",
    "DOOR_GAINED",
    "GAINED",
    "HAND",
    "LABYRINTH",
    "LIMBO",
    "NIGHTMARE_DRAWN",
    "PENALTY",
    "PILE",
    "SEEN",
    "SET_UP",
    "TOP",
    "TURN_BEGINS",
    "TURN_ENDS",
    "Effect",
    "dream",
    "held",
    "location",
    "when",
]
