"""This module writes an HTML page that needs no other file.

A page is made of sections, a section of exhibits, and an exhibit of a verdict with its plot and its
table. All text is escaped. Rates have one decimal, and a difference is that of the rates as shown.
"""

import base64
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import jinja2
import pandas as pd

from sim.output import text
from sim.output.charts import Axes, Chart, chart


class TableCell(NamedTuple):
    """This class holds one cell of a table. A clear difference is set in bold."""

    value: object
    interval: str = ""
    is_clear: bool = False


class Verdict(NamedTuple):
    """This class holds a sentence about a table. With evidence, it is a finding."""

    sentence: str
    evidence: str = ""


Column = Callable[[Any], TableCell]  # It makes the cell of a given row.
Draw = Callable[[str], Axes | Chart]  # It draws a plot under a given title.

EMPTY = TableCell(text.UNKNOWN)


@dataclass(frozen=True)
class Exhibit:
    """This class holds a verdict, with the plot and the table that show it.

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


class Section(NamedTuple):
    """This class holds a titled part of a page. A folded one opens on a click."""

    title: str
    exhibits: Sequence[Exhibit]
    is_folded: bool = False


def plots(exhibits: Iterable[Exhibit]) -> dict[str, Callable[[], Chart]]:
    """Return a function that draws each exhibit's plot, by the exhibit's name."""
    return {
        one.name: partial(chart(one.draw), one.verdict.sentence) for one in exhibits if one.draw
    }


def render(
    title: str,
    subtitle: str,
    manifest: Mapping[str, Any],
    sections: Sequence[Section],
    images: Mapping[str, bytes],
    template: str = "output/page.html",
    **context: Any,
) -> str:
    """Return a page as HTML, with each exhibit's PNG from `images` inside it.

    For more than a list of sections, name a template in the `sim` package that extends
    output/page.html, and pass what it needs as `context`.
    """
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sim", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    encoded = {name: base64.b64encode(png).decode() for name, png in images.items()}
    context |= {"facts": manifest["facts"], "version": manifest["engine_version"]}
    context |= {"reproduce": manifest["reproduce"], "card_choices": manifest.get("card_choices")}
    if name := manifest["request"]["rules"].get("name"):
        title = f"{name}: {title}"
    return environment.get_template(template).render(
        context, title=title, subtitle=subtitle, sections=sections, images=encoded, text=text
    )


def further_plots(
    images: Mapping[str, bytes], shown: Sequence[Exhibit], abouts: Mapping[str, tuple[str, str]]
) -> list[Exhibit]:
    """Return an exhibit for each other image. `abouts` has its caption and its CSV, by kind."""
    names = [name for name in images if name not in {one.name for one in shown}]
    found = ((name, *abouts[name.partition("-")[0]]) for name in names)
    return [Exhibit(name, Verdict(about), about, data=(csv,)) for name, about, csv in found]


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
