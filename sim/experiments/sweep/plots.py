"""Plots of the win rate against rule settings. Every point is one cell of the sweep."""

from functools import partial
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.experiments.sweep import aims
from sim.game.rules import setting_text
from sim.jobs.tables import swept_settings
from sim.output import charts, panels
from sim.output.charts import chart
from sim.output.panels import Page, Plots
from sim.output.text import counted, listed, percent, rows_of

MOST_CURVES, MOST_FINALISTS = 5, 15  # in one panel
WIN_RATE = "Win rate (95% interval)"


def _finding(table: pd.DataFrame) -> str:
    """Return a title that says how far the settings move the first strategy's win rate."""
    rows = table[table.strategy == table.strategy.iloc[0]]
    settings = swept_settings(table)
    who, what = rows.strategy.iloc[0], listed(settings)
    if rows.ci_low.max() <= rows.ci_high.min():
        return f"{what} {'make' if settings[1:] else 'makes'} no clear difference to {who}"
    low, high = percent(rows.win_rate.min()), percent(rows.win_rate.max())
    return f"With {what}, {who}'s win rate runs from {low} to {high}"


def heat_maps(table: pd.DataFrame) -> Plots:
    """Return each strategy's heat maps, for a sweep of several settings."""
    found = Plots()
    for number, (_, rows) in enumerate(table.groupby("strategy", sort=False), 1):
        name = "heatmap" if number == 1 else f"heatmap-{number}"
        found |= panels.win_rate_maps(name, _finding(rows), rows, swept_settings(table))
    return found


def curves(table: pd.DataFrame, target: float | None) -> Plots:
    """Return the plots of the win rate along one setting, by preference a number with many values.

    The strategies, or else another setting with few values, give a panel's curves. There is a
    panel for each case of whatever remains.
    """
    settings = swept_settings(table)
    counts = table[["strategy", *settings]].nunique()
    ranks = {name: (counts[name] > 1, _is_number(table[name]), counts[name]) for name in settings}
    along = max(settings, key=ranks.__getitem__)
    others = [name for name in ("strategy", *settings) if name != along]
    series = next((name for name in others if 1 < counts[name] <= MOST_CURVES), None)
    apart = [name for name in others if name != series]
    if counts["strategy"] == 1:  # the title names it
        apart.remove("strategy")
    draw = partial(_curves, table=table, along=along, series=series, target=target)
    return panels.paged("curves", _finding(table), *panels.split(table, apart), draw)


def _is_number(values: "pd.Series[Any]") -> bool:
    """Return whether a setting is a count. The name of a rule file may only look like one."""
    return pd.api.types.is_integer_dtype(values)


