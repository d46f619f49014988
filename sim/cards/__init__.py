"""This package holds everything that a designer's own card may use. See docs/cards.md.

A card is a function that asks its `effect` for one thing after another. The names of the cards, and
the helpers for sets of them, are those of `sim.policy`.
"""

from sim.cards.declarations import dream, held
from sim.cards.effect import ANY, Effect
from sim.game.new_cards import BOTTOM, DECK, DISCARDS, GAINED, HAND, LIMBO, SEEN, TOP

__all__ = [
    "ANY",
    "BOTTOM",
    "DECK",
    "DISCARDS",
    "GAINED",
    "HAND",
    "LIMBO",
    "SEEN",
    "TOP",
    "Effect",
    "dream",
    "held",
]
