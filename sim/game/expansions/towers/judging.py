"""What training and the coach need to know of the Towers' goal."""

from sim.compiler import each
from sim.game import moments
from sim.game.box import Table
from sim.game.cards import COLOURS, colour_of
from sim.game.expansions.towers import MODULE, TOWERS
from sim.game.expansions.towers.features import best_stretch


@MODULE.at(moments.goal_steps)
def _towers_to_build(table: Table) -> int:
    return len(COLOURS)


@MODULE.at(moments.goal_steps_done)
def _towers_in_a_row(table: Table) -> int:
    return best_stretch(table)[0]


@MODULE.at(moments.actions_owed)
def _colours_missing(table: Table, cards: bytes) -> int:
    missing = set(COLOURS) - {colour_of(tower) for tower in table.towers}
    to_be_had = {colour_of(tower) for tower in each(TOWERS) if cards[tower]}
    return len(missing) if missing <= to_be_had else moments.NEVER
