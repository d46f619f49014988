"""A drawn Nightmare: the ways out of it, and else its penalty."""

from sim.compiler import inlined
from sim.game import penalties, zones
from sim.game.expansions import book, incubus, oniverse, towers
from sim.game.state import LiveGame


@inlined
def resolve_drawn(game: LiveGame) -> None:
    """Offer each way out of the drawn Nightmare; failing those, have it paid for."""
    if book.offer_punishment(game) or oniverse.offer_mirror(game) or incubus.offer_devouring(game):
        return
    penalties.pay(game)
    if not towers.offer_collapse(game):
        zones.discard_drawn(game.table)
