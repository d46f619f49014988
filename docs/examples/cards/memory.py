"""Taking back a discard."""

from sim.cards import DISCARDS, HAND, Effect, held
from sim.policy import LOCATIONS


@held(copies=2)
def memory(effect: Effect) -> None:
    """Discard it as your action, to take a Location back from the discard pile."""
    effect.move(DISCARDS, HAND, LOCATIONS)
