"""Gathers the studies' trials into stages, and hands each study its results."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import pandas as pd

from sim.balance.studies import AT_EACH_LEVEL, STUDIES, effects
from sim.balance.studies.levels import BY_SKILL, NEAR_BEST, levels_under, slowness
from sim.balance.studies.samples import Samples
from sim.balance.studies.study import (
    BEST_PLAY,
    LADDER,
    RULE_CHANGES,
    ReportSpec,
    StageKind,
    Study,
    Trial,
)
from sim.errors import InputError
from sim.jobs.tables import Tables, measured_cells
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


@dataclass(frozen=True)
class Run:
    """A study with one subject, and where its trials lie in their stage."""

    study: Study
    spec: ReportSpec
    kind: StageKind
    places: Mapping[Any, int]
    suffix: str  # of its tables' names


class Plan:
    """The stages that a report must play, and which of their cells each study needs."""

    def __init__(self, spec: ReportSpec, seed: int, games: int) -> None:
        self._spec = spec
        self._cells: dict[StageKind, list[Cell]] = {}
        self._omitted: list[tuple[str, str, str]] = []
        self._runs = [self._run(name, spec, _stage_of(name, spec)) for name in STUDIES]
        for player in map(spec.rung, levels_under(spec.rules)):
            kind = StageKind(f"rule changes for {player.name}", 1, slowness(player, spec.rules))
            kind = RULE_CHANGES if player == spec.subject else kind
            its_spec = replace(spec, subject=player)
            self._runs += [self._run(name, its_spec, kind, BY_SKILL) for name in AT_EACH_LEVEL]
        self.stages: dict[StageKind, Stage] = {}
        for kind, cells in self._cells.items():
            whole = games * spec.slowness / (kind.slowness or spec.slowness)
            self.stages[kind] = Stage(cells, seed, math.ceil(whole * kind.share))

    def _run(self, name: str, spec: ReportSpec, kind: StageKind, suffix: str = "") -> Run:
        """Give each of a study's trials a cell, or note why it is impossible."""
        places = {}
        for label, trial in STUDIES[name].trials(spec).items():
            try:
                places[label] = self._place(kind, trial)
            except InputError as error:
                words = label if isinstance(label, tuple) else (label,)
                self._omitted.append((name, ", ".join(map(str, words)), str(error)))
        return Run(STUDIES[name], spec, kind, places, suffix)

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
        cells = {kind: measured_cells(stage, totals[kind]) for kind, stage in self.stages.items()}
        samples, parts = Samples(chain(*cells.values())), defaultdict(list)
        for run in (run for run in self._runs if run.kind in self.stages):
            played = {label: samples.of(cells[run.kind][at]) for label, at in run.places.items()}
            for name, table in run.study.tables(run.spec, played).items():
                parts[name + run.suffix].append(table)
        found = {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
        # Which rungs are neighbours is known only afterwards, so every pair of them counts.
        claims = effects.judge(found, math.comb(len(self._spec.ladder), 2))
        if omitted := list(dict.fromkeys(self._omitted)):
            found["omitted"] = pd.DataFrame(omitted, columns=["study", "trial", "reason"])
        return found, claims


def _stage_of(name: str, spec: ReportSpec) -> StageKind:
    """Fewer games for the best player alone, and for a ladder on which someone rolls out."""
    kind, searching = STUDIES[name].STAGE, [one for one in spec.ladder if one.roll_outs()]
    slowest = {BEST_PLAY: [spec.rung(NEAR_BEST)], LADDER: searching}.get(kind)
    if not slowest:
        return kind
    return kind._replace(slowness=max(slowness(one, spec.rules) for one in slowest))
