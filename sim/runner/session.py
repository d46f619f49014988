"""Playing a job's stages in chunks, which are merged in order and checkpointed."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from typing import Any

from sim.errors import InputError, WriteError
from sim.network.training.trainer import Trainer
from sim.runner import interrupts
from sim.runner.adapting import Workshop, ready
from sim.runner.checkpoints import Arrays, Checkpoints
from sim.runner.chunk import Cell, Chunk, Stage
from sim.runner.executor import ChunkFuture, Executor, Local
from sim.runner.progress import Progress
from sim.runner.threads import Threads, worker_count
from sim.runner.totals import Totals
from sim.runner.training import Training, train_to_end

POLL_SECONDS = 0.1
TIMED_FROM, TIMED_SHARE = 1000, 200  # in a job of so many games, one in so many is a trial

# These bound the memory of a chunk.
MAX_OUTCOMES_A_SECOND = 500_000
MAX_ROWS = 50_000
FIRST_LOOK = 100
LOOK_GROWTH = 50  # each look is a fiftieth further on than the last


@dataclass(frozen=True)
class StageState:
    """How far a stage has come. It is replaced whole, so it is never half done."""

    totals: Totals
    row_bytes: int
    is_done: bool

    def to_arrays(self) -> dict[str, object]:
        """Return what a checkpoint stores of it."""
        return vars(self.totals) | {"row_bytes": self.row_bytes, "is_done": self.is_done}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "StageState":
        """Return the progress that a checkpoint stored."""
        games, *counts = (arrays[field.name] for field in fields(Totals))
        return cls(Totals(int(games), *counts), int(arrays["row_bytes"]), bool(arrays["is_done"]))


class Session:
    """Plays one job's games, with an executor, a progress bar and checkpoints."""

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
        self.borrowers: dict[str, None] = {}  # those that left new cards' choices to the network
        self._on_partial = on_partial
        self._stages = 0
        workers = executor.threads.workers if isinstance(executor, Local) else None
        self.workshop = Workshop(workers, progress.is_shown, self.checkpoints)

    def play(self, stage: Stage, note: str = "") -> Totals:
        """Return the totals of the job's next stage, taken up from its checkpoint if it has one."""
        name, self._stages = f"stage-{self._stages:05}", self._stages + 1
        borrowing = (one.strategy.name for one in stage.cells if one.strategy.borrows(one.rules))
        self.borrowers |= dict.fromkeys(name.partition(":")[0] for name in borrowing)
        stage = self._ready(stage)
        state = last_saved = self._restore(name, stage)
        if stage.per_game:
            self.checkpoints.open_rows(state.row_bytes if state else 0)
        self.progress.begin_stage(len(stage.cells), state.totals.games if state else 0)
        if state and state.is_done:
            return state.totals
        try:
            with closing(self._advance(stage, state)) as steps:
                for state in steps:
                    self.progress.reach(state.totals.games, _estimate(stage, state), note)
                    if state.is_done or (state is not last_saved and self.checkpoints.is_due()):
                        self._save(name, stage, last_saved := state)
        except BaseException:
            if state:
                with suppress(OSError, WriteError):
                    self._save(name, stage, state)
            raise
        assert state is not None
        return state.totals

    def _ready(self, stage: Stage) -> Stage:
        """Return a stage whose players have their networks, adapted now if need be."""
        cells = [
            Cell(ready(one.strategy, one.rules, self.workshop), one.rules) for one in stage.cells
        ]
        return replace(stage, cells=cells)

    def train(self, trainer: Trainer, history: dict[str, Any], name: str = "training") -> Training:
        """Train to the end, as a stage of the job."""
        with self.local_threads() as threads:
            run = train_to_end(trainer, history, threads, self.progress, self.checkpoints, name)
        self.games_played += run.games
        self.seconds_playing += run.seconds
        return run

    def plan_by_time(self, stages: Sequence[Stage]) -> None:
        """Time a few games of each stage, so that the progress bar can count time."""
        stages = list(map(self._ready, stages))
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
        """Return the chunk, or None if it takes more than a moment."""
        interrupts.check()  # first, since a swallowed interrupt may have spoilt a chunk
        try:
            return future.result(POLL_SECONDS)
        except TimeoutError:
            self.executor.check()
            return None

    @contextmanager
    def local_threads(self) -> Iterator[Threads]:
        """Give this machine's threads, for work that is not cut into chunks."""
        if isinstance(self.executor, Local):
            yield self.executor.threads
            return
        with closing(Threads(worker_count(None))) as threads:
            yield threads

    def _restore(self, name: str, stage: Stage) -> StageState | None:
        """Return a stage's saved progress, or refuse it if other games or players made it."""
        saved = self.checkpoints.load(name)
        # The manifest vouches only for what the user named, not for what a job picks itself.
        if saved and str(saved.get("stage")) != stage.fingerprint():
            raise InputError(
                "a policy or a library has changed since the job began, so its games would not "
                "match; restore it, or start a new job"
            )
        return StageState.from_arrays(saved) if saved else None

    def _save(self, name: str, stage: Stage, state: StageState) -> None:
        """Write a stage's checkpoint, and report its totals so far if it is unfinished."""
        if not self.checkpoints.folder:
            return
        self.checkpoints.save(name, state.to_arrays() | {"stage": stage.fingerprint()})
        if not state.is_done:
            self._on_partial(stage, state.totals)

    def _advance(self, stage: Stage, state: StageState | None) -> Generator[StageState, None, None]:
        """Merge the chunks in order, keeping only a bounded number under way.

        Chunks may finish in any order, but only the oldest is waited for. The totals thus always
        cover games 0 to n, and the stopping rule is tried at fixed values of n. That is why the
        result is the same for any number of workers, and why any state yielded here can be a
        checkpoint.
        """
        submit = self.executor.prepare(stage)
        began = None
        scheduler = ChunkScheduler(stage, state.totals.games if state else 0, self.executor)
        futures: deque[ChunkFuture] = deque()
        try:
            while not (state and state.is_done):
                while scheduler.has_more() and len(futures) < self.executor.capacity():
                    futures.append(submit(scheduler.next_chunk()))
                if (chunk := self._wait_for(futures[0])) is None:
                    if state:
                        yield state  # a long wait must not put off saving
                    continue
                futures.popleft()
                began = began or time.perf_counter() - chunk.seconds  # workers may have compiled
                scheduler.adjust_size(chunk.totals.games, chunk.seconds)
                self.games_played += chunk.totals.games * len(stage.cells)
                self.checkpoints.write_rows(chunk.rows)
                totals = state.totals.then(chunk.totals) if state else chunk.totals
                may_stop = stage.is_settled if scheduler.is_look(totals.games) else None
                is_done = totals.games == stage.games or bool(may_stop and may_stop(totals))
                row_bytes = (state.row_bytes if state else 0) + len(chunk.rows)
                yield (state := StageState(totals, row_bytes, is_done))
        finally:
            self.seconds_playing += time.perf_counter() - began if began else 0
            for future in futures:
                future.cancel()


