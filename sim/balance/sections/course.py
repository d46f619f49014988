"""How games go: Doors, near misses and causes of loss."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.balance.sections import section as s
from sim.balance.sections.section import Exhibit, Section, TableCell, Verdict
from sim.balance.studies.effects import FEWEST_GAMES
from sim.experiments.run import plots as game_plots
from sim.game.rules import Rules
from sim.jobs.tables import Tables
from sim.output import charts, text
from sim.output.text import percent, rows_of

NEAREST_SHOWN = 3
LOSSES = (
    "What ended each lost game. A refill ends every turn, and a fresh hand follows a Nightmare "
    "that was paid with the hand."
)


def section(tables: Tables) -> Section:
    """The subject's Doors and, if it lost any games, how narrowly and why."""
    doors = s.subject_rows(tables, "doors")
    (summary,) = rows_of(s.subject_rows(tables, "summary"))
    exhibits = [
        Exhibit(
            "doors",
            Verdict(f"{summary.strategy} ends with {summary.mean_doors:.2f} Doors on average"),
            _to_win(text.rules_in(doors)),
            doors,
            draw=lambda _: game_plots.doors(doors).axes[0],
        ),
        _by_turn(tables["doors_by_turn"], int(doors.doors.max())),
        _sources(tables["door_sources"]),
    ]
    if summary.wins < summary.games:
        exhibits += [_near_misses(tables["near_misses"]), _losses(s.subject_rows(tables, "losses"))]
    return Section("How its games go", exhibits, is_folded=True)


def _to_win(rules: Rules) -> str:
    """A sentence on what a win takes under these rules."""
    goals = [f"{rules.doors_to_win} Doors{' between the two players' * rules['coop']}"]
    goals += ["a row of four Towers"] * ("towers" in rules.modules)
    if "dreamcatchers" in rules.modules:
        goals.append(f"{text.counted(rules['lost_dreams'], 'Lost Dream')} on catchers")
    return f"It takes {' and '.join(goals)} to win."


def _by_turn(rows: pd.DataFrame, goal: int) -> Exhibit:
    """How many Doors are held as the turns go by."""
    last = rows_of(rows)[-1]
    sentence = f"{last.strategy} ends these games with no Door"
    if last.mean_doors:
        halfway = rows.turn[rows.mean_doors >= last.mean_doors / 2].iloc[0]
        sentence = f"{last.strategy} has half of its {last.mean_doors:.2f} Doors by turn {halfway}"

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
    """What share of the Doors is gained in each way."""
    series, key, *others = rows_of(rows)
    sentence = f"{series.strategy} gained no Door"
    if rows.doors.any():
        *more, last = (f"{percent(row.share)} by {row.source.title()}" for row in (key, *others))
        shares = ", ".join([f"{percent(series.share)} of its Doors by series", *more])
        sentence = f"{series.strategy} gains {shares} and {last}"
    columns = {
        "Gained by": s.label("source"),
        "Doors a game": s.mean("per_game"),
        "Share": lambda row: TableCell(percent(row.share)),
    }
    about = "A Door that is given up and gained again counts twice."
    return Exhibit("door_sources", Verdict(sentence), about, rows, columns)


def _near_misses(rows: pd.DataFrame) -> Exhibit:
    """How many losses end only a few Doors short."""
    (nearest,) = rows_of(rows[rows.doors_short == 1])
    share = s.share(nearest, "share_of_losses") if nearest.games else "None"
    verdict = Verdict(
        f"{share} of {nearest.strategy}'s losses end one Door short",
        s.rate_evidence(nearest, "share_of_losses") if nearest.games >= FEWEST_GAMES else "",
    )
    columns = {
        "Doors short": s.label("doors_short"),
        "Games": s.games,
        "Share of losses": s.rate("share_of_losses"),
    }
    about = f"Lost games, by the Doors still missing at the end, up to {NEAREST_SHOWN}."
    if (rows.doors_short == 0).any():
        about += " Those with none missing left another goal unmet."
    return Exhibit("near_misses", verdict, about, rows[rows.doors_short <= NEAREST_SHOWN], columns)


def _losses(rows: pd.DataFrame) -> Exhibit:
    """What ended the lost games."""
    usual = max(rows_of(rows), key=lambda row: row.games)
    share = percent(usual.games / rows.games.sum(), 0)
    columns = {"Cause": s.label("cause"), "Games": s.games, "Share of all games": s.rate("share")}
    verdict = Verdict(f"The cause of {share} of the losses: {usual.cause}")
    return Exhibit("losses", verdict, LOSSES, rows, columns)
