"""What the opening hand is worth, and which colours stay unfinished."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from sim.balance import study, wording
from sim.balance.study import AS_IS, Played, ReportSpec, Study, Topic
from sim.balance.wording import share
from sim.game.cards import COLOUR_NAMES
from sim.game.rules import Rules
from sim.jobs.tables import Tables
from sim.output import charts, exhibits
from sim.output.charts import Axes
from sim.output.exhibits import Exhibit, Verdict
from sim.output.text import counted, rows_of
from sim.stats import intervals
from sim.stats.intervals import UNKNOWN, Estimate


def _opening_tables(spec: ReportSpec, played: Played) -> Tables:
    """Find the win rate by the Keys in the first hand, and by whether it held a series."""
    cell = played[AS_IS]
    by_keys, (without, ready) = cell.tally.by_opening_keys, cell.tally.by_opening_series
    return {
        "opening_keys": study.by_group(cell, "keys_held", dict(enumerate(by_keys))),
        "opening_series": study.by_group(cell, "series_ready", {False: without, True: ready}),
    }


def suns_by_colour(rules: Rules) -> dict[str, int]:
    """Return each colour's number of Suns, with the richest colour first."""
    counts = {colour: rules[f"{colour}_suns"] for colour in COLOUR_NAMES}
    return dict(sorted(counts.items(), key=lambda item: -item[1]))


def _colour_tables(spec: ReportSpec, played: Played) -> Tables:
    """Find each colour's Doors, and how much more often than the richest it is left unfinished."""
    cell, suns, rows = played[AS_IS], suns_by_colour(spec.rules), []
    unfinished = {
        colour: intervals.wilson(cell.tally.colour_unfinished[colour_index], cell.games)
        for colour_index, colour in enumerate(COLOUR_NAMES)
    }
    richest = unfinished[next(iter(suns))]
    for colour, count in suns.items():
        doors, rate = cell.tally.doors_by_colour[COLOUR_NAMES.index(colour)], unfinished[colour]
        # The tally does not say how two colours vary together, so the worst is assumed.
        more = Estimate(
            rate.value - richest.value, rate.ci_low - richest.ci_high, rate.ci_high - richest.ci_low
        )
        rows.append(
            cell.labels
            | {"colour": colour, "suns": count, "games": cell.games}
            | intervals.mean(doors.total, doors.squares, cell.games).side_columns("mean_doors")
            | rate.side_columns("unfinished")
            | (UNKNOWN if rate is richest else more).columns("difference")
        )
    return {"colours": study.table(rows)}


def _colours(rows: pd.DataFrame) -> Exhibit:
    """Show how often each colour lacks a Door at the end, against the one with most Suns."""
    richest = rows_of(rows)[0]
    verdict = Verdict(f"No colour is left unfinished clearly more or less than {richest.colour}")
    if clear := wording.clear_rows(rows):
        row = clear[0]
        verdict = Verdict(
            f"Against {richest.colour}, unfinished in {share(richest, 'unfinished')} of games, "
            f"{row.colour} differs most, at {share(row, 'unfinished')}",
            wording.gap_evidence(row, "unfinished"),
        )
    columns = {
        "Colour": exhibits.label("colour"),
        "Suns": exhibits.label("suns"),
        "Doors held": exhibits.mean("mean_doors"),
        "Unfinished": exhibits.rate("unfinished"),
    }
    about = "A colour is unfinished if one of its Doors is missing at the end. " + (
        "That shows where games fail, not whether they would be won with the Suns shared out. "
        f"Each is set against {richest.colour}, which has the most Suns. A strategy's own "
        "preferences, such as taking colours in a fixed order, count too."
        if rows.suns.nunique() > 1
        else "Every colour has the same number of Suns here, so there are none to even out."
    )

    def draw(title: str) -> Axes:
        names = [f"{row.colour}\n{counted(row.suns, 'Sun')}" for row in rows_of(rows)]
        scale = "Games unfinished (95% interval)"
        return charts.share_bars(title, "Colour", scale, names, rows, "unfinished")

    return Exhibit("colours", verdict, about, rows, columns, draw)


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    yield wording.groups_exhibit(
        tables,
        "opening_keys",
        "Keys in the opening hand",
        "The deal is random, so the differences are the hand's own doing.",
        lambda held: f"{counted(held, 'Key')} in its opening hand" if held else "none",
    )
    series = wording.groups_exhibit(
        tables,
        "opening_series",
        "A series in the opening hand",
        "A series is ready if the hand holds enough cards of one colour to play it at once.",
        lambda is_ready: "a series ready in its opening hand" if is_ready else "none",
    )
    yield replace(series, draw=None)  # two bars say no more than the sentence
    yield _colours(tables["colours"])


STUDIES = [
    Study("opening hand", study.as_is, _opening_tables),
    Study("colour balance", study.as_is, _colour_tables, at_each_level=True),
]
TOPIC = Topic("Its opening hand, and its colours", STUDIES, _exhibits, is_folded=True)