def _estimate(stage: Stage, state: StageState) -> int:
    """Return how many games the stage is likely to have played when it ends."""
    if state.is_done:
        return state.totals.games
    if stage.expected_games:
        return min(stage.expected_games(state.totals), stage.games)
    return stage.games


class ChunkScheduler:
    """Hands out a stage's games in order, in ranges that are sized to suit an executor."""

    def __init__(self, stage: Stage, start: int, executor: Executor) -> None:
        self._stage, self._next, self._executor = stage, start, executor
        self._size = 1
        self._look = FIRST_LOOK if stage.is_settled else stage.games
        self._looks: set[int] = set()

    def has_more(self) -> bool:
        """Return whether any game has yet to be handed out."""
        return self._next < self._stage.games

    def next_chunk(self) -> range:
        """Return the next range of games, which never crosses a point where the stage may stop."""
        while self._look <= self._next:
            self._look += max(FIRST_LOOK, self._look // LOOK_GROWTH)
        games = range(self._next, min(self._next + self._size, self._look, self._stage.games))
        self._next = games.stop
        self._looks.add(self._look)
        return games

    def is_look(self, games_played: int) -> bool:
        """Return whether the stage may stop after exactly this many games."""
        return games_played in self._looks

    def adjust_size(self, games: int, seconds: float) -> None:
        """Size the coming chunks by how long a finished one took."""
        stage, wanted = self._stage, self._executor.chunk_seconds()
        ideal = games * wanted / max(seconds, 1e-6)
        outcomes = MAX_ROWS if stage.per_game else MAX_OUTCOMES_A_SECOND * wanted
        # A short stage should still occupy every worker.
        share = stage.games / self._executor.capacity()
        self._size = int(max(1, min(ideal, 8 * self._size, outcomes / len(stage.cells), share)))
