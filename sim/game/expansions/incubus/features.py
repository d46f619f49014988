"""The network's features for the Incubus."""

from sim.compiler import Row
from sim.game.box import Table
from sim.game.expansions.incubus import MODULE
from sim.game.features.base import (
    describe_module,
)
from sim.game.features.blocks import WHOLE, Features, block

INCUBUS = block("incubus", 3, 2)  # its level; ready


@MODULE.at(describe_module)
def _describe_incubus(table: Table, hand: Row, features: Features) -> None:
    if table.rules.incubus > 1 or table.incubus_ready:  # once spent for good, it leaves a base game
        features.groups[WHOLE].add(INCUBUS, (table.rules.incubus - 1, 1 * table.incubus_ready))
