"""What `check` shows."""

import pandas as pd

from sim.output import text


def summary(table: pd.DataFrame, rules: str) -> str:
    """A line for each check that was run, saying whether it passed."""
    rows = text.rows_of(table)
    lines = [
        ("ok", row.check, row.detail or text.counted(row.games, "game"))
        if row.passed
        else ("FAILED", row.check, "")
        for row in rows
    ]
    heading = f"{rows[0].strategy}, {text.rules_phrase(rules)}, seed {rows[0].seed}"
    return f"{heading}\n{text.columns(lines, '<<<')}"
