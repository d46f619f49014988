"""Which Dask worker plays each chunk.

Dask waits minutes for a frozen worker, and for ever for one whose threads are stuck. So every task
is tied to one worker and needs nothing from another, and the chunks of a worker that leaves or
falls silent are sent again elsewhere. Any copy of a chunk gives the same bytes.
"""

import time
import warnings
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any

from sim.errors import RunError, notices
from sim.runner.chunk import Chunk
from sim.runner.connection import Connection

MOST_DEATHS = 3  # of workers that held one chunk, as in Dask
KEEP_DYING = "Dask workers keep dying on the same games; see their logs, or play on this machine"


@dataclass
class Attempt:
    worker: str
    task: Any  # Dask's future
    reply: "Future[Any]"
    is_lost: bool = False  # its worker left without answering


@dataclass
class Order:
    """One chunk, taken from the first of its attempts to answer."""

    call: Callable[[Any], tuple[Any, ...]]  # the task, given a worker's copy of the parcel
    read: Callable[["Future[Any]"], Chunk]
    attempts: list[Attempt] = field(default_factory=list)
    is_cancelled: bool = False

    def result(self, timeout: float) -> Chunk:
        if not self.live:  # there is no worker just now
            time.sleep(timeout)
        for reply in wait([one.reply for one in self.live], timeout, FIRST_COMPLETED).done:
            return self.read(reply)
        raise TimeoutError

    def cancel(self) -> None:
        self.is_cancelled = True
        for attempt in self.attempts:
            attempt.task.release()  # cancelling the reply could break a fetch that others share

    @property
    def live(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.is_lost]

    @property
    def is_open(self) -> bool:
        return not (self.is_cancelled or any(one.reply.done() for one in self.live))


class Placement:
    def __init__(self, line: Connection) -> None:
        self._line = line
        self._parcel = b""
        self._copies: dict[str, Any] = {}  # the parcel's task on each worker
        self._orders: list[Order] = []
        self._unanswered: list[Attempt] = []  # those overtaken too: a reply shows a worker is back
        self._waiting_since: dict[str, float] = {}
        self._silent: set[str] = set()
        self._reported: set[str] = set()

    @property
    def workers(self) -> dict[str, int]:
        """The threads of the workers that answer; or of all, since all may be compiling."""
        present = self._line.workers
        return {one: present[one] for one in present if one not in self._silent} or present

    def begin_stage(self, parcel: bytes) -> None:
        """From now on, orders are for these players."""
        self._parcel, self._copies, self._orders = parcel, {}, []

    def place(self, order: Order) -> Order:
        """Send a new order to the least busy worker, if there is one."""
        self._note_replies()
        self._orders = [one for one in self._orders if one.is_open] + [order]
        self._send(order)
        return order

    def reassign(self, patience: float) -> None:
        """Send again what is held only by workers that left, or were silent for so long."""
        self._note_replies()
        now, present = time.monotonic(), self._line.workers
        self._silent = {one for one, since in self._waiting_since.items() if now - since > patience}
        self._copies = {one: copy for one, copy in self._copies.items() if one in present}
        usable = self.workers
        for order in self._orders:
            if order.is_open and not any(attempt.worker in usable for attempt in order.live):
                if sum(attempt.is_lost for attempt in order.attempts) > MOST_DEATHS:
                    raise RunError(KEEP_DYING)
                self._send(order)
        for worker in (self._silent & present.keys()) - self._reported:
            self._reported.add(worker)
            then = "it may be compiling" if worker in usable else "others play its games"
            notices.warning(f"No reply from the Dask worker at {worker} for a while; {then}.")

    def close(self) -> None:
        """Leave no task behind on a client that stays open."""
        for task in [*(attempt.task for attempt in self._unanswered), *self._copies.values()]:
            task.release()

    def _note_replies(self) -> None:
        """Drop what is answered or lost, and time each busy worker from its last reply."""
        unanswered = []
        for attempt in self._unanswered:
            if attempt.reply.done():
                self._waiting_since.pop(attempt.worker, None)
                self._silent.discard(attempt.worker)
            elif attempt.worker in self._line.workers:
                unanswered.append(attempt)
            else:
                attempt.is_lost = True
                attempt.task.release()
        self._unanswered, now = unanswered, time.monotonic()
        self._waiting_since = {
            one.worker: self._waiting_since.get(one.worker, now) for one in unanswered
        }

    def _send(self, order: Order) -> None:
        load, workers = Counter(attempt.worker for attempt in self._unanswered), self.workers
        if not workers:
            return
        worker = min(workers, key=lambda one: load[one] / workers[one])
        if worker not in self._copies:
            # A task, not scattered data, so that sending it never waits for the worker.
            with warnings.catch_warnings(action="ignore"):  # Dask would advise scattering
                self._copies[worker] = self._line.submit("parcel", worker, bytes, self._parcel)
        task = self._line.submit("chunk", worker, *order.call(self._copies[worker]))
        order.attempts.append(attempt := Attempt(worker, task, self._line.fetch(task)))
        self._unanswered.append(attempt)
