"""The look that all plots share."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import FuncFormatter

Arguments = ParamSpec("Arguments")

# Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PALETTE = (BLUE, ORANGE, GREEN, RED, "#CC79A7", "#56B4E9", "#000000")
MARKERS = "osD^vP"
INK, GREY = "#222222", "#777777"

WIDTH = 6.4  # inches; narrow, so that the text stays readable on a phone
TITLE_COLUMNS = 56
STYLE: Any = {
    "font.size": 11.5,
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 130,
}


@contextmanager
def _styled() -> Iterator[None]:
    """Our style over matplotlib's defaults, whatever the user's own settings are."""
    with matplotlib.style.context(STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class Chart(Figure):
    """A matplotlib figure that shows itself in a notebook."""

    finding = ""

    def png(self) -> bytes:
        """The image, the same whatever the user's matplotlib settings are."""
        with _styled():
            image = io.BytesIO()
            self.savefig(image, format="png", metadata={"Software": None})
        return image.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()


def chart(draw: Callable[Arguments, Axes]) -> Callable[Arguments, Chart]:
    """Run a function that draws on `canvas` in the shared style, and give its figure."""

    @wraps(draw)
    def styled(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Chart:
        with _styled():
            figure = draw(*arguments, **keywords).figure
        assert isinstance(figure, Chart)
        return figure

    return styled


def titled(finding: str, width: float, height: float) -> Chart:
    """An empty figure, with a title that states what the plot shows."""
    figure = Chart(figsize=(width, height))
    figure.finding = finding
    title = textwrap.fill(finding, int(TITLE_COLUMNS * width / WIDTH))
    figure.suptitle(title, x=0.012, ha="left", fontsize=12.5, fontweight="bold")
    return figure


def canvas(finding: str, x: str, y: str, height: float = 4.0, width: float = WIDTH) -> Axes:
    """Axes under a title that states what the plot shows."""
    axes = titled(finding, width, height).add_subplot(xlabel=x, ylabel=y)
    axes.grid(axis="y")
    return axes


def as_percent(axis: Any) -> None:
    """Label an axis of rates in per cent."""
    axis.set_major_formatter(FuncFormatter(lambda rate, _: f"{rate * 100:.6g}%"))


def as_points(axis: Any) -> None:
    """Label an axis of differences in percentage points."""
    axis.set_major_formatter(FuncFormatter(lambda rate, _: f"{round(rate * 100, 6) + 0:g}"))


def wrapped(label: object, width: int = 24) -> str:
    """A label in short lines, which may break after any comma."""
    return textwrap.fill(str(label).replace(",", ", ").replace(",  ", ", "), width)


def errors(table: pd.DataFrame, column: str) -> Any:
    """The lengths of the two arms of each row's interval."""
    return np.maximum([table[column] - table.ci_low, table.ci_high - table[column]], 0)


def bars(axes: Axes, places: Any, table: pd.DataFrame, column: str, **style: Any) -> Any:
    """An upright bar for each row, with its interval."""
    style.setdefault("color", BLUE)
    return axes.bar(
        places, table[column], yerr=errors(table, column), ecolor=INK, capsize=3, **style
    )


def curve(
    axes: Axes, x: Any, table: pd.DataFrame, column: str, series: int = 0, **style: Any
) -> Any:
    """A line in its interval band."""
    colour = PALETTE[series % len(PALETTE)]
    if style.get("linestyle") != "none":
        axes.fill_between(x, table.ci_low, table.ci_high, color=colour, alpha=0.2, linewidth=0)
    style.setdefault("marker", MARKERS[series % len(MARKERS)])
    return axes.plot(x, table[column], color=colour, markersize=4.5, **style)[0]


def legend(axes: Axes, handles: Sequence[Any], labels: Sequence[object]) -> None:
    """Below the plot, where it hides nothing."""
    names = [wrapped(label, 50) for label in labels]
    across = max(1, min(len(names), 52 // (max(map(len, names)) + 6)))
    axes.figure.legend(handles, names, loc="outside lower center", ncols=across)


def forest(
    finding: str, x: str, labels: Sequence[object], table: pd.DataFrame, column: str, **style: Any
) -> Axes:
    """A dot and its interval for each row, top to bottom."""
    names = [wrapped(label, style.get("label_width", 30)) for label in labels]
    lines = max(name.count("\n") + 1 for name in names)
    axes = canvas(finding, x, "", height=1.6 + len(names) * (0.1 + 0.17 * lines))
    colours = style.get("colours", [BLUE] * len(names))
    for place, (value, arms) in enumerate(zip(table[column], errors(table, column).T, strict=True)):
        axes.errorbar(value, place, xerr=arms[:, None], fmt="o", capsize=3, color=colours[place])
    axes.set_yticks(range(len(names)), names, fontsize=10)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x")
    axes.locator_params(axis="x", nbins=5)
    axes.set_xlabel("")
    axes.figure.supxlabel(x, fontsize=11)
    return axes


def differences(
    finding: str, x: str, labels: Sequence[object], table: pd.DataFrame, column: str, **style: Any
) -> Axes:
    """A forest plot in percentage points, around a line at no difference."""
    axes = forest(finding, x, labels, table, column, **style)
    axes.axvline(0, color=GREY, linewidth=1)
    as_points(axes.xaxis)
    return axes


def heat_map(
    finding: str, grid: pd.DataFrame, scale: str, signed: bool = False, places: int = 1
) -> Axes:
    """Rates in a grid whose index and columns are named, each cell showing its percentage."""
    rows, across = grid.shape
    height = 2.5 + min(0.42 * rows, 9)
    width = min(max(WIDTH, 2.4 + 0.55 * across), 14)
    axes = titled(finding, width, height).add_subplot()
    is_slanted = max(len(str(name)) for name in grid.columns) * across > 45
    colour_bar(paint(axes, grid, grid, signed, is_slanted, places), [axes], scale)
    return axes


def paint(
    axes: Axes, grid: pd.DataFrame, rates: Any, signed: bool, is_slanted: bool, places: int = 1
) -> AxesImage:
    """Draw a grid as a heat map, in colours whose scale spans the `rates`."""
    percentages = rates.to_numpy(float) * 100
    low, high = np.nanmin(percentages), np.nanmax(percentages)
    if signed:
        low, high = -(reach := max(-low, high, 1e-9)), reach
    elif low == high:
        low, high = 0, 100
    values, colours = grid.to_numpy(float) * 100, "RdBu" if signed else "cividis"
    image = axes.imshow(values, aspect="auto", cmap=colours, vmin=low, vmax=high)
    slant: Any = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_slanted else {}
    axes.set_xticks(range(grid.shape[1]), map(wrapped, grid.columns), fontsize=10, **slant)
    axes.set_yticks(range(grid.shape[0]), map(wrapped, grid.index), fontsize=10)
    axes.set(xlabel=str(grid.columns.name), ylabel=str(grid.index.name))
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            is_dark = np.dot(image.to_rgba(np.array(value))[:3], (0.3, 0.59, 0.11)) < 0.5
            label = f"{value:{'+z' * signed}.{places}f}"
            ink = "white" if is_dark else "black"
            axes.text(column, row, label, ha="center", va="center", fontsize=10, color=ink)
    return image


def colour_bar(image: AxesImage, panels: Sequence[Axes], scale: str) -> None:
    """Show what the colours of some heat maps mean, above them."""
    height = panels[0].figure.bbox.height / panels[0].figure.dpi
    bar = panels[0].figure.colorbar(image, ax=panels, location="top", aspect=40, pad=0.1 / height)
    bar.set_label(scale, fontsize=10)
    bar.ax.tick_params(labelsize=9)


def pivot(table: pd.DataFrame, rows: str, columns: str, values: str) -> pd.DataFrame:
    """A grid of means, with rows and columns in the order in which they first appear."""
    grid = table.pivot_table(values, rows, columns, sort=False)
    return grid.reindex(index=table[rows].unique(), columns=table[columns].unique())


def widest(table: pd.DataFrame) -> str:
    """For the scale of a heat map, which has no room to draw intervals."""
    return f"95% intervals within ±{(table.ci_high - table.ci_low).max() * 50:.1f}"
