"""A thread for each core, since compiled games release the GIL."""

import os
import queue
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

from sim import parsing
from sim.errors import RunError
from sim.runner.interrupts import PLAYER_THREAD

Value = TypeVar("Value")

MAX_WORKERS = 1024
CLOSING_SECONDS = 0.5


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
    """A pool of daemons, so that a policy that never returns cannot keep the process alive."""

    def __init__(self, workers: int) -> None:
        # A thread beyond the cores adds no speed, but takes a stack and two chunks' memory.
        self.workers = min(workers, _cores())
        self._tasks: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        for _ in range(self.workers):
            thread = threading.Thread(target=self._work, name=PLAYER_THREAD, daemon=True)
            try:
                thread.start()
            except RuntimeError:
                self.close()
                raise RunError(
                    f"the system allows only {len(self._threads)} of {self.workers} threads; "
                    "give fewer --workers, or raise its limit on memory or processes"
                ) from None
            self._threads.append(thread)

    def submit(self, task: Callable[[], Value]) -> "Future[Value]":
        """Queue a task."""
        future: Future[Value] = Future()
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
