"""How hard is each part of the box? Every preset, whatever the report's subject."""

from collections.abc import Mapping
from typing import Any

from sim.analysis.studies.effects import effect, table
from sim.analysis.studies.study import Played, ReportSpec, StageKind, Trial, Trials
from sim.analysis.tables import Tables
from sim.game.presets import PRESETS, standing
from sim.game.rules import Rules
from sim.plugins import resolve

STAGE = StageKind("difficulty ladder", 2 / 15, is_apart=True)
PLAYER = "expert"  # the best that plays every module
BASE, ALL = "base", "all"


def played_by_expert(spec: ReportSpec, changes: Mapping[Any, Mapping[str, Any]]) -> Trials:
    """Each change is made to the base game."""
    is_house_variant = spec.rules.changes() and not spec.rules.is_expanded
    if spec.quick or is_house_variant:  # whose designer would wait long for other games' figures
        return {}
    player = resolve.strategy(PLAYER)
    return {label: Trial(player, Rules(**its)) for label, its in changes.items()}


def trials(spec: ReportSpec) -> Trials:
    """`expert` under each preset."""
    return played_by_expert(spec, {name: preset.changes for name, preset in PRESETS.items()})


def tables(spec: ReportSpec, played: Played) -> Tables:
    """Each preset against the base game, the easiest first."""
    rows = (
        effect(cell, played[BASE], preset=name, standing=standing(cell.cell.rules))
        for name, cell in sorted(played.items(), key=lambda item: -item[1].wins)
    )
    return {"difficulty": table(rows)}
