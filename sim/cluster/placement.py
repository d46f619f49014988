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

from sim.cluster.connection import Connection
from sim.errors import RunError, notices
from sim.runner.chunk import Chunk

MOST_DEATHS = 3  # of workers that held one chunk, as in Dask
KEEP_DYING = "Dask workers keep dying on the same games; see their logs, or play on this machine"


@dataclass
class Attempt:
    """One sending of a request to one worker."""

    worker: str
    task: Any  # Dask's future
    reply: "Future[Any]"
    is_lost: bool = False  # its worker left without answering
    is_fatal: bool = False  # and did so by dying, not by retiring


@dataclass
class Request:
    """A request for one chunk. The first attempt to answer supplies it."""

    call: Callable[[Any], tuple[Any, ...]]  # the task, given a worker's copy of the payload
    read: Callable[["Future[Any]"], Chunk]
    attempts: list[Attempt] = field(default_factory=list)
    is_cancelled: bool = False

    def result(self, timeout: float) -> Chunk:
        """Return the chunk, or raise TimeoutError if no attempt has answered by then."""
        if not self.live:  # there is no worker just now
            time.sleep(timeout)
        for reply in wait([one.reply for one in self.live], timeout, FIRST_COMPLETED).done:
            return self.read(reply)
        raise TimeoutError

    def cancel(self) -> None:
        """Give up every attempt, and make no more."""
        self.is_cancelled = True
        for attempt in self.attempts:
            attempt.task.release()  # cancelling the reply could break a fetch that others share

    @property
    def live(self) -> list[Attempt]:
        """Return the attempts that were not lost with their workers."""
        return [attempt for attempt in self.attempts if not attempt.is_lost]

    @property
    def is_open(self) -> bool:
        """Return whether it is still wanted, and still unanswered."""
        return not (self.is_cancelled or any(one.reply.done() for one in self.live))


class Placement:
    """Shares requests among the workers, and tracks who has yet to answer."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._payload = b""
        self._copies: dict[str, Any] = {}  # the payload's task on each worker
        self._requests: list[Request] = []
        self._unanswered: list[Attempt] = []  # those overtaken too: a reply shows a worker is back
        self._waiting_since: dict[str, float] = {}
        self._silent: set[str] = set()
        self._reported: set[str] = set()

    @property
    def workers(self) -> dict[str, int]:
        """Return the threads of the workers that answer, or of all, since all may be compiling."""
        present = self._connection.workers
        return {one: present[one] for one in present if one not in self._silent} or present

    def begin_stage(self, payload: bytes) -> None:
        """Have all further requests be for these players."""
        self._payload, self._copies, self._requests = payload, {}, []

    def place(self, request: Request) -> Request:
        """Send a new request to the least busy worker, if there is one."""
        self._note_replies()
        self._requests = [one for one in self._requests if one.is_open] + [request]
        self._send(request)
        return request

    def reassign(self, patience: float) -> None:
        """Send again what is held only by workers that left, or were silent for so long."""
        self._note_replies()
        now, present = time.monotonic(), self._connection.workers
        self._silent = {one for one, since in self._waiting_since.items() if now - since > patience}
        self._copies = {one: copy for one, copy in self._copies.items() if one in present}
        usable = self.workers
        for request in self._requests:
            if request.is_open and not any(attempt.worker in usable for attempt in request.live):
                if sum(attempt.is_fatal for attempt in request.attempts) > MOST_DEATHS:
                    raise RunError(KEEP_DYING)
                self._send(request)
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
            elif attempt.worker in self._connection.workers:
                unanswered.append(attempt)
            else:
                attempt.is_lost = True
                attempt.is_fatal = attempt.worker not in self._connection.retired
                attempt.task.release()
        self._unanswered, now = unanswered, time.monotonic()
        self._waiting_since = {
            one.worker: self._waiting_since.get(one.worker, now) for one in unanswered
        }

    def _send(self, request: Request) -> None:
        """Make an attempt on the least busy worker, sending it the payload if it has none."""
        load, workers = Counter(attempt.worker for attempt in self._unanswered), self.workers
        if not workers:
            return
        worker = min(workers, key=lambda one: load[one] / workers[one])
        if worker not in self._copies:
            # A task, not scattered data, so that sending it never waits for the worker.
            with warnings.catch_warnings(action="ignore"):  # Dask would advise scattering
                self._copies[worker] = self._connection.submit(
                    "payload", worker, bytes, self._payload
                )
        task = self._connection.submit("chunk", worker, *request.call(self._copies[worker]))
        request.attempts.append(attempt := Attempt(worker, task, self._connection.fetch(task)))
        self._unanswered.append(attempt)
