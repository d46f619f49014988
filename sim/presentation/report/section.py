"""What a section of the report is made of, and the phrases that all sections share."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis.tables import NOTE, Tables
from sim.presentation.text import percent, rows_of

MARK = "†"  # beside a figure whose player was made for other rules
MOST_PLACES = 4


class TableCell(NamedTuple):
    """One cell of a table on the page."""

    value: object
    interval: str = ""
    is_clear: bool = False


class Verdict(NamedTuple):
    """A sentence about a table. With evidence it is a finding; with a size too, a headline."""

    sentence: str
    evidence: str = ""
    size: float = 0.0  # in win rate; headlines are ranked by it


Column = Callable[[Any], TableCell]


@dataclass(frozen=True)
class Exhibit:
    """A verdict, with the table and the plot that show it."""

    name: str  # of its plot, and unless `data` says otherwise of its table
    verdict: Verdict
    about: str
    rows: pd.DataFrame
    columns: Mapping[str, Column] = field(default_factory=dict)  # none, if the plot says it all
    draw: Callable[[str], Axes] | None = None  # given the title
    data: tuple[str, ...] = ()
    is_table_folded: bool = False

    @property
    def entries(self) -> list[list[TableCell]]:
        """The cells of its table on the page, row by row."""
        return [[column(row) for column in self.columns.values()] for row in rows_of(self.rows)]

    @property
    def is_marked(self) -> bool:
        """Whether any of its figures is that of a player made for other rules."""
        shown = (self.verdict.sentence, self.about, *(cell for row in self.entries for cell in row))
        return MARK in str(shown)


class Section(NamedTuple):
    """A titled part of the page."""

    title: str
    exhibits: Sequence[Exhibit]
    is_folded: bool = False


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


def ends(row: Any, column: str) -> tuple[float, float]:
    """The interval of one of a row's figures."""
    prefix = column if hasattr(row, f"{column}_low") else "ci"
    return getattr(row, f"{prefix}_low"), getattr(row, f"{prefix}_high")


def places(low: float, high: float) -> int:
    """The decimals of a percentage that its interval supports: up to the margin's first digit."""
    return min(max(-math.floor(math.log10(max((high - low) * 50, 1e-9))), 0), MOST_PLACES)


def mark(row: Any) -> str:
    """The sign for a row whose player was made for other rules; else nothing."""
    return MARK * bool(getattr(row, NOTE, ""))


def share(row: Any, column: str = "win_rate") -> str:
    """One of a row's rates, as in "38.5%"."""
    marked = mark(row) * (not column.startswith("base_"))
    return percent(getattr(row, column), places(*ends(row, column))) + marked


def amount(row: Any, column: str = "difference") -> str:
    """The size of one of a row's differences, in points."""
    return f"{abs(getattr(row, column)) * 100:.{places(*ends(row, column))}f}"


def size(row: Any, among: Sequence[Any] = ()) -> str:
    """A row's difference without its sign, as in "3.2 points"; as roughly as any `among`."""
    digits = min(places(one.ci_low, one.ci_high) for one in (row, *among))
    figure = f"{abs(row.difference) * 100:.{digits}f}"
    figure = figure if float(figure) else amount(row)
    return f"{figure} point{'s' * (figure != '1')}{mark(row)}"


def moves(row: Any) -> str:
    """What a row's change does, as in "costs 3.2 points, leaving 74.3%"."""
    deed = f"gains {size(row)}, reaching" if row.difference > 0 else f"costs {size(row)}, leaving"
    return f"{deed} {share(row)}"


def evidence(row: Any) -> str:
    """The interval of a clear difference's size."""
    low, high = sorted((abs(row.ci_low), abs(row.ci_high)))
    digits = places(low, high)
    return f"95% interval {low * 100:.{digits}f} to {high * 100:.{digits}f} points"


def margin(rows: Sequence[Any], column: str = "difference") -> str:
    """The evidence for a sentence with a figure from each of several rows."""
    low, high = max((ends(row, column) for row in rows), key=lambda its: its[1] - its[0])
    return f"95% intervals within ±{(high - low) * 50:.{places(low, high) + 1}f} points"


def gap(row: Any) -> str:
    """The evidence for a sentence that gives two figures, and not their difference."""
    return f"a gap of {size(row)}, {evidence(row)}"


def listed(parts: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def capital(sentence: str) -> str:
    """The same with a capital letter first, and the rest as it is."""
    return sentence[0].upper() + sentence[1:]


def label(column: str) -> Column:
    """A column that shows one of a row's values as it is."""
    return lambda row: TableCell(getattr(row, column))


def games(row: Any) -> TableCell:
    """The cell for how many games a row counts."""
    return TableCell(f"{row.games:,}")


def _figure(column: str, spell: Callable[[float, int], str]) -> Column:
    """A column of figures with their intervals, and a dash where there is none."""

    def entry(row: Any) -> TableCell:
        value, interval = getattr(row, column), ends(row, column)
        if math.isnan(value):
            return TableCell("–")
        shown, low, high = (spell(one, places(*interval)) for one in (value, *interval))
        is_clear = column == "difference" and row.is_clear
        marked = mark(row) * (not column.startswith("base_"))
        return TableCell(shown + marked, f"{low} to {high}", is_clear)

    return entry


def rate(column: str = "win_rate") -> Column:
    """A column of percentages, with their intervals."""
    return _figure(column, percent)


def mean(column: str, sign: str = "") -> Column:
    """A column of plain figures, with their intervals. A `sign` of + shows it always."""
    return _figure(column, lambda value, digits: f"{value:{sign}.{min(digits + 1, 3)}f}")


points = _figure("difference", lambda value, digits: f"{value * 100:+z.{digits}f}")
EFFECT_COLUMNS = {"Win rate": rate(), "Points": points}
