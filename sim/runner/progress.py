"""One progress bar for a whole job."""

import sys
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 0.5  # a job shorter than this shows no bar
LOG_INTERVAL = 5.0  # between updates when nobody is watching a terminal


class Progress:
    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._bar: Any = None
        self._total = 0
        self._is_planned = False

    def plan(self, games: int) -> None:
        """Announce the games of all stages together; otherwise each stage adds its own."""
        self._total, self._is_planned = games, True

    def expect(self, more_games: int) -> None:
        if not self._is_planned:
            self._total += more_games

    def advance(self, games: int, note: str = "") -> None:
        if self._bar is None:  # only now, so that compiling does not count as playing
            self._bar = tqdm(
                total=self._total,
                unit=" games",
                unit_scale=True,
                disable=not self._shown,
                delay=QUIET_SECONDS,
                mininterval=0.2 if sys.stderr.isatty() else LOG_INTERVAL,
                dynamic_ncols=True,
                smoothing=0.05,
            )
        if self._shown:
            self._bar.total = max(self._total, self._bar.n + games)
            if note:
                self._bar.set_description_str(note, refresh=False)
            self._bar.update(games)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
