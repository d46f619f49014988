"""Rows that state a difference, and which of them a report may call findings."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from sim.balance.studies.samples import Sample, difference, gap
from sim.balance.studies.study import AS_IS, Played
from sim.game.outcome import Wins
from sim.jobs.tables import Measured, Row, Tables, with_note_last
from sim.stats import intervals
from sim.stats.intervals import Estimate

UNKNOWN = Estimate(math.nan, math.nan, math.nan)
FEWEST_GAMES = 30  # with fewer, the far tails of an approximate interval cannot be trusted


def effect(cell: Sample, against: Sample | None, /, **labels: Any) -> Row:
    """A cell's win rate, and its difference from another's."""
    change = UNKNOWN
    if against and against.shared.index != cell.shared.index:
        change = difference(cell, against)
    games = {"games": cell.games, "shared_games": min(cell.games, (against or cell).games)}
    rate = cell.win_rate.side_columns("win_rate")
    return cell.labels | labels | games | rate | change.columns("difference")


def effects(played: Played, *columns: str) -> pd.DataFrame:
    """Each trial against the one labelled `AS_IS`. A label fills the columns, one or a tuple."""
    rows = []
    for label, cell in played.items():
        parts = label if isinstance(label, tuple) else (label,) * len(columns)
        rows.append(effect(cell, played[AS_IS], **dict(zip(columns, parts, strict=True))))
    return table(rows)


def by_group(cell: Measured, column: str, groups: Mapping[Any, Wins]) -> pd.DataFrame:
    """The win rate in each group of one cell's games, against the first group of some size."""
    met = {name: group for name, group in groups.items() if group.games}
    rates = {name: intervals.wilson(group.wins, group.games) for name, group in met.items()}
    large = [name for name, group in met.items() if group.games >= FEWEST_GAMES]
    return table(
        cell.labels
        | {column: name, "games": group.games, **rates[name].side_columns("win_rate")}
        | (gap(rates[name], rates[large[0]]) if name in large[1:] else UNKNOWN).columns(
            "difference"
        )
        for name, group in met.items()
    )


def table(rows: Iterable[Row]) -> pd.DataFrame:
    """Rows as a study's table, with the note on tuning last."""
    return with_note_last(pd.DataFrame(rows))


def judge(tables: Tables, unlisted: int) -> int:
    """Widen every difference's interval so that all hold together, and return their number.

    `unlisted` counts the comparisons that were looked at in choosing the rows.
    """
    judged = [rows for rows in tables.values() if "difference" in rows]
    claims = unlisted + sum(int(rows.difference.count()) for rows in judged)
    widening = intervals.widening(claims)
    for rows in judged:
        has_enough = rows.get("shared_games", rows.games) >= FEWEST_GAMES
        for end in ("low", "high"):
            arm = rows[f"ci_{end}"] - rows.difference
            rows[f"joint_{end}"] = rows.difference + widening * arm.where(has_enough)
        rows["is_clear"] = (rows.joint_low > 0) | (rows.joint_high < 0)
        with_note_last(rows)
    return claims
