"""How the subject meets Nightmares."""

import math
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sim.balance.sections import drawing, groups
from sim.balance.sections import section as s
from sim.balance.sections.section import Exhibit, Section, TableCell, Verdict
from sim.experiments.run import plots as game_plots
from sim.game.outcome import EARLY_DRAWS
from sim.jobs.tables import Tables
from sim.output.text import counted, rows_of, rules_in

TAKEN = {"keys": "Keys", "doors": "Doors", "others": "Suns and Moons"}


def section(tables: Tables) -> Section | None:
    """What it pays, and when they come; nothing if the rules have none."""
    if "nightmare_toll" not in tables:
        return None
    paid = _paid(s.subject_rows(tables, "nightmares"))
    exhibits = [paid, _timing(tables["nightmare_timing"]), _toll(tables["nightmare_toll"])]
    return Section("How it meets Nightmares", exhibits, is_folded=True)


def _paid(rows: pd.DataFrame) -> Exhibit:
    """Which penalties the subject chooses."""
    verdict = Verdict(f"{rows.strategy.iloc[0]} pays {rows.per_game.sum():.1f} penalties a game")
    about = "The penalties that it chooses when it is free to."
    return Exhibit(
        "nightmares", verdict, about, rows, draw=lambda _: game_plots.penalties(rows).axes[0]
    )


def _timing(rows: pd.DataFrame) -> Exhibit:
    """The win rate by how many Nightmares come early."""
    window = f"first {EARLY_DRAWS} draws"
    return groups.exhibit(
        "nightmare_timing",
        rows,
        f"Nightmares in the {window}",
        "The window starts after set-up and is as long in every game. An early Nightmare is also "
        "one fewer to come, so this measures their timing and not their number.",
        lambda count: f"{counted(count, 'Nightmare')} in its {window}" if count else "none",
    )


def _more_in_lost(row: Any) -> TableCell:
    """The cell for how many more cards a lost game gives up, from the two means as shown."""
    if math.isnan(row.difference):
        return TableCell("–")
    more = round(row.in_lost, 2) - round(row.in_won, 2)
    low, high = math.floor(row.ci_low * 100) / 100, math.ceil(row.ci_high * 100) / 100
    return TableCell(f"{more:+z.2f}{s.mark(row)}", f"{low:+z.2f} to {high:+z.2f}", row.is_clear)


def _toll(rows: pd.DataFrame) -> Exhibit:
    """What Nightmares take in won games and in lost ones."""
    first = rows_of(rows)[0]
    taken = TAKEN | ({"others": "other cards"} if rules_in(rows).is_expanded else {})
    verdict = Verdict("What Nightmares take is not clearly different in won and in lost games")
    if first.wins in (0, first.games):
        side = "won" if first.wins else "lost"
        cards = rows[f"in_{side}"].sum()
        verdict = Verdict(f"Nightmares took {cards:.1f} cards a game, and every game was {side}")
    elif clear := s.clear(rows):
        row = clear[0]
        verdict = Verdict(
            f"Nightmares take {row.in_lost:.2f} {taken[row.taken]} in a lost game, "
            f"and {row.in_won:.2f} in a won one",
            f"a gap of {_more_in_lost(row).value}, 95% interval {_more_in_lost(row).interval}",
        )
    sides = {"Won games": "in_won", "Lost games": "in_lost"}
    columns = {
        "Taken": lambda row: TableCell(taken[row.taken]),
        **{name: s.mean(column) for name, column in sides.items()},
        "Lost − won": _more_in_lost,
    }

    def draw(title: str) -> Axes:
        scale = "Taken in a game (95% interval)"
        return drawing.paired_bars(title, scale, [taken[one] for one in rows.taken], rows, sides)

    about = "This describes and does not explain: a lost game runs longer, and so meets more."
    return Exhibit("nightmare_toll", verdict, about, rows, columns, draw)
