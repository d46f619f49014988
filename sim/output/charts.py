"""The style that all plots share, and the kinds of plot with one panel.

A plot's title is a finding, which is a sentence that states what the plot shows. A figure's
interval is found in its table as `sim.output.text` describes.
"""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes as Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim.output import text

Arguments = ParamSpec("Arguments")

# This is Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, ORANGE, GREEN, RED, PINK = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
PALETTE = (BLUE, ORANGE, GREEN, RED, PINK, "#56B4E9", "#000000")
MARKERS = "osD^vP"
INK, GREY, LIGHT_GREY, STRIPE = "#222222", "#777777", "#cccccc", "#f4f4f4"

WIN_RATE = "Win rate (95% interval)"
POINTS = "Change in win rate, points (95% interval)"

WIDTH = 6.4  # Plots are this few inches wide so that their text stays readable on a phone.
TITLE_COLUMNS = 56
STYLE: Any = {
    "font.size": 11.5,
    "text.parse_math": False,  # A $ in a name is a dollar sign.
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
    """Apply our style over matplotlib's defaults, whatever the user's own settings are."""
    with matplotlib.style.context(STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class Chart(Figure):
    """A matplotlib figure that shows itself in a notebook."""

    finding = ""

    def png(self) -> bytes:
        """Return the image, which is the same whatever the user's matplotlib settings are."""
        with _styled():
            image = io.BytesIO()
            self.savefig(image, format="png", metadata={"Software": None})
        return image.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()


class Series(NamedTuple):
    """How one strategy's dots look, and what the legend calls them."""

    label: str
    colour: str
    marker: str


def chart(draw: Callable[Arguments, Axes | Chart]) -> Callable[Arguments, Chart]:
    """Decorate a function that draws, so that it uses the shared style and returns its figure."""

    @wraps(draw)
    def styled(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Chart:
        with _styled():
            figure = draw(*arguments, **keywords).figure
        assert isinstance(figure, Chart)
        return figure

    return styled


def titled(finding: str, width: float, height: float) -> Chart:
    """Return an empty figure with a title."""
    figure = Chart(figsize=(width, height))
    figure.finding = finding
    title = textwrap.fill(finding, int(TITLE_COLUMNS * width / WIDTH))
    figure.suptitle(title, x=0.012, ha="left", fontsize=12.5, fontweight="bold")
    return figure


def canvas(finding: str, x: str, y: str, height: float = 4.0, width: float = WIDTH) -> Axes:
    """Return the labelled axes of a new figure with one panel."""
    axes = titled(finding, width, height).add_subplot(xlabel=x, ylabel=y)
    axes.grid(axis="y")
    return axes


def row_canvas(
    finding: str, x: str, names: Sequence[object], pitch: float, label_width: int = 22
) -> Axes:
    """Return axes with a row for each name, from the top down, at least `pitch` inches apart."""
    labels = [wrapped(name, label_width) for name in names]
    pitch = max(pitch, 0.18 * max(label.count("\n") + 1 for label in labels))
    axes = titled(finding, WIDTH, 1.9 + len(finding) / 230 + pitch * len(names)).add_subplot()
    axes.set_xlabel(x, fontsize=10.5)
    axes.set_yticks(range(len(names)), labels, fontsize=10)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x")
    return axes


def as_integers(axis: Any) -> None:
    """Put the ticks of an axis at whole numbers."""
    axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def as_percent(axis: Any) -> None:
    """Label an axis of rates in per cent."""
    axis.set_major_formatter(FuncFormatter(lambda rate, _: f"{rate * 100:.6g}%"))


def as_points(axis: Any) -> None:
    """Label an axis of differences in percentage points."""
    axis.set_major_formatter(FuncFormatter(lambda rate, _: f"{round(rate * 100, 6) + 0:g}"))


def wrapped(label: object, width: int = 24) -> str:
    """Wrap a label into short lines, which may break after any comma."""
    return textwrap.fill(str(label).replace(",", ", ").replace(",  ", ", "), width)


def errors(table: pd.DataFrame, column: str) -> Any:
    """Return how far each row's interval reaches below and above its figure."""
    low, high = text.ends(table, column)
    return np.maximum([table[column] - low, high - table[column]], 0)


def bars(axes: Axes, places: Any, table: pd.DataFrame, column: str, **style: Any) -> Any:
    """Draw a vertical bar for each row, with its interval."""
    style.setdefault("color", BLUE)
    return axes.bar(
        places, table[column], yerr=errors(table, column), ecolor=INK, capsize=3, **style
    )


def curve(
    axes: Axes, x: Any, table: pd.DataFrame, column: str, series: int = 0, **style: Any
) -> Any:
    """Draw a line within the band of its interval."""
    colour = PALETTE[series % len(PALETTE)]
    if style.get("linestyle") != "none":
        axes.fill_between(x, table.ci_low, table.ci_high, color=colour, alpha=0.2, linewidth=0)
    style.setdefault("marker", MARKERS[series % len(MARKERS)])
    return axes.plot(x, table[column], color=colour, markersize=4.5, **style)[0]


def legend(axes: Axes, handles: Sequence[Any], labels: Sequence[object]) -> None:
    """Put a legend below the plot, where it hides nothing."""
    names = [wrapped(label, 50) for label in labels]
    across = max(1, min(len(names), 52 // (max(map(len, names)) + 6)))
    _legend_below(axes, handles, names, ncols=across)


def _legend_below(axes: Axes, handles: Sequence[Any], names: Sequence[str], **style: Any) -> None:
    # matplotlib 3.9 drops an entry whose name begins with _, so the names go in afterwards.
    box = axes.figure.legend(handles, [""] * len(names), loc="outside lower center", **style)
    for entry, name in zip(box.get_texts(), names, strict=True):
        entry.set_text(name)


def share_bars(
    finding: str, x: str, y: str, names: Sequence[str], table: pd.DataFrame, column: str
) -> Axes:
    """Plot each row's rate as a vertical bar over its name."""
    axes = canvas(finding, x, y)
    bars(axes, range(len(table)), table, column, width=0.6)
    axes.set_xticks(range(len(table)), names)
    axes.set_xlim(-0.7, len(table) - 0.3)
    axes.set_ylim(bottom=0)
    as_percent(axes.yaxis)
    return axes


def horizontal_bars(
    finding: str, x: str, names: Sequence[str], table: pd.DataFrame, columns: Mapping[str, str]
) -> Axes:
    """Plot each row as one bar, or as two side by side. `columns` is keyed by legend entry."""
    pitch, height = (0.4, 0.6) if len(columns) == 1 else (0.55, 0.38)
    axes, drawn = row_canvas(finding, x, names, pitch), {}
    for index, (label, column) in enumerate(columns.items()):
        if table[column].notna().any():
            places = np.arange(len(table)) + height * (index - (len(columns) - 1) / 2)
            style: Any = {"color": PALETTE[index], "ecolor": INK, "capsize": 2}
            arms = errors(table, column)
            drawn[label] = axes.barh(places, table[column], height, xerr=arms, **style)
    axes.set_xlim(left=0)
    if len(columns) > 1:
        legend(axes, list(drawn.values()), list(drawn))
    return axes


def differences(
    finding: str, x: str, labels: Sequence[object], table: pd.DataFrame, column: str, **style: Any
) -> Axes:
    """Plot differences as a forest plot, in percentage points, around a line at zero."""
    axes = row_canvas(finding, "", labels, 0.3, style.get("label_width", 30))
    colours = style.get("colours", [BLUE] * len(labels))
    for place, (value, arms) in enumerate(zip(table[column], errors(table, column).T, strict=True)):
        axes.errorbar(value, place, xerr=arms[:, None], fmt="o", capsize=3, color=colours[place])
    axes.grid(axis="y")
    axes.locator_params(axis="x", nbins=5)
    axes.figure.supxlabel(x, fontsize=11)  # Under the axes alone, a long label would be cut off.
    axes.axvline(0, color=GREY, linewidth=1)
    as_points(axes.xaxis)
    return axes


def dot(axes: Axes, row: Any, column: str, place: float, series: Series, vertical: bool) -> None:
    """Draw a row's figure and interval. The dot is hollow for a player made for other rules."""
    face = "white" if text.dagger(row) else series.colour
    point: Any = {"marker": series.marker, "mfc": face, "ms": 5.5}
    for values, style in ((text.ends(row, column), {}), ([getattr(row, column)], point)):
        places = [place] * len(values)
        axes.plot(*((places, values) if vertical else (values, places)), c=series.colour, **style)


def dot_legend(axes: Axes, table: pd.DataFrame, series: Mapping[str, Series]) -> None:
    """Add a legend of the strategies' dots, and of hollow ones if the table has any."""
    keys = {one.label: (one.colour, one.marker, one.colour) for one in series.values()}
    if any(map(text.dagger, text.rows_of(table))):
        keys[f"{text.DAGGER} for other rules"] = GREY, "o", "white"
    handles = [
        Line2D([], [], color=colour, marker=marker, mfc=face, ls="")
        for colour, marker, face in keys.values()
    ]
    _legend_below(axes, handles, list(keys), ncols=2, fontsize=10.5)


def dot_plot(
    finding: str, groups: Mapping[str, Sequence[Any]], column: str, series: Mapping[str, Series]
) -> Axes:
    """Plot win rates or their differences, with a stripe for each group and a dot for each row."""
    is_rate = column == "win_rate"
    axes = row_canvas(finding, WIN_RATE if is_rate else POINTS, list(groups), 0.3)
    offsets = {name: 0.24 * (index - (len(series) - 1) / 2) for index, name in enumerate(series)}
    for place, group in enumerate(groups.values()):
        axes.axhspan(place - 0.5, place + 0.5, color=STRIPE, visible=place % 2 == 0, zorder=0)
        for row in group:
            dot(
                axes,
                row,
                column,
                place + offsets[row.strategy],
                series[row.strategy],
                vertical=False,
            )
    if not is_rate:
        axes.axvline(0, color=GREY, linewidth=1)
    (as_percent if is_rate else as_points)(axes.xaxis)
    dot_legend(axes, pd.DataFrame([row for group in groups.values() for row in group]), series)
    return axes
