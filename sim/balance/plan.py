"""The report's plan: the studies' trials gathered into stages, and the results handed back.

Stages differ in length, but all play the same seeded games from the first. So a cell's longest
sample contains its others, and every study quotes that one.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

from sim.balance.levels import BY_SKILL
from sim.balance.sections import STUDIES
from sim.balance.study import (
    BEST_PLAY,
    LADDER,
    POLICY_CHANGES,
    RULE_CHANGES,
    CellSample,
    ReportSpec,
    StageKind,
    Study,
    Trial,
    judge,
    slowness,
)
from sim.errors import InputError
from sim.experiments import skill
from sim.experiments.skill import NEAR_BEST
from sim.game.rules import Rules
from sim.jobs.tables import Measured, Tables, measured_cells
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell, Stage
from sim.runner.totals import Totals
from sim.runner.wiring import Wiring


def obstacle(cell: Cell) -> str:
    """Return why a strategy cannot play under some rules, or nothing if it can."""
    try:
        cell.strategy.check_fit(cell.rules)
        Wiring(cell.strategy, cell.rules, "all")  # This compiles no policy.
    except InputError as error:
        return str(error)
    return ""


class PlannedStudy(NamedTuple):
    """A study of one subject, with the index of each trial's cell in its stage."""

    study: Study
    spec: ReportSpec
    kind: StageKind
    indices: Mapping[Any, int]
    table_suffix: str


class ReportPlan:
    """The stages that a report must play, and the cells that each study needs."""

    def __init__(self, spec: ReportSpec, seed: int, games: int) -> None:
        self._spec = spec
        # The shared stages play first, in an order that does not depend on the page's.
        shared = map(self._sized, (LADDER, BEST_PLAY, RULE_CHANGES, POLICY_CHANGES))
        self._cells: dict[StageKind, list[Cell]] = {kind: [] for kind in shared}
        self._omitted: list[tuple[str, str, str]] = []
        self._studies: list[PlannedStudy] = []
        levels = [(spec.rung(name), BY_SKILL) for name in skill.players(spec.rules.is_expanded)]
        for player, suffix in [(spec.subject, ""), *levels]:
            for study in STUDIES:
                if study.at_each_level or not suffix:
                    self._add(study, player, suffix)
        self.stages: dict[StageKind, Stage] = {}
        own = slowness(spec.subject, spec.rules)
        for kind, cells in self._cells.items():
            if cells:
                whole = games * own / (kind.slowness or own)
                self.stages[kind] = Stage(cells, seed, math.ceil(whole * kind.share))

    def _sized(self, kind: StageKind) -> StageKind:
        """Give fewer games to the network's stage, and to a ladder where a player rolls out."""
        spec = self._spec
        searching = [one for one in spec.ladder if one.roll_outs()]
        if slowest := {BEST_PLAY: [spec.rung(NEAR_BEST)], LADDER: searching}.get(kind):
            return kind._replace(slowness=max(slowness(one, spec.rules) for one in slowest))
        return kind

    def _add(self, study: Study, player: Strategy, suffix: str) -> None:
        """Give a cell to each trial of a study of this player, or note why it is impossible."""
        spec, indices = replace(self._spec, subject=player), {}
        kind = self._sized(study.stage(spec) if callable(study.stage) else study.stage)
        if player != self._spec.subject:
            note = f"{kind.note} for {player.name}"
            kind = StageKind(note, kind.share, slowness(player, spec.rules))
        for label, trial in study.trials(spec).items():
            try:
                indices[label] = self._index(kind, trial)
            except InputError as error:
                words = label if isinstance(label, tuple) else (label,)
                self._omitted.append((study.name, ", ".join(map(str, words)), str(error)))
        if indices:
            self._studies.append(PlannedStudy(study, spec, kind, indices, suffix))

    def _index(self, kind: StageKind, trial: Trial) -> int:
        """Return the index of a trial's cell in its stage. An impossible one raises InputError."""
        given = trial.changes
        rules = given if isinstance(given, Rules) else self._spec.rules.replace(**given)
        cell = Cell(trial.strategy, rules)
        cells = self._cells.setdefault(kind, [])
        if cell not in cells:
            if reason := obstacle(cell):
                raise InputError(reason)
            cells.append(cell)
        return cells.index(cell)

    @property
    def games(self) -> int:
        """Return how many games the whole report plays, over every cell."""
        return sum(stage.games * len(stage.cells) for stage in self.stages.values())

    def tables(self, totals: Mapping[StageKind, Totals]) -> tuple[Tables, int]:
        """Return every study's tables, and the number of claims that their intervals allow for."""
        cells = {kind: measured_cells(stage, totals[kind]) for kind, stage in self.stages.items()}
        by_length = sorted(chain(*cells.values()), key=lambda one: one.games)
        longest = {identity(one.cell.strategy, one.cell.rules): one for one in by_length}

        def sample(shared: Measured) -> CellSample:
            other = longest[identity(shared.cell.strategy, shared.cell.rules)]
            whole = other if other.games > shared.games else shared
            return CellSample(whole.stage, whole.totals, whole.index, shared)

        parts = defaultdict(list)
        for study, spec, kind, indices, suffix in self._studies:
            played = {label: sample(cells[kind][index]) for label, index in indices.items()}
            for name, table in study.tables(spec, played).items():
                parts[name + suffix].append(table)
        found = {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}
        # Which rungs are neighbours is known only afterwards, so every pair of them counts.
        claims = judge(found, math.comb(len(self._spec.ladder), 2))
        if omitted := list(dict.fromkeys(self._omitted)):
            found["omitted"] = pd.DataFrame(omitted, columns=["study", "trial", "reason"])
        return found, claims


def identity(strategy: Strategy, rules: Rules) -> tuple[object, ...]:
    """Return a key that is equal for the same policies and rules, whatever their names."""
    return rules, *(
        (
            slot,
            bound.policy.function,
            frozenset(bound.values(rules).items()),
            (weights := bound.weights(rules)) and weights.digest,
            bound.networks.must_adapt(rules),
            bound.roll_out and identity(bound.roll_out, rules),
        )
        for slot, bound in strategy.in_play(rules).items()
    )
