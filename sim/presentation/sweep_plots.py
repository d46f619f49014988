"""Plots of the win rate against rule settings."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.analysis.tables import swept_settings
from sim.game.rules import setting_text
from sim.presentation import charts
from sim.presentation.charts import canvas, chart
from sim.presentation.text import percent

MOST_CURVES, UPRIGHT_LABELS = 21, 4
LINE_STYLES = ("-", "--", ":")


def _finding(table: pd.DataFrame, settings: list[str]) -> str:
    """A title on how far the settings move the first strategy's win rate."""
    rows = table[table.strategy == table.strategy.iloc[0]]
    who, what = rows.strategy.iloc[0], " and ".join(settings)
    if rows.ci_low.max() <= rows.ci_high.min():
        return f"{what} makes no clear difference to {who}"
    low, high = percent(rows.win_rate.min()), percent(rows.win_rate.max())
    return f"With {what}, {who}'s win rate runs from {low} to {high}"


@chart
def curves(table: pd.DataFrame, target: float | None) -> Axes:
    """The win rate along the setting with most values, a curve for each case of the rest."""
    settings = swept_settings(table)
    across = max(settings, key=lambda name: (name != "rules", table[name].nunique()))
    others = [name for name in settings if name != across]
    groups = list(table.groupby(["strategy", *others], sort=False))
    finding = _finding(table, settings)
    if len(groups) > MOST_CURVES:
        finding += f" (the first {MOST_CURVES} of {len(groups)} curves)"
    groups = groups[:MOST_CURVES]
    axes = canvas(finding, across, "Win rate (95% interval)", height=4 + 0.24 * len(groups))
    is_number = pd.api.types.is_integer_dtype(table[across])
    handles, labels = [], []
    for series, ((strategy, *values), rows) in enumerate(groups):
        rows = rows.sort_values(across) if is_number else rows
        x = (
            rows[across]
            if is_number
            else [charts.wrapped(setting_text(v), 12) for v in rows[across]]
        )
        style = LINE_STYLES[series // len(charts.PALETTE)] if across != "rules" else "none"
        handles.append(charts.curve(axes, x, rows, "win_rate", series, linestyle=style))
        axes.vlines(x, rows.ci_low, rows.ci_high, color=handles[-1].get_color())
        changes = (
            f"{name}={setting_text(value)}" for name, value in zip(others, values, strict=True)
        )
        labels.append(", ".join([str(strategy), *changes]))
    if target is not None:
        handles.append(axes.axhline(target, color=charts.GREY, linestyle="--", linewidth=1))
        labels.append(f"target, {percent(target)}")
    if is_number:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    elif table[across].nunique() > UPRIGHT_LABELS:
        axes.tick_params(axis="x", labelrotation=90)
    charts.as_percent(axes.yaxis)
    charts.legend(axes, handles, labels)
    return axes


@chart
def heat_map(table: pd.DataFrame) -> Axes:
    """One strategy's win rate over the first two settings."""
    across, down, *others = swept_settings(table)
    spelt = table.assign(**{name: table[name].map(setting_text) for name in (across, down)})
    averaged = f", averaged over {', '.join(others)}" if others else ""
    return charts.heat_map(
        _finding(table, [across, down, *others]),
        charts.pivot(spelt, down, across, "win_rate"),
        f"Win rate, %{averaged} ({charts.widest(table)})",
    )
