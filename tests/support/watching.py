"""Lets a test see and overrule each decision of an uninterrupted game."""

from sim.compiler import call, callback
from sim.game import starts
from sim.game.base import PLAY_CARD
from sim.game.driver import DECK_STREAM
from sim.game.rng import branch
from sim.game.starts import Start
from sim.game.state import AT_ACTION, AT_REFILL, NO_ANSWER, PolicySlot
from sim.policy.view import View
from sim.runner.player import Player


class StopWatching(KeyboardInterrupt):
    """Raised by a watcher that has seen enough. A player lets an interrupt through."""


class Watched:
    """Wiring that gives a watcher each view with the policy's option, for the option to take."""

    def __init__(self, wiring, watcher):
        self._wiring, self._watcher, self.last_asked = wiring, watcher, wiring.last_asked
        self.batched = {}

    def driver(self, failures):
        driver = self._wiring.driver(failures)
        for number in self._wiring.policies:
            slot = driver.game.slots[number]

            def choose(shown, slot, chooser=slot.chooser):
                try:
                    return self._watcher(View.copy_of(shown), call(chooser, shown, slot))
                except BaseException as error:
                    failures.append(error)
                    return NO_ANSWER

            watcher = callback(choose, View, PolicySlot)
            watcher.replaced = dict(vars(driver))  # keeps a policy in Python alive
            slot.chooser = watcher
        return driver


def watched(player, watcher):
    twin = object.__new__(Player)
    vars(twin).update(vars(player), wiring=Watched(player.wiring, watcher))
    return twin


def start_from(table, stock=None, seed=0, reserve=()):
    """At the action if `play` is open, or else at the refill. A `stock` is listed top first."""
    state = starts.new_state(table, AT_ACTION if table.decision == PLAY_CARD else AT_REFILL)
    state.reserve[: len(reserve)] = reserve
    return Start(state) if stock is None else stacked(Start(state), stock, seed)


def stacked(start, stock, seed):
    start.state.stock.cards[: len(stock)] = stock[::-1]
    start.state.is_dealt, start.state.rng._state = True, branch(branch(seed, 0), DECK_STREAM)
    return start
