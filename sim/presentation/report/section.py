"""What a section of the report is made of, and the phrases that all sections share."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis.tables import Tables
from sim.presentation import text
from sim.presentation.text import percent, rows_of


class TableCell(NamedTuple):
    """One cell of a table on the page."""

    value: object
    interval: str = ""
    is_clear: bool = False


class Verdict(NamedTuple):
    """A sentence about a table. Only one with evidence is listed among the findings."""

    sentence: str
    evidence: str = ""


Column = Callable[[Any], TableCell]


@dataclass(frozen=True)
class Exhibit:
    """A verdict, with the table and the plot that show it."""

    name: str  # of its table, and so of its CSV and its plot
    verdict: Verdict
    about: str
    rows: pd.DataFrame
    columns: Mapping[str, Column] = field(default_factory=dict)  # none, if the plot says it all
    draw: Callable[[str], Axes] | None = None  # given the title

    @property
    def entries(self) -> list[list[TableCell]]:
        """The cells of its table on the page, row by row."""
        return [[column(row) for column in self.columns.values()] for row in rows_of(self.rows)]

    @property
    def tuning_note(self) -> str:
        """Says which of its strategies were tuned for other rules, if any were."""
        return text.tuning_notes(self.rows)


class Section(NamedTuple):
    """A titled part of the page."""

    title: str
    exhibits: Sequence[Exhibit]


def subject(tables: Tables) -> str:
    """The name of the strategy that the report studies in detail."""
    return str(tables["near_misses"].strategy.iloc[0])


def subject_rows(tables: Tables, name: str) -> pd.DataFrame:
    """The subject's part of a table that holds the whole ladder."""
    return tables[name][tables[name].strategy == subject(tables)]


def about(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows with this column's interval as their main one."""
    return rows.assign(ci_low=rows[f"{column}_low"], ci_high=rows[f"{column}_high"])


def clear(rows: pd.DataFrame) -> list[Any]:
    """The rows whose differences are findings, the largest first."""
    return sorted(rows_of(rows[rows.is_clear]), key=lambda row: -abs(row.difference))


def is_largest(row: Any, rows: pd.DataFrame) -> bool:
    """Whether a clear difference is surely larger in size than every other of the rows."""
    at_most = rows[["joint_low", "joint_high"]].abs().max(axis=1)
    return int((at_most >= min(abs(row.joint_low), abs(row.joint_high))).sum()) == 1


def size(row: Any) -> str:
    """A row's difference without its sign, as in "3.2 points"."""
    return f"{text.points(row)[1:]} points"


def moves(row: Any) -> str:
    """What a row's change does, as in "costs 3.2 points"."""
    return f"{'gains' if row.difference > 0 else 'costs'} {size(row)}"


def evidence(*rows: Any) -> str:
    """The interval of each clear difference's size."""
    sizes = (sorted((abs(row.ci_low), abs(row.ci_high))) for row in rows)
    spans = (" to ".join(f"{end * 100:.{text.decimals(*ends)}f}" for end in ends) for ends in sizes)
    return f"95% interval{'s' * (len(rows) > 1)} {', and '.join(spans)} points"


def gap(row: Any) -> str:
    """The evidence for a sentence that gives two figures, and not their difference."""
    return f"a gap of {size(row)}, {evidence(row)}"


def joined(deeds: Mapping[str, Any]) -> Verdict | None:
    """One sentence on what each deed gains or costs, given its clear row."""
    if not deeds:
        return None
    sentence = "; ".join(f"{deed} {moves(row)}" for deed, row in deeds.items())
    return Verdict(sentence[0].upper() + sentence[1:], evidence(*deeds.values()))


def foremost(rows: pd.DataFrame, kind: str, deed: Callable[[Any], str]) -> Verdict:
    """The largest clear effect, said to matter most only if it surely does."""
    if not (found := clear(rows)):
        return Verdict(f"No single {kind} has a clear effect in these games")
    row = found[0]
    lead = f"The {kind} that matters most" if is_largest(row, rows) else f"A {kind} that matters"
    return Verdict(f"{lead}: {deed(row)} {moves(row)}", evidence(row))


def label(column: str) -> Column:
    """A column that shows one of a row's values as it is."""
    return lambda row: TableCell(getattr(row, column))


def games(row: Any) -> TableCell:
    """The cell for how many games a row counts."""
    return TableCell(f"{row.games:,}")


def _figure(column: str, spell: Callable[[float], str]) -> Column:
    """A column of figures with their intervals, and a dash where there is none."""

    def entry(row: Any) -> TableCell:
        prefix = column if hasattr(row, f"{column}_low") else "ci"
        value, low, high = (getattr(row, k) for k in (column, f"{prefix}_low", f"{prefix}_high"))
        if math.isnan(value):
            return TableCell("–")
        is_clear = column == "difference" and row.is_clear
        return TableCell(spell(value), f"{spell(low)} to {spell(high)}", is_clear)

    return entry


def rate(column: str = "win_rate") -> Column:
    """A column of percentages, with their intervals."""
    return _figure(column, percent)


def mean(column: str, sign: str = "") -> Column:
    """A column of figures to two decimals, with their intervals. A `sign` of + shows it always."""
    return _figure(column, lambda value: f"{value:{sign}.2f}")


def points(row: Any) -> TableCell:
    """The cell for a row's difference in percentage points, or a dash if it has none."""
    if math.isnan(row.difference):
        return TableCell("–")
    return TableCell(text.points(row), text.points_interval(row), row.is_clear)


EFFECT_COLUMNS = {"Win rate": rate(), "Points": points}
