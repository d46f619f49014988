"""A play-out has the network play on from a position for a little, and rate what that comes to.

Foresight uses one to go through the known cards, and self-play to try a rival line for a turn.
"""

from functools import cache

from sim.compiler import BackPointer, Code, Pointer, Record, inlined, program
from sim.game import zones
from sim.game.box import Table
from sim.game.driver import NO_LIMIT, Driver, new_driver
from sim.game.outcome import WON
from sim.game.state import NO_ANSWER, PolicySlot, Position
from sim.network.afterstates import new_afterstates
from sim.network.handle import TO_CHOOSE, Afterstates, Network, chance

NO_VALUE = -1.0
ANY_CARDS = -1  # as the unseen ones, for a play-out that does not stop for them


class Playout(Record):
    """Copy a position into `fork` and add some answers, and then ask for one of its chances."""

    network: Pointer[Network]
    driver: Pointer[Driver]
    afterstates: Pointer[Afterstates]
    fork: Position
    unseen: int  # in the stock, if it is to stop once that changes
    latest: float  # the chance at its latest rated decision, in a later turn than the fork's

    @inlined
    def win_chance(self) -> float:
        """Return the chance of winning in the turn after the fork's, or the game's result."""
        self.unseen = ANY_CARDS
        ending = self.driver.resume(self.fork, NO_LIMIT)
        return self.latest if ending < WON else 1.0 * (ending == WON)

    @inlined
    def chance_after_known_cards(self, view: Table) -> float:
        """Play on while only the cards that a view knows are drawn, and return the chance then.

        The fork must have been dealt afresh. The chance is NO_VALUE if an unseen card shows, or
        the deck is shuffled, before the turn is over.
        """
        self.unseen = zones.unseen_count(view)
        self.latest = NO_VALUE
        ending = self.driver.resume(self.fork, NO_LIMIT)
        return 1.0 * (ending == WON) if ending >= WON and not self.has_met_luck() else self.latest

    @inlined
    def has_met_luck(self) -> bool:
        """Return whether the stock has been drawn from or shuffled into, since its fresh deal."""
        stock = self.driver.game.stock
        return stock.low != 0 or stock.high != self.unseen


class PlayoutSlot(PolicySlot):
    """A slot of a play-out's game."""

    params: BackPointer[Playout]


def new_playout(network: Network, expanded: bool) -> Playout:
    """Return room for play-outs of base games, or of all others."""
    playout, driver = Playout.new(), new_driver(expanded)
    playout.network, playout.driver = network, driver
    playout.afterstates = new_afterstates(driver.game, expanded)
    playout.afterstates.rounds = 1  # its own luck outweighs what more would gain
    driver.keep_position(True)
    for slot in driver.game.slots:
        slot.chooser, slot.params = _chooser(expanded), playout
    return playout


@cache
def _chooser(expanded: bool) -> Code:
    return program("the play-outs", _choose, expanded)


@inlined
def _choose(view: Table, slot: PlayoutSlot) -> int:
    """Make the best choice, or stop the game if the play-out has gone far enough."""
    playout = slot.params
    found = playout.afterstates
    if playout.unseen != ANY_CARDS and playout.has_met_luck():
        return NO_ANSWER
    found.rate(playout.network, found.game.position, view, TO_CHOOSE)
    if found.has_rated and view.turn > playout.fork.start.table.turn:
        playout.latest = chance(found.top_value)
        if playout.unseen == ANY_CARDS or not len(view.top):
            return NO_ANSWER
    return found.best
