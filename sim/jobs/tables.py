"""The standard tables, which every job gives for each of its cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from sim.game.base import PENALTIES
from sim.game.outcome import (
    ENDING_COUNT,
    OUT_IN_REFILL,
    PAID_DOOR,
    Sum,
    Tally,
    ending_name,
)
from sim.runner.chunk import Cell, Stage
from sim.runner.departures import NEVER
from sim.runner.totals import MILESTONES, Totals
from sim.stats import intervals

Row = dict[str, Any]
Tables = dict[str, pd.DataFrame]
Columns = dict[str, Any]  # each key is one or more names, and its value is their type

NOTE = "tuned_for_other_rules"
SUMMARY: Columns = {
    "strategy rules": str,
    "seed games wins": int,
    "win_rate ci_low ci_high mean_doors se_doors mean_turns se_turns": float,
    "mean_nightmares se_nightmares mean_prophecies": float,
    "lost_game": "Int64",
    NOTE: str,
}


@dataclass(frozen=True)
class Measured:
    """The results of one cell of a stage that has been played."""

    stage: Stage
    totals: Totals
    index: int

    @property
    def cell(self) -> Cell:
        """Return the strategy and the rules that were played."""
        return self.stage.cells[self.index]

    @property
    def games(self) -> int:
        """Return the number of games, which is the same for every cell of the stage."""
        return self.totals.games

    @property
    def wins(self) -> int:
        """Return the number of games that were won."""
        return int(self.totals.wins[self.index])

    @property
    def win_rate(self) -> intervals.Estimate:
        """Return the share of games that were won, with a 95% interval."""
        return intervals.wilson(self.wins, self.games)

    @cached_property
    def tally(self) -> Tally:
        """Return what was counted in the games, beyond the wins."""
        return self.totals.tally(self.index)

    @property
    def labels(self) -> Row:
        """Return the columns that name the cell in a table."""
        strategy, rules = self.cell.strategy, self.cell.rules
        note = strategy.tuned_elsewhere(rules)
        return {"strategy": strategy.name, "rules": str(rules), NOTE: note}


def measured_cells(stage: Stage, totals: Totals) -> list[Measured]:
    """Return every cell of a played stage, in the stage's order."""
    return [Measured(stage, totals, index) for index in range(len(stage.cells))]


def typed_table(columns: Columns, rows: Iterable[Row] = ()) -> pd.DataFrame:
    """Return a table that has these columns and types, even if it has no rows."""
    types = {name: kind for names, kind in columns.items() for name in names.split()}
    return pd.DataFrame(list(rows), columns=list(types)).astype(types)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Return a table's rows as plain Python values for JSON, with None for a missing value."""
    plain = table.astype(object).where(table.notna(), None)
    return [{str(name): value for name, value in row.items()} for row in plain.to_dict("records")]


def table_of(rows: Callable[[Measured], Iterator[Row]], cells: Sequence[Measured]) -> pd.DataFrame:
    """Return each cell's rows, between the columns that name the cell and its note on tuning."""
    labelled = [cell.labels | row for cell in cells for row in rows(cell)]
    return with_note_last(pd.DataFrame(labelled))


def with_note_last(table: pd.DataFrame) -> pd.DataFrame:
    """Move a table's note on tuning to the last column, and return the table."""
    table[NOTE] = table.pop(NOTE)
    return table


def standard_tables(cells: Sequence[Measured]) -> Tables:
    """Return the summary, doors, nightmares and losses tables of some cells."""
    makers = {"summary": summary, "doors": doors, "nightmares": nightmares, "losses": losses}
    tables = {name: table_of(rows, cells) for name, rows in makers.items()}
    tables["summary"]["lost_game"] = tables["summary"]["lost_game"].astype("Int64")
    return tables


def summary(cell: Measured) -> Iterator[Row]:
    """Yield one row, with the win rate, the means of a game and a lost game to replay."""
    tally, lost_game = cell.tally, int(cell.totals.first_loss[cell.index])
    counts = list(enumerate(tally.games_by_doors))
    doors = Sum.new()
    doors.total = sum(held * games for held, games in counts)
    doors.squares = sum(held * held * games for held, games in counts)
    row: Row = {"seed": cell.stage.seed, "games": cell.games, "wins": cell.wins}
    row |= cell.win_rate.columns("win_rate")
    sums = {"doors": doors, "turns": tally.turns, "nightmares": tally.nightmares}
    for name, summed in sums.items():
        row[f"mean_{name}"] = summed.total / cell.games
        row[f"se_{name}"] = intervals.standard_error(summed.total, summed.squares, cell.games)
    row["mean_prophecies"] = tally.prophecies.total / cell.games
    yield row | {"lost_game": None if lost_game == NEVER else lost_game}


def doors(cell: Measured) -> Iterator[Row]:
    """Yield a row for each number of Doors, with the games that ended with so many."""
    for held in range(cell.cell.rules.doors_to_win + 1):
        games = cell.tally.games_by_doors[held]
        yield {"doors": held, "games": games} | intervals.wilson(games, cell.games).columns("share")


def nightmares(cell: Measured) -> Iterator[Row]:
    """Yield a row for each penalty, with how often it was paid and what it took."""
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
    """Yield a row for each cause of loss, with the games that were lost to it."""
    for ending in range(OUT_IN_REFILL, ENDING_COUNT):
        games = cell.tally.endings[ending]
        if games or ending == OUT_IN_REFILL:
            share = intervals.wilson(games, cell.games).columns("share")
            yield {"cause": ending_name(ending, cell.cell.rules.owners), "games": games} | share


def convergence(cell: Measured) -> Iterator[Row]:
    """Yield the win rate so far, at each milestone and at the end."""
    passed = zip(MILESTONES, cell.totals.milestone_wins[cell.index], strict=False)
    for games, wins in {**dict(passed), cell.games: cell.wins}.items():
        yield {"games": games, "wins": wins} | intervals.wilson(wins, games).columns("win_rate")


def swept_settings(sweep: pd.DataFrame) -> list[str]:
    """Return the settings of a sweep's table, which stand between `strategy` and `games`."""
    names = [str(name) for name in sweep.columns]
    return names[1 : names.index("games")]
