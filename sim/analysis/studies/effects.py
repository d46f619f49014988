"""Rows that state a difference, and which of them a report may call findings."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from sim.analysis import intervals, paired
from sim.analysis.intervals import Estimate
from sim.analysis.studies.study import AS_IS, Played
from sim.analysis.tables import Measured, Row, Tables, with_note_last
from sim.game.tally import Wins

UNKNOWN = Estimate(math.nan, math.nan, math.nan)
FEWEST_GAMES = 30  # with fewer, the far tails of an approximate interval cannot be trusted


def effect(cell: Measured, against: Measured | None, /, **labels: Any) -> Row:
    """A cell's win rate, and its paired difference from another's."""
    difference = UNKNOWN
    if against and against.index != cell.index:
        difference = paired.difference(paired.Pair.of(cell.totals, cell.index, against.index))
    rate = {"games": cell.games, **cell.win_rate.side_columns("win_rate")}
    return cell.labels | labels | rate | difference.columns("difference")


def effects(played: Played, *columns: str) -> pd.DataFrame:
    """Each trial against the one labelled `AS_IS`. A label fills the columns, one or a tuple."""
    rows = []
    for label, cell in played.items():
        parts = label if isinstance(label, tuple) else (label,) * len(columns)
        rows.append(effect(cell, played[AS_IS], **dict(zip(columns, parts, strict=True))))
    return table(rows)


def gap(a: Estimate, b: Estimate) -> Estimate:
    """a − b for separate games, by Newcombe's squaring and adding of the arms."""
    value = a.value - b.value
    return Estimate(
        value,
        value - math.hypot(a.value - a.ci_low, b.ci_high - b.value),
        value + math.hypot(a.ci_high - a.value, b.value - b.ci_low),
    )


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
        for end in ("low", "high"):
            arm = rows[f"ci_{end}"] - rows.difference
            rows[f"joint_{end}"] = rows.difference + widening * arm.where(
                rows.games >= FEWEST_GAMES
            )
        rows["is_clear"] = (rows.joint_low > 0) | (rows.joint_high < 0)
        with_note_last(rows)
    return claims
