"""Cuts a stage into chunks.

Chunks are sized by the clock, but the points at which a stage may stop are fixed game counts
that no chunk crosses. So results depend on neither the machine nor the number of workers.
"""

from sim.runner.chunk import Stage
from sim.runner.executor import Executor

# These bound the memory of a chunk.
MAX_OUTCOMES_A_SECOND = 500_000
MAX_ROWS = 50_000
FIRST_LOOK = 100
LOOK_GROWTH = 50  # each look is a fiftieth further on than the last


class ChunkScheduler:
    """Hands out a stage's games in order, in ranges sized to suit an executor."""

    def __init__(self, stage: Stage, start: int, executor: Executor) -> None:
        self._stage, self._next, self._executor = stage, start, executor
        self._size = 1
        self._look = FIRST_LOOK if stage.is_settled else stage.games
        self._looks: set[int] = set()

    def has_more(self) -> bool:
        """Whether any game has yet to be handed out."""
        return self._next < self._stage.games

    def next_chunk(self) -> range:
        """The next range of games, which never crosses a point where the stage may stop."""
        while self._look <= self._next:
            self._look += max(FIRST_LOOK, self._look // LOOK_GROWTH)
        games = range(self._next, min(self._next + self._size, self._look, self._stage.games))
        self._next = games.stop
        self._looks.add(self._look)
        return games

    def is_look(self, games_played: int) -> bool:
        """Whether the stage may stop after exactly this many games."""
        return games_played in self._looks

    def learn(self, games: int, seconds: float) -> None:
        """Size the coming chunks by how long a finished one took."""
        stage, wanted = self._stage, self._executor.chunk_seconds()
        ideal = games * wanted / max(seconds, 1e-6)
        outcomes = MAX_ROWS if stage.per_game else MAX_OUTCOMES_A_SECOND * wanted
        share = (
            stage.games / self._executor.capacity()
        )  # a short stage should still occupy everyone
        self._size = int(max(1, min(ideal, 8 * self._size, outcomes / len(stage.cells), share)))
