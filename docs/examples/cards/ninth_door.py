"""A goal."""

from sim.cards import CARD_PLAYED, Effect, when
from sim.policy import bit, colour, count


@when(CARD_PLAYED, goal=True)
def ninth_door(effect: Effect) -> None:
    """To win, you must also lay four different colours in a row."""
    laid, colours = effect.view.labyrinth, 0
    for place in range(max(len(laid) - 4, 0), len(laid)):
        colours |= bit(colour(laid[place]))
    if count(colours) == 4:
        effect.complete()
