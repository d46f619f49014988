"""Heat maps, and small multiples, which are panels that share one scale."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.game.rules import setting_text
from sim.output import charts, text
from sim.output.charts import Axes, Chart, chart

PANELS_A_PAGE, MOST_COLUMNS = 24, 4
MOST_CELLS_ACROSS = 14  # A factor with more values runs down a heat map.
WIDEST, NARROWEST_MAP = 13.0, 2.1  # These and the sizes below are in inches.
CELL_WIDTH, CELL_HEIGHT, LINE_HEIGHT, LETTER_WIDTH = 0.55, 0.34, 0.18, 0.09
SLANTED = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}

Plots = dict[str, Callable[[], Chart]]


@dataclass(frozen=True)
class Panel:
    """The rows that one panel draws, and the factors' values that select them."""

    rows: pd.DataFrame
    case: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    """The panels of one figure."""

    title: str
    panels: Sequence[Panel]
    columns: int  # This many in a row line the panels up, if there is room.

    def axes(self, width: float, height: float, margin: float, extra: float) -> list[Axes]:
        """Create the figure, and return titled axes for each panel, of about this size in inches.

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
    """Write a panel's values on one line if they fit, and otherwise on a line each."""
    line = ", ".join(case)
    return line if len(line) <= letters else "\n".join(charts.wrapped(one, letters) for one in case)


def is_leftmost(axes: Axes) -> bool:
    """Return whether a panel begins its row."""
    place = axes.get_subplotspec()
    return place is None or place.is_first_col()


def are_numbers(values: Iterable[Any]) -> bool:
    """Return whether every value is a number, or text that spells one."""
    texts = pd.Series(map(setting_text, values))
    return bool(pd.to_numeric(texts, errors="coerce").notna().all())


def in_order(values: "pd.Series[Any]") -> list[Any]:
    """Return a factor's distinct values, sorted if they are numbers and otherwise as they came."""
    distinct = values.drop_duplicates().tolist()
    return sorted(distinct, key=float) if are_numbers(distinct) else distinct


def split(table: pd.DataFrame, factors: Sequence[str]) -> tuple[list[Panel], int]:
    """Return a panel for each combination of the factors' values, and how many to put in a row."""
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
    """Write a factor's value as it is typed. A strategy needs only its name."""
    return str(value) if factor == "strategy" else f"{factor}={setting_text(value)}"


def paged(
    name: str, finding: str, panels: Sequence[Panel], columns: int, draw: Callable[[Page], Chart]
) -> Plots:
    """Share the panels among as many figures as they need, and return how to draw each by name."""
    starts, plots = range(0, len(panels), PANELS_A_PAGE), Plots()
    for number, start in enumerate(starts, 1):
        title = finding if len(starts) == 1 else f"{finding} (page {number} of {len(starts)})"
        page = Page(title, panels[start : start + PANELS_A_PAGE], columns)
        plots[name if number == 1 else f"{name}-page-{number}"] = partial(draw, page)
    return plots


def grid_of(
    rows: pd.DataFrame, whole: pd.DataFrame, factors: Sequence[str], column: str
) -> pd.DataFrame:
    """Lay out a column of some rows over the values that two factors have in the whole table."""
    suits = {name: _suits_across(whole[name]) for name in factors}
    down, across = sorted(factors, key=suits.__getitem__)
    grid = rows.pivot(index=down, columns=across, values=column)
    grid = grid.reindex(index=in_order(whole[down]), columns=in_order(whole[across]))
    return grid.rename(index=setting_text, columns=setting_text)


def _suits_across(values: "pd.Series[Any]") -> tuple[bool, int]:
    """Rank a factor for the x axis. The most numbers that fit are best, then the fewest values."""
    count = values.nunique()
    fits = are_numbers(values) and count <= MOST_CELLS_ACROSS
    return fits, count if fits else -count


