"""Lets a test see and overrule each decision of an uninterrupted game."""

from sim.compiler import address_of, call
from sim.game import setup
from sim.game.batch import DECK_STREAM
from sim.game.decisions import PLAY_CARD
from sim.game.rng import branch
from sim.game.state import AT_ACTION, AT_REFILL
from sim.runner.player import Player
from sim.runner.positions import Start
from sim.runner.wiring import callback


class StopWatching(KeyboardInterrupt):
    """Raised by a watcher that has seen enough. A player lets an interrupt through."""


class Watched:
    """Wiring that gives a watcher each view with the policy's option, for the option to take."""

    def __init__(self, wiring, watcher):
        self._wiring, self._watcher, self.last_asked = wiring, watcher, wiring.last_asked

    def batch(self, connections):
        batch = self._wiring.batch(connections)
        for number in self._wiring.policies:
            slot = batch.game.slots[number]

            def choose(view, chooser=slot.chooser, slot=slot):
                return self._watcher(view, call(chooser, address_of(view), address_of(slot)))

            slot.chooser = callback(choose, connections)
        return batch


def watched(player, watcher):
    twin = object.__new__(Player)
    vars(twin).update(vars(player), wiring=Watched(player.wiring, watcher))
    return twin


def start_from(table, stock=None, seed=0, reserve=()):
    """At the action if `play` is open, or else at the refill. A `stock` is listed top first."""
    state = setup.new_state(table, AT_ACTION if table.decision == PLAY_CARD else AT_REFILL)
    state.reserve[: len(reserve)] = reserve
    return Start(state) if stock is None else stacked(Start(state), stock, seed)


def stacked(start, stock, seed):
    start.state.stock.cards[: len(stock)] = stock[::-1]
    start.state.is_dealt, start.state.rng._state = True, branch(branch(seed, 0), DECK_STREAM)
    return start
