"""Small multiples: a table with several factors, drawn as panels that share one scale."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sim.game.rules import setting_text
from sim.output import charts
from sim.output.charts import Chart, chart

PANELS_A_PAGE, MOST_COLUMNS = 24, 4
MOST_CELLS_ACROSS = 14  # a factor with more values runs down a heat map
WIDEST, NARROWEST_MAP = 13.0, 2.1  # inches, as are the sizes below
CELL_WIDTH, CELL_HEIGHT, LINE_HEIGHT, LETTER_WIDTH = 0.55, 0.34, 0.18, 0.09

Plots = dict[str, Callable[[], Chart]]


@dataclass(frozen=True)
class Panel:
    """The rows that one panel draws, and the values of the factors that pick them out."""

    rows: pd.DataFrame
    case: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    """The panels of one figure."""

    title: str
    panels: Sequence[Panel]
    columns: int  # the number that lines the panels up, if there is room for it

    def axes(self, width: float, height: float, margin: float, extra: float) -> list[Axes]:
        """Titled axes for each panel, of about this size in inches.

        `margin` is the room for the labels on the left, and `extra` for a legend or colour bar.
        """
        columns = min(self.columns, len(self.panels))
        while columns > 1 and (margin + columns * width > WIDEST or self.columns % columns):
            columns -= 1
        rows = math.ceil(len(self.panels) / columns)
        whole = max(charts.WIDTH, margin + columns * width)
        letters = int((whole - margin) / columns / LETTER_WIDTH)
        titles = [_title(panel.case, letters) for panel in self.panels]
        height += LINE_HEIGHT * max(len(title.splitlines()) for title in titles)
        heading = 0.25 * math.ceil(len(self.title) * charts.WIDTH / whole / charts.TITLE_COLUMNS)
        figure = charts.titled(self.title, whole, heading + rows * height + extra)
        grid, found = figure.add_gridspec(rows, columns), []
        for place, title in enumerate(titles):
            found.append(figure.add_subplot(grid[place]))
            found[-1].set_title(title, fontsize=10.5)
        return found


def _title(case: Sequence[str], letters: int) -> str:
    """A panel's values on one line if they fit, and otherwise on a line each."""
    line = ", ".join(case)
    return line if len(line) <= letters else "\n".join(charts.wrapped(one, letters) for one in case)


def is_leftmost(axes: Axes) -> bool:
    """Whether a panel begins its row."""
    place = axes.get_subplotspec()
    return place is None or place.is_first_col()


def are_numbers(values: Iterable[Any]) -> bool:
    """Whether every value is a number, or text that spells one."""
    texts = pd.Series(map(setting_text, values))
    return bool(pd.to_numeric(texts, errors="coerce").notna().all())


def in_order(values: "pd.Series[Any]") -> list[Any]:
    """A factor's different values: numbers from the smallest up, and others as they came."""
    distinct = values.drop_duplicates().tolist()
    return sorted(distinct, key=float) if are_numbers(distinct) else distinct


def split(table: pd.DataFrame, factors: Sequence[str]) -> tuple[list[Panel], int]:
    """A panel for each combination of the factors' values, and how many to put in a row."""
    counts = {name: table[name].nunique() for name in factors}
    fitting = [name for name in factors if 1 < counts[name] <= MOST_COLUMNS]
    across = max(reversed(fitting), key=counts.__getitem__, default=None)
    panels = [Panel(table)]
    for name in sorted(factors, key=lambda name: name == across):
        panels = [
            Panel(rows, (*panel.case, named(name, value)))
            for panel in panels
            for value in in_order(table[name])
            if len(rows := panel.rows[panel.rows[name] == value])
        ]
    is_aligned = across is not None and (counts[across] > 2 or len(panels) <= 2 * MOST_COLUMNS)
    return panels, counts[str(across)] if is_aligned else MOST_COLUMNS


def named(factor: str, value: object) -> str:
    """A factor's value as it is typed. A strategy needs only its name."""
    return str(value) if factor == "strategy" else f"{factor}={setting_text(value)}"


def joined(factors: Sequence[str]) -> str:
    """Some factors' names for a title, as in "a, b and c"."""
    *others, last = factors
    return f"{', '.join(others)} and {last}" if others else last


