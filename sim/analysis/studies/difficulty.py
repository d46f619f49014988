"""How hard is each part of the box? Every preset, whatever the report's subject."""

from collections.abc import Mapping
from typing import Any

from sim.analysis.studies.effects import effect, table
from sim.analysis.studies.study import Brief, Played, Sitting, Trial, Trials
from sim.analysis.tables import Tables
from sim.game.presets import PRESETS, standing
from sim.game.rules import Rules
from sim.policy import resolve

SITTING = Sitting("difficulty ladder", 2 / 15, is_apart=True)
PLAYER = "expert"  # the best that plays every module
BASE, ALL = "base", "all"


def played_by_expert(brief: Brief, changes: Mapping[Any, Mapping[str, Any]]) -> Trials:
    """Each change is made to the base game."""
    is_house_variant = brief.rules.changes() and not brief.rules.is_expanded
    if brief.quick or is_house_variant:  # whose designer would wait long for other games' figures
        return {}
    player = resolve.strategy(PLAYER)
    return {label: Trial(player, Rules(**its)) for label, its in changes.items()}


def trials(brief: Brief) -> Trials:
    return played_by_expert(brief, {name: preset.changes for name, preset in PRESETS.items()})


def tables(brief: Brief, played: Played) -> Tables:
    rows = (
        effect(cell, played[BASE], preset=name, standing=standing(cell.cell.rules))
        for name, cell in sorted(played.items(), key=lambda item: -item[1].wins)
    )
    return {"difficulty": table(rows)}
