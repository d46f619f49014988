"""One progress bar for a whole job."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 0.5  # a job shorter than this shows no bar
LOG_INTERVAL = 5.0  # between updates when nobody is watching a terminal
WITHOUT_GAMES = "{l_bar}{bar}| [{elapsed}<{remaining}]"


class _Stderr:
    """Standard error for a bar, which must not stop the job when its reader has gone."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)

    def write(self, text: str) -> None:
        """Pass text on, or drop it if nobody is reading."""
        with suppress(OSError):
            sys.stderr.write(text)

    def flush(self) -> None:
        """Push out what is waiting, unless nobody is reading."""
        with suppress(OSError):
            sys.stderr.flush()


class _Bar(tqdm):  # type: ignore[type-arg]
    """A bar with its own lock, since Python 3.14 reports tqdm's as leaked after a Ctrl-C."""


_Bar.set_lock(threading.RLock())


class Progress:
    """Counts a job's games over all its stages, and may draw them on standard error."""

    def __init__(self, shown: bool) -> None:
        self.is_shown = (
            shown and sys.stderr is not None and not getattr(sys.stderr, "closed", False)
        )
        self._bar: Any = None
        self._planned = 0
        self._format: str | None = None
        self._done = self._before_stage = 0
        self._weight = 1  # of one game of the stage
        self._costs: Iterator[int] = iter(())

    def plan(self, games: int) -> None:
        """Announce the games of all stages together; otherwise each stage adds its own."""
        self._planned = games

    def plan_by_time(self, games: Sequence[int], costs: Sequence[int]) -> None:
        """Announce each stage's games and what one of them costs. The bar then counts time."""
        self._planned = sum(count * cost for count, cost in zip(games, costs, strict=True))
        self._costs, self._format = iter(costs), WITHOUT_GAMES

    def begin_stage(self, cells: int, games_done: int) -> None:
        """Move on to a stage, of which each cell has `games_done` from a checkpoint."""
        self._weight, self._before_stage = next(self._costs, cells), self._done
        self._done += self._weight * games_done

    def reach(self, games: int, expected: int, note: str = "") -> None:
        """Note that each cell of this stage has played `games` of about `expected`."""
        if not self.is_shown:
            return
        if self._bar is None:  # only now, so that compiling does not count as playing
            self._bar = _Bar(
                file=_Stderr(),
                initial=self._done,
                unit=" games",
                unit_scale=True,
                delay=QUIET_SECONDS,
                mininterval=0.2 if sys.stderr.isatty() else LOG_INTERVAL,
                miniters=1,
                bar_format=self._format,
                dynamic_ncols=True,
                smoothing=0.05,
            )
        self._done = self._before_stage + self._weight * games
        self._bar.total = max(
            self._planned, self._before_stage + self._weight * expected, self._done
        )
        self._bar.set_description_str(note, refresh=False)
        self._bar.update(self._done - self._bar.n)

    def close(self) -> None:
        """Finish the bar's line, if one was drawn."""
        if self._bar is not None:
            self._bar.close()
