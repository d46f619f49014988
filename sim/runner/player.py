"""A player plays games with a strategy, and says what went wrong if one of its policies fails."""

import bdb
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from sim.cards import loading  # noqa: F401  # which enters the code of the shipped cards
from sim.compiler.plugins.notices import why_it_gave_up
from sim.errors import PolicyError, RunError, notices
from sim.game.box import DECISIONS, Table
from sim.game.cards import counted_cards
from sim.game.driver import NO_LIMIT, Driver
from sim.game.events import EventLog, LogRecord
from sim.game.new_cards.card_set import guarded, set_of, worded_as
from sim.game.outcome import POLICY_FAILED, Outcome
from sim.game.rules import Rules
from sim.game.starts import Start, opening, play_afresh
from sim.plugins.definition import describe_failure
from sim.plugins.strategy import Strategy
from sim.runner.adapting import ready
from sim.runner.batches import play_in_batches
from sim.runner.commands import replay_command
from sim.runner.wiring import Interpret, Wiring

Value = TypeVar("Value")

OUTCOME = Outcome.dtype()
NO_LOG = np.empty(0, LogRecord.dtype())


@dataclass(frozen=True)
class Played:
    """What some games came to."""

    outcomes: NDArray[Any]  # a row for each game
    tally: NDArray[np.int64]
    last_table: Table
    last_answer: int  # of a game that was paused
    entries: NDArray[Any]  # of their logs, if they kept any


class Player:
    """A strategy under one rule set, ready to play on any number of threads."""

    def __init__(self, strategy: Strategy, rules: Rules, interpret: Interpret = False) -> None:
        self.strategy, self.rules, self._interpret = strategy, rules, interpret
        strategy.check_fit(rules)
        self.wiring = Wiring(ready(strategy, rules), rules, interpret)
        self.opening = opening(rules, interprets_cards=bool(interpret))
        self._fallback: Player | None = None  # for the games that compiled code gives up
        self._fallback_lock = threading.Lock()

    @property
    def is_compiled(self) -> bool:
        """Return whether it runs compiled, and has never had to play a game as plain Python."""
        table = self.opening.state.table
        has_python_cards = table.rules.new_cards and not set_of(table).is_compiled
        return self.wiring.is_compiled and not (self._fallback or has_python_cards)

    def suggest(self, seed: int, game: int, start: Start) -> int:
        """Return the option that it takes at the first decision that a start leaves open."""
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
            driver, outcomes = self._run(seed, part, start, log, decisions)
            if not part or driver.game.outcome.ending != POLICY_FAILED:
                tally = np.frombuffer(driver.game.tally.to_bytes(), np.int64)
                last = driver.game.table, driver.position.last_answer
                parts.append(Played(outcomes, tally, *last, log.copied() if log else NO_LOG))
            elif driver.number > part.start:  # its tally holds a piece of the unfinished game
                left += [range(driver.number, part.stop), range(part.start, driver.number)]
            else:
                parts.append(self._play_in_python(driver, start, log))
                left += [part[1:]] if part[1:] else []
        if len(parts) == 1:
            return parts[0]
        outcomes = np.concatenate([part.outcomes for part in parts])
        entries = np.concatenate([part.entries for part in parts])
        tally = np.sum([part.tally for part in parts], 0)
        return replace(parts[-1], outcomes=outcomes, tally=tally, entries=entries)

    def _run(
        self, seed: int, games: range, start: Start | None, log: EventLog | None, decisions: int
    ) -> tuple[Driver, NDArray[Any]]:
        """Play until the games end or a compiled policy gives up. A Python one's failure raises."""
        failures, outcomes = list[BaseException](), np.empty(len(games), OUTCOME)
        driver, begin = self.wiring.driver(failures), start or self.opening
        is_whole = decisions == NO_LIMIT and not (log or begin.is_shadowed)

        def work() -> None:
            begin.load(driver, seed, log)
            driver.outcomes = cast(Any, outcomes)
            driver.keep_position(decisions != NO_LIMIT)
            if self.wiring.batched and is_whole and len(games) > 1:
                play_in_batches(driver, games, self.wiring.batched, failures)
            else:
                play_afresh(driver, games.start, games.stop, decisions)

        guarded(begin.state.table, work, lambda: f"game {driver.number} of seed {seed}, ")
        if failures:
            raise self.failure(driver, start, failures[0])
        return driver, outcomes

    def _play_in_python(self, driver: Driver, start: Start | None, log: EventLog | None) -> Played:
        game = range(driver.number, driver.number + 1)
        return self.in_python(
            driver, lambda player: player.play(driver.seed, game, start, log, driver.decisions)
        )

    def in_python(self, driver: Driver, again: Callable[["Player"], Value]) -> Value:
        """Do again in Python what compiled code gave up. That finishes, or says what went wrong."""
        if self._interpret == "roll-outs too":
            raise RunError(f"the engine failed in game {driver.number} of seed {driver.seed}")
        policy = self.wiring.last_asked(driver)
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

    def failure(self, driver: Driver, start: Start | None, failure: BaseException) -> BaseException:
        """Turn a policy's exception into an interrupt, or an error that says where."""
        if isinstance(failure, KeyboardInterrupt):
            return failure
        if _is_debuggers_quit(failure):
            return KeyboardInterrupt()

        table, policy = driver.game.table, self.wiring.last_asked(driver)
        with worded_as(table):
            hand = ", ".join(counted_cards(table.hand)) or "empty"
        message = (
            f"the {DECISIONS[table.decision].slot} policy {policy.name} failed in game "
            f"{driver.number}, turn {table.turn}: {describe_failure(failure, policy.place)}\n"
            f"  Its hand: {hand}"
        )
        if not start:
            command = replay_command(self.strategy, self.rules, driver.seed, driver.number, True)
            message += f"\n  See it again: {command}"
        error = PolicyError(message)
        error.__cause__ = failure
        return error


def _is_debuggers_quit(error: BaseException) -> bool:
    """Recognise pdb's `q`, which raises BdbQuit, or from Python 3.14 calls `sys.exit`."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    is_from_pdb = any(frame.f_globals.get("__name__") == "pdb" for frame in frames)
    return isinstance(error, bdb.BdbQuit) or (isinstance(error, SystemExit) and is_from_pdb)
