"""Seats a strategy at the engine, and plays games with it."""

import bdb
import ctypes
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from sim.errors import PolicyError, RunError, notices
from sim.game import box
from sim.game.batch import FROM_POSITION, FROM_STACKED_DECK, Batch, engine
from sim.game.decisions import SLOT_OF, SLOTS
from sim.game.events import Journal
from sim.game.outcome import Outcome
from sim.game.rules import Rules
from sim.game.state import NO_ANSWER, Seat
from sim.game.table import Table
from sim.native import address_of, call
from sim.native.primitives import ENTRY_POINT
from sim.native.records import layout
from sim.network.model import Network
from sim.policy.blame import describe_failure
from sim.policy.chooser import compiled_chooser, python_chooser
from sim.policy.definition import Policy
from sim.policy.refusals import why_it_gave_up
from sim.policy.strategy import STAND_INS, Seating, Strategy
from sim.policy.view import Scratch, View
from sim.policy.words import counted_cards
from sim.runner.commands import replay_command

SEAT_NUMBERS = {slot: number for number, slot in enumerate((*SLOTS, *STAND_INS.values()))}
OUTCOME = np.dtype(layout(Outcome))

# Given the view and the option that the policy picked, it returns the option to take.
Watcher = Callable[[View, int], int]

# True runs the user's own policies as plain Python, or every policy if none is the user's.
Interpret = bool | Literal["all"]

_thread = threading.local()


@dataclass(frozen=True)
class Start:
    """A position to play on from, in place of set-up."""

    table: Table
    stock: list[int] | None = None  # top first; by default each game re-deals the unseen cards


@dataclass(frozen=True)
class Played:
    outcomes: NDArray[Any]  # a row for each game
    tally: NDArray[np.int64]
    last_table: Table


