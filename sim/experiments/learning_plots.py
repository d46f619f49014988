"""Plots of a strategy getting stronger."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from sim.experiments.validation import is_weaker
from sim.jobs.tables import Tables
from sim.output import charts, text
from sim.output.charts import canvas, chart


@chart
def search(table: pd.DataFrame, pairs: pd.DataFrame) -> Axes:
    """The median and the best candidate's win rate in each generation of tuning."""
    pair = text.rows_of(pairs)[0]
    finding = (
        f"On unseen games, tuning changed the win rate by {text.points(pair)} points "
        f"({text.points_interval(pair)})"
    )
    axes = canvas(finding, "Generation", "Win rate in the search", height=4.4)
    median = charts.curve(axes, table.generation, table, "median_win_rate", marker=".")
    (best,) = axes.plot(table.generation, table.best_win_rate, ".", color=charts.ORANGE)
    labels = ["the median candidate (95% interval)", "the best candidate, flattered by luck"]
    charts.legend(axes, [median, best], labels)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    charts.as_percent(axes.yaxis)
    return axes


@chart
def learning(tables: Tables) -> Axes:
    """The win rate in the course of self-play."""
    table, tested = tables["learning"], text.rows_of(tables["summary"])[0]
    kept_start = "pairs" in tables and is_weaker(tables["pairs"])
    player = "Self-play made it weaker; the start" if kept_start else "After self-play it"
    finding = f"{player} wins {text.rate(tested)} of unseen games ({text.interval(tested)})"
    axes = canvas(finding, "Games of self-play", "Win rate (95% interval)")
    charts.curve(axes, table.games, table, "win_rate", marker="" if len(table) > 1 else "o")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    charts.as_percent(axes.yaxis)
    return axes


@chart
def calibration(table: pd.DataFrame) -> Axes:
    """The network's forecasts against the share of games that were then won."""
    gap = float(np.average((table.forecast - table.win_rate).abs(), weights=table.positions))
    finding = f"Its forecasts miss the share of games won by {gap * 100:.1f} points on average"
    axes = canvas(finding, "Forecast chance of winning", "Games then won (95% interval)", height=5)
    axes.plot([0, 1], [0, 1], color=charts.GREY, linestyle="--", linewidth=1)
    arms = charts.errors(table, "win_rate")
    axes.errorbar(table.forecast, table.win_rate, arms, fmt="o", capsize=3, color=charts.BLUE)
    for axis in (axes.xaxis, axes.yaxis):
        charts.as_percent(axis)
    return axes
