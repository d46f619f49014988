"""Connects a strategy's policies to the engine, as machine code or as ways back into Python."""

import ctypes
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from sim.compiler import Record, address_of
from sim.compiler.primitives import ENTRY_POINT
from sim.game.batch import Batch, engine
from sim.game.decisions import SLOT_OF, SLOTS
from sim.game.rules import Rules
from sim.game.state import NO_ANSWER, PolicySlot
from sim.network.walk import new_walk
from sim.plugins.chooser import compiled_chooser, python_chooser
from sim.plugins.definition import Policy
from sim.plugins.strategy import STAND_INS, BoundPolicy, Strategy
from sim.policy.search import RollOutFailed, Samples, SearchState
from sim.policy.view import Scratch, View

SLOT_NUMBERS = {slot: number for number, slot in enumerate((*SLOTS, *STAND_INS.values()))}
PLAYERS, WORD_BYTES = 2, 8

# What runs as plain Python. True is the user's own policies, or all if none is the user's. "all"
# leaves the installed policies that roll out compiled, or a search would take hours.
Interpret = bool | Literal["all", "roll-outs too"]

_thread = threading.local()


@dataclass
class Connections:
    """What a batch knows only by address, and the errors that could not pass through the engine."""

    kept: list[object] = field(default_factory=list)
    failures: list[BaseException] = field(default_factory=list)

    def keep(self, thing: object) -> int:
        """Keep something alive, and give its address."""
        self.kept.append(thing)
        return address_of(thing)


class Wiring:
    """A strategy's policies under one rule set. `depth` counts the searches that they serve."""

    def __init__(
        self, strategy: Strategy, rules: Rules, interpret: Interpret, depth: int = 0
    ) -> None:
        self._rules, self._depth, self._has_network = rules, depth, strategy.takes("network")
        in_play = strategy.in_play(rules)
        self.policies = {SLOT_NUMBERS[slot]: bound for slot, bound in in_play.items()}
        self._roll_outs = {
            id(one): Wiring(one, rules, interpret, depth + 1) for one in strategy.roll_outs()
        }
        self._template, self._constants = new_batch(rules.is_expanded), Connections()
        self._blank_memory = b""
        self._shared: dict[object, int] = {}  # the places of parameters, memory and networks

        choosers = _compile(in_play, _in_python(in_play, interpret, depth), rules.is_expanded)
        for name, bound in in_play.items():
            slot = self._template.game.slots[SLOT_NUMBERS[name]]
            slot.chooser = choosers.get(name, 0)
            slot.stand_in = SLOT_NUMBERS[STAND_INS[name]] if STAND_INS.get(name) in in_play else 0
            self._give_extras(slot, bound)
            is_random = not {"rng", "search"}.isdisjoint(bound.policy.extras)
            self._template.slots_with_rng |= is_random << SLOT_NUMBERS[name]

    @property
    def is_compiled(self) -> bool:
        """Whether no policy runs as plain Python."""
        slots = self._template.game.slots
        nested = (wiring.is_compiled for wiring in self._roll_outs.values())
        return all(slots[number].chooser for number in self.policies) and all(nested)

    def last_asked(self, batch: Batch) -> Policy:
        """The policy that a batch asked last."""
        slot = SLOT_OF[batch.game.table.decision]
        return self.policies[batch.game.answering if self._rules.is_expanded else slot].policy

    def _give_extras(self, slot: PolicySlot, bound: BoundPolicy) -> None:
        """Point a slot at its policy's parameters, memory and network."""
        policy = bound.policy
        if policy.params:
            key = policy.params, tuple(bound.overrides.items())
            if key not in self._shared:
                self._shared[key] = self._constants.keep(bound.params(self._rules))
            slot.params = self._shared[key]
        if policy.memory:
            if policy.memory_key not in self._shared:
                self._shared[policy.memory_key] = len(self._blank_memory)
                blank = policy.memory.blank().to_bytes()
                self._blank_memory += blank + bytes(-len(blank) % WORD_BYTES)
            slot.memory = self._shared[policy.memory_key]  # an offset, until a batch begins
        if weights := bound.weights(self._rules):
            if weights not in self._shared:  # a walk keeps its plan only for the same handle
                self._shared[weights] = self._constants.keep(weights.network())
            slot.network = self._shared[weights]

    def batch(self, connections: Connections) -> Batch:
        """A batch with these policies, for use on this thread while `connections` lives."""
        batch = Batch.copy_of(self._template)
        batch.scratch = self._room(Scratch)
        if blank := PLAYERS * self._blank_memory:
            batch.memory_bytes = len(blank)
            batch.memory = connections.keep(ctypes.create_string_buffer(blank))
            batch.blank_memory = connections.keep(ctypes.create_string_buffer(blank))
        searches: dict[int, int] = {}
        for number, bound in self.policies.items():
            slot = batch.game.slots[number]
            slot.memory, slot.memory_bytes = slot.memory + batch.memory, len(self._blank_memory)
            if "search" in bound.policy.extras:
                if id(bound.roll_out) not in searches:
                    searches[id(bound.roll_out)] = self._search(batch, bound, connections)
                slot.search, batch.is_searching = searches[id(bound.roll_out)], True
            if not slot.chooser:
                slot.chooser = callback(python_chooser(bound.policy, slot), connections)
        return batch

    def _search(self, batch: Batch, bound: BoundPolicy, connections: Connections) -> int:
        """The address of a new search for a batch, with an inner batch to play its deals."""
        search, wiring = SearchState.new(), self._roll_outs.get(id(bound.roll_out))
        inner = wiring.batch(connections) if wiring else new_batch(self._rules.is_expanded)
        search.game, search.batch = address_of(batch.game), connections.keep(inner)
        search.samples, search.can_roll_out = self._room(Samples), wiring is not None
        if self._has_network:
            search.walk = connections.keep(new_walk(batch.game, self._rules.is_expanded))
        return connections.keep(search)

    def _room(self, kind: type[Record]) -> int:
        """This thread's, at this depth. Base games neither copy nor clear the expansions' part."""
        rooms = vars(_thread).setdefault("rooms", {})
        key = kind, self._depth, self._rules.is_expanded
        if key not in rooms:
            rooms[key] = np.zeros(kind.size_in_bytes(), np.uint8)  # paged in only as it is used
        return int(rooms[key].ctypes.data)


