"""This module ranks a position's moves by playing on from each, on the same deals."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.coach.questions import Move, is_forced, is_pass, moves_from, script_for
from sim.compiler import lowest_bit
from sim.game.base import PROPHECY_ORDER
from sim.game.cards import name
from sim.game.new_cards.card_set import worded_as
from sim.game.rng import private_seed
from sim.game.starts import Start
from sim.game.state import choice_at
from sim.policy.view import View
from sim.runner import interrupts
from sim.runner.player import Played, Player
from sim.runner.progress import Progress
from sim.runner.threads import Threads, worker_count
from sim.runner.totals import Totals
from sim.stats import intervals, paired

CHUNK_GAMES = 250


@dataclass(frozen=True)
class Rollouts:
    """This holds a player, and the games with which it tries out each move."""

    player: Player
    seed: int
    games: int  # for each move
    threads: Threads
    progress: Progress

    def ranked(self, start: Start, view: View) -> tuple[list[Move], pd.DataFrame]:
        """Return the moves, best first, and a row for each. Of equals, the strategy's own leads."""
        own = self._own_move(start, view)
        moves = sorted(moves_from(view), key=lambda move: str(move) != own)
        totals = self.play([start.redealt().then(move.script) for move in moves])
        ranks = sorted(range(len(moves)), key=lambda index: -totals.wins[index])
        rows = [{"choice": str(moves[index])} | _row(totals, index, ranks[0]) for index in ranks]
        return [moves[index] for index in ranks], pd.DataFrame(rows)

    def order_after(self, start: Start, discard: Move) -> list[str]:
        """Return the rest of a Prophecy, top first.

        Orders differ by less than roll-outs can usually tell, so each place goes to the
        strategy's own choice unless another is clearly better.
        """
        start, view = start.then(discard.script), discard.view.after(discard.choice)
        while view.decision == PROPHECY_ORDER:
            moves = moves_from(view)
            if len(moves) > 1:
                moves, table = self.ranked(start, view)
                own = self._own_move(start, view)
                fit = set(table.choice[~table.clearly_worse])
                moves.sort(key=lambda move: not (str(move) == own and own in fit))
            start, view = start.then(moves[0].script), view.after(moves[0].choice)
        with worded_as(view):
            return [name(card) for card in view.top]

    def _own_move(self, start: Start, view: View) -> str:
        """Return what the strategy would do."""
        option = (
            lowest_bit(view._options)
            if is_forced(view)
            else self.player.suggest(self.seed, 0, start)
        )
        if is_pass(view, choice := choice_at(view, option)):
            return self._own_move(start.then(script_for(view, choice)), view.after(choice))
        return str(Move(view, choice))

    def play(self, starts: Sequence[Start]) -> Totals:
        """Return the totals of the same games from each start, with a cell for each."""
        return reduce(Totals.then, (Totals.of(*chunk) for chunk in self._chunks(starts)))

    def outcomes(self, starts: Sequence[Start]) -> list[NDArray[Any]]:
        """Return the outcomes of the same games from each start."""
        by_start = zip(*(played for played, _ in self._chunks(starts)), strict=True)
        return [np.concatenate([part.outcomes for part in parts]) for parts in by_start]

    def _chunks(self, starts: Sequence[Start]) -> Iterator[tuple[list[Played], range]]:
        self.progress.begin_stage(len(starts), 0)
        for first in range(0, self.games, CHUNK_GAMES):
            interrupts.check()
            games = range(first, min(first + CHUNK_GAMES, self.games))
            tasks = [partial(self.player.play, self.seed, games, start) for start in starts]
            if self.player.is_compiled:
                played = [future.result() for future in [*map(self.threads.submit, tasks)]]
            else:  # Python policies hold the GIL
                played = [task() for task in tasks]
            yield played, games
            self.progress.reach(games.stop, self.games)


@contextmanager
def quiet_rollouts(player: Player, seed: int, games: int) -> Iterator[Rollouts]:
    """Give roll-outs on every core, with no progress bar, whose deals are not those of a seed."""
    with closing(Threads(worker_count(None))) as threads:
        yield Rollouts(player, private_seed(seed, 0), games, threads, Progress(shown=False))


def _row(totals: Totals, index: int, best: int) -> dict[str, Any]:
    """Return one move's win rate, and how far it is behind the best."""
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
