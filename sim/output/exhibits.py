"""An exhibit is a verdict with its table and its plot, described once for pages and terminals.

A report's rates have one decimal, and a difference there is that of the rates as shown. The
`precise` columns have as many decimals as their intervals call for.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from sim.output import text

if TYPE_CHECKING:  # matplotlib is slow to import
    from sim.output.charts import Axes, Chart


class TableCell(NamedTuple):
    """One cell of a table. A clear difference is set in bold."""

    value: object
    interval: str = ""
    is_clear: bool = False


class Verdict(NamedTuple):
    """A sentence about a table. With evidence, it is a finding."""

    sentence: str
    evidence: str = ""


Column = Callable[[Any], TableCell]  # It makes the cell of a given row.
Draw = Callable[[str], "Axes | Chart"]  # It draws a plot under a given title.

EMPTY = TableCell(text.UNKNOWN)


@dataclass(frozen=True)
class Exhibit:
    """A verdict, with the plot and the table that show it.

    It has no table without `columns`, and no plot without `draw`. `name` names its plot, and also
    the CSV that it cites, unless `data` names others.
    """

    name: str
    verdict: Verdict
    about: str
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    columns: Mapping[str, Column] = field(default_factory=dict)
    draw: Draw | None = None
    data: tuple[str, ...] = ()
    is_table_folded: bool = False

    @property
    def cells(self) -> list[list[TableCell]]:
        """Return the cells of the table, row by row."""
        rows = text.rows_of(self.rows)
        return [[column(row) for column in self.columns.values()] for row in rows]

    @property
    def has_dagger(self) -> bool:
        """Return whether any figure shown is that of a player made for other rules."""
        return text.DAGGER in str((self.verdict.sentence, self.about, self.cells))

    def table_text(self, most_rows: int | None = None) -> str:
        """Return the table for a terminal, where an interval stands beside its figure."""
        rows, columns, align = self.cells[:most_rows], [], ""
        for heading, cells in zip(self.columns, zip(*rows, strict=True), strict=True):
            above, _, below = heading.rpartition(": ")  # a long heading takes two lines
            columns.append([above, below, *(cell.value for cell in cells)])
            has_intervals = any(cell.interval for cell in cells)
            align += ">" if has_intervals or _are_figures(cells) else "<"
            if has_intervals:
                columns.append(["", "95% interval", *(cell.interval for cell in cells)])
                align += ">"
        lines = text.columns(filter(any, zip(*columns, strict=True)), align)
        if more := len(self.rows) - len(rows):
            lines += f"\n  ... and {more} more, in {(self.data or [self.name])[0]}.csv"
        return lines


def _are_figures(cells: Iterable[TableCell]) -> bool:
    return all(re.fullmatch(r"[-+–\d.,%]*", str(cell.value)) for cell in cells)


def label(name: str | Callable[[Any], object]) -> Column:
    """Return a column that shows one of a row's values as it is, or what a function makes of it."""
    return lambda row: TableCell(getattr(row, name) if isinstance(name, str) else name(row))


def games(row: Any) -> TableCell:
    """Return the cell for how many games a row counts."""
    return TableCell(f"{row.games:,}")


def rate(column: str = "win_rate", has_dagger: bool = True) -> Column:
    """Return a column of percentages with their intervals."""

    def cell(row: Any) -> TableCell:
        if math.isnan(value := getattr(row, column)):
            return EMPTY
        low, high = text.rounded_outwards(*text.ends(row, column))
        dagger = text.dagger(row) if has_dagger else ""
        return TableCell(text.percent(value) + dagger, f"{low:.1f}% to {high:.1f}%")

    return cell


def points(row: Any) -> TableCell:
    """Return the cell for a row's change in win rate, in percentage points."""
    if math.isnan(row.difference):
        return EMPTY
    value = f"{text.rounded_gap(row.win_rate, row.difference):+z.1f}{text.dagger(row)}"
    low, high = text.rounded_outwards(row.ci_low, row.ci_high)
    return TableCell(value, f"{low:+z.1f} to {high:+z.1f}", row.is_clear)


def mean(column: str, form: str = ".2f") -> Column:
    """Return a column of plain figures with their intervals."""

    def cell(row: Any) -> TableCell:
        if math.isnan(value := getattr(row, column)):
            return EMPTY
        low, high = text.ends(row, column)
        return TableCell(f"{value:{form}}{text.dagger(row)}", f"{low:{form}} to {high:{form}}")

    return cell


def precise_rate(row: Any) -> TableCell:
    """Return the cell for a row's win rate."""
    return TableCell(text.rate(row), text.interval(row))


def precise_points(column: str = "difference") -> Column:
    """Return a column of differences in percentage points."""
    return lambda row: TableCell(
        text.points(row, column), text.points_interval(row), getattr(row, "is_clear", False)
    )
