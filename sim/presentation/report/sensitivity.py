"""Sensitivity to each rule setting."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis.studies.sensitivity import DOWN, OFF, ON, UP
from sim.analysis.studies.study import AS_IS
from sim.analysis.tables import Tables
from sim.game.rules import SHORTHANDS
from sim.presentation import charts
from sim.presentation.report import drawing
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, TableCell

STEPS = {DOWN: "−1", UP: "+1"}


def section(tables: Tables) -> Section:
    """What one step in each rule does to the win rate."""
    rows = tables["sensitivity"]
    exhibit = Exhibit(
        "sensitivity",
        s.foremost(rows, "rule", _step),
        "One setting is changed at a time. Suns, Moons and Keys change in all four colours. "
        "Steps are not alike in size: one more Door of each colour lengthens the task by much "
        "more than one more card lengthens the deck.",
        rows,
        {"Step": lambda row: TableCell(_step(row)), **s.EFFECT_COLUMNS},
        lambda title: _tornado(title, rows.dropna(subset="difference")),
    )
    return Section("Sensitivity to the rules", [exhibit])


def _step(row: Any) -> str:
    """A row's change of rule in words, as in "hand size +1"."""
    if row.setting == AS_IS:
        return AS_IS
    each = " in each colour" if row.setting in SHORTHANDS else ""
    return f"{row.setting.replace('_', ' ')} {STEPS.get(row.step, row.step)}{each}"


def _tornado(title: str, rows: pd.DataFrame) -> Axes:
    """Bars for each setting's steps down and up, the largest effect at the top."""
    reach = rows.difference.abs().groupby(rows.setting, sort=False).max()
    order = list(reach.sort_values(ascending=False, kind="stable").index)
    names = [name.replace("_", " ") for name in order]
    axes = drawing.lying_canvas(title, drawing.POINTS, names, 0.42)
    handles, labels = [], []
    for side, (step, switch) in enumerate(((DOWN, OFF), (UP, ON))):
        its = rows[rows.step.isin([step, switch])]
        if len(its):
            # Both steps can move the rate the same way, so their bars must not overlap.
            places = [order.index(name) + 0.38 * side - 0.19 for name in its.setting]
            handles.append(drawing.lying_bars(axes, places, its, "difference", side, 0.38))
            labels.append(f"{step}, or {switch}".capitalize())
    axes.axvline(0, color=charts.GREY, linewidth=1)
    charts.as_points(axes.xaxis)
    charts.legend(axes, handles, labels)
    return axes
