"""What the network and the coach need to know of the Dreamcatchers."""

from sim.compiler import Row
from sim.game import moments
from sim.game.box import Table
from sim.game.expansions.dreamcatchers import FREE_CATCHER, MODULE
from sim.game.expansions.premonitions import HAPPY_DREAM


@MODULE.at(moments.defers)
def _defers_after_fetch(table: Table) -> bool:
    return table.decision == FREE_CATCHER and table.drawn == HAPPY_DREAM


@MODULE.at(moments.goal_steps)
def _dreams_to_catch(table: Table) -> int:
    return table.rules.lost_dreams


@MODULE.at(moments.goal_steps_done)
def _dreams_caught(table: Table) -> int:
    return table.rules.lost_dreams - table.dreams_missing


@MODULE.at(moments.list_cards_aside)
def _list_caught(table: Table, rows: list[Row]) -> None:
    rows += (table.catchers[number].cards for number in range(table.catchers_left))
