"""Verdicts on which of two strategies is better, from the games that both played."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist
from typing import Any

import pandas as pd

from sim.jobs.tables import Columns, Measured, measured_cells, typed_table
from sim.output import text
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell, Stage
from sim.runner.departures import NEVER
from sim.runner.session import Session
from sim.runner.totals import Totals
from sim.stats import paired, sequential
from sim.stats.intervals import ALPHA, z_score
from sim.stats.paired import Pair

DEFAULT_MARGIN = 0.005
A_BETTER, B_BETTER, EQUAL, TOO_CLOSE = "a is better", "b is better", "equal", "too close to call"
POWER = 0.8  # the chance of a verdict that `games_to_settle` aims for
ROUND_COUNTS = [digits * 10**zeros for zeros in range(13) for digits in range(10, 100)]
GAINS = {
    A_BETTER: "a real gain",
    B_BETTER: "a loss",
    EQUAL: "no gain to speak of",
    TOO_CLOSE: "too close to call",
}
PAIRS: Columns = {
    "a b": str,
    "both only_a only_b neither": int,
    "difference ci_low ci_high p_adjusted": float,
    "verdict": str,
    "games_to_settle game_only_a_won game_only_b_won": "Int64",
}


@dataclass(frozen=True)
class PairwiseTest:
    """A test of pairs of contenders, which allows for the number of pairs."""

    contenders: int
    margin: float  # two that differ by less count as equal
    anytime: bool = False  # whether the games were stopped by looking at the results
    leader_only: bool = False  # stop without settling the pairs that lack the leader
    baseline: int | None = None  # if there is one, only the pairs that hold it are judged

    @property
    def matches(self) -> list[tuple[int, int]]:
        """Return the pairs of contenders that are tested."""
        if self.baseline is None:
            return list(combinations(range(self.contenders), 2))
        return [(a, self.baseline) for a in range(self.contenders) if a != self.baseline]

    @property
    def alpha(self) -> float:
        """Return each pair's share of the allowed chance of an error."""
        pairs = math.comb(self.contenders, 2) if self.baseline is None else self.contenders - 1
        return ALPHA / max(pairs, 1)

    def is_equal(self, pair: Pair) -> bool:
        """Return whether the two surely differ by less than the margin."""
        if self.anytime:
            return sequential.is_within(pair, self.margin, self.alpha)
        _, low, high = paired.difference(pair, z_score(self.alpha))
        return -self.margin < low and high < self.margin

    def games_to_settle(self, pair: Pair) -> int:
        """Return the games that give a verdict with the chance `POWER`, if the gap is as seen."""
        enough = bisect_left(
            ROUND_COUNTS,
            POWER,
            lo=bisect_left(ROUND_COUNTS, 1.5 * pair.games),  # a few more are not worth a new job
            key=lambda games: self._chance_of_verdict(pair, games),
        )
        return int(ROUND_COUNTS[enough])

    def _chance_of_verdict(self, pair: Pair, games: int) -> float:
        """Return the chance that the estimate falls clear of zero, or well within the margin."""
        half_width = sequential.half_width if self.anytime else paired.half_width
        half = half_width(pair.variance, games, self.alpha)
        equal_up_to = min(max(self.margin - half, 0), half)
        below = NormalDist(pair.difference, math.sqrt(pair.variance / games)).cdf
        return 1 - (below(half) - below(equal_up_to)) - (below(-equal_up_to) - below(-half))

    def _first_open_pair(self, totals: Totals) -> Pair | None:
        """Return a pair that still needs a verdict before the games may stop, if any does."""
        leader = int(totals.wins.argmax())
        for a, b in self.matches:
            if leader in (a, b) or b == self.baseline or not self.leader_only:
                pair = Pair.of(totals, a, b)
                if sequential.p_value(pair) >= self.alpha and not self.is_equal(pair):
                    return pair
        return None

    def is_decided(self, totals: Totals) -> bool:
        """Return whether every pair that matters has a verdict, so that the games may stop."""
        return self._first_open_pair(totals) is None

    def expected_games(self, totals: Totals) -> int:
        """Return about how many games in all will settle the first pair that is still open."""
        pair = self._first_open_pair(totals)
        return self.games_to_settle(pair) if pair else totals.games

    def pairs(self, cells: Sequence[Measured]) -> pd.DataFrame:
        """Return a row for each match, with its difference, its verdict and games to replay."""
        totals = cells[0].totals
        matches = [(cells[a], cells[b]) for a, b in self.matches]
        pairs = [Pair.of(totals, a.index, b.index) for a, b in matches]
        test = sequential.p_value if self.anytime else paired.mcnemar
        estimate = sequential.difference if self.anytime else paired.difference
        rows = []
        adjusted = paired.holm([test(pair) for pair in pairs])
        for (a, b), pair, p_adjusted in zip(matches, pairs, adjusted, strict=True):
            verdict = self._verdict(pair, p_adjusted)
            rows.append(
                {
                    "a": a.cell.strategy.name,
                    "b": b.cell.strategy.name,
                    **pair._asdict(),
                    **estimate(pair).columns("difference"),
                    "p_adjusted": p_adjusted,
                    "verdict": verdict,
                    "games_to_settle": self.games_to_settle(pair) if verdict == TOO_CLOSE else None,
                    "game_only_a_won": _game(totals, a.index, b.index),
                    "game_only_b_won": _game(totals, b.index, a.index),
                }
            )
        return typed_table(PAIRS, rows)

    def _verdict(self, pair: Pair, p_adjusted: float) -> str:
        """Return which is better, or else whether they are equal or too close to call."""
        if p_adjusted < ALPHA:
            return A_BETTER if pair.difference > 0 else B_BETTER
        return EQUAL if self.is_equal(pair) else TOO_CLOSE


