"""Opening a Dask client for an address, with an explanation when that fails."""

import asyncio
import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, cast

import distributed
from distributed.versions import VersionMismatchWarning

from sim.errors import InputError, notices

STARTING_SECONDS = 5.0  # for the scheduler to answer; and with no workers, before saying so
CLOSING_SECONDS = 0.5
LOGGERS = ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio")
SAME_VERSIONS = "install the same versions on this machine, the scheduler and the workers"


@contextmanager
def open_client(address: Any) -> Iterator[Any]:
    """Yield a client of our own, which logs nothing and is closed afterwards."""
    # Made in two steps, so that one which fails to connect is closed too. Left to the garbage
    # collector, it can stall the program and print a traceback.
    client: Any = object.__new__(distributed.Client)
    with _silenced():
        try:
            _connect(client, address)
            yield client
        finally:
            with suppress(Exception):  # the scheduler may be gone
                client.close(CLOSING_SECONDS)


def _connect(client: Any, address: Any) -> None:
    """Initialise a client for an address. Any failure becomes an InputError with advice."""
    advice = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
    if not str(address).strip():
        raise InputError(f"the scheduler's address is empty; {advice}")
    try:
        with _version_notices():
            client.__init__(address, timeout=STARTING_SECONDS, set_as_default=False)
    except OSError:
        raise InputError(f"no Dask scheduler answers at {address}; {advice}") from None
    except Exception as error:  # a bad address, TLS without certificates, another version of Dask
        # Versions that are far apart fail before Dask has compared them, so it gives no warning.
        ours, theirs = cast(Any, distributed).__version__, _scheduler_version(address)
        if theirs not in (None, ours):
            advice = f"it runs Dask {theirs} and this machine has {ours}, so {SAME_VERSIONS}"
        raise InputError(f"cannot use the scheduler {address} ({error}); {advice}") from None


def _scheduler_version(address: Any) -> str | None:
    """Ask a scheduler for its version of Dask without a client. Return None if it does not say."""

    async def ask() -> str:
        dask: Any = distributed  # it has no types
        security = dask.Security().get_connection_args("client")
        async with dask.rpc(address, connection_args=security) as scheduler:
            return str((await scheduler.versions())["packages"]["distributed"])

    # A notebook's own thread already runs an event loop.
    with ThreadPoolExecutor(1) as thread, suppress(Exception):
        return thread.submit(asyncio.run, asyncio.wait_for(ask(), STARTING_SECONDS)).result()
    return None


@contextmanager
def _version_notices() -> Iterator[None]:
    """Show Dask's table of mismatched versions as a notice, since close versions often work."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    for warning in caught:
        if warning.category is VersionMismatchWarning:
            notices.warning(f"Dask: {warning.message}\nIf the job fails, {SAME_VERSIONS}.")


@contextmanager
def _silenced() -> Iterator[None]:
    """Hide Dask's tracebacks, and the warning that it repeats whenever it reconnects."""
    levels = {logger: logger.level for logger in map(logging.getLogger, LOGGERS)}
    try:
        for logger in levels:
            logger.setLevel(logging.CRITICAL + 1)
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
