"""A new penalty."""

from sim.cards import DISCARDS, LABYRINTH, PENALTY, Effect, when


@when(PENALTY)
def cave_in(effect: Effect, cards: int = 2) -> None:
    """You may pay for a Nightmare with the last cards of the Labyrinth."""
    if effect.count(LABYRINTH) >= cards and effect.offer("pay with the Labyrinth"):
        for _ in range(cards):
            effect.move(LABYRINTH, DISCARDS)
