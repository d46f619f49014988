"""The phrases and exhibits that several sections make from a study's rows."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from sim.balance.study import FEWEST_GAMES
from sim.jobs.tables import Tables
from sim.output import charts, exhibits, text
from sim.output.exhibits import Exhibit, Verdict
from sim.output.text import rows_of

EFFECT_COLUMNS = {"Games": exhibits.games, "Win rate": exhibits.rate(), "Points": exhibits.points}


def subject_rows(tables: Tables, name: str) -> pd.DataFrame:
    """Return the subject's part of a table that holds the whole ladder."""
    return tables[name][tables[name].strategy == str(tables["near_misses"].strategy.iloc[0])]


def clear_rows(rows: pd.DataFrame) -> list[Any]:
    """Return the rows whose differences are findings, the largest first."""
    return sorted(rows_of(rows[rows.is_clear]), key=lambda row: -abs(row.difference))


def is_largest(row: Any, rows: pd.DataFrame) -> bool:
    """Return whether a clear difference is surely larger in size than every other of the rows."""
    at_most = rows[["joint_low", "joint_high"]].abs().max(axis=1)
    return int((at_most >= min(abs(row.joint_low), abs(row.joint_high))).sum()) == 1


def share(row: Any, column: str = "win_rate") -> str:
    """Write one of a row's rates as its table does, as in "38.5%"."""
    return str(exhibits.rate(column)(row).value)


def size(row: Any, column: str = "win_rate") -> str:
    """Write the difference that a row makes to one of its rates, as in "3.2 points"."""
    gap = text.rounded_gap(getattr(row, column), row.difference)
    return f"{abs(gap):.1f} points{text.dagger(row)}"


def evidence(row: Any) -> str:
    """Write the interval of a clear difference's size."""
    low, high = sorted(map(abs, text.rounded_outwards(row.ci_low, row.ci_high)))
    return f"95% interval {low:.1f} to {high:.1f} points"


def rate_evidence(row: Any, column: str = "win_rate") -> str:
    """Write the interval of one of a row's rates."""
    return f"95% interval {exhibits.rate(column)(row).interval}"


def gap_evidence(row: Any, column: str = "win_rate") -> str:
    """Write the evidence for a sentence that gives two rates, and not their difference."""
    return f"a gap of {size(row, column)}, {evidence(row)}"


def groups_exhibit(
    tables: Tables, name: str, heading: str, about: str, phrase: Callable[[Any], str]
) -> Exhibit:
    """Show a table that `by_group` made. `phrase` describes a group, after the word "with"."""
    rows = tables[name]
    column, large = str(rows.columns[2]), rows[rows.games >= FEWEST_GAMES]
    verdict = Verdict(f"{heading}: no clear effect on the win rate in these games")
    if clear := clear_rows(rows):
        # The most extreme group is also the rarest, so the best supported one is quoted.
        row = max(clear, key=lambda one: abs(one.difference) / (one.ci_high - one.ci_low))
        first = rows_of(large)[0]
        verdict = Verdict(
            f"{row.strategy} wins {share(row)} with {phrase(getattr(row, column))}, "
            f"and {share(first)} with {phrase(getattr(first, column))}",
            gap_evidence(row),
        )
        about += " The heading gives the best supported gap, which luck may have widened."
    drawn = large if len(large) else rows
    if len(drawn) < len(rows):
        about += f" Groups of under {FEWEST_GAMES} games are not drawn."

    def group(row: Any) -> str:
        value = str(getattr(row, column))
        return {"True": "yes", "False": "no"}.get(value, value)

    def draw(title: str) -> charts.Axes:
        names = [group(row) for row in rows_of(drawn)]
        return charts.share_bars(title, heading, charts.WIN_RATE, names, drawn, "win_rate")

    return Exhibit(
        name, verdict, about, rows, {heading: exhibits.label(group)} | EFFECT_COLUMNS, draw
    )