def paged(
    name: str, finding: str, panels: Sequence[Panel], columns: int, draw: Callable[[Page], Chart]
) -> Plots:
    """How to draw the panels, by the plot's name; too many for one figure go on further pages."""
    starts, plots = range(0, len(panels), PANELS_A_PAGE), Plots()
    for number, start in enumerate(starts, 1):
        title = finding if len(starts) == 1 else f"{finding} (page {number} of {len(starts)})"
        page = Page(title, panels[start : start + PANELS_A_PAGE], columns)
        plots[name if number == 1 else f"{name}-page-{number}"] = partial(draw, page)
    return plots


def grid_of(
    rows: pd.DataFrame, whole: pd.DataFrame, factors: Sequence[str], column: str
) -> pd.DataFrame:
    """A column of some rows, laid out over the values that two factors have in the whole table."""
    suits = {name: _suits_across(whole[name]) for name in factors}
    down, across = sorted(factors, key=suits.__getitem__)
    grid = rows.pivot(index=down, columns=across, values=column)
    grid = grid.reindex(index=in_order(whole[down]), columns=in_order(whole[across]))
    return grid.rename(index=setting_text, columns=setting_text)


def _suits_across(values: "pd.Series[Any]") -> tuple[bool, int]:
    """A rank for running across a heat map: the most numbers that fit, else the fewest values."""
    count = values.nunique()
    fits = are_numbers(values) and count <= MOST_CELLS_ACROSS
    return fits, count if fits else -count


def win_rate_maps(name: str, finding: str, cells: pd.DataFrame, factors: Sequence[str]) -> Plots:
    """Heat maps over the two factors with most values, with a panel for each case of the rest."""
    mapped = sorted(factors, key=lambda factor: -cells[factor].nunique())[:2]
    panels, columns = split(cells, [factor for factor in factors if factor not in mapped])
    grids = [Panel(grid_of(one.rows, cells, mapped, "win_rate"), one.case) for one in panels]
    scale = f"Win rate, % ({charts.widest(cells)})"
    draw = partial(heat_maps, rates=cells.win_rate, scale=scale)
    return paged(name, finding, grids, columns, draw)


@chart
def heat_maps(page: Page, rates: "pd.Series[float]", scale: str, signed: bool = False) -> Axes:
    """A heat map of each panel's grid, on a scale of colours that spans all the `rates`."""
    grids = [panel.rows for panel in page.panels]
    is_alike = all(
        grid.index.name == grids[0].index.name and grid.index.equals(grids[0].index)
        for grid in grids
    )
    margin = 0.7 + max(room_for(grid.index)[0] for grid in grids)
    width, height = map(max, zip(*map(_size_of, grids), strict=True))
    width, margin = (width, margin) if is_alike else (width + margin, 0)
    all_axes = page.axes(width, height, margin, extra=1.0)
    for axes, grid in zip(all_axes, grids, strict=True):
        image = charts.paint(axes, grid, rates, signed, is_slanted=_is_slanted(grid))
        if is_alike and not is_leftmost(axes):
            axes.set(ylabel="", yticklabels=[])
    charts.colour_bar(image, all_axes, scale)
    return all_axes[0]


def _is_slanted(grid: pd.DataFrame) -> bool:
    """Whether the labels of a grid's columns are wider than its cells."""
    return room_for(grid.columns)[0] > max(CELL_WIDTH, NARROWEST_MAP / len(grid.columns))


def _size_of(grid: pd.DataFrame) -> tuple[float, float]:
    """The width and height of a heat map, with the labels below it but not those beside it."""
    (label_width, label_height), (rows, columns) = room_for(grid.columns), grid.shape
    is_slanted = _is_slanted(grid)
    pitch = max(CELL_WIDTH, 2 * label_height) if is_slanted else CELL_WIDTH
    below = 0.5 + (0.6 * label_width if is_slanted else 0) + label_height
    height = rows * max(CELL_HEIGHT, room_for(grid.index)[1]) + below
    return 0.3 + max(NARROWEST_MAP, columns * pitch), height


def room_for(labels: Iterable[object]) -> tuple[float, float]:
    """The width and height in inches that hold any of some labels, once it is wrapped."""
    wrapped = [charts.wrapped(label).split("\n") for label in labels]
    letters = max(len(line) for lines in wrapped for line in lines)
    return LETTER_WIDTH * letters, LINE_HEIGHT * max(map(len, wrapped))