class Player:
    """A strategy under one rule set, ready to play on any number of threads."""

    def __init__(self, strategy: Strategy, rules: Rules, interpret: Interpret = False) -> None:
        self.strategy, self.rules, self._interpret = strategy, rules, interpret
        strategy.check_fit(rules)
        self._engine = engine(rules.is_expanded)
        self._batch = Batch.new()
        self._lay_out(self._batch, Start(box.new_table(rules)))
        self._keep: list[object] = []  # everything that the engine knows only by address
        self._blank_memory = b""
        self._memory_at: dict[object, int] = {}
        self._interpreted: dict[int, Seating] = {}
        self._params: dict[object, int] = {}
        self._fallback: Player | None = None  # for the games that compiled code gives up
        self._fallback_lock = threading.Lock()
        seats = strategy.in_play(rules)
        self._seatings = {SEAT_NUMBERS[slot]: seating for slot, seating in seats.items()}
        addresses = _compile(seats, _in_python(seats, interpret), rules.is_expanded)
        for slot, seating in seats.items():
            self._seat(SEAT_NUMBERS[slot], seating, addresses.get(slot))
            if STAND_INS.get(slot) in seats:
                self._batch.game.seats[SEAT_NUMBERS[slot]].stand_in = SEAT_NUMBERS[STAND_INS[slot]]

    @property
    def is_compiled(self) -> bool:
        """False also once it has had to play a game as plain Python."""
        return not (self._interpreted or self._fallback)

    def _seat(self, index: int, seating: Seating, chooser: int | None) -> None:
        seat, policy = self._batch.game.seats[index], seating.policy
        if chooser is None:
            self._interpreted[index] = seating
        seat.chooser = chooser or 0
        if policy.params:
            key = policy.params, tuple(seating.overrides.items())
            if key not in self._params:
                self._keep.append(seating.params(self.rules))
                self._params[key] = address_of(self._keep[-1])
            seat.params = self._params[key]
        if policy.memory:
            if policy.memory_key not in self._memory_at:
                self._memory_at[policy.memory_key] = len(self._blank_memory)
                blank = policy.memory.blank().to_bytes()
                self._blank_memory += blank + bytes(-len(blank) % 8)
            seat.memory = self._memory_at[policy.memory_key]  # an offset, until a batch begins
        if seating.weights:
            self._keep.append(network := seating.weights.network())
            seat.network = address_of(network)
        if "rng" in policy.extras:
            self._batch.seats_with_rng |= 1 << index

    @staticmethod
    def _lay_out(batch: Batch, start: Start) -> None:
        batch.first_table = start.table
        cards = box.unseen_cards(start.table) if start.stock is None else start.stock
        batch.first_stock = box.stock_of(cards)

    def play(
        self,
        seed: int,
        games: range,
        start: Start | None = None,
        journal: Journal | None = None,
        watcher: Watcher | None = None,
    ) -> Played:
        """Play some games. One that a compiled policy gives up is played again in Python."""
        parts, left = [], [games]
        while left:
            part = left.pop()
            batch, outcomes = self._run(seed, part, start, journal, watcher)
            if batch.index == part.stop:
                tally = np.frombuffer(batch.game.tally.to_bytes(), np.int64)
                parts.append(Played(outcomes, tally, batch.game.table))
            elif batch.index > part.start:  # its tally holds a piece of the unfinished game
                left += [range(batch.index, part.stop), range(part.start, batch.index)]
            else:
                parts.append(self._play_in_python(batch, start, journal, watcher))
                left += [part[1:]] if part[1:] else []
        if len(parts) == 1:
            return parts[0]
        outcomes = np.concatenate([part.outcomes for part in parts])
        return Played(outcomes, np.sum([part.tally for part in parts], 0), parts[-1].last_table)

    def _play_in_python(
        self, batch: Batch, start: Start | None, journal: Journal | None, watcher: Watcher | None
    ) -> Played:
        """Compiled code cannot say what went wrong. Python can, or else it finishes the game."""
        if self._interpret == "all":
            raise RunError(f"the engine failed in game {batch.index} of seed {batch.seed}")
        notice = why_it_gave_up(self._last_asked(batch))
        if journal:
            journal.size = 0
        with self._fallback_lock:  # threads would only queue for the interpreter
            fallback = self._fallback or Player(
                self.strategy, self.rules, "all" if self._interpret else True
            )
            game = range(batch.index, batch.index + 1)
            played = fallback.play(batch.seed, game, start, journal, watcher)
            if not self._fallback:
                notices.warning(notice)
            self._fallback = fallback
        return played

    def _last_asked(self, batch: Batch) -> Policy:
        slot = SLOT_OF[batch.game.table.decision]
        return self._seatings[batch.game.answering if self.rules.is_expanded else slot].policy

    def _run(
        self,
        seed: int,
        games: range,
        start: Start | None,
        journal: Journal | None,
        watcher: Watcher | None,
    ) -> tuple[Batch, NDArray[Any]]:
        """Play until the games end or a compiled policy gives up. A Python one's failure raises."""
        batch = Batch.copy_of(self._batch)
        batch.seed, batch.index, batch.stop = seed, games.start, games.stop
        if start:
            self._lay_out(batch, start)
            batch.beginning = FROM_POSITION if start.stock is None else FROM_STACKED_DECK
        batch.first_table._scratch = address_of(_scratch(self.rules.is_expanded))
        batch.game.journal = address_of(journal) if journal else 0
        outcomes = np.empty(len(games), OUTCOME)
        batch.outcomes = outcomes.ctypes.data
        failures: list[BaseException] = []
        alive = self.fill_seats(batch, watcher, failures)
        call(self._engine, address_of(batch), 0)
        del alive
        if failures:
            raise self._failure(batch, start, failures[0])
        return batch, outcomes

    def fill_seats(
        self, batch: Batch, watcher: Watcher | None, failures: list[BaseException]
    ) -> list[object]:
        """Give a batch its memory and its ways back into Python; return them, to keep alive."""
        alive: list[object] = []
        if self._blank_memory:
            blank, memory = (ctypes.create_string_buffer(3 * self._blank_memory) for _ in range(2))
            batch.blank_memory, batch.game.memory = address_of(blank), address_of(memory)
            batch.game.memory_bytes = len(self._blank_memory)
            for seat in batch.game.seats:
                seat.memory += batch.game.memory
            alive += [blank, memory]
        for index in self._seatings if watcher else self._interpreted:
            seat = batch.game.seats[index]
            callback = _callback(self._pick(index, seat), watcher, failures)
            seat.chooser = ctypes.cast(callback, ctypes.c_void_p).value or 0
            alive.append(callback)
        return alive

    def _pick(self, index: int, seat: Seat) -> Callable[[View], int]:
        policy = self._seatings[index].policy
        if index not in self._interpreted and policy.home == "package":  # it will not give up
            chooser = seat.chooser
            return lambda view: call(chooser, address_of(view), address_of(seat))
        sources = {
            "params": policy.params and policy.params.at(seat.params),
            "memory": policy.memory and policy.memory.at(seat.memory),
            "rng": seat.rng,
            "network": Network.at(seat.network),
        }
        return python_chooser(policy, tuple(sources[extra] for extra in policy.extras))

    def _failure(self, batch: Batch, start: Start | None, failure: BaseException) -> BaseException:
        if isinstance(failure, KeyboardInterrupt | StopWatching):
            return failure
        if _is_debuggers_quit(failure):
            return KeyboardInterrupt()

        index, policy = SLOT_OF[batch.game.table.decision], self._last_asked(batch)
        cause = describe_failure(failure, policy.place)
        message = (
            f"the {SLOTS[index]} policy {policy.name} failed in game {batch.index}, "
            f"turn {batch.game.table.turn}: {cause}\n"
            f"  Its hand: {', '.join(counted_cards(batch.game.table.hand)) or 'empty'}"
        )
        if not start:
            command = replay_command(self.strategy, self.rules, batch.seed, batch.index, True)
            message += f"\n  See it again: {command}"
        error = PolicyError(message)
        error.__cause__ = failure
        return error


