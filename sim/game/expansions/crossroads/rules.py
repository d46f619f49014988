"""A player may escape to a fresh hand. How a Crossroad joins a series is in `shared.py`."""

from sim.compiler import compiled
from sim.errors import InputError
from sim.game import effects, lookahead, moments, moves
from sim.game.asking import ask
from sim.game.box import Table
from sim.game.cards import ACCEPT, PASS, bit
from sim.game.expansions.crossroads import CROSSROADS, ESCAPE, MODULE
from sim.game.rules import Rules
from sim.game.state import LiveGame
from sim.game.zones import HARD


@MODULE.check
def _check(rules: Rules) -> None:
    if rules["series_length"] < 2:
        raise InputError("a series of one Crossroad would have no colour; raise series_length")


@MODULE.at(moments.barred_plays)
def _barred_crossroads(table: Table) -> int:
    """In the hard variant a Crossroad can only be the second card of a series."""
    return CROSSROADS if table.rules.crossroads == HARD and table.run != 1 else 0


@MODULE.at(moments.other_action)
@compiled
def _offer_escape(game: LiveGame) -> bool:
    can_act = moves.usable(game.table) != 0
    if ask(game, ESCAPE, bit(ACCEPT) | can_act << PASS) == PASS:
        return False
    effects.replace_hand(game)
    return True


@MODULE.at(moments.look_past)
def _look_past(table: Table, decision: int, choice: int) -> bool:
    if decision == ESCAPE and choice != PASS:
        lookahead.lose_hand(table)
    return decision == ESCAPE
