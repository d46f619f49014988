"""Kinds of plot that several sections use."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sim.balance.sections.section import about, share
from sim.output import charts
from sim.output.text import rows_of

Draw = Callable[[str], Axes]

WIN_RATE = "Win rate (95% interval)"
POINTS = "Change in win rate, points (95% interval)"


def effects(rows: pd.DataFrame, name: Callable[[Any], str]) -> Draw | None:
    """A forest plot of the rows that have a difference; those that are not clear are grey."""
    shown = rows.dropna(subset="difference")
    names = [name(row) for row in rows_of(shown)]
    colours = [charts.BLUE if is_clear else charts.GREY for is_clear in shown.is_clear]
    scale = POINTS if shown.is_clear.all() else f"{POINTS}; grey: not clear"

    def draw(title: str) -> Axes:
        return charts.differences(title, scale, names, shown, "difference", colours=colours)

    return draw if names else None


def shares(
    rows: pd.DataFrame, column: str, names: Sequence[object], x: str, y: str = WIN_RATE
) -> Draw:
    """A bar for each row."""

    def draw(title: str) -> Axes:
        axes = charts.canvas(title, x, y)
        charts.bars(axes, range(len(rows)), about(rows, column), column, width=0.6)
        axes.set_xticks(range(len(rows)), [str(name) for name in names])
        axes.set_xlim(-0.7, len(rows) - 0.3)
        axes.set_ylim(bottom=0)
        charts.as_percent(axes.yaxis)
        return axes

    return draw


def win_rates(title: str, names: Sequence[object], rows: pd.DataFrame, pitch: float) -> Axes:
    """A lying bar for each row, with its figure beside it."""
    axes = lying_canvas(title, WIN_RATE, names, pitch)
    lying_bars(axes, range(len(rows)), about(rows, "win_rate"), "win_rate", 0, 0.6)
    for place, row in enumerate(rows_of(rows)):
        axes.text(row.win_rate_high + 0.015, place, share(row), va="center")
    axes.set_xlim(0, 1.2)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
    charts.as_percent(axes.xaxis)
    return axes


def paired_bars(
    title: str, x: str, names: Sequence[object], rows: pd.DataFrame, columns: dict[str, str]
) -> Axes:
    """Two bars lying side by side for each row. `columns` maps a legend entry to its column."""
    axes = lying_canvas(title, x, names, 0.55)
    handles, labels = [], []
    for side, (its_label, column) in enumerate(columns.items()):
        if rows[column].notna().any():
            places = [place + 0.38 * side - 0.19 for place in range(len(rows))]
            handles.append(lying_bars(axes, places, about(rows, column), column, side, 0.38))
            labels.append(its_label)
    axes.set_xlim(left=0)
    charts.legend(axes, handles, labels)
    return axes


def lying_canvas(title: str, x: str, names: Sequence[object], pitch: float) -> Axes:
    """Axes with a named row for each bar or pair of bars, top to bottom."""
    labels = [charts.wrapped(name, 22) for name in names]
    pitch = max(pitch, 0.18 * max(its.count("\n") + 1 for its in labels))
    axes = charts.canvas(title, "", "", height=1.9 + len(title) / 230 + pitch * len(names))
    axes.set_xlabel(x, fontsize=10.5)
    axes.set_yticks(range(len(names)), labels, fontsize=10)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x")
    axes.grid(axis="y", visible=False)
    return axes


def lying_bars(
    axes: Axes, places: Sequence[float], rows: pd.DataFrame, column: str, side: int, height: float
) -> Any:
    """A horizontal bar with its interval for each row. `side` picks the colour."""
    arms, colour = charts.errors(rows, column), charts.PALETTE[side]
    return axes.barh(
        places, rows[column], height, xerr=arms, color=colour, ecolor=charts.INK, capsize=2
    )
