"""A connection to a Dask scheduler that never hangs, and knows which workers are there."""

import asyncio
import logging
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import dask.config
import distributed
from dask.utils import parse_timedelta

from sim.errors import InputError, RunError, notices
from sim.runner import interrupts

STARTING_SECONDS = 5.0  # for the scheduler to answer; and with no workers, before saying so
PATIENCE_SECONDS = 15.0  # in a job, for a silent scheduler
NO_WORKERS_SECONDS = 60.0  # for a worker to be started, unless Dask's setting below says otherwise
NO_WORKERS_SETTING = "distributed.scheduler.no-workers-timeout"
CENSUS_SECONDS = 0.5
CLOSING_SECONDS = 0.5
LOGGERS = ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio")


class Connection:
    """Give it an address, or a client that stays the user's to close."""

    def __init__(self, scheduler: Any) -> None:
        self.workers: dict[str, int] = {}  # the threads at each address
        self._patience, self._has_warned = _no_workers_seconds(), False
        with ExitStack() as stack:
            is_users = isinstance(scheduler, distributed.Client)
            self.client: Any = scheduler if is_users else stack.enter_context(_client(scheduler))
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
        """A task's result, fetched alone: the client's batches would wait for a frozen worker."""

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
        self.workers = self._census.result()
        if self.workers:
            self._last_staffed = now
        else:
            self._wait_for_workers(self._asked - self._last_staffed)
        if now - self._asked > CENSUS_SECONDS:
            self._count_workers()

    def lost(self) -> RunError:
        """The error for a scheduler that has gone, or has stopped answering."""
        return RunError(f"lost the Dask scheduler at {self.address}")

    def _wait_for_workers(self, waited: float) -> None:
        """Put up with an empty cluster: in silence, then with a notice, and at last not at all."""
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
        self._asked, self._census = time.monotonic(), self.begin(self.client.nthreads)


def _no_workers_seconds() -> float:
    """How long to wait for a cluster that has no workers."""
    given = dask.config.get(NO_WORKERS_SETTING, None)
    try:
        return NO_WORKERS_SECONDS if given is None else float(parse_timedelta(given))
    except (IndexError, KeyError, TypeError, ValueError):
        raise InputError(
            f"Dask's {NO_WORKERS_SETTING} must be a time, such as 10m, not {given!r}"
        ) from None


@contextmanager
def _client(address: Any) -> Iterator[Any]:
    """A client of our own, which logs nothing and is closed afterwards."""
    with _silenced():
        client = _connect(address)
        try:
            yield client
        finally:
            with suppress(Exception):  # the scheduler may be gone
                client.close(CLOSING_SECONDS)


def _connect(address: Any) -> Any:
    """A client for an address; any failure becomes an InputError with advice."""
    advice = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
    if not str(address).strip():
        raise InputError(f"the scheduler's address is empty; {advice}")
    connect: Any = distributed.Client  # it has no types
    try:
        with warnings.catch_warnings(action="ignore"):  # about versions, which the executor checks
            return connect(address, timeout=STARTING_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(f"no Dask scheduler answers at {address}; {advice}") from None
    except Exception as error:  # a bad address, TLS without certificates, another kind of server
        raise InputError(f"cannot use the scheduler {address} ({error}); {advice}") from None


@contextmanager
def _silenced() -> Iterator[None]:
    """Dask logs tracebacks for failures that get one line here."""
    levels = {logger: logger.level for logger in map(logging.getLogger, LOGGERS)}
    try:
        for logger in levels:
            logger.setLevel(logging.CRITICAL + 1)
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