def new_batch(expanded: bool) -> Batch:
    """A batch with no policies."""
    batch = Batch.new()
    batch.engine = engine(expanded)
    return batch


def callback(choose: Callable[[View], int], connections: Connections) -> int:
    """The address at which the engine can call a Python function for an option."""
    failures = connections.failures

    def answer(table_address: int, _: int) -> int:
        try:
            return choose(View.copy_of(View.at(table_address)))
        except RollOutFailed:
            return NO_ANSWER
        except BaseException as error:  # it cannot pass through the engine
            failures.append(error)
            return NO_ANSWER

    connections.kept.append(function := ENTRY_POINT(answer))
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _compile(
    in_play: dict[str, BoundPolicy], in_python: list[str], expanded: bool
) -> dict[str, int]:
    """The address for each slot whose policy runs compiled.

    Plain Python may change a global that compiled code has frozen. So a policy that does not
    compile takes the user's others, or those of its package, with it.
    """

    def owner(policy: Policy) -> str:
        return policy.source_hash if policy.home == "package" else "user"

    policies = {slot: bound.policy for slot, bound in in_play.items() if slot not in in_python}
    compiled = {one: compiled_chooser(one, expanded) for one in dict.fromkeys(policies.values())}
    refused = {owner(policy) for policy, address in compiled.items() if not address}
    return {slot: compiled[one] or 0 for slot, one in policies.items() if owner(one) not in refused}


def _in_python(policies: dict[str, BoundPolicy], interpret: Interpret, depth: int) -> list[str]:
    """The slots whose policies are not to be compiled."""
    users = [slot for slot, bound in policies.items() if bound.policy.home != "package"]
    if interpret == "roll-outs too" or (
        interpret and not depth and (interpret == "all" or not users)
    ):
        return list(policies)
    return users if interpret else []
