"""Gathers the studies' trials into stages, and hands each study its results."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim.analysis.studies import STUDIES, effects
from sim.analysis.studies.study import Brief, Sitting, Trial
from sim.analysis.tables import Measured, Tables
from sim.errors import InputError
from sim.runner.chunk import Cell, Stage
from sim.runner.player import Player
from sim.runner.totals import Totals


def obstacle(cell: Cell) -> str:
    """Why a strategy cannot play under some rules, if it cannot."""
    try:
        Player(cell.strategy, cell.rules, interpret="all")  # which compiles no policy
    except InputError as error:
        return str(error)
    return ""


class Plan:
    def __init__(self, brief: Brief, seed: int, games: int, left_out: Mapping[str, str]) -> None:
        """`left_out` gives the reason for each rung that the ladder lacks."""
        self._brief = brief
        self._cells: dict[Sitting, list[Cell]] = {}
        self._places: dict[str, dict[Any, int]] = {name: {} for name in STUDIES}
        self._omitted = [("skill ladder", name, reason) for name, reason in left_out.items()]
        for name, study in STUDIES.items():
            for label, trial in study.trials(brief).items():
                try:
                    self._places[name][label] = self._place(study.SITTING, trial)
                except InputError as error:
                    words = label if isinstance(label, tuple) else (label,)
                    self._omitted.append((name, ", ".join(map(str, words)), str(error)))
        self.stages: dict[Sitting, Stage] = {}
        for sitting, cells in self._cells.items():
            whole = games * (brief.slowness if sitting.is_apart else 1)
            self.stages[sitting] = Stage(cells, seed, math.ceil(whole * sitting.share))

    def _place(self, sitting: Sitting, trial: Trial) -> int:
        cell = Cell(trial.strategy, self._brief.rules.replace(**trial.changes))
        cells = self._cells.setdefault(sitting, [])
        if cell not in cells:
            if reason := obstacle(cell):
                raise InputError(reason)
            cells.append(cell)
        return cells.index(cell)

    @property
    def games(self) -> int:
        return sum(stage.games * len(stage.cells) for stage in self.stages.values())

    def tables(self, totals: Mapping[Sitting, Totals]) -> tuple[Tables, int]:
        """Every study's tables, and the number of claims that their intervals allow for."""
        found: Tables = {}
        for name, study in STUDIES.items():
            if study.SITTING not in self.stages:
                continue
            stage, its_totals = self.stages[study.SITTING], totals[study.SITTING]
            places = self._places[name].items()
            played = {label: Measured(stage, its_totals, place) for label, place in places}
            found |= study.tables(self._brief, played)
        # Which rungs are neighbours is known only afterwards, so every pair of them counts.
        claims = effects.judge(found, math.comb(len(self._brief.ladder), 2))
        if self._omitted:
            found["omitted"] = pd.DataFrame(self._omitted, columns=["study", "trial", "reason"])
        return found, claims