def win_rate_maps(name: str, finding: str, cells: pd.DataFrame, factors: Sequence[str]) -> Plots:
    """Plot heat maps over the two factors with most values, and a panel for each other case."""
    mapped = sorted(factors, key=lambda factor: -cells[factor].nunique())[:2]
    panels, columns = split(cells, [factor for factor in factors if factor not in mapped])
    grids = [Panel(grid_of(one.rows, cells, mapped, "win_rate"), one.case) for one in panels]
    draw = partial(heat_maps, rates=cells.win_rate, scale=win_rate_scale(cells))
    return paged(name, finding, grids, columns, draw)


def win_rate_scale(cells: pd.DataFrame) -> str:
    """Return the label of a colour bar of win rates, since a heat map cannot draw intervals."""
    return f"Win rate, % ({text.margin(cells, 'win_rate')})"


def heat_map(finding: str, grid: pd.DataFrame, scale: str, signed: bool = False) -> Chart:
    """Plot one grid of rates, whose index and columns are named."""
    return heat_maps(Page(finding, [Panel(grid)], 1), grid, scale, signed)


@chart
def heat_maps(page: Page, rates: Any, scale: str, signed: bool = False) -> Axes:
    """Plot each panel's grid as a heat map, on a scale of colours that spans all the `rates`."""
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
        image = _paint(axes, grid, rates, signed)
        if is_alike and not is_leftmost(axes):
            axes.set(ylabel="", yticklabels=[])
    figure = all_axes[0].figure
    pad = 0.1 * figure.dpi / figure.bbox.height
    bar = figure.colorbar(image, ax=all_axes, location="top", aspect=40, pad=pad)
    bar.set_label(scale, fontsize=10)
    bar.ax.tick_params(labelsize=9)
    return all_axes[0]


def _paint(axes: Axes, grid: pd.DataFrame, rates: Any, signed: bool) -> Any:
    """Draw one heat map, with each cell's percentage written in it, and return its image."""
    percentages = rates.to_numpy(float) * 100
    low, high = np.nanmin(percentages), np.nanmax(percentages)
    if signed:
        low, high = -(reach := max(-low, high, 1e-9)), reach
    elif low == high:
        low, high = 0, 100
    values, colours = grid.to_numpy(float) * 100, "RdBu" if signed else "cividis"
    image = axes.imshow(values, aspect="auto", cmap=colours, vmin=low, vmax=high)
    slant: Any = SLANTED if _is_slanted(grid) else {}
    axes.set_xticks(range(grid.shape[1]), map(charts.wrapped, grid.columns), fontsize=10, **slant)
    axes.set_yticks(range(grid.shape[0]), map(charts.wrapped, grid.index), fontsize=10)
    axes.set(xlabel=str(grid.columns.name), ylabel=str(grid.index.name))
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            is_dark = np.dot(image.to_rgba(np.array(value))[:3], (0.3, 0.59, 0.11)) < 0.5
            label, ink = f"{value:{'+z' * signed}.1f}", "white" if is_dark else "black"
            axes.text(column, row, label, ha="center", va="center", fontsize=10, color=ink)
    return image


def _is_slanted(grid: pd.DataFrame) -> bool:
    """Return whether the labels of a grid's columns are wider than its cells."""
    return room_for(grid.columns)[0] > max(CELL_WIDTH, NARROWEST_MAP / len(grid.columns))


def _size_of(grid: pd.DataFrame) -> tuple[float, float]:
    """Return the width and height of a heat map, counting only the labels below it."""
    (label_width, label_height), (rows, columns) = room_for(grid.columns), grid.shape
    is_slanted = _is_slanted(grid)
    pitch = max(CELL_WIDTH, 2 * label_height) if is_slanted else CELL_WIDTH
    below = 0.5 + (0.6 * label_width if is_slanted else 0) + label_height
    height = rows * max(CELL_HEIGHT, room_for(grid.index)[1]) + below
    return 0.3 + max(NARROWEST_MAP, columns * pitch), height


def room_for(labels: Iterable[object]) -> tuple[float, float]:
    """Return the width and height in inches that hold any of some labels, once it is wrapped."""
    wrapped = [charts.wrapped(label).split("\n") for label in labels]
    letters = max(len(line) for lines in wrapped for line in lines)
    return LETTER_WIDTH * letters, LINE_HEIGHT * max(map(len, wrapped))
