"""The tables that every job gives for each of its cells."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from sim.game.base import PENALTIES
from sim.game.outcome import ENDINGS, GOAL_UNMET, OUT_IN_REFILL, PAID_DOOR, Sum, Tally
from sim.runner.chunk import Cell, Stage
from sim.runner.departures import NEVER
from sim.runner.totals import MILESTONES, Totals
from sim.stats import intervals

Row = dict[str, Any]
Tables = dict[str, pd.DataFrame]

NOTE = "tuned_for_other_rules"


@dataclass(frozen=True)
class Measured:
    """One cell of a stage that has been played."""

    stage: Stage
    totals: Totals
    index: int

    @property
    def cell(self) -> Cell:
        """The strategy and the rules that were played."""
        return self.stage.cells[self.index]

    @property
    def games(self) -> int:
        """How many it played, as did every cell of its stage."""
        return self.totals.games

    @property
    def wins(self) -> int:
        """How many of its games it won."""
        return int(self.totals.wins[self.index])

    @property
    def win_rate(self) -> intervals.Estimate:
        """The share of its games that it won, with a 95% interval."""
        return intervals.wilson(self.wins, self.games)

    @cached_property
    def tally(self) -> Tally:
        """What was counted in its games, beyond the wins."""
        return self.totals.tally(self.index)

    @property
    def labels(self) -> Row:
        """The columns that say whose row this is."""
        strategy, rules = self.cell.strategy, self.cell.rules
        note = strategy.tuned_elsewhere(rules)
        return {"strategy": strategy.name, "rules": str(rules), NOTE: note}


def measured_cells(stage: Stage, totals: Totals) -> list[Measured]:
    """Every cell of a played stage, in the stage's order."""
    return [Measured(stage, totals, index) for index in range(len(stage.cells))]


def table_of(rows: Callable[[Measured], Iterator[Row]], cells: Sequence[Measured]) -> pd.DataFrame:
    """Each cell's rows, between the columns that name the cell and its note on tuning."""
    labelled = [cell.labels | row for cell in cells for row in rows(cell)]
    return with_note_last(pd.DataFrame(labelled))


def with_note_last(table: pd.DataFrame) -> pd.DataFrame:
    """The same table, with its note on tuning moved to the last column."""
    table[NOTE] = table.pop(NOTE)
    return table


def standard_tables(cells: Sequence[Measured]) -> Tables:
    """The summary, doors, nightmares and losses tables of some cells."""
    makers = {"summary": summary, "doors": doors, "nightmares": nightmares, "losses": losses}
    tables = {name: table_of(rows, cells) for name, rows in makers.items()}
    tables["summary"]["lost_game"] = tables["summary"]["lost_game"].astype("Int64")
    return tables


def summary(cell: Measured) -> Iterator[Row]:
    """One row: the win rate, the means of a game, and a lost game to replay."""
    tally, lost_game = cell.tally, int(cell.totals.first_loss[cell.index])
    counts = list(enumerate(tally.games_by_doors))
    doors = Sum.new()
    doors.total = sum(held * games for held, games in counts)
    doors.squares = sum(held * held * games for held, games in counts)
    row: Row = {"seed": cell.stage.seed, "games": cell.games, "wins": cell.wins}
    row |= cell.win_rate.columns("win_rate")
    sums = {"doors": doors, "turns": tally.turns, "nightmares": tally.nightmares}
    for name, (total, squares) in {n: (s.total, s.squares) for n, s in sums.items()}.items():
        row[f"mean_{name}"] = total / cell.games
        row[f"se_{name}"] = intervals.standard_error(total, squares, cell.games)
    row["mean_prophecies"] = tally.prophecies.total / cell.games
    yield row | {"lost_game": None if lost_game == NEVER else lost_game}


def doors(cell: Measured) -> Iterator[Row]:
    """How many games ended with each number of Doors."""
    for held in range(cell.cell.rules.doors_to_win + 1):
        games = cell.tally.games_by_doors[held]
        yield {"doors": held, "games": games} | intervals.wilson(games, cell.games).columns("share")


def nightmares(cell: Measured) -> Iterator[Row]:
    """How often each penalty was paid, and what it took."""
    for kind, name in enumerate(PENALTIES):
        penalty = cell.tally.penalties[kind]
        paid = penalty.paid
        yield {
            "penalty": name,
            "paid": paid.total,
            **intervals.mean(paid.total, paid.squares, cell.games).columns("per_game"),
            "share": paid.total / max(cell.tally.nightmares.total, 1),
            "cards_lost": penalty.keys + penalty.others,
            "keys_lost": penalty.keys,
            "doors_lost": paid.total if kind == PAID_DOOR else 0,
        }


def losses(cell: Measured) -> Iterator[Row]:
    """How many games were lost in each way."""
    for ending in range(OUT_IN_REFILL, GOAL_UNMET + 1):
        games = cell.tally.endings[ending]
        if games or ending == OUT_IN_REFILL:
            share = intervals.wilson(games, cell.games).columns("share")
            yield {"cause": ENDINGS[ending], "games": games} | share


def convergence(cell: Measured) -> Iterator[Row]:
    """The win rate so far, at each milestone and at the end."""
    passed = zip(MILESTONES, cell.totals.milestone_wins[cell.index], strict=False)
    for games, wins in {**dict(passed), cell.games: cell.wins}.items():
        yield {"games": games, "wins": wins} | intervals.wilson(wins, games).columns("win_rate")


def swept_settings(sweep: pd.DataFrame) -> list[str]:
    """The settings of a sweep's table, which stand between `strategy` and `games`."""
    names = [str(name) for name in sweep.columns]
    return names[1 : names.index("games")]
