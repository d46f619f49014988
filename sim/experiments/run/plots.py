"""The plots of how one strategy's games go."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator

from sim.output import charts, text
from sim.output.charts import canvas, chart
from sim.output.text import percent, rows_of

FIRST_GAMES_SHOWN = 30  # before this the interval would flatten the rest of the curve


@chart
def doors(table: pd.DataFrame) -> Axes:
    """Draw bars for the share of games that end with each number of Doors."""
    usual = rows_of(table)[int(table.games.to_numpy().argmax())]
    finding = (
        f"{usual.strategy} most often ends with {text.counted(usual.doors, 'Door')} "
        f"({percent(usual.share)} of games)"
    )
    axes = canvas(finding, "Doors held at the end", "Share of games (95% interval)")
    charts.bars(axes, table.doors, table, "share")
    axes.xaxis.set_major_locator(MaxNLocator(15, integer=True))
    axes.set_xlim(-0.6, table.doors.max() + 0.6)
    charts.as_percent(axes.yaxis)
    return axes


@chart
def convergence(table: pd.DataFrame) -> Axes:
    """Draw the win rate and its interval, as the games add up."""
    last = rows_of(table)[-1]
    finding = (
        f"{last.strategy} wins {text.rate(last)} ({text.interval(last)}) "
        f"after {text.counted(last.games, 'game')}"
    )
    axes = canvas(finding, "Games played", "Win rate so far (95% interval)")
    shown = table[table.games >= min(FIRST_GAMES_SHOWN, last.games / 10)]
    charts.curve(axes, shown.games, shown, "win_rate", marker="" if len(shown) > 1 else "o")
    if len(shown) == 1:
        axes.vlines(last.games, last.ci_low, last.ci_high, color=charts.BLUE)
    axes.axhline(last.win_rate, color=charts.GREY, linewidth=0.8, linestyle="--")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_locator(NullLocator())
    charts.as_percent(axes.yaxis)
    return axes


@chart
def penalties(table: pd.DataFrame) -> Axes:
    """Draw bars for how often each penalty is paid, labelled with what it takes."""
    usual = rows_of(table)[int(table.paid.to_numpy().argmax())]
    finding = f"{usual.strategy} meets no Nightmares"
    if usual.paid:
        finding = (
            f"{usual.strategy} pays {percent(usual.share, 0)} of its Nightmares "
            f"with the {usual.penalty} penalty"
        )
    axes = canvas(finding, "Penalty, and what it takes each time", "Paid in a game (95% interval)")
    charts.bars(axes, range(len(table)), table, "per_game")
    labels = []
    for row in rows_of(table):
        cost = "1 Door" if row.doors_lost else f"{row.cards_lost / max(row.paid, 1):.1f} cards"
        labels.append(
            f"{row.penalty}\n{cost.replace('1.0 cards', '1 card') if row.paid else 'never'}"
        )
    axes.set_xticks(range(len(table)), labels)
    axes.set_ylim(bottom=0)
    return axes
