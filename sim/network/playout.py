"""A play-out has the network play on from a position, and rate its choices in the next turn.

That gives a better estimate than the network's own for a line that it would not have chosen.
"""

from functools import cache

from sim.compiler import BackPointer, Code, Pointer, Record, inlined, program
from sim.game.box import Table
from sim.game.driver import NO_LIMIT, Driver, new_driver
from sim.game.outcome import WON
from sim.game.state import NO_ANSWER, PolicySlot, Position
from sim.network.afterstates import new_afterstates
from sim.network.handle import TO_CHOOSE, Afterstates, Network, chance


class Playout(Record):
    """Copy a position into `fork` and add some answers, and then ask for `win_chance`."""

    network: Pointer[Network]
    driver: Pointer[Driver]
    afterstates: Pointer[Afterstates]
    fork: Position
    last_turn: int  # it stops once it has rated a later one

    @inlined
    def win_chance(self, turns: int = 1) -> float:
        """Return the chance of winning so many turns after the fork's, or the game's result."""
        self.last_turn = self.fork.start.table.turn + turns - 1
        ending = self.driver.resume(self.fork, NO_LIMIT)
        return chance(self.afterstates.top_value) if ending < WON else 1.0 * (ending == WON)


class PlayoutSlot(PolicySlot):
    """This is a slot of a play-out's game."""

    params: BackPointer[Playout]


def new_playout(network: Network, expanded: bool) -> Playout:
    """Return room for play-outs of base games, or of all others."""
    playout, driver = Playout.new(), new_driver(expanded)
    playout.network, playout.driver = network, driver
    playout.afterstates = new_afterstates(driver.game, expanded)
    playout.afterstates.rounds = 1  # its own luck outweighs what more would gain
    driver.keep_position(True)
    for slot in driver.game.slots:
        slot.chooser, slot.params = _chooser(), playout
    return playout


@cache
def _chooser() -> Code:
    return program("the play-outs", _choose, True)


@inlined
def _choose(view: Table, slot: PlayoutSlot) -> int:
    """Make the best choice, but stop the game once a turn after the last has been rated."""
    playout = slot.params
    found = playout.afterstates
    found.rate(playout.network, found.game.position, view, TO_CHOOSE)
    is_later = view.turn > playout.last_turn
    return NO_ANSWER if found.has_rated and is_later else found.best
