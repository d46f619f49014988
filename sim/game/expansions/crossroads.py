"""Crossroads and Dead Ends. How a Crossroad joins a series is in `pieces/runs.py`."""

from sim.compiler import compiled
from sim.game import hand, moves
from sim.game.asking import ask
from sim.game.cards import ACCEPT, PASS, bit
from sim.game.decisions import ESCAPE
from sim.game.state import LiveGame


@compiled
def offer_escape(game: LiveGame) -> bool:
    """Offer a fresh hand in place of the action, and say whether it was taken."""
    can_act = moves.usable(game.table) != 0
    if ask(game, ESCAPE, bit(ACCEPT) | can_act << PASS) == PASS:
        return False
    hand.replace(game)
    return True
