"""The plots that set strategies against each other."""

from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from sim.experiments import verdicts
from sim.output import charts, panels, text
from sim.output.charts import chart
from sim.output.panels import Panel, Plots
from sim.output.text import percent, rows_of

MOST_ROWS, MOST_REASONS = 60, 12


@chart
def against_best(summary: pd.DataFrame, pairs: pd.DataFrame) -> Axes:
    """Draw a forest plot of how far each rival is from the best, or from the baseline."""
    best = summary.strategy.iloc[int(summary.wins.to_numpy().argmax())]
    # Only a baseline is in every one of several pairs. A single pair is told from its winner.
    if len(pairs) > 1 and pairs.b.nunique() == 1:
        best = pairs.b.iloc[0]
    rivals = verdicts.against(pairs, best)
    beaten = int((rivals.verdict == verdicts.B_BETTER).sum())
    finding = f"{best} is clearly better than {beaten} of its {len(rivals)} rivals"
    if len(rivals) == 1:
        relation = "is clearly better than" if beaten else "cannot be told apart from"
        finding = f"{best} {relation} {rivals.a.iloc[0]}"
    shown = rivals.head(MOST_ROWS)
    if len(shown) < len(rivals):
        finding += f"; these are the strongest {len(shown)}"
    names = list(shown.a)
    if summary.strategy.str.partition(":")[0].nunique() == 1:  # so the overrides alone name them
        names = [name.partition(":")[2] or name for name in names]
    scale = charts.wrapped(f"Points of win rate against {best} (95% interval)", 70)
    return charts.differences(finding, scale, names, shown, "difference", label_width=48)


@chart
def reasons(table: pd.DataFrame) -> Axes:
    """Draw a forest plot of the situations that `--explain` found to gain or lose most."""
    shown = table.sort_values("difference", key=abs, ascending=False).head(MOST_REASONS)
    is_one = table.a.nunique() == 1
    finding = f"Where the contenders gain and lose against {table.b.iloc[0]}"
    if is_one:
        total = f"{100 * table.difference.sum():+.1f} points"
        finding = f"Why {table.a.iloc[0]} is {total} from {table.b.iloc[0]}"
    if len(shown) < len(table):
        finding += f": the {len(shown)} largest of {len(table)} parts"
    names = [
        f"{'' if is_one else f'{row.a}, '}{row.slot}: {row.situation}" for row in rows_of(shown)
    ]
    colours = [charts.BLUE if is_clear else charts.GREY for is_clear in shown.is_clear]
    scale = "Part of the difference, points (95% interval)"
    return charts.differences(
        finding, scale, names, shown, "difference", colours=colours, label_width=46
    )


def effects_finding(effects: pd.DataFrame) -> str:
    """Return a title on the factor with the widest span from its worst level to its best.

    It "matters most" only if the intervals put that span surely above every other factor's.
    """
    if not effects.is_clear.any():
        return "No choice here has a clear effect on the win rate"
    by_factor = effects.groupby("factor", sort=False)
    spans = (by_factor.effect.max() - by_factor.effect.min()).sort_values(ascending=False)
    at_least = by_factor.ci_low.max() - by_factor.ci_high.min()
    at_most = by_factor.ci_high.max() - by_factor.ci_low.min()
    top, span = str(spans.index[0]), f"{spans.iloc[0] * 100:.1f} points"
    if len(spans) > 1 and at_least[top] > at_most.drop(top).max():
        return f"The choice of {top} matters most: {span} from its worst option to its best"
    return f"The choice of {top} is worth {span}, from its worst option to its best"


@chart
def effects(table: pd.DataFrame) -> Axes:
    """Draw a forest plot of each level against the average, coloured by factor."""
    order = {factor: index for index, factor in enumerate(table.factor.unique())}
    rows = pd.concat(_levels_in_order(its) for _, its in table.groupby("factor", sort=False))
    return charts.differences(
        effects_finding(table),
        "Points of win rate against the average (95% interval)",
        [f"{row.factor}: {row.level}" for row in rows_of(rows)],
        rows,
        "effect",
        colours=[charts.PALETTE[index % len(charts.PALETTE)] for index in rows.factor.map(order)],
    )


def _levels_in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Return one factor's effects, by level if the levels are numbers, or else the best first."""
    if panels.are_numbers(rows.level):
        return rows.sort_values("level", key=pd.to_numeric)
    return rows.sort_values("effect", ascending=False)


def grid(cells: pd.DataFrame, factors: list[str]) -> Plots:
    """Return the heat maps that show the win rate of every contender in a grid."""
    low, high = percent(cells.win_rate.min()), percent(cells.win_rate.max())
    span = f"is {low} throughout" if low == high else f"runs from {low} to {high}"
    finding = f"Across {text.listed(factors)}, the win rate {span}"
    return panels.win_rate_maps("heatmap", finding, cells, factors)


def interactions(table: pd.DataFrame) -> Plots:
    """Return a heat map for each two factors, of what they do beyond their main effects."""
    clear = table[table.is_clear]
    finding = "No interaction is clear: the main effects add up"
    if len(clear):
        largest = clear.effect.abs().max() * 100
        finding = f"Some pairings differ from the sum of their parts, by up to {largest:.1f} points"
    grids = []
    for (a, b), rows in table.groupby(["factor_a", "factor_b"], sort=False):
        grid = panels.grid_of(rows, rows, ["level_a", "level_b"], "effect")
        down, across = (a, b) if grid.index.name == "level_a" else (b, a)
        grids.append(Panel(grid.rename_axis(index=str(down), columns=str(across))))
    scale = f"Points beyond the main effects ({text.margin(table)})"
    draw = partial(panels.heat_maps, rates=table.effect, scale=scale, signed=True)
    return panels.paged("interactions", finding, grids, panels.MOST_COLUMNS, draw)
