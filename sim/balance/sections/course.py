"""How the subject's games go: when and how Doors come, and how it loses."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim.balance import study, wording
from sim.balance.study import (
    AS_IS,
    FEWEST_GAMES,
    Played,
    ReportSpec,
    Study,
    Topic,
)
from sim.balance.wording import share
from sim.experiments.run import plots as game_plots
from sim.game.outcome import BY_KEY, SOURCES
from sim.jobs.tables import Measured, Row, Tables, table_of
from sim.output import charts, exhibits, text
from sim.output.charts import Axes
from sim.output.exhibits import Exhibit, Verdict
from sim.output.text import counted, percent, rows_of
from sim.stats import intervals

NEAREST_SHOWN = 3


def _doors(rows: pd.DataFrame, summary: Any) -> Exhibit:
    """Show how many Doors the games end with, and say what a win takes."""
    rules = text.rules_in(rows)
    goals = [f"{rules.doors_to_win} Doors{' between the two players' * rules['coop']}"]
    if "towers" in rules.modules:
        goals.append("a row of four Towers")
    if "dreamcatchers" in rules.modules:
        goals.append(f"{counted(rules['lost_dreams'], 'Lost Dream')} on catchers")
    verdict = Verdict(f"{summary.strategy} ends with {summary.mean_doors:.2f} Doors on average")
    about = f"It takes {' and '.join(goals)} to win."
    return Exhibit("doors", verdict, about, draw=lambda _: game_plots.doors(rows))


def _turn_rows(cell: Measured) -> Iterator[Row]:
    """Yield the mean number of Doors held at each turn. A finished game keeps its last count."""
    changes = list(cell.tally.door_changes)
    last = max((turn for turn, one in enumerate(changes) if one.total or one.squares), default=1)
    total = squares = 0
    for turn, change in enumerate(changes[: last + 1]):
        total, squares = total + change.total, squares + change.squares
        spread = intervals.standard_error(total, squares, cell.games) * math.sqrt(cell.games)
        held = intervals.mean(total, squares, cell.games)
        yield {"turn": turn, **held.columns("mean_doors"), "sd_doors": spread}


def _by_turn(rows: pd.DataFrame) -> Exhibit:
    """Show how many Doors are held as the turns go by."""
    last = rows_of(rows)[-1]
    sentence = f"{last.strategy} ends these games with no Door"
    if last.mean_doors:
        halfway = rows.turn[rows.mean_doors >= last.mean_doors / 2].iloc[0]
        sentence = f"{last.strategy} has half of its {last.mean_doors:.2f} Doors by turn {halfway}"

    def draw(title: str) -> Axes:
        axes = charts.canvas(title, "Turn", "Doors held")
        low = (rows.mean_doors - rows.sd_doors).clip(lower=0)
        high = (rows.mean_doors + rows.sd_doors).clip(upper=text.rules_in(rows).doors_to_win)
        spread = axes.fill_between(rows.turn, low, high, color="#ececec", linewidth=0)
        line = charts.curve(axes, rows.turn, rows, "mean_doors", marker="")
        charts.legend(axes, [line, spread], ["Mean (95% interval)", "± 1 s.d. of games"])
        charts.as_integers(axes.xaxis)
        axes.set_ylim(bottom=0)
        return axes

    about = "A game that is over keeps its last count, so the curve ends at the final mean."
    return Exhibit("doors_by_turn", Verdict(sentence), about, draw=draw)


def _source_rows(cell: Measured) -> Iterator[Row]:
    """Yield how many Doors were gained in each way."""
    sums = list(cell.tally.doors_by_source)
    gained = sum(one.total for one in sums)
    for source, one in enumerate(sums):
        if one.total or source <= BY_KEY:
            yield {
                "source": SOURCES[source],
                "doors": one.total,
                **intervals.mean(one.total, one.squares, cell.games).columns("per_game"),
                "share": one.total / gained if gained else math.nan,
            }


def _sources(rows: pd.DataFrame) -> Exhibit:
    """Show what share of the Doors is gained in each way."""
    series, *others = rows_of(rows)
    sentence = f"{series.strategy} gained no Door"
    if rows.doors.any():
        shares = [f"{percent(series.share)} of its Doors by series"]
        shares += [f"{percent(row.share)} by {row.source.title()}" for row in others]
        sentence = f"{series.strategy} gains {text.listed(shares)}"
    columns = {
        "Gained by": exhibits.label("source"),
        "Doors a game": exhibits.mean("per_game"),
        "Share": exhibits.label(lambda row: percent(row.share)),
    }
    about = "A Door that is given up and gained again counts twice."
    return Exhibit("door_sources", Verdict(sentence), about, rows, columns)


def _near_miss_rows(cell: Measured) -> Iterator[Row]:
    """Yield the lost games by how many Doors they lacked."""
    goal, lost = cell.cell.rules.doors_to_win, cell.games - cell.wins
    for short in range(goal + 1):
        games = cell.tally.games_by_doors[goal - short] - (0 if short else cell.wins)
        if games or short:  # With Towers or Lost Dreams, every Door may not be enough.
            of_losses = intervals.wilson(games, lost).columns("share_of_losses")
            yield {"doors_short": short, "games": games} | of_losses


def _near_misses(rows: pd.DataFrame) -> Exhibit:
    """Show how many losses end only a few Doors short."""
    (nearest,) = rows_of(rows[rows.doors_short == 1])
    how_many = share(nearest, "share_of_losses") if nearest.games else "None"
    verdict = Verdict(
        f"{how_many} of {nearest.strategy}'s losses end one Door short",
        wording.rate_evidence(nearest, "share_of_losses") if nearest.games >= FEWEST_GAMES else "",
    )
    columns = {
        "Doors short": exhibits.label("doors_short"),
        "Games": exhibits.games,
        "Share of losses": exhibits.rate("share_of_losses"),
    }
    about = f"Lost games, by the Doors still missing at the end, up to {NEAREST_SHOWN}."
    if (rows.doors_short == 0).any():
        about += " Those with none missing left another goal unmet."
    return Exhibit("near_misses", verdict, about, rows[rows.doors_short <= NEAREST_SHOWN], columns)


def _losses(rows: pd.DataFrame) -> Exhibit:
    """Show what ended the lost games."""
    usual = max(rows_of(rows), key=lambda row: row.games)
    how_many = percent(usual.games / rows.games.sum(), 0)
    verdict = Verdict(f"The cause of {how_many} of the losses: {usual.cause}")
    columns = {
        "Cause": exhibits.label("cause"),
        "Games": exhibits.games,
        "Share of all games": exhibits.rate("share"),
    }
    about = (
        "What ended each lost game. A refill ends every turn, and a fresh hand follows a Nightmare "
        "that was paid with the hand."
    )
    return Exhibit("losses", verdict, about, rows, columns)


def _tables(spec: ReportSpec, played: Played) -> Tables:
    return {
        "doors_by_turn": table_of(_turn_rows, [played[AS_IS]]),
        "door_sources": table_of(_source_rows, [played[AS_IS]]),
        "near_misses": table_of(_near_miss_rows, [played[AS_IS]]),
    }


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    (summary,) = rows_of(wording.subject_rows(tables, "summary"))
    yield _doors(wording.subject_rows(tables, "doors"), summary)
    yield _by_turn(tables["doors_by_turn"])
    yield _sources(tables["door_sources"])
    if summary.wins < summary.games:
        yield _near_misses(tables["near_misses"])
        yield _losses(wording.subject_rows(tables, "losses"))


STUDIES = [Study("course of a game", study.as_is, _tables)]
TOPIC = Topic("How its games go", STUDIES, _exhibits, is_folded=True)
