"""Plots that set strategies against each other."""

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis import verdicts
from sim.presentation import charts
from sim.presentation.charts import chart
from sim.presentation.text import percent, rows_of

MOST_ROWS = 60


@chart
def against_best(summary: pd.DataFrame, pairs: pd.DataFrame) -> Axes:
    """A forest plot of how far each rival is behind the best."""
    best = summary.strategy.iloc[int(summary.wins.to_numpy().argmax())]
    rivals = verdicts.against(pairs, best)
    beaten = int((rivals.verdict == verdicts.B_BETTER).sum())
    finding = f"{best} is clearly better than {beaten} of its {len(rivals)} rivals"
    if len(rivals) == 1:
        relation = "is clearly better than" if beaten else "cannot be told apart from"
        finding = f"{best} {relation} {rivals.a.iloc[0]}"
    shown = rivals.head(MOST_ROWS)
    labels = [name.partition(":")[2] or name for name in shown.a]
    is_one_base = summary.strategy.str.partition(":")[0].nunique() == 1
    scale = "Points of win rate against the best (95% interval)"
    names = labels if is_one_base else list(shown.a)
    return charts.differences(finding, scale, names, shown, "difference", label_width=48)


def effects_finding(effects: pd.DataFrame) -> str:
    """Which factor matters most, claimed only if its range clears every other's."""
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
    """A forest plot of each level against the average, coloured by factor."""
    order = {factor: index for index, factor in enumerate(table.factor.unique())}
    rows = table.assign(order=table.factor.map(order))
    rows = rows.sort_values(["order", "effect"], ascending=[True, False]).head(MOST_ROWS)
    return charts.differences(
        effects_finding(table),
        "Points of win rate against the average (95% interval)",
        [f"{row.factor}: {row.level}" for row in rows_of(rows)],
        rows,
        "effect",
        colours=[charts.PALETTE[index % len(charts.PALETTE)] for index in rows.order],
    )


def _first_two_factors(interactions: pd.DataFrame, column: str) -> pd.DataFrame:
    """One column as a grid, with the first factor down and the second across."""
    a, b = interactions.factor_a.iloc[0], interactions.factor_b.iloc[0]
    rows = interactions[(interactions.factor_a == a) & (interactions.factor_b == b)]
    return charts.pivot(rows, "level_a", "level_b", column).rename_axis(index=a, columns=b)


@chart
def grid(interactions: pd.DataFrame, cells: pd.DataFrame) -> Axes:
    """A heat map of the win rate over the first two factors."""
    rates = _first_two_factors(interactions, "win_rate")
    low, high = (percent(float(end)) for end in (rates.min().min(), rates.max().max()))
    span = f"is {low} throughout" if low == high else f"runs from {low} to {high}"
    finding = f"Across {rates.index.name} and {rates.columns.name}, the win rate {span}"
    averaged = "" if rates.size == len(cells) else ", averaged over the rest"
    return charts.heat_map(finding, rates, f"Win rate, %{averaged} ({charts.widest(cells)})")


@chart
def interactions(table: pd.DataFrame) -> Axes:
    """A heat map of what the first two factors do together, beyond their main effects."""
    clear = table[table.is_clear]
    finding = "No interaction is clear: the main effects add up"
    if len(clear):
        largest = clear.effect.abs().max() * 100
        finding = f"Some pairings differ from the sum of their parts, by up to {largest:.1f} points"
    scale = f"Points beyond the main effects ({charts.widest(table)})"
    return charts.heat_map(finding, _first_two_factors(table, "effect"), scale, signed=True)
