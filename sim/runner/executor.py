"""An executor plays chunks. This module has the one that uses this machine's threads."""

import os
import queue
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from typing import Any, Protocol, TypeVar

from sim import parsing
from sim.errors import RunError
from sim.runner.chunk import Chunk, Stage, play_chunk
from sim.runner.interrupts import PLAYER_THREAD
from sim.runner.player import Player
from sim.runner.wiring import Interpret

Value = TypeVar("Value")

MAX_WORKERS = 1024
CLOSING_SECONDS = 0.5
CHUNK_SECONDS = 0.1


class ChunkFuture(Protocol):
    """This is a chunk that has been requested, and may not be ready yet."""

    def result(self, timeout: float) -> Chunk:
        """Return the chunk, or raise TimeoutError if it is not ready by then."""

    def cancel(self) -> Any:
        """Say that the chunk is no longer wanted."""


class Executor(Protocol):
    """An executor plays a job's chunks, on this machine's threads or on a cluster."""

    interpret: Interpret

    def prepare(self, stage: Stage) -> Callable[[range], ChunkFuture]:
        """Get ready for a stage, and return the function that requests one of its chunks."""

    def check(self) -> None:
        """Raise RunError if waiting for a chunk has become pointless."""

    def capacity(self) -> int:
        """Return how many chunks may be under way at once."""

    def chunk_seconds(self) -> float:
        """Return how long a chunk should take."""

    def close(self) -> None:
        """Let go of the threads or the connection."""


def worker_count(given: int | str | None) -> int:
    """Return the number of threads, which by default is that of the usable cores."""
    if given is None:
        return _cores()
    return parsing.whole(given, "the number of workers", 1, MAX_WORKERS)


def _cores() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Threads:
    """This executor has a thread for each core, since compiled games release the GIL.

    These are daemons, unlike a ThreadPoolExecutor's, so that a policy that never returns cannot
    keep the process alive.
    """

    def __init__(self, workers: int, interpret: Interpret) -> None:
        # A thread beyond the cores adds no speed, but takes a stack and two chunks' memory.
        self._workers, self.interpret = min(workers, _cores()), interpret
        self._inline = False
        self._tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        for _ in range(self._workers):
            thread = threading.Thread(target=self._work, name=PLAYER_THREAD, daemon=True)
            try:
                thread.start()
            except RuntimeError:
                self.close()
                raise RunError(
                    f"the system allows only {len(self._threads)} of {self._workers} threads; "
                    "give fewer --workers, or raise its limit on memory or processes"
                ) from None
            self._threads.append(thread)

    def prepare(self, stage: Stage) -> Callable[[range], ChunkFuture]:
        """Compile a stage's players, and return the function that requests one of its chunks."""
        players = [Player(cell.strategy, cell.rules, self.interpret) for cell in stage.cells]
        # Python policies hold the GIL, so more threads would only slow them, and confuse pdb.
        self._inline = not all(player.is_compiled for player in players)
        task = partial(play_chunk, players, stage.seed)
        return lambda games: self.submit(partial(task, games, *stage.extras))

    def check(self) -> None:
        """Threads cannot be lost."""

    def capacity(self) -> int:
        """Return two chunks for each thread; or one in all, if a policy runs as plain Python."""
        return 1 if self._inline else 2 * self._workers

    def chunk_seconds(self) -> float:
        """Return a fixed, short time, since a chunk costs little to hand to a thread."""
        return CHUNK_SECONDS

    def submit(self, task: Callable[[], Value]) -> "Future[Value]":
        """Queue a task; or run it here and now, if a policy runs as plain Python."""
        future: Future[Value] = Future()
        if self._inline:
            future.set_result(task())
        else:
            self._tasks.put((future, task))
        return future

    def run_all(self, tasks: Iterable[Callable[[], object]]) -> None:
        """Run some tasks and wait for them. The first failure, in their order, is raised."""
        for future in [self.submit(task) for task in tasks]:
            future.result()

    def close(self) -> None:
        """Tell the threads to end, and wait only briefly for any that are busy."""
        for _ in self._threads:
            self._tasks.put(None)
        deadline = time.monotonic() + CLOSING_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _work(self) -> None:
        """Run tasks from the queue until this thread is told to end."""
        for future, task in iter(self._tasks.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task())
                except BaseException as error:  # raised again in the thread that waits
                    future.set_exception(error)
