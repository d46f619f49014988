"""A strategy's policies put into a driver's slots, compiled or as plain Python."""

import threading
from typing import Any, Literal, cast

import numpy as np

from sim.arrays.observer import observer
from sim.compiler import NULL, Code, Record, Row
from sim.game.box import SLOT_OF, SLOTS
from sim.game.driver import Driver, new_driver
from sim.game.rules import Rules
from sim.game.state import PolicySlot
from sim.network.afterstates import new_afterstates
from sim.network.foresight import foresight_program
from sim.network.handle import Afterstates
from sim.network.playout import Playout, new_playout
from sim.network.trials import Trials
from sim.plugins.chooser import compiled_chooser, python_chooser
from sim.plugins.definition import Policy
from sim.plugins.strategy import STAND_INS, BoundPolicy, Strategy
from sim.policy.search import MAX_DEALS, DealState, SearchState
from sim.policy.view import Scratch
from sim.runner.batches import BatchedPolicy

SLOT_NUMBERS = {slot: number for number, slot in enumerate((*SLOTS, *STAND_INS.values()))}
WORD_BYTES = 8
DEALS_BYTES = MAX_DEALS * DealState.size_in_bytes()

# What runs as plain Python. True is the user's own policies, or all if none is the user's. "all"
# leaves the installed policies that roll out compiled, or a search would take hours.
Interpret = bool | Literal["all", "roll-outs too"]

_thread = threading.local()


