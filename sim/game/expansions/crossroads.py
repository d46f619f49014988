"""Crossroads and Dead Ends. How a Crossroad joins a series is in `runs.py`."""

from sim.game import hand, moves
from sim.game.asking import ask
from sim.game.cards import ACCEPT, CROSSROADS, PASS, bit
from sim.game.decisions import ESCAPE
from sim.game.state import Game
from sim.game.table import HARD, Table
from sim.native import compiled, expansion


@expansion
def barred(table: Table) -> int:
    """In the hard variant a Crossroad can only be the second card of a series."""
    return CROSSROADS if table.rules.crossroads == HARD and table.run != 1 else 0


@compiled
def offer_escape(game: Game) -> bool:
    if not game.table.rules.crossroads:
        return False
    can_act = moves.usable(game.table) != 0
    if ask(game, ESCAPE, bit(ACCEPT) | can_act << PASS) == PASS:
        return False
    hand.replace(game)
    return True
