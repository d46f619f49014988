"""The text that `sweep` shows in the terminal."""

import textwrap
from typing import Any

import pandas as pd

from sim.experiments.sweep import tables as shown
from sim.experiments.verdicts import B_BETTER
from sim.jobs.tables import Tables
from sim.output import text

MOST_SHOWN, NEAREST_SHOWN = 10, 3
WIDTH = 96


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Return each cell's win rate and the cells nearest to any target, or else the matches."""
    if "aims" in tables:
        found, matches = shown.finalists(tables["aims"], facts), facts["matches"]
        parts = [
            f"{found.verdict.sentence}.",
            found.table_text(min(len(matches), MOST_SHOWN) or NEAREST_SHOWN),
            textwrap.fill(found.about, WIDTH),
        ]
        if matches and matches[0]["rules"]:
            parts.append(f"Each match is a rule file. The best is {matches[0]['rules']}")
    else:
        parts = [shown.cells(tables).table_text()]
    if "target" in tables:
        closest = shown.closest(tables)
        parts += [f"{closest.verdict.sentence}\n{closest.table_text()}", closest.about]
    if "retuned_pairs" in tables:
        parts.append(_not_retuned(tables["retuned_pairs"]))
    return text.paragraphs(shown.heading(tables, facts), *parts, text.tuning_notes(tables["sweep"]))


def _not_retuned(pairs: pd.DataFrame) -> str:
    """Return a note for each cell that keeps its untuned player."""
    return "\n".join(
        f"Note: under {text.rules_phrase(row.rules)}, tuning made {row.b} weaker "
        f"({text.points(row)} points, {text.points_interval(row)}), so it plays there untuned."
        for row in text.rows_of(pairs[pairs.verdict == B_BETTER])
    )