def _compile(seats: dict[str, Seating], in_python: list[str], expanded: bool) -> dict[str, int]:
    """Each compiled slot's address. Plain Python may change a global that compiled code has frozen,
    so a policy that does not compile takes the user's others, or those of its package, with it.
    """
    policies = {slot: seat.policy for slot, seat in seats.items() if slot not in in_python}
    compiled = {
        policy: compiled_chooser(policy, expanded) for policy in dict.fromkeys(policies.values())
    }

    def owner(policy: Policy) -> str:
        return policy.source_hash if policy.home == "package" else "user"

    refused = {owner(policy) for policy, address in compiled.items() if not address}
    return {slot: compiled[one] or 0 for slot, one in policies.items() if owner(one) not in refused}


def _in_python(seats: dict[str, Seating], interpret: Interpret) -> list[str]:
    """The slots whose policies are not to be compiled."""
    if not interpret:
        return []
    users = [slot for slot, seat in seats.items() if seat.policy.home != "package"]
    return users if users and interpret != "all" else list(seats)


def _is_debuggers_quit(error: BaseException) -> bool:
    """`q` raises BdbQuit, or from Python 3.14 has pdb call `sys.exit`."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    is_from_pdb = any(frame.f_globals.get("__name__") == "pdb" for frame in frames)
    return isinstance(error, bdb.BdbQuit) or (isinstance(error, SystemExit) and is_from_pdb)


class StopWatching(Exception):
    """Raised by a watcher that has seen enough."""


def _callback(
    pick: Callable[[View], int], watcher: Watcher | None, failures: list[BaseException]
) -> Any:
    def answer(table_address: int, _: int) -> int:
        try:
            view = View.copy_of(View.at(table_address))
            return watcher(view, pick(view)) if watcher else pick(view)
        except BaseException as error:  # it cannot pass through the engine
            failures.append(error)
            return NO_ANSWER

    return ENTRY_POINT(answer)


def _scratch(expanded: bool) -> Scratch:
    """Base games get their own, since they neither copy nor clear the expansions' fields."""
    name = "expanded" if expanded else "base"
    if not hasattr(_thread, name):
        setattr(_thread, name, Scratch.new())
    return getattr(_thread, name)  # type: ignore[no-any-return]
