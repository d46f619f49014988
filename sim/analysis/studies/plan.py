"""Gathers the studies' trials into stages, and hands each study its results."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim.analysis.studies import STUDIES, effects
from sim.analysis.studies.study import ReportSpec, StageKind, Trial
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
    """The stages that a report must play, and which of their cells each study needs."""

    def __init__(
        self, spec: ReportSpec, seed: int, games: int, left_out: Mapping[str, str]
    ) -> None:
        """`left_out` gives the reason for each rung that the ladder lacks."""
        self._spec = spec
        self._cells: dict[StageKind, list[Cell]] = {}
        self._places: dict[str, dict[Any, int]] = {name: {} for name in STUDIES}
        self._omitted = [("skill ladder", name, reason) for name, reason in left_out.items()]
        for name, study in STUDIES.items():
            for label, trial in study.trials(spec).items():
                try:
                    self._places[name][label] = self._place(study.STAGE, trial)
                except InputError as error:
                    words = label if isinstance(label, tuple) else (label,)
                    self._omitted.append((name, ", ".join(map(str, words)), str(error)))
        self.stages: dict[StageKind, Stage] = {}
        for kind, cells in self._cells.items():
            whole = games * (spec.slowness if kind.is_apart else 1)
            self.stages[kind] = Stage(cells, seed, math.ceil(whole * kind.share))

    def _place(self, kind: StageKind, trial: Trial) -> int:
        """The index of a trial's cell in its stage, added if new. An impossible one is refused."""
        cell = Cell(trial.strategy, self._spec.rules.replace(**trial.changes))
        cells = self._cells.setdefault(kind, [])
        if cell not in cells:
            if reason := obstacle(cell):
                raise InputError(reason)
            cells.append(cell)
        return cells.index(cell)

    @property
    def games(self) -> int:
        """How many the whole report plays, over every cell."""
        return sum(stage.games * len(stage.cells) for stage in self.stages.values())

    def tables(self, totals: Mapping[StageKind, Totals]) -> tuple[Tables, int]:
        """Every study's tables, and the number of claims that their intervals allow for."""
        found: Tables = {}
        for name, study in STUDIES.items():
            if study.STAGE not in self.stages:
                continue
            stage, its_totals = self.stages[study.STAGE], totals[study.STAGE]
            places = self._places[name].items()
            played = {label: Measured(stage, its_totals, place) for label, place in places}
            found |= study.tables(self._spec, played)
        # Which rungs are neighbours is known only afterwards, so every pair of them counts.
        claims = effects.judge(found, math.comb(len(self._spec.ladder), 2))
        if self._omitted:
            found["omitted"] = pd.DataFrame(self._omitted, columns=["study", "trial", "reason"])
        return found, claims
