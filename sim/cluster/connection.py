"""A connection to a Dask scheduler that never hangs."""

import asyncio
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Any

import dask.config
import distributed
from dask.utils import parse_timedelta

from sim.cluster.client import STARTING_SECONDS, open_client
from sim.errors import InputError, RunError, notices
from sim.runner import interrupts

PATIENCE_SECONDS = 15.0  # in a job, for a silent scheduler
NO_WORKERS_SECONDS = 60.0  # for a worker to be started, unless Dask's setting below says otherwise
NO_WORKERS_SETTING = "distributed.scheduler.no-workers-timeout"
CENSUS_SECONDS = 0.5


class Connection:
    """A connection to an address, or through a client that the user owns and closes."""

    def __init__(self, scheduler: Any) -> None:
        self.workers: dict[str, int] = {}  # the threads at each address
        self.retired: set[str] = set()  # the addresses whose last worker left cleanly
        self._patience, self._has_warned = _no_workers_seconds(), False
        with ExitStack() as stack:
            is_users = isinstance(scheduler, distributed.Client)
            self.client: Any = (
                scheduler if is_users else stack.enter_context(open_client(scheduler))
            )
            if self.client.asynchronous or self.client.status != "running":
                raise InputError("the Dask client is closed or asynchronous; make a new Client")
            self.address = str(self.client.scheduler.address)
            self._last_staffed = time.monotonic()
            self._count_workers()
            # An adaptive cluster starts a worker only for a task. Dask runs this one again
            # whenever its result is lost, so it also replaces the last worker.
            stack.callback(self.submit("demand", None, int).release)
            while not self.workers:
                time.sleep(0.01)
                interrupts.check()
                self.check()
            self.close = stack.pop_all().close

    def begin(self, request: Callable[[], Any]) -> "Future[Any]":
        """Make a call of the client on its own thread, since a blocking one can wait for ever."""

        async def answer() -> Any:
            return await request()

        loop = self.client.loop
        if loop is None or self.client.status != "running":
            raise self.lost()
        return asyncio.run_coroutine_threadsafe(answer(), loop.asyncio_loop)

    def submit(self, kind: str, worker: str | None, *call: Any) -> Any:
        """Dask's future for a call on this worker alone, or on any."""
        try:
            return self.client.submit(
                *call, key=f"onirim-{kind}-{uuid.uuid4().hex}", workers=worker
            )
        except Exception:
            self.check()
            raise

    def fetch(self, task: Any) -> "Future[Any]":
        """Fetch one task's result. The client's own batches would wait for a frozen worker."""

        async def result() -> Any:
            await task.exception()  # waits for the task to end
            if task.status == "finished":
                gathered = await self.client.scheduler.gather(keys=[task.key])
                if gathered["status"] == "OK":
                    return gathered["data"][task.key]
            return await task.result()  # raises its error, or waits for it to be run again

        return self.begin(result)

    def check(self) -> None:
        """Bring `workers` up to date, and raise RunError if the cluster has gone."""
        now = time.monotonic()
        if self.client.status != "running":
            raise self.lost()
        if not self._census.done():
            if now - self._asked > PATIENCE_SECONDS:
                raise self.lost()
            return
        if self._census.cancelled() or self._census.exception():
            raise self.lost()
        self.workers, self.retired = self._census.result()
        if self.workers:
            self._last_staffed = now
        else:
            self._wait_for_workers(self._asked - self._last_staffed)
        if now - self._asked > CENSUS_SECONDS:
            self._count_workers()

    def lost(self) -> RunError:
        """Return the error for a scheduler that has gone, or has stopped answering."""
        return RunError(f"lost the Dask scheduler at {self.address}")

    def _wait_for_workers(self, waited: float) -> None:
        """Wait while the cluster has no workers: silently, then with a notice; then give up."""
        problem = f"Dask cluster has no workers; start one with `dask worker {self.address}`"
        if waited > self._patience:
            raise RunError(
                f"the {problem}, or raise Dask's {NO_WORKERS_SETTING} if they are slow to start"
            )
        if waited > STARTING_SECONDS and not self._has_warned:
            self._has_warned = True
            notices.warning(f"The {problem}. Waiting up to {self._patience:g} seconds.")

    def _count_workers(self) -> None:
        """Ask the scheduler who is there, without waiting for its answer."""
        self._asked, self._census = time.monotonic(), self.begin(self._take_census)

    async def _take_census(self) -> tuple[dict[str, int], set[str]]:
        """Return new values for `workers` and `retired`, which must change together."""
        workers = await self.client.nthreads()
        gone = self.workers.keys() - workers.keys()
        logs = await asyncio.gather(*map(self.client.get_events, gone))
        retired = {worker for worker, log in zip(gone, logs, strict=True) if _has_retired(log)}
        return workers, (self.retired - gone) | retired


def _has_retired(log: Sequence[tuple[float, Any]]) -> bool:
    """Tell from the scheduler's events for an address whether its last worker was retired.

    Dask's own `expected` flag is not enough. It is false for a retiring worker that had no other
    to take its data, and every worker holds some of ours.
    """
    for _, event in reversed(log):
        if event.get("status") == "closing_gracefully":
            return True
        if event.get("action") == "add-worker":  # earlier events are of another worker
            break
    return False


def _no_workers_seconds() -> float:
    """Return how long to wait for a cluster that has no workers."""
    given = dask.config.get(NO_WORKERS_SETTING, None)
    try:
        return NO_WORKERS_SECONDS if given is None else float(parse_timedelta(given))
    except (IndexError, KeyError, TypeError, ValueError):
        raise InputError(
            f"Dask's {NO_WORKERS_SETTING} must be a time, such as 10m, not {given!r}"
        ) from None
