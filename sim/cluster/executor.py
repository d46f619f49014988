"""The executor that plays chunks on the workers of a Dask cluster.

Tasks name their code as text and carry the strategies as bytes. So the scheduler needs no
onirim-sim, and a worker with the wrong one says so before it reads anything.
"""

import operator
import pkgutil
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future, wait
from hashlib import sha256
from typing import Any, cast

from dask.task_spec import Task
from distributed import KilledWorker

from sim.cluster.client import STARTING_SECONDS
from sim.cluster.connection import Connection
from sim.cluster.placement import KEEP_DYING, Placement, Request
from sim.cluster.serialisation import pack
from sim.errors import RunError, notices
from sim.runner import identity
from sim.runner.chunk import Chunk, Stage
from sim.runner.executor import ChunkFuture
from sim.runner.wiring import Interpret

PLAY, ENGINE = "sim.cluster.worker:play", "sim.runner.identity:ENGINE"

TASKS_FOR_A_THREAD = 3  # one in play, one waiting, and one on its way back
TASKS_A_SECOND = 100  # what one client and scheduler handle with ease
SHORTEST_CHUNK, LONGEST_CHUNK = 0.5, 4.0  # seconds
SILENT_CHUNKS = 30  # a worker that answers nothing in the time of so many is passed over


class Cluster:
    """An `Executor` for a Dask scheduler's address, or for a client of the user's."""

    def __init__(self, scheduler: Any, interpret: bool) -> None:
        self.interpret: Interpret = interpret
        self._knows_of_python = interpret
        self._connection = Connection(scheduler)
        self._placement = Placement(self._connection)
        try:
            self._vet_workers()
        except BaseException:
            self.close()
            raise

    def prepare(self, stage: Stage) -> Callable[[range], ChunkFuture]:
        """Pack a stage's strategies, and return the function that requests one of its chunks."""
        for cell in stage.cells:
            cell.strategy.check_fit(cell.rules)
        payload = pack(stage.cells, self.interpret)
        self._placement.begin_stage(payload)
        key = sha256(payload).hexdigest()
        return lambda games: self._request(key, stage.seed, games, *stage.extras)

    def check(self) -> None:
        """Raise RunError if the cluster has gone, and send again what lost workers held."""
        self._connection.check()
        self._placement.reassign(SILENT_CHUNKS * self.chunk_seconds())

    def capacity(self) -> int:
        """Enough chunks to keep every thread of the answering workers busy."""
        self._connection.check()
        return TASKS_FOR_A_THREAD * self._threads()

    def chunk_seconds(self) -> float:
        """Longer on a larger cluster, so that the scheduler is not swamped with tasks."""
        return min(max(self._threads() / TASKS_A_SECOND, SHORTEST_CHUNK), LONGEST_CHUNK)

    def close(self) -> None:
        """Release our tasks, and close the client unless it is the user's."""
        self._placement.close()
        self._connection.close()

    def _threads(self) -> int:
        """Count the threads of the usable workers, as at least 1."""
        return max(sum(self._placement.workers.values()), 1)

    def _vet_workers(self) -> None:
        """Refuse a worker with another engine now, by name. Tasks check those that join later."""
        run = self._connection.client.run
        engines = self._connection.begin(
            lambda: run(pkgutil.resolve_name, ENGINE, on_error="return")
        )
        if wait([engines], STARTING_SECONDS).done and not engines.exception():
            _check_engines(engines.result())

    def _request(self, key: str, *arguments: Any) -> Request:
        """Ask a worker for one chunk of the stage whose payload has this key."""
        play = operator.call, Task(None, pkgutil.resolve_name, PLAY), identity.ENGINE, key
        return self._placement.place(
            Request(lambda payload: (*play, payload, *arguments), self._read)
        )

    def _read(self, reply: "Future[Any]") -> Chunk:
        """Return the chunk in a worker's reply. Any failure is raised in the user's terms."""
        try:
            answer = reply.result()
        except KilledWorker:
            raise RunError(KEEP_DYING) from None
        except (ImportError, AttributeError) as error:
            answer = {"": error}  # Dask does not say where
        except (CancelledError, OSError):
            raise self._connection.lost() from None
        except Exception as error:
            self._connection.check()
            raise RunError(f"the Dask cluster failed ({type(error).__name__}: {error})") from None
        if isinstance(answer, dict):
            _check_engines(answer)
        if isinstance(answer, Exception):
            raise answer
        chunk, is_compiled = answer
        if not (is_compiled or self._knows_of_python):
            self._knows_of_python = True
            notices.warning("A policy runs as plain Python, and slowly; `onirim check` says why.")
        return cast(Chunk, chunk)


def _check_engines(engines: Mapping[str, object]) -> None:
    """Refuse any worker whose engine differs. One that fails to answer is just leaving."""
    for worker, engine in engines.items():
        if isinstance(engine, ImportError | AttributeError):
            problem = f"cannot import onirim-sim ({engine})"
        elif isinstance(engine, str) and engine != identity.ENGINE:
            problem = f"has another engine version, {engine}"
        else:
            continue
        who = f"the Dask worker at {worker}" if worker else "a Dask worker"
        raise RunError(
            f"{who} {problem}; install onirim-sim {identity.ENGINE} "
            "there and restart the worker, or stop it"
        )
