"""Who plays the chunks: the workers of a Dask cluster.

Tasks name their code as text and carry the strategies as bytes. So the scheduler needs no
onirim-sim, and a worker with the wrong one says so before it reads anything.
"""

import operator
import pkgutil
import uuid
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, cast

from dask.task_spec import Task
from distributed import KilledWorker

from sim.errors import RunError, notices
from sim.runner import identity
from sim.runner.chunk import Chunk, Stage
from sim.runner.connection import STARTING_SECONDS, Connection
from sim.runner.crew import Ticket
from sim.runner.parcel import pack

PLAY, ENGINE = "sim.runner.remote:play", "sim.runner.identity:ENGINE"

TASKS_FOR_A_THREAD = 3  # one in play, one waiting, and one on its way back
TASKS_A_SECOND = 100  # what one client and scheduler handle with ease
SHORTEST_CHUNK, LONGEST_CHUNK = 0.5, 4.0  # seconds


@dataclass(frozen=True)
class Order:
    worker: str | None
    task: Any  # Dask's future
    reply: "Future[Any]"
    read: Callable[["Future[Any]"], Chunk]

    def result(self, timeout: float) -> Chunk:
        if not wait([self.reply], timeout).done:
            raise TimeoutError
        return self.read(self.reply)

    def cancel(self) -> None:
        self.task.release()  # cancelling the reply could break a fetch that the client shares


class Cluster:
    def __init__(self, scheduler: Any, interpret: bool) -> None:
        self._interpret = self._knows_of_python = interpret
        self._orders: list[Order] = []
        self._line = Connection(scheduler)
        try:
            self._vet_workers()
        except BaseException:
            self.close()
            raise

    def prepare(self, stage: Stage) -> Callable[[range], Ticket]:
        for cell in stage.cells:
            cell.strategy.check_fit(cell.rules)
        parcel = pack(stage.cells, self._interpret)
        # A task, not scattered data, so that the scheduler can replace a copy that is lost.
        with warnings.catch_warnings(action="ignore"):  # Dask would advise scattering
            sent = self._submit("parcel", None, bytes, parcel)
        key = sha256(parcel).hexdigest()
        return lambda games: self._order(key, sent, stage.seed, games, stage.per_game)

    def check(self) -> None:
        self._line.check()

    def capacity(self) -> int:
        self.check()
        return TASKS_FOR_A_THREAD * self._threads()

    def chunk_seconds(self) -> float:
        return min(max(self._threads() / TASKS_A_SECOND, SHORTEST_CHUNK), LONGEST_CHUNK)

    def close(self) -> None:
        self._line.close()

    def _threads(self) -> int:
        return max(sum(self._line.workers.values()), 1)

    def _vet_workers(self) -> None:
        """Refuse early, and by name. Every task checks again, for workers that join later."""
        run = self._line.client.run
        engines = self._line.begin(lambda: run(pkgutil.resolve_name, ENGINE, on_error="return"))
        if wait([engines], STARTING_SECONDS).done and not engines.exception():
            _refuse_strangers(engines.result())

    def _order(self, *arguments: Any) -> Order:
        # Left alone, Dask would crowd the tasks onto whichever worker holds the parcel.
        self._orders = [order for order in self._orders if not order.reply.done()]
        load, workers = Counter(order.worker for order in self._orders), self._line.workers
        worker = min(workers, key=lambda one: load[one] / workers[one], default=None)
        play = Task(None, pkgutil.resolve_name, PLAY)
        task = self._submit("chunk", worker, operator.call, play, identity.ENGINE, *arguments)
        self._orders.append(order := Order(worker, task, self._line.begin(task.result), self._read))
        return order

    def _submit(self, kind: str, worker: str | None, *call: Any) -> Any:
        place = {"workers": [worker], "allow_other_workers": True} if worker else {}
        try:
            return self._line.client.submit(*call, key=f"onirim-{kind}-{uuid.uuid4().hex}", **place)
        except Exception:
            self.check()
            raise

    def _read(self, reply: "Future[Any]") -> Chunk:
        try:
            answer = reply.result()
        except KilledWorker:
            raise RunError(
                "Dask workers keep dying on the same games; see their logs, or play on this machine"
            ) from None
        except (ImportError, AttributeError) as error:
            answer = {"": error}  # Dask does not say where
        except (CancelledError, OSError):
            raise self._line.lost() from None
        except Exception as error:
            self.check()
            raise RunError(f"the Dask cluster failed ({type(error).__name__}: {error})") from None
        if isinstance(answer, dict):
            _refuse_strangers(answer)
        if isinstance(answer, Exception):
            raise answer
        chunk, is_compiled = answer
        if not (is_compiled or self._knows_of_python):
            self._knows_of_python = True
            notices.warning("A policy runs as plain Python, and slowly; `onirim check` says why.")
        return cast(Chunk, chunk)


def _refuse_strangers(engines: Mapping[str, object]) -> None:
    """Any other error means that a worker is leaving, which is no reason to stop."""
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
