"""Plots that set strategies against each other."""

import pandas as pd
from matplotlib.axes import Axes

from sim.analysis import verdicts
from sim.presentation import charts
from sim.presentation.charts import chart
from sim.presentation.text import percent, rows_of

MOST_ROWS, MOST_REASONS = 60, 12


@chart
def against_best(summary: pd.DataFrame, pairs: pd.DataFrame) -> Axes:
    """A forest plot of how far each rival is behind the best, or from the one baseline."""
    best = summary.strategy.iloc[int(summary.wins.to_numpy().argmax())]
    best = pairs.b.iloc[0] if len(pairs) > 1 and pairs.b.nunique() == 1 else best
    rivals = verdicts.against(pairs, best)
    beaten = int((rivals.verdict == verdicts.B_BETTER).sum())
    finding = f"{best} is clearly better than {beaten} of its {len(rivals)} rivals"
    if len(rivals) == 1:
        relation = "is clearly better than" if beaten else "cannot be told apart from"
        finding = f"{best} {relation} {rivals.a.iloc[0]}"
    shown = rivals.head(MOST_ROWS)
    labels = [name.partition(":")[2] or name for name in shown.a]
    is_one_base = summary.strategy.str.partition(":")[0].nunique() == 1
    scale = charts.wrapped(f"Points of win rate against {best} (95% interval)", 70)
    names = labels if is_one_base else list(shown.a)
    return charts.differences(finding, scale, names, shown, "difference", label_width=48)


@chart
def reasons(table: pd.DataFrame) -> Axes:
    """A forest plot of the largest parts of the differences from the baseline."""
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
