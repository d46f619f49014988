"""Keep Moons, throw Suns."""

from sim.policy import MOON, SUN, View, colour, symbol


def discard(view: View, card: int) -> float:
    """Score each card in hand. The highest score is thrown."""
    needed = view.doors_needed(colour(card))
    if symbol(card) == MOON:
        return -needed
    return (20 if symbol(card) == SUN else 10) - needed
