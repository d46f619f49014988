"""Ranks a position's moves by playing on from each, on the same deals of the unseen cards."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from sim.analysis import intervals, paired
from sim.analysis.advice.forcing import ForcedPlayer
from sim.analysis.advice.questions import Move, moves_from
from sim.game.cards import name
from sim.game.decisions import PROPHECY_ORDER
from sim.game.rules import Rules
from sim.game.state import choice_at
from sim.game.table import Table
from sim.policy.strategy import Strategy
from sim.policy.view import View
from sim.runner.crew import Threads
from sim.runner.player import Player, Start, StopWatching
from sim.runner.progress import Progress
from sim.runner.totals import Totals

CHUNK_GAMES = 250


@dataclass(frozen=True)
class Rollouts:
    strategy: Strategy
    rules: Rules
    seed: int
    games: int  # for each move
    threads: Threads
    progress: Progress

    def ranked(self, view: View) -> tuple[list[Move], pd.DataFrame]:
        """The moves, best first, and a row for each. Of equals, the strategy's own leads."""
        own = self._own_move(view)
        moves = sorted(moves_from(view), key=lambda move: str(move) != own)
        totals = self._play(moves)
        ranks = sorted(range(len(moves)), key=lambda index: -totals.wins[index])
        rows = [{"choice": str(moves[index])} | _row(totals, index, ranks[0]) for index in ranks]
        return [moves[index] for index in ranks], pd.DataFrame(rows)

    def order_after(self, discard: Move) -> list[str]:
        """The rest of a Prophecy, top first.

        Orders differ by less than roll-outs can usually tell, so each place goes to the
        strategy's own choice unless another is clearly better.
        """
        view = discard.view.after(discard.choice)
        while view.decision == PROPHECY_ORDER:
            moves = moves_from(view)
            if len(moves) > 1:
                moves, table = self.ranked(view)
                own = self._own_move(view)
                fit = set(table.choice[~table.clearly_worse])
                moves.sort(key=lambda move: not (str(move) == own and own in fit))
            view = view.after(moves[0].choice)
        return [name(card) for card in view.top]

    def _own_move(self, view: View) -> str | None:
        """What the strategy would do, if it is asked at all."""
        legal, made = set(map(str, moves_from(view))), []

        def watch(asked: View, option: int) -> int:
            made.append(str(Move(asked, choice_at(asked, option))))
            if made[-1] in legal or len(made) > 1:  # a pass takes one more answer
                raise StopWatching
            return option

        with suppress(StopWatching):
            start = Start(Table.copy_of(view))
            Player(self.strategy, self.rules).play(self.seed, range(1), start, watcher=watch)
        return made[-1] if made else None

    def _play(self, moves: Sequence[Move]) -> Totals:
        players = [ForcedPlayer(self.strategy, self.rules, move) for move in moves]
        self.progress.begin_stage(len(moves), 0)
        totals = None
        for first in range(0, self.games, CHUNK_GAMES):
            games = range(first, min(first + CHUNK_GAMES, self.games))
            tasks = [partial(player.roll_out, self.seed, games) for player in players]
            if players[0].is_compiled:
                played = [future.result() for future in [*map(self.threads.submit, tasks)]]
            else:  # Python policies hold the GIL
                played = [task() for task in tasks]
            chunk = Totals.of(played, games)
            totals = totals.then(chunk) if totals else chunk
            self.progress.reach(games.stop, self.games)
        assert totals
        return totals


def _row(totals: Totals, index: int, best: int) -> dict[str, Any]:
    wins, rivals = int(totals.wins[index]), len(totals.wins) - 1
    gap = intervals.Estimate(0.0, 0.0, 0.0)
    if index != best:
        gap = paired.difference(paired.Pair.of(totals, index, best))
    return {
        "games": totals.games,
        "wins": wins,
        **intervals.wilson(wins, totals.games).columns("win_rate"),
        **gap.side_columns("difference"),
        "clearly_worse": paired.excludes_zero(gap, among=rivals),
    }
