"""Exhibits of the win rate in groups of the subject's games."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from sim.balance.sections import drawing
from sim.balance.sections import section as s
from sim.balance.sections.section import Exhibit, TableCell, Verdict
from sim.balance.studies.effects import FEWEST_GAMES
from sim.output.text import rows_of


def exhibit(
    name: str, rows: pd.DataFrame, heading: str, about: str, phrase: Callable[[Any], str]
) -> Exhibit:
    """The groups are in the table's third column, and `phrase` describes one after "with"."""
    column = str(rows.columns[2])
    large = rows[rows.games >= FEWEST_GAMES]
    verdict = Verdict(f"{heading}: no clear effect on the win rate in these games")
    if clear := s.clear(rows):
        # The best supported, since the most extreme group is also the rarest.
        row = max(clear, key=lambda one: abs(one.difference) / (one.ci_high - one.ci_low))
        first = rows_of(large)[0]
        verdict = Verdict(
            f"{row.strategy} wins {s.share(row)} with {phrase(getattr(row, column))}, "
            f"and {s.share(first)} with {phrase(getattr(first, column))}",
            s.gap(row),
        )
        about += " The heading gives the best supported gap, which luck may have widened."
    shown = large if len(large) else rows
    if len(shown) < len(rows):
        about += f" Groups of under {FEWEST_GAMES} games are not drawn."
    columns = {heading: lambda row: TableCell(_spelt(getattr(row, column))), "Games": s.games}
    draw = drawing.shares(shown, "win_rate", [_spelt(one) for one in shown[column]], heading)
    return Exhibit(name, verdict, about, rows, columns | s.EFFECT_COLUMNS, draw)


def _spelt(group: object) -> str:
    """A group's label, with yes and no for true and false."""
    return {"True": "yes", "False": "no"}.get(str(group), str(group))