class Wiring:
    """A strategy's policies under one rule set. `depth` counts nested searches."""

    def __init__(
        self, strategy: Strategy, rules: Rules, interpret: Interpret, depth: int = 0
    ) -> None:
        self._rules, self._depth, in_play = rules, depth, strategy.in_play(rules)
        self._has_network = any(bound.networks for bound in in_play.values())
        self.policies = {SLOT_NUMBERS[slot]: bound for slot, bound in in_play.items()}
        self._roll_outs = {
            id(one): Wiring(one, rules, interpret, depth + 1) for one in strategy.roll_outs()
        }
        self._template, self._blank_memory = new_driver(rules.is_expanded), b""
        self._rating = threading.local()
        self._memory_offsets: dict[object, int] = {}
        self._shared: dict[object, Record] = {}  # parameters and networks
        choosers = _compile(in_play, _in_python(in_play, interpret, depth), rules.is_expanded)
        for name, bound in in_play.items():
            slot = self._template.game.slots[SLOT_NUMBERS[name]]
            slot.chooser = choosers.get(name) or NULL
            slot.stand_in = SLOT_NUMBERS[STAND_INS[name]] if STAND_INS.get(name) in in_play else 0
            self._give_extras(slot, bound)
            is_random = not {"rng", "search"}.isdisjoint(bound.policy.extras)
            self._template.slots_with_rng |= is_random << SLOT_NUMBERS[name]
        if strategy.borrows(rules):  # so that a Prophecy is as good as its steps, spelled out
            prophecy = self._template.game.slots[SLOT_NUMBERS["prophecy"]]
            prophecy.in_effects = SLOT_NUMBERS["new_card"]
        self.batched = self._batched()
        self._in_python = [n for n in self.policies if not self._template.game.slots[n].chooser]

    @property
    def is_compiled(self) -> bool:
        """Return whether no policy runs as plain Python."""
        return not self._in_python and all(one.is_compiled for one in self._roll_outs.values())

    def lines_rated(self) -> int:
        """Count the lines that its networks have rated on this thread, as a measure of work."""
        own = 0
        if hasattr(self._rating, "room"):
            afterstates, playout = self._rating.room
            own = afterstates.lines_rated + playout.afterstates.lines_rated
        return own + sum(one.lines_rated() for one in self._roll_outs.values())

    def last_asked(self, driver: Driver) -> Policy:
        """Return the policy that a driver asked last."""
        slot = SLOT_OF[driver.game.table.decision]
        return self.policies[driver.game.answering if self._rules.is_expanded else slot].policy

    def _give_extras(self, slot: PolicySlot, bound: BoundPolicy) -> None:
        """Point a slot at its policy's parameters and network, and set aside its memory."""
        policy = bound.policy
        if policy.params:
            key = policy.params, tuple(bound.overrides.items())
            if key not in self._shared:
                self._shared[key] = bound.params(self._rules)
            slot.params = self._shared[key]
        if policy.memory and policy.memory_key not in self._memory_offsets:
            self._memory_offsets[policy.memory_key] = len(self._blank_memory)
            blank = policy.memory.blank().to_bytes()
            self._blank_memory += blank + bytes(-len(blank) % WORD_BYTES)
        if weights := bound.weights(self._rules):
            if weights not in self._shared:  # a plan is kept only for the same handle
                self._shared[weights] = weights.network(self._rules.is_expanded)
            slot.network = self._shared[weights]

    def _batched(self) -> dict[int, BatchedPolicy]:
        """Return the batched policy of each slot that has one. Slots with the same share it."""
        found: dict[object, BatchedPolicy] = {}
        by_slot = {}
        for number, bound in self.policies.items():
            if batch := bound.policy.batch:
                key = bound.policy.function, tuple(bound.overrides.items())
                if key not in found:
                    extras = (bound.params(self._rules),) if bound.policy.params else ()
                    its_observer = observer(self._rules, batch.is_flat)
                    found[key] = BatchedPolicy(bound.policy, its_observer, extras, batch.size)
                by_slot[number] = found[key]
        return by_slot

    def driver(self, failures: list[BaseException]) -> Driver:
        """Return a driver for this thread. What its Python policies raise is put in `failures`."""
        driver, searches = Driver.copy_of(self._template), dict[int, SearchState]()
        driver.scratch = self._room(Scratch.size_in_bytes())
        blank = 2 * self._blank_memory  # for both players
        memory: Any = np.frombuffer(blank, np.uint8).copy()
        driver.memory, driver.blank_memory, driver.memory_bytes = (
            memory,
            cast(Row, blank),
            len(blank),
        )
        for number, bound in self.policies.items():
            slot, policy = driver.game.slots[number], bound.policy
            if policy.memory:
                offset = self._memory_offsets[policy.memory_key]
                slot.memory, slot.partners_memory = (
                    memory[offset:],
                    memory[offset + len(blank) // 2 :],
                )
            if "search" in policy.extras:
                if id(bound.roll_out) not in searches:
                    searches[id(bound.roll_out)] = self._search(driver, bound, failures)
                slot.search, driver.is_searching = searches[id(bound.roll_out)], True
            if number in self.batched:
                slot.chooser = self.batched[number].chooser(driver, failures)
            elif number in self._in_python:
                slot.chooser = python_chooser(policy, failures)
        driver.keep_position(False)
        return driver

    def _search(
        self, driver: Driver, bound: BoundPolicy, failures: list[BaseException]
    ) -> SearchState:
        """Return a new search for a driver's game, with a driver of its own to play its deals."""
        search, wiring = SearchState.new(), self._roll_outs.get(id(bound.roll_out))
        search.driver = wiring.driver(failures) if wiring else new_driver(self._rules.is_expanded)
        search.game, search.deals = driver.game, self._room(DEALS_BYTES)
        search.can_roll_out = wiring is not None
        if self._has_network:
            search.afterstates, search.playout = self._room_to_rate()
            search.trials = self._room(Trials.size_in_bytes())
            search.foresight = foresight_program(self._rules.is_expanded)
        return search

    def _room_to_rate(self) -> tuple[Afterstates, Playout]:
        """Return this thread's room for the network, which takes longer to make than a game."""
        if not hasattr(self._rating, "room"):
            expanded = self._rules.is_expanded
            self._rating.room = new_afterstates(NULL, expanded), new_playout(NULL, expanded)
        afterstates, playout = self._rating.room
        afterstates.game = NULL  # so that the next game to use it drops the last one's plan
        return afterstates, playout

    def _room(self, size: int) -> Any:
        """Return this thread's memory of a size, at this depth, which is paged in as it is used."""
        rooms = vars(_thread).setdefault("rooms", {})
        # Base games have their own, since they neither copy nor clear the expansions' part.
        key = size, self._depth, self._rules.is_expanded
        if key not in rooms:
            rooms[key] = np.zeros(size, np.uint8)
        return rooms[key]


def _compile(
    in_play: dict[str, BoundPolicy], in_python: list[str], expanded: bool
) -> dict[str, Code | None]:
    """Return the code for each slot whose policy runs compiled.

    Plain Python may change a global that compiled code has frozen. So a policy that does not
    compile takes the user's others, or those of its package, with it.
    """

    def owner(policy: Policy) -> str:
        return policy.source_hash if policy.home == "package" else "user"

    policies = {
        slot: bound.policy
        for slot, bound in in_play.items()
        if slot not in in_python and not bound.policy.batch
    }
    compiled = {one: compiled_chooser(one, expanded) for one in dict.fromkeys(policies.values())}
    refused = {owner(policy) for policy, code in compiled.items() if not code}
    return {slot: compiled[one] for slot, one in policies.items() if owner(one) not in refused}


def _in_python(policies: dict[str, BoundPolicy], interpret: Interpret, depth: int) -> list[str]:
    """List the slots whose policies are not to be compiled."""
    users = [slot for slot, bound in policies.items() if bound.policy.home != "package"]
    if interpret == "roll-outs too" or (
        interpret and not depth and (interpret == "all" or not users)
    ):
        return list(policies)
    return users if interpret else []
