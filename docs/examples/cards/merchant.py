"""A card with a cost."""

from sim.cards import DECK, DISCARDS, HAND, Effect, dream
from sim.policy import KEYS, SUNS


@dream(copies=3)
def merchant(effect: Effect) -> None:
    """You may discard two Suns, to take a Key from the deck."""
    if effect.count(HAND, SUNS) >= 2 and effect.offer("pay two Suns for a Key"):
        effect.move(HAND, DISCARDS, SUNS)
        effect.move(HAND, DISCARDS, SUNS)
        effect.move(DECK, HAND, KEYS)
