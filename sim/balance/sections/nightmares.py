"""How the subject pays for Nightmares, when they come, and what they take."""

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
    Trials,
)
from sim.experiments.run import plots as game_plots
from sim.game.outcome import EARLY_DRAWS
from sim.jobs.tables import Measured, Row, Tables, table_of
from sim.output import exhibits, text
from sim.output.exhibits import Exhibit, TableCell, Verdict
from sim.output.text import counted, rows_of
from sim.stats import intervals
from sim.stats.intervals import UNKNOWN

TAKEN = {"keys": "Keys", "doors": "Doors", "others": "Suns and Moons"}


def _trials(spec: ReportSpec) -> Trials:
    return study.as_is(spec) if spec.rules["nightmares"] else {}


def _tables(spec: ReportSpec, played: Played) -> Tables:
    cell = played[AS_IS]
    groups = dict(enumerate(cell.tally.by_early_nightmares))
    return {
        "nightmare_timing": study.by_group(cell, "early_nightmares", groups),
        "nightmare_toll": table_of(_toll_rows, [cell]),
    }


def _toll_rows(cell: Measured) -> Iterator[Row]:
    """Yield the Keys, Doors and other cards that Nightmares took, in lost games and in won ones."""
    games = (cell.games - cell.wins, cell.wins)
    for taken in TAKEN:
        sums = (getattr(side, taken) for side in cell.tally.taken)
        lost, won = (
            intervals.mean(one.total, one.squares, count)
            for one, count in zip(sums, games, strict=True)
        )
        more = intervals.gap(lost, won) if min(games) >= FEWEST_GAMES else UNKNOWN
        yield (
            {"taken": taken, "games": cell.games, "wins": cell.wins}
            | won.side_columns("in_won")
            | lost.side_columns("in_lost")
            | more.columns("difference")
        )


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    if "nightmare_toll" not in tables:
        return
    yield _paid(wording.subject_rows(tables, "nightmares"))
    window = f"first {EARLY_DRAWS} draws"
    yield wording.groups_exhibit(
        tables,
        "nightmare_timing",
        f"Nightmares in the {window}",
        "The window starts after set-up and is as long in every game. An early Nightmare is also "
        "one fewer to come, so this measures their timing and not their number.",
        lambda count: f"{counted(count, 'Nightmare')} in its {window}" if count else "none",
    )
    yield _toll(tables["nightmare_toll"])


def _paid(rows: pd.DataFrame) -> Exhibit:
    """Show which penalties the subject chooses."""
    verdict = Verdict(f"{rows.strategy.iloc[0]} pays {rows.per_game.sum():.1f} penalties a game")
    about = "The penalties that it chooses when it is free to."
    return Exhibit("nightmares", verdict, about, draw=lambda _: game_plots.penalties(rows))


def _more_in_lost(row: Any) -> TableCell:
    """Return the cell for how many more cards a lost game gives up, from the two means as shown."""
    if math.isnan(row.difference):
        return exhibits.EMPTY
    more = f"{round(row.in_lost, 2) - round(row.in_won, 2):+z.2f}{text.dagger(row)}"
    low, high = math.floor(row.ci_low * 100) / 100, math.ceil(row.ci_high * 100) / 100
    return TableCell(more, f"{low:+z.2f} to {high:+z.2f}", row.is_clear)


def _toll(rows: pd.DataFrame) -> Exhibit:
    """Show what Nightmares take in won games and in lost ones."""
    first = rows_of(rows)[0]
    taken = TAKEN | ({"others": "other cards"} if text.rules_in(rows).is_expanded else {})
    verdict = Verdict("What Nightmares take is not clearly different in won and in lost games")
    if first.wins in (0, first.games):
        side = "won" if first.wins else "lost"
        cards = rows[f"in_{side}"].sum()
        verdict = Verdict(f"Nightmares took {cards:.1f} cards a game, and every game was {side}")
    elif clear := wording.clear_rows(rows):
        row = clear[0]
        verdict = Verdict(
            f"Nightmares take {row.in_lost:.2f} {taken[row.taken]} in a lost game, "
            f"and {row.in_won:.2f} in a won one",
            f"a gap of {_more_in_lost(row).value}, 95% interval {_more_in_lost(row).interval}",
        )
    sides = {"Won games": "in_won", "Lost games": "in_lost"}
    columns = {
        "Taken": exhibits.label(lambda row: taken[row.taken]),
        **{name: exhibits.mean(column) for name, column in sides.items()},
        "Lost − won": _more_in_lost,
    }

    about = "This describes and does not explain: a lost game runs longer, and so meets more."
    return Exhibit("nightmare_toll", verdict, about, rows, columns)


STUDIES = [Study("toll of Nightmares", _trials, _tables)]
TOPIC = Topic("How it meets Nightmares", STUDIES, _exhibits, is_folded=True)
