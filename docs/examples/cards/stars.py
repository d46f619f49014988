"""Two new Locations."""

from sim.cards import Effect, location
from sim.policy import MOON


@location(copies=1)
def star(effect: Effect) -> None:
    """A fourth symbol."""


@location(copies=2, wild=True, symbol=MOON)
def eclipse(effect: Effect) -> None:
    """A Moon of any colour. Discard it as your action to make a Prophecy."""
    effect.prophecy()
