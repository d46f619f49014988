"""What `bench` shows."""

import pandas as pd

from sim.output import text
from sim.output.text import rows_of


def speeds(table: pd.DataFrame) -> str:
    """A table of each strategy's games a second, in each way of running it."""
    workers = text.counted(table.workers.iloc[0], "worker")
    rows = [("Games a second", "plain Python", "compiled", "speed-up", workers, "scaling")]
    rows += [
        (
            row.strategy,
            f"{row.python:,.0f}",
            f"{row.compiled:,.0f}",
            f"{row.speed_up:,.0f}×",
            f"{row.all_workers:,.0f}",
            f"{row.scaling:.2f}×",
        )
        for row in rows_of(table)
    ]
    return text.columns(rows, "<>>>>>", indent="")
