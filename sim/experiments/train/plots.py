"""The plots of how a network learned, and how well it forecasts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from sim.experiments.verdicts import is_weaker
from sim.jobs.tables import Tables
from sim.output import charts, text
from sim.output.charts import canvas, chart


@chart
def learning(tables: Tables) -> Axes:
    """Draw the win rate in the course of self-play."""
    table, tested = tables["learning"], text.rows_of(tables["summary"])[0]
    kept_start = is_weaker(tables["pairs"])
    player = "Self-play made it weaker; the start" if kept_start else "After self-play it"
    finding = f"{player} wins {text.rate(tested)} of unseen games ({text.interval(tested)})"
    axes = canvas(finding, "Games of self-play", "Win rate (95% interval)")
    charts.curve(axes, table.games, table, "win_rate", marker="" if len(table) > 1 else "o")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    charts.as_percent(axes.yaxis)
    return axes


@chart
def calibration(table: pd.DataFrame) -> Axes:
    """Draw the network's forecasts against the share of games that were then won."""
    gap = float(np.average((table.forecast - table.win_rate).abs(), weights=table.positions))
    finding = f"Its forecasts miss the share of games won by {gap * 100:.1f} points on average"
    axes = canvas(finding, "Forecast chance of winning", "Games then won (95% interval)", height=5)
    axes.plot([0, 1], [0, 1], color=charts.GREY, linestyle="--", linewidth=1)
    arms = charts.errors(table, "win_rate")
    axes.errorbar(table.forecast, table.win_rate, arms, fmt="o", capsize=3, color=charts.BLUE)
    for axis in (axes.xaxis, axes.yaxis):
        charts.as_percent(axis)
    return axes
