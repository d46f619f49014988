"""A drawn Nightmare: the ways out of it, and else its penalty."""

from sim.game import penalties, zones
from sim.game.expansions import book, incubus, oniverse, towers
from sim.game.state import Game
from sim.native import inlined


@inlined
def resolve_drawn(game: Game) -> None:
    """Offer each way out of the drawn Nightmare; failing those, have it paid for."""
    if book.offer_punishment(game) or oniverse.offer_mirror(game) or incubus.offer_devouring(game):
        return
    penalties.pay(game)
    if not towers.offer_collapse(game):
        zones.discard_drawn(game.table)
