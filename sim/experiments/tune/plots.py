"""The plot of the course of a search for parameters."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.output import charts, text
from sim.output.charts import canvas, chart


@chart
def search(table: pd.DataFrame, pairs: pd.DataFrame) -> Axes:
    """Draw the median and the best candidate's win rate in each generation."""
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