def _game(totals: Totals, winner: int, loser: int) -> int | None:
    """Return the first game that one cell won and the other lost, if there is one."""
    game = int(totals.first_only[winner, loser])
    return None if game == NEVER else game


def against(pairs: pd.DataFrame, name: str) -> pd.DataFrame:
    """Return the pairs that hold one contender, turned so that it is always `b`."""
    swaps = [("a", "b"), ("only_a", "only_b"), ("ci_low", "ci_high")]
    swaps.append(("game_only_a_won", "game_only_b_won"))
    turned = pairs[pairs.a == name].rename(columns=dict(swaps) | {b: a for a, b in swaps})
    signed = ["difference", "ci_low", "ci_high"]
    turned[signed] = 0 - turned[signed]
    turned["verdict"] = turned.verdict.replace({A_BETTER: B_BETTER, B_BETTER: A_BETTER})
    rows = pd.concat([pairs[pairs.b == name], turned[list(pairs)]])
    return rows.sort_values("difference", ascending=False, kind="stable")


def against_start(
    session: Session, new: Strategy, start: Cell, seed: int, games: int
) -> tuple[list[Measured], pd.DataFrame]:
    """Play a tuned or trained strategy against its start, on a seed that it has not seen.

    Return the two cells, with the new one first, and their table `pairs`.
    """
    stage = Stage([Cell(new, start.rules), start], seed, games)
    cells = measured_cells(stage, session.play(stage, "testing"))
    return cells, PairwiseTest(2, DEFAULT_MARGIN).pairs(cells)


def is_weaker(pairs: pd.DataFrame) -> bool:
    """Return whether the new strategy is clearly the weaker, so that the start is the result."""
    return bool((pairs.verdict == B_BETTER).any())


def gain(pair: Any) -> str:
    """Return a new strategy's difference from its start and the verdict, in words."""
    return f"{text.points(pair)} points ({text.points_interval(pair)}): {GAINS[pair.verdict]}"
