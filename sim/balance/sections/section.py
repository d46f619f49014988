"""What a section of the report is made of, and the phrases that all sections share."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from sim.jobs.tables import NOTE, Tables
from sim.output.text import counted, rows_of

MARK = "†"  # beside a figure whose player was made for other rules


class TableCell(NamedTuple):
    """One cell of a table on the page."""

    value: object
    interval: str = ""
    is_clear: bool = False


class Verdict(NamedTuple):
    """A sentence about a table. With evidence it is a finding."""

    sentence: str
    evidence: str = ""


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
        texts = (self.verdict.sentence, self.about, *(cell for row in self.entries for cell in row))
        return MARK in str(texts)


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


def shown(rate: float) -> float:
    """A rate in per cent, rounded to the one decimal that every rate on the page has."""
    # A rate that was found by subtraction, or read from a file, must round as the original does.
    return round(round(float(rate), 9) * 100, 1)


def shown_gap(rate: float, difference: float) -> float:
    """How many points a rate lies above another, once both are rounded as the page shows them."""
    return round(shown(rate) - shown(rate - difference), 1)


def shown_interval(low: float, high: float) -> tuple[float, float]:
    """An interval in per cent, rounded outwards so that it holds the figure that is shown."""
    return math.floor(round(low * 1000, 6)) / 10, math.ceil(round(high * 1000, 6)) / 10


def mark(row: Any) -> str:
    """The sign for a row whose player was made for other rules; else nothing."""
    return MARK * bool(getattr(row, NOTE, ""))


def share(row: Any, column: str = "win_rate") -> str:
    """One of a row's rates, as in "38.5%"."""
    return str(rate(column)(row).value)


def size(row: Any, column: str = "win_rate") -> str:
    """The difference that a row makes to one of its rates, unsigned, as in "3.2 points"."""
    return f"{abs(shown_gap(getattr(row, column), row.difference)):.1f} points{mark(row)}"


def moves(row: Any) -> str:
    """What a row's change does, as in "costs 3.2 points, leaving 74.3%"."""
    deed = f"gains {size(row)}, reaching" if row.difference > 0 else f"costs {size(row)}, leaving"
    return f"{deed} {share(row)}"


def evidence(row: Any) -> str:
    """The interval of a clear difference's size."""
    low, high = sorted(map(abs, shown_interval(row.ci_low, row.ci_high)))
    return f"95% interval {low:.1f} to {high:.1f} points"


def rate_evidence(row: Any, column: str = "win_rate") -> str:
    """The interval of one of a row's rates."""
    return f"95% interval {rate(column)(row).interval}"


def margin(rows: Sequence[Any], column: str = "difference") -> str:
    """The evidence for a sentence that rests on a figure from each of several rows."""
    widest = max(high - low for low, high in (ends(row, column) for row in rows))
    return f"95% intervals within ±{math.ceil(widest * 500) / 10:.1f} points"


def gap(row: Any, column: str = "win_rate") -> str:
    """The evidence for a sentence that gives two rates, and not their difference."""
    return f"a gap of {size(row, column)}, {evidence(row)}"


def sample_sizes(rows: pd.DataFrame) -> str:
    """How many games lie behind some rows' rates, as in "5,000 games" or "625 to 5,000 games"."""
    fewest, most = rows.games.min(), rows.games.max()
    return f"{fewest:,} to " * bool(fewest < most) + counted(most, "game")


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


def rate(column: str = "win_rate") -> Column:
    """A column of percentages with their intervals, and a dash where there is none."""

    def entry(row: Any) -> TableCell:
        if math.isnan(value := getattr(row, column)):
            return TableCell("–")
        low, high = shown_interval(*ends(row, column))
        marked = mark(row) * (not column.startswith("base_"))
        return TableCell(f"{shown(value):.1f}%{marked}", f"{low:.1f}% to {high:.1f}%")

    return entry


def points(row: Any) -> TableCell:
    """The cell for a row's change in win rate, which is the gap between the two rates shown."""
    if math.isnan(row.difference):
        return TableCell("–")
    value = shown_gap(row.win_rate, row.difference)
    low, high = shown_interval(row.ci_low, row.ci_high)
    return TableCell(f"{value:+z.1f}{mark(row)}", f"{low:+z.1f} to {high:+z.1f}", row.is_clear)


def mean(column: str, form: str = ".2f") -> Column:
    """A column of plain figures with their intervals, and a dash where there is none."""

    def entry(row: Any) -> TableCell:
        if math.isnan(value := getattr(row, column)):
            return TableCell("–")
        low, high = ends(row, column)
        return TableCell(f"{value:{form}}{mark(row)}", f"{low:{form}} to {high:{form}}")

    return entry


EFFECT_COLUMNS = {"Win rate": rate(), "Points": points}
