"""Colour balance."""

from typing import Any

import pandas as pd

from sim.analysis.studies.colours import EVEN, POOREST_OVER_RICHEST, TO_POOREST, TO_RICHEST
from sim.analysis.tables import Tables
from sim.presentation.report import drawing
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, TableCell, Verdict
from sim.presentation.text import counted, percent, rows_of


def section(tables: Tables) -> Section:
    """Which colours are left unfinished, and whether moving the Suns matters."""
    colours, changes = tables["colours"], tables["colour_changes"]
    exhibits = [_unfinished(colours)]
    if len(changes) > 1:
        exhibits.append(_moved_suns(colours, changes))
    return Section("Colour balance", exhibits)


def _unfinished(rows: pd.DataFrame) -> Exhibit:
    """How often each colour lacks a Door at the end, against the one with most Suns."""
    richest = rows_of(rows)[0]
    verdict = Verdict(f"No colour is left unfinished clearly more or less than {richest.colour}")
    if clear := s.clear(rows):
        row = clear[0]
        verdict = Verdict(
            f"Against {richest.colour}, unfinished in {percent(richest.unfinished)} of games, "
            f"{row.colour} differs most, at {percent(row.unfinished)}",
            s.gap(row),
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


def _moved_suns(colours: pd.DataFrame, rows: pd.DataFrame) -> Exhibit:
    """What evening out the Suns, or adding some, does to the win rate."""
    richest, *_, poorest = rows_of(colours)
    extra = counted(richest.suns - poorest.suns, "extra Sun")
    names = {
        EVEN: "Suns evened out, same total",
        TO_POOREST: f"{extra} for {poorest.colour}",
        TO_RICHEST: f"{extra} for {richest.colour}",
        POOREST_OVER_RICHEST: f"{poorest.colour}'s gift against {richest.colour}'s",
    }

    def name(row: Any) -> str:
        return names.get(row.change, str(row.change))

    # Extra Suns also lengthen the deck, so only changes at one deck size can answer.
    clear = {row.change: row for row in s.clear(rows)}
    verdict = Verdict("These games do not show that the unequal Suns change the win rate")
    if row := clear.get(EVEN):
        verdict = Verdict(f"Evening out the colours' Suns {s.moves(row)}", s.evidence(row))
    elif row := clear.get(POOREST_OVER_RICHEST):
        gift = f"Giving {extra} to {poorest.colour} instead of {richest.colour}"
        verdict = Verdict(f"{gift} {s.moves(row)}", s.evidence(row))
    about = (
        "The Suns are moved or added, and listed as red / blue / green / brown. Any extra Sun also "
        "lengthens the deck, so the last row sets the two gifts against each other."
    )
    columns = {"Change": lambda row: TableCell(name(row), row.suns), **s.EFFECT_COLUMNS}
    return Exhibit("colour_changes", verdict, about, rows, columns, drawing.effects(rows, name))
