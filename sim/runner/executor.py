"""Executors, which play chunks, and the one that uses this machine's threads."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Protocol

from sim.runner.chunk import Chunk, Stage, play_chunk
from sim.runner.player import Player
from sim.runner.threads import Threads
from sim.runner.wiring import Interpret

CHUNK_SECONDS = 0.1


class ChunkFuture(Protocol):
    """A chunk that has been requested, and may not be ready yet."""

    def result(self, timeout: float) -> Chunk:
        """Return the chunk, or raise TimeoutError if it is not ready by then."""

    def cancel(self) -> Any:
        """Say that the chunk is no longer wanted."""


class Executor(Protocol):
    """Plays a job's chunks, on this machine's threads or on a cluster."""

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


class Local:
    """The executor that plays on this machine's threads."""

    def __init__(self, workers: int, interpret: Interpret) -> None:
        self.threads, self.interpret = Threads(workers), interpret
        self._inline = False

    def prepare(self, stage: Stage) -> Callable[[range], ChunkFuture]:
        """Compile a stage's players, and return the function that requests one of its chunks."""
        players = [Player(cell.strategy, cell.rules, self.interpret) for cell in stage.cells]
        # Python policies hold the GIL, so more threads would only slow them, and confuse pdb.
        self._inline = not all(player.is_compiled for player in players)
        task = partial(play_chunk, players, stage.seed)
        return lambda games: self._submit(partial(task, games, *stage.extras))

    def _submit(self, task: Callable[[], Chunk]) -> "Future[Chunk]":
        """Queue a chunk; or play it here and now, if a policy runs as plain Python."""
        if not self._inline:
            return self.threads.submit(task)
        future: Future[Chunk] = Future()
        future.set_result(task())
        return future

    def check(self) -> None:
        """Do nothing: unlike workers, threads cannot be lost."""

    def capacity(self) -> int:
        """Return two chunks for each thread; or one in all, if a policy runs as plain Python."""
        return 1 if self._inline else 2 * self.threads.workers

    def chunk_seconds(self) -> float:
        """Return a fixed, short time, since a chunk costs little to hand to a thread."""
        return CHUNK_SECONDS

    def close(self) -> None:
        """Let go of the threads."""
        self.threads.close()
