"""A weak player plays some of the training games, so that the network can judge its choices.

Random mistakes are not enough. A player's are seldom as bad as they look to the network, and lead
again and again to the same kinds of position.
"""

from sim.compiler import Pointer, Record, call, inlined
from sim.game.box import SLOT_OF, Table
from sim.game.cards import bit
from sim.game.driver import Driver
from sim.game.state import NO_ANSWER


class WeakPlayer(Record):
    """Lends the policies in one driver's slots to another driver's game."""

    driver: Pointer[Driver]

    @inlined
    def choose(self, view: Table) -> int:
        """Return a set of the one option that it takes, or an empty set if it has no answer."""
        slot = self.driver.game.slots[SLOT_OF[view.decision]]
        if slot.search:  # it would ask the network itself
            return 0
        view._scratch = self.driver.scratch
        return bit(call(slot.chooser, view, slot) & NO_ANSWER) & view._options
