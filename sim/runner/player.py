"""Plays games with a strategy, and says what went wrong if one of its policies fails."""

import bdb
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.compiler import address_of, call
from sim.compiler.plugins.notices import why_it_gave_up
from sim.compiler.records import layout
from sim.errors import PolicyError, RunError, notices
from sim.game.batch import NO_LIMIT, Batch
from sim.game.decisions import DECISIONS
from sim.game.events import EventLog
from sim.game.formatting import counted_cards
from sim.game.outcome import POLICY_FAILED, Outcome
from sim.game.rules import Rules
from sim.game.table import Table
from sim.plugins.definition import describe_failure
from sim.plugins.strategy import Strategy
from sim.runner.commands import replay_command
from sim.runner.positions import Start, opening
from sim.runner.wiring import Connections, Interpret, Wiring

Value = TypeVar("Value")

OUTCOME = np.dtype(layout(Outcome))


@dataclass(frozen=True)
class Played:
    """What some games came to."""

    outcomes: NDArray[Any]  # a row for each game
    tally: NDArray[np.int64]
    last_table: Table
    last_answer: int  # of a game that was paused


class Player:
    """A strategy under one rule set, ready to play on any number of threads."""

    def __init__(self, strategy: Strategy, rules: Rules, interpret: Interpret = False) -> None:
        self.strategy, self.rules, self._interpret = strategy, rules, interpret
        strategy.check_fit(rules)
        self.wiring = Wiring(strategy, rules, interpret)
        self._fallback: Player | None = None  # for the games that compiled code gives up
        self._fallback_lock = threading.Lock()

    @property
    def is_compiled(self) -> bool:
        """False also once it has had to play a game as plain Python."""
        return self.wiring.is_compiled and not self._fallback

    def suggest(self, seed: int, game: int, start: Start) -> int:
        """The option that it takes at the first decision that a start leaves open."""
        return self.play(seed, range(game, game + 1), start, decisions=1).last_answer

    def play(
        self,
        seed: int,
        games: range,
        start: Start | None = None,
        log: EventLog | None = None,
        decisions: int = NO_LIMIT,
    ) -> Played:
        """Play some games. One that a compiled policy gives up is played again in Python."""
        parts, left = [], [games]
        while left:
            part = left.pop()
            batch, outcomes = self._run(seed, part, start, log, decisions)
            if not part or batch.game.outcome.ending != POLICY_FAILED:
                tally = np.frombuffer(batch.game.tally.to_bytes(), np.int64)
                parts.append(Played(outcomes, tally, batch.game.table, batch.position.last_answer))
            elif batch.index > part.start:  # its tally holds a piece of the unfinished game
                left += [range(batch.index, part.stop), range(part.start, batch.index)]
            else:
                parts.append(self._play_in_python(batch, start, log))
                left += [part[1:]] if part[1:] else []
        if len(parts) == 1:
            return parts[0]
        outcomes = np.concatenate([part.outcomes for part in parts])
        return replace(parts[-1], outcomes=outcomes, tally=np.sum([one.tally for one in parts], 0))

    def _run(
        self, seed: int, games: range, start: Start | None, log: EventLog | None, decisions: int
    ) -> tuple[Batch, NDArray[Any]]:
        """Play until the games end or a compiled policy gives up. A Python one's failure raises."""
        connections, outcomes = Connections(), np.empty(len(games), OUTCOME)
        batch, its_start = self.wiring.batch(connections), start or opening(self.rules)
        its_start.load(batch, connections)
        batch.seed, batch.index, batch.stop = seed, games.start, games.stop
        batch.outcomes, batch.decisions = outcomes.ctypes.data, decisions
        batch.game.log = address_of(log) if log else 0
        if batch.is_searching or decisions != NO_LIMIT:
            batch.game.position = address_of(batch.position)
        call(batch.engine, address_of(batch), 0)
        if connections.failures:
            raise self.failure(batch, start, connections.failures[0])
        return batch, outcomes

    def _play_in_python(self, batch: Batch, start: Start | None, log: EventLog | None) -> Played:
        game = range(batch.index, batch.index + 1)
        if log:
            log.size = 0
        return self.in_python(
            batch, lambda player: player.play(batch.seed, game, start, log, batch.decisions)
        )

    def in_python(self, batch: Batch, again: Callable[["Player"], Value]) -> Value:
        """Compiled code cannot say what went wrong. Python can, or else it finishes the game."""
        if self._interpret == "roll-outs too":
            raise RunError(f"the engine failed in game {batch.index} of seed {batch.seed}")
        policy = self.wiring.last_asked(batch)
        notice = why_it_gave_up(policy.function, policy.name)
        with self._fallback_lock:  # threads would only queue for the interpreter
            fallback = self._fallback or Player(
                self.strategy, self.rules, "roll-outs too" if self._interpret else True
            )
            done = again(fallback)
            if not self._fallback:
                notices.warning(notice)
            self._fallback = fallback
        return done

    def failure(self, batch: Batch, start: Start | None, failure: BaseException) -> BaseException:
        """What to raise for a policy's exception: an interrupt, or an error that says where."""
        if isinstance(failure, KeyboardInterrupt):
            return failure
        if _is_debuggers_quit(failure):
            return KeyboardInterrupt()

        table, policy = batch.game.table, self.wiring.last_asked(batch)
        message = (
            f"the {DECISIONS[table.decision].slot} policy {policy.name} failed in game "
            f"{batch.index}, turn {table.turn}: {describe_failure(failure, policy.place)}\n"
            f"  Its hand: {', '.join(counted_cards(table.hand)) or 'empty'}"
        )
        if not start:
            command = replay_command(self.strategy, self.rules, batch.seed, batch.index, True)
            message += f"\n  See it again: {command}"
        error = PolicyError(message)
        error.__cause__ = failure
        return error


def _is_debuggers_quit(error: BaseException) -> bool:
    """`q` raises BdbQuit, or from Python 3.14 has pdb call `sys.exit`."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    is_from_pdb = any(frame.f_globals.get("__name__") == "pdb" for frame in frames)
    return isinstance(error, bdb.BdbQuit) or (isinstance(error, SystemExit) and is_from_pdb)
