"""How games go: Doors, near misses and causes of loss."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.analysis.studies.effects import FEWEST_GAMES
from sim.analysis.tables import Tables
from sim.presentation import charts, game_plots, text
from sim.presentation.report import section as s
from sim.presentation.report.section import Entry, Exhibit, Section, Verdict
from sim.presentation.text import percent, rows_of

NEAREST_SHOWN = 3


def section(tables: Tables) -> Section:
    doors = s.subject_rows(tables, "doors")
    (summary,) = rows_of(s.subject_rows(tables, "summary"))
    exhibits = [
        Exhibit(
            "doors",
            Verdict(f"{summary.strategy} ends with {summary.mean_doors:.2f} Doors on average"),
            f"It takes {doors.doors.max()} Doors to win.",
            doors,
            draw=lambda _: game_plots.doors(doors).axes[0],
        ),
        _by_turn(tables["doors_by_turn"], int(doors.doors.max())),
        _sources(tables["door_sources"]),
    ]
    if summary.wins < summary.games:
        exhibits += [_near_misses(tables["near_misses"]), _losses(s.subject_rows(tables, "losses"))]
    return Section("How games go", exhibits)


def _by_turn(rows: pd.DataFrame, goal: int) -> Exhibit:
    last = rows_of(rows)[-1]
    sentence = f"{last.strategy} ends these games with no Door"
    if last.mean_doors:
        halfway = rows.turn[rows.mean_doors >= last.mean_doors / 2].iloc[0]
        sentence = f"{last.strategy} has half of its {last.mean_doors:.1f} Doors by turn {halfway}"

    def draw(title: str) -> Axes:
        axes = charts.canvas(title, "Turn", "Doors held")
        low = (rows.mean_doors - rows.sd_doors).clip(lower=0)
        high = (rows.mean_doors + rows.sd_doors).clip(upper=goal)
        spread = axes.fill_between(rows.turn, low, high, color="#ececec", linewidth=0)
        line = charts.curve(axes, rows.turn, rows, "mean_doors", marker="")
        charts.legend(axes, [line, spread], ["Mean (95% interval)", "± 1 s.d. of games"])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_ylim(bottom=0)
        return axes

    about = "A game that is over keeps its last count, so the curve ends at the final mean."
    return Exhibit("doors_by_turn", Verdict(sentence), about, rows, draw=draw)


def _sources(rows: pd.DataFrame) -> Exhibit:
    series, key, *_ = rows_of(rows)
    sentence = f"{series.strategy} gained no Door"
    if rows.doors.any():
        sentence = (
            f"{series.strategy} gains {percent(series.share, 0)} of its Doors by series "
            f"and {percent(key.share, 0)} by Key"
        )
    columns = {
        "Gained by": s.label("source"),
        "Doors a game": s.mean("per_game"),
        "Share": lambda row: Entry(percent(row.share)),
    }
    about = "A Door that is lost to a Nightmare and gained again counts twice."
    return Exhibit("door_sources", Verdict(sentence), about, rows, columns)


def _near_misses(rows: pd.DataFrame) -> Exhibit:
    nearest = rows_of(rows)[0]
    share = text.rate(nearest, "share_of_losses") if nearest.games else "None"
    verdict = Verdict(
        f"{share} of {nearest.strategy}'s losses end one Door short",
        f"95% interval {text.interval(nearest)}" if nearest.games >= FEWEST_GAMES else "",
    )
    columns = {
        "Doors short": s.label("doors_short"),
        "Games": s.games,
        "Share of losses": s.rate("share_of_losses"),
    }
    about = "Lost games, by the Doors still missing at the end."
    return Exhibit("near_misses", verdict, about, rows.head(NEAREST_SHOWN), columns)


def _losses(rows: pd.DataFrame) -> Exhibit:
    usual = max(rows_of(rows), key=lambda row: row.games)
    share = percent(usual.games / rows.games.sum(), 0)
    columns = {"Cause": s.label("cause"), "Games": s.games, "Share of all games": s.rate("share")}
    verdict = Verdict(f"The cause of {share} of the losses: {usual.cause}")
    return Exhibit("losses", verdict, "What ended each lost game.", rows, columns)
