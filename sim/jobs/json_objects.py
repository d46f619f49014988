"""The parts that the verbs' JSON is made of."""

from typing import Any

import pandas as pd

from sim.jobs.result import Result


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as JSON would have them: plain Python values, and None for a gap."""
    plain = table.astype(object).where(table.notna(), None)
    return [{str(name): value for name, value in row.items()} for row in plain.to_dict("records")]


def run_objects(result: Result) -> list[dict[str, Any]]:
    """A JSON object for each row of the summary."""
    doors = result.doors
    by_cell = doors.groupby((doors.doors == 0).cumsum()).games
    shared = {"games_per_second": result.manifest["timings"]["games_per_second"]} | out(result)
    return [
        row | {"games_by_doors": games.tolist()} | shared
        for row, (_, games) in zip(records(result.summary), by_cell, strict=True)
    ]


def out(result: Result) -> dict[str, str | None]:
    """The field that names the result folder, or holds None if none was written."""
    return {"out": str(result.out) if result.out else None}
