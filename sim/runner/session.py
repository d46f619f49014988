"""Plays the stages of one job, and saves its progress.

A job asks for the same stages in the same order every time. So to resume one is simply to run it
again: each stage starts from its checkpoint, and a finished one returns at once.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields

from sim.errors import InputError, WriteError
from sim.runner import interrupts
from sim.runner.checkpoints import Arrays, Checkpoints
from sim.runner.chunk import Chunk, Stage
from sim.runner.executor import ChunkFuture, Executor, Threads, worker_count
from sim.runner.progress import Progress
from sim.runner.scheduling import ChunkScheduler
from sim.runner.totals import Totals

POLL_SECONDS = 0.1
TIMED_FROM, TIMED_SHARE = 1000, 200  # in a job of so many games, one in so many is a trial


@dataclass(frozen=True)
class Reached:
    """How far a stage has come. It is replaced whole, so an interrupt never finds it half done."""

    totals: Totals
    row_bytes: int
    is_done: bool

    def to_arrays(self) -> dict[str, object]:
        """What a checkpoint stores of it."""
        return vars(self.totals) | {"row_bytes": self.row_bytes, "is_done": self.is_done}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Reached":
        """The progress that a checkpoint stored."""
        games, *counts = (arrays[field.name] for field in fields(Totals))
        return cls(Totals(int(games), *counts), int(arrays["row_bytes"]), bool(arrays["is_done"]))


class Session:
    """One job's way to play games: an executor, with its progress bar and checkpoints."""

    def __init__(
        self,
        executor: Executor,
        progress: Progress,
        checkpoints: Checkpoints | None = None,
        on_partial: Callable[[Stage, Totals], None] = lambda stage, totals: None,
    ) -> None:
        self.executor, self.progress = executor, progress
        self.checkpoints = checkpoints or Checkpoints()
        self.games_played = 0  # by this process, over all cells
        self.seconds_playing = 0.0
        self._on_partial = on_partial
        self._stages = 0

    def play(self, stage: Stage, note: str = "") -> Totals:
        """The totals of the job's next stage, taken up from its checkpoint if it has one."""
        name, self._stages = f"stage-{self._stages:05}", self._stages + 1
        reached = last_saved = self._restore(name, stage)
        if stage.per_game:
            self.checkpoints.open_rows(reached.row_bytes if reached else 0)
        self.progress.begin_stage(len(stage.cells), reached.totals.games if reached else 0)
        if reached and reached.is_done:
            return reached.totals
        try:
            with closing(self._advance(stage, reached)) as steps:
                for reached in steps:
                    self.progress.reach(reached.totals.games, _estimate(stage, reached), note)
                    if reached.is_done or (reached is not last_saved and self.checkpoints.is_due()):
                        self._save(name, stage, last_saved := reached)
        except BaseException:
            if reached:
                with suppress(OSError, WriteError):
                    self._save(name, stage, reached)
            raise
        assert reached is not None
        return reached.totals

    def plan_by_time(self, stages: Sequence[Stage]) -> None:
        """For stages whose games differ much in speed: time a few of each, for the progress bar."""
        if not self.progress.is_shown or max(stage.games for stage in stages) < TIMED_FROM:
            self.progress.plan(sum(stage.games * len(stage.cells) for stage in stages))
            return
        costs = []
        for stage in stages:
            submit, games = self.executor.prepare(stage), -(-stage.games // TIMED_SHARE)
            future = submit(range(games))
            while (chunk := self._wait_for(future)) is None:
                pass
            costs.append(math.ceil(1e6 * chunk.seconds / games))
        self.progress.plan_by_time([stage.games for stage in stages], costs)

    def _wait_for(self, future: ChunkFuture) -> Chunk | None:
        """The chunk, or None if it takes more than a moment."""
        interrupts.check()  # first, since a swallowed interrupt may have spoilt a chunk
        try:
            return future.result(POLL_SECONDS)
        except TimeoutError:
            self.executor.check()
            return None

    @contextmanager
    def local_threads(self) -> Iterator[Threads]:
        """For work that is not cut into chunks, and so runs here even if the job has a cluster."""
        if isinstance(self.executor, Threads):
            yield self.executor
            return
        with closing(Threads(worker_count(None), self.executor.interpret)) as threads:
            yield threads

    def _restore(self, name: str, stage: Stage) -> Reached | None:
        """A stage's saved progress, if any; InputError if other games or players made it."""
        saved = self.checkpoints.load(name)
        # The manifest vouches only for what the user named, not for what a job picks itself.
        if saved and str(saved.get("stage")) != stage.fingerprint():
            raise InputError(
                "a policy or a library has changed since the job began, so its games would not "
                "match; restore it, or start a new job"
            )
        return Reached.from_arrays(saved) if saved else None

    def _save(self, name: str, stage: Stage, reached: Reached) -> None:
        """Write a stage's checkpoint, and report its totals so far if it is unfinished."""
        if not self.checkpoints.folder:
            return
        self.checkpoints.save(name, reached.to_arrays() | {"stage": stage.fingerprint()})
        if not reached.is_done:
            self._on_partial(stage, reached.totals)

    def _advance(self, stage: Stage, reached: Reached | None) -> Generator[Reached, None, None]:
        """Merge the chunks in order, keeping only a bounded number under way."""
        submit = self.executor.prepare(stage)
        began = None
        scheduler = ChunkScheduler(stage, reached.totals.games if reached else 0, self.executor)
        futures: deque[ChunkFuture] = deque()
        try:
            while not (reached and reached.is_done):
                while scheduler.has_more() and len(futures) < self.executor.capacity():
                    futures.append(submit(scheduler.next_chunk()))
                if (chunk := self._wait_for(futures[0])) is None:
                    if reached:
                        yield reached  # a long wait must not put off saving
                    continue
                futures.popleft()
                began = began or time.perf_counter() - chunk.seconds  # workers may have compiled
                scheduler.learn(chunk.totals.games, chunk.seconds)
                self.games_played += chunk.totals.games * len(stage.cells)
                self.checkpoints.write_rows(chunk.rows)
                totals = reached.totals.then(chunk.totals) if reached else chunk.totals
                may_stop = stage.is_settled if scheduler.is_look(totals.games) else None
                is_done = totals.games == stage.games or bool(may_stop and may_stop(totals))
                row_bytes = (reached.row_bytes if reached else 0) + len(chunk.rows)
                yield (reached := Reached(totals, row_bytes, is_done))
        finally:
            self.seconds_playing += time.perf_counter() - began if began else 0
            for future in futures:
                future.cancel()


def _estimate(stage: Stage, reached: Reached) -> int:
    """How many games the stage is likely to have played when it ends."""
    if reached.is_done:
        return reached.totals.games
    if stage.expected_games:
        return min(stage.expected_games(reached.totals), stage.games)
    return stage.games
