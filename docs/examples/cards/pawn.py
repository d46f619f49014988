"""A counter."""

from sim.cards import CARD_DISCARDED, LABYRINTH, Effect, when


@when(CARD_DISCARDED)
def pawn(effect: Effect, head_start: int = 3) -> None:
    """It moves along the Labyrinth at each discard. If it passes the last card, you lose."""
    effect.add(1)
    if effect.counter - head_start > effect.count(LABYRINTH):
        effect.lose()
