"""The network as a policy receives it. Its code is compiled once, and called by address."""

import math

from sim.compiler import Record, address_of, call, inlined, temporary
from sim.game.table import Table


class Limits(Record):
    """The counts under the rules that a first feature set was trained for."""

    suns: int
    moons: int
    keys: int
    doors: int
    nightmares: int
    locations: int


class Query(Record):
    """What the network is asked: to rate the table at an address, or else to make a walk."""

    table: int
    walk: int
    log_odds: float


new_query = temporary(Query)


class Network(Record):
    """A trained network, as a policy receives it."""

    _program: int  # an address, as are the next two
    _weights: int
    _integers: int  # the weights in whole numbers; 0 if it plays in floats
    _blocks: int
    _features: int
    _limits: Limits

    @inlined
    def log_odds(self, view: Table) -> float:
        """Of winning from a view that `view.after` gave. It ranks as `win_chance` does."""
        query = new_query()
        query.table, query.walk = address_of(view), 0
        call(self._program, address_of(self), address_of(query))
        return query.log_odds

    @inlined
    def win_chance(self, view: Table) -> float:
        """From 0 to 1, for a view that `view.after` gave."""
        return chance(self.log_odds(view))

    @inlined
    def _walk(self, walk: int) -> None:
        query = new_query()
        query.walk = walk
        call(self._program, address_of(self), address_of(query))


@inlined
def chance(log_odds: float) -> float:
    """The probability that some log-odds stand for."""
    return 1 / (1 + math.exp(-log_odds))
