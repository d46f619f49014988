"""Measures a tuned or trained player against the one that it started from."""

import pandas as pd

from sim.experiments.verdicts import B_BETTER, DEFAULT_MARGIN, Judge
from sim.jobs import tables
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell, Stage
from sim.runner.session import Session


def against_start(
    session: Session, new: Strategy, start: Cell, seed: int, games: int
) -> tuple[list[tables.Measured], pd.DataFrame]:
    """The two cells, the new one first, and their `pairs`. The search must not have used `seed`."""
    stage = Stage([Cell(new, start.rules), start], seed, games)
    cells = tables.measured_cells(stage, session.play(stage, "testing"))
    return cells, Judge(2, DEFAULT_MARGIN).pairs(cells)


def is_weaker(pairs: pd.DataFrame) -> bool:
    """Whether the new player is clearly the weaker, so that the start is the result."""
    return bool(pairs.verdict.iloc[0] == B_BETTER)
