"""Totals hold what is known after some games. Those of neighbouring ranges merge exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.game.outcome import WON, Tally
from sim.runner import departures
from sim.runner.departures import NEVER, Counts
from sim.runner.player import Played

# The game counts at which the win rate so far is kept, twenty to each power of ten.
MILESTONES = np.unique(np.round(10 ** (np.arange(241) / 20)).astype(np.int64))


@dataclass(frozen=True)
class Totals:
    """The totals of some cells, one to a row, which have all played the same games."""

    games: int
    tallies: Counts
    both_won: Counts  # [a, b]: games that both won; the diagonal is each cell's wins
    first_only: Counts  # [a, b]: the first game that a won and b lost
    first_loss: Counts
    milestone_wins: Counts  # [cell, milestone]
    # With a baseline, what `departures.count` gives.
    uses: Counts = field(default_factory=lambda: np.zeros(0, np.int64))
    situations: NDArray[Any] = field(default_factory=lambda: np.zeros(0, departures.TALLY))

    @classmethod
    def of(cls, played: Sequence[Played], games: range) -> "Totals":
        """Return the totals of one range of games, from what each cell played."""
        won = np.array([cell.outcomes["ending"] == WON for cell in played])
        inside = MILESTONES[(games.start < MILESTONES) & (games.stop >= MILESTONES)] - games.start
        milestone_wins = [[np.count_nonzero(row[:count]) for count in inside] for row in won]
        # Eight games to a byte keeps the work for every pair of cells small.
        packed = np.packbits(won, axis=1)
        both_won = [np.bitwise_count(row & packed).sum(axis=1) for row in packed]
        return cls(
            games=len(games),
            tallies=np.array([cell.tally for cell in played]),
            both_won=np.array(both_won, np.int64),
            first_only=np.array([_first_game(row & ~packed, games) for row in packed]),
            first_loss=_first_game(np.packbits(~won, axis=1), games),
            milestone_wins=np.array(milestone_wins, np.int64),
        )

    def then(self, later: "Totals") -> "Totals":
        """Return these totals, joined with those of the games that come straight after."""
        later_milestones = later.milestone_wins + self.wins[:, None]
        return Totals(
            games=self.games + later.games,
            tallies=self.tallies + later.tallies,
            both_won=self.both_won + later.both_won,
            first_only=np.minimum(self.first_only, later.first_only),
            first_loss=np.minimum(self.first_loss, later.first_loss),
            milestone_wins=np.hstack([self.milestone_wins, later_milestones]),
            uses=self.uses + later.uses,
            situations=departures.merged(self.situations, later.situations),
        )

    @property
    def wins(self) -> Counts:
        """Return how many games each cell won."""
        return self.both_won.diagonal()

    def tally(self, cell: int) -> Tally:
        """Return one cell's sums, as a record with named fields."""
        return Tally.copy_of(self.tallies[cell].tobytes())


def _first_game(packed: NDArray[np.uint8], games: range) -> Counts:
    """Return the first game whose bit is set in each row of packed bits, or NEVER."""
    byte = (packed != 0).argmax(axis=1)
    bits = np.unpackbits(packed[np.arange(len(packed)), byte][:, None], axis=1)
    return np.where(bits.any(axis=1), games.start + 8 * byte + bits.argmax(axis=1), NEVER)
