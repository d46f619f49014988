"""What the deal does to the subject's games: its opening hand, and the colours."""

import pandas as pd

from sim.balance.sections import drawing, groups
from sim.balance.sections import section as s
from sim.balance.sections.section import Exhibit, Section, Verdict
from sim.jobs.tables import Tables
from sim.output.text import counted, rows_of


def section(tables: Tables) -> Section:
    """What Keys or a series in the first hand are worth, and which colours stay unfinished."""
    keys = groups.exhibit(
        "opening_keys",
        tables["opening_keys"],
        "Keys in the opening hand",
        "The deal is random, so the differences are the hand's own doing.",
        lambda held: f"{counted(held, 'Key')} in its opening hand" if held else "none",
    )
    series = groups.exhibit(
        "opening_series",
        tables["opening_series"],
        "A series in the opening hand",
        "A series is ready if the hand holds enough cards of one colour to play it at once.",
        lambda is_ready: "a series ready in its opening hand" if is_ready else "none",
    )
    exhibits = [keys, series, _unfinished(tables["colours"])]
    return Section("Its opening hand, and its colours", exhibits, is_folded=True)


def _unfinished(rows: pd.DataFrame) -> Exhibit:
    """How often each colour lacks a Door at the end, against the one with most Suns."""
    richest = rows_of(rows)[0]
    verdict = Verdict(f"No colour is left unfinished clearly more or less than {richest.colour}")
    if clear := s.clear(rows):
        row = clear[0]
        verdict = Verdict(
            f"Against {richest.colour}, unfinished in {s.share(richest, 'unfinished')} of games, "
            f"{row.colour} differs most, at {s.share(row, 'unfinished')}",
            s.gap(row, "unfinished"),
        )
    names = [f"{row.colour}\n{counted(row.suns, 'Sun')}" for row in rows_of(rows)]
    columns = {
        "Colour": s.label("colour"),
        "Suns": s.label("suns"),
        "Doors held": s.mean("mean_doors"),
        "Unfinished": s.rate("unfinished"),
    }
    about = "A colour is unfinished if one of its Doors is missing at the end. " + (
        "That shows where games fail, not whether they would be won with the Suns shared out. "
        f"Each is set against {richest.colour}, which has the most Suns. A strategy's own "
        "preferences, such as taking colours in a fixed order, count too."
        if rows.suns.nunique() > 1
        else "Every colour has the same number of Suns here, so there are none to even out."
    )
    draw = drawing.shares(rows, "unfinished", names, "Colour", "Games unfinished (95% interval)")
    return Exhibit("colours", verdict, about, rows, columns, draw)