@chart
def _curves(
    page: Page, table: pd.DataFrame, along: str, series: str | None, target: float | None
) -> Axes:
    """Draw one page of curves or, for a setting that is not a number, of dots beside its values."""
    places, is_number = panels.in_order(table[along]), _is_number(table[along])
    values = panels.in_order(table[series]) if series else [None]
    labels = [panels.named(series, value) for value in values] if series else []
    legend = 0.3 + sum(0.24 * (1 + len(label) // 50) for label in labels)
    if is_number:
        all_axes = page.axes(3.0, 2.7 if len(page.panels) > 1 else 3.8, 0.8, legend)
    else:
        margin, line = panels.room_for(map(setting_text, places))
        pitch = 0.12 + max(line, 0.11 * len(values))
        all_axes = page.axes(2.7, 0.8 + pitch * len(places), 0.6 + margin, legend)
    handles = {}
    for axes, panel in zip(all_axes, page.panels, strict=True):
        for number, value in enumerate(values):
            rows = panel.rows[panel.rows[series] == value] if series else panel.rows
            rows = rows.set_index(along).reindex(places)  # so that no line crosses a missing cell
            shift = 0.7 * (number - (len(values) - 1) / 2) / len(values)
            handles[number] = (
                _curve(axes, rows, number) if is_number else _dots(axes, rows, number, shift)
            )
        (_frame_curves if is_number else _frame_dots)(axes, along, places, _span(table, target))
        if target is not None:
            draw_line = axes.axhline if is_number else axes.axvline
            handles[len(labels)] = draw_line(target, color=charts.GREY, linestyle="--", linewidth=1)
    if labels := labels + ([] if target is None else [f"target, {percent(target)}"]):
        charts.legend(all_axes[0], list(handles.values()), labels)
    return all_axes[0]


def _span(table: pd.DataFrame, target: float | None) -> tuple[float, float]:
    """Return the ends of a scale that holds every interval of the sweep, and the target."""
    ends = [table.ci_low.min(), table.ci_high.max(), *([] if target is None else [target])]
    spare = 0.05 * (max(ends) - min(ends))
    return min(ends) - spare, max(ends) + spare


def _curve(axes: Axes, rows: pd.DataFrame, series: int) -> Any:
    """Draw a line through some cells, with the interval of each."""
    line = charts.curve(axes, rows.index, rows, "win_rate", series)
    axes.vlines(rows.index, rows.ci_low, rows.ci_high, color=line.get_color())
    return line


def _dots(axes: Axes, rows: pd.DataFrame, series: int, shift: float) -> Any:
    """Draw a dot and its interval for each cell, shifted clear of the other series."""
    heights, colour = np.arange(len(rows)) + shift, charts.PALETTE[series]
    axes.hlines(heights, rows.ci_low, rows.ci_high, color=colour)
    return axes.plot(rows.win_rate, heights, charts.MARKERS[series], color=colour, markersize=5)[0]


def _frame_curves(axes: Axes, along: str, places: list[Any], span: tuple[float, float]) -> None:
    """Label a panel that has a number across and the win rate up."""
    spare = 0.05 * (places[-1] - places[0]) or 0.5
    axes.set(xlabel=along, xlim=(places[0] - spare, places[-1] + spare), ylim=span)
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    axes.grid(axis="y")
    charts.as_percent(axes.yaxis)
    axes.set_ylabel(WIN_RATE if panels.is_leftmost(axes) else "")
    axes.tick_params(labelleft=panels.is_leftmost(axes))


def _frame_dots(axes: Axes, along: str, places: list[Any], span: tuple[float, float]) -> None:
    """Label a panel that has a setting's values down and the win rate across."""
    names = [charts.wrapped(setting_text(place)) for place in places]
    axes.set_yticks(range(len(places)), names, fontsize=10)
    axes.set_yticks(np.arange(1, len(places)) - 0.5, minor=True)
    axes.set(xlabel=WIN_RATE, xlim=span, ylim=(len(places) - 0.5, -0.5))
    axes.grid(axis="x")
    axes.grid(axis="y", which="minor")
    axes.locator_params(axis="x", nbins=5)
    charts.as_percent(axes.xaxis)
    axes.set_ylabel(along if panels.is_leftmost(axes) else "")
    axes.tick_params(axis="y", which="both", length=0, labelleft=panels.is_leftmost(axes))


@chart
def against_aims(table: pd.DataFrame) -> Axes:
    """Draw the nearest finalists' figures, with a panel for each aim and a band for its range."""
    matches = int(table.groupby("rank").is_met.all().sum())
    rows = table[table["rank"] <= MOST_FINALISTS]
    finding = (
        f"{counted(matches, 'rule set')} met every aim" if matches else "No rule set met every aim"
    )
    groups = rows.groupby(["strategy", "figure"], sort=False)
    names = [_candidate(row) for row in rows_of(rows.drop_duplicates("rank"))]
    pitch = 0.1 + 0.17 * max(name.count("\n") + 1 for name in names)
    width = max(charts.WIDTH, 2.6 + 1.7 * len(groups))
    figure = charts.titled(finding, width, 1.9 + pitch * len(names))
    all_axes = figure.subplots(1, len(groups), squeeze=False, sharey=True)[0]
    for axes, (_, its) in zip(all_axes, groups, strict=True):
        _against_aim(axes, its)
    all_axes[0].set_yticks(range(1, len(names) + 1), names, fontsize=9.5)
    all_axes[0].set_ylim(len(names) + 0.5, 0.5)
    figure.supxlabel("95% intervals; the band is the aim, and red misses it", fontsize=10)
    return cast(Axes, all_axes[0])


def _candidate(row: Any) -> str:
    """Name a finalist by its changes, and by any cards that it needs beyond the box's."""
    more = f" (+{counted(row.extra_cards, 'card')})" if row.extra_cards else ""
    return charts.wrapped(f"{row.changes}{more}", 30)


def _against_aim(axes: Axes, rows: pd.DataFrame) -> None:
    """Draw one aim's panel."""
    (first,) = rows_of(rows.head(1))
    colours = [charts.BLUE if is_met else charts.RED for is_met in rows.is_met]
    axes.hlines(rows["rank"], rows.ci_low, rows.ci_high, colors=colours)
    axes.scatter(rows.value, rows["rank"], c=colours, s=22, zorder=3)
    axes.update_datalim([(end, 1) for end in (first.low, first.high) if not np.isnan(end)])
    axes.margins(x=0.15)
    left, right = axes.get_xlim()
    if first.figure == aims.WIN_RATE:
        spare = 0.04 * (right - left)  # room for a dot, but not for a tick past 0 or 100%
        left, right = max(left, -spare), min(right, 1 + spare)
        charts.as_percent(axes.xaxis)
    band = np.nan_to_num(first.low, nan=left), np.nan_to_num(first.high, nan=right)
    axes.axvspan(*band, color=charts.GREEN, alpha=0.15, linewidth=0)
    axes.set_xlim(left, right)
    axes.grid(axis="y")
    axes.locator_params(axis="x", nbins=3)
    axes.tick_params(axis="x", labelsize=9.5)
    axes.set_title(f"{charts.wrapped(aims.subject(first), 20)}\n{aims.wanted(first)}", fontsize=10)
