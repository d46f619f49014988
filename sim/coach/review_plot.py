"""The plot of the chance of winning through one game."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.output import charts
from sim.output.charts import chart

MARKERS = {"blunder": ("X", 11), "mistake": ("v", 8), "inaccuracy": (".", 9)}


@chart
def winning_chance(facts: Mapping[str, Any], table: pd.DataFrame, errors: pd.DataFrame) -> Axes:
    """Draw the chance of winning. A drop at a decision is its cost, and all else is luck."""
    by_turn = table.groupby("turn").turn
    x = table.turn + by_turn.cumcount() / by_turn.transform("size")
    outcome = "Unfinished" if not facts["end"] else "Won" if facts["end"]["won"] else "Lost"
    finding = (
        f"{outcome}: the choices cost {-100 * facts['skill']:.0f} points, and luck "
        f"{'gave' if facts['luck'] > 0 else 'took'} {100 * abs(facts['luck']):.0f}"
    )
    axes = charts.canvas(finding, "Turn", "Chance of winning")
    chances = np.column_stack([table.best_chance, table.win_chance]).ravel()
    path = [*np.repeat(x, 2), table.turn.iloc[-1] + 1], [*chances, facts["result"]]
    handles: list[Any] = [axes.plot(*path, color=charts.BLUE)[0]]
    handles.append(
        axes.vlines(x, table.win_chance, table.best_chance, charts.RED, linewidth=2.5, zorder=3)
    )
    labels = [f"as {facts['judge']} rates it", "lost by a choice"]
    for grade, (marker, size) in MARKERS.items():
        if len(places := errors.index[errors.grade == grade]):
            style: Any = {"color": charts.INK, "markersize": size, "zorder": 4}
            handles += axes.plot(x[places], table.win_chance[places], marker, **style)
            labels.append(grade)
    axes.set_ylim(-0.03, 1.03)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    charts.as_percent(axes.yaxis)
    charts.legend(axes, handles, labels)
    return axes
