"""How hard is each part of the box, and for whom? Every preset, whatever the report's subject."""

from sim.balance.studies.effects import effect, table
from sim.balance.studies.levels import BEGINNER, BY_SKILL, NEAR_BEST, levels_under
from sim.balance.studies.study import Played, ReportSpec, StageKind, Trial, Trials
from sim.game.box import PRESETS
from sim.game.rules import Rules, standing
from sim.jobs.tables import Row, Tables

STAGE = StageKind("difficulty ladder", 1 / 15, slowness=1)
BASE, ALL = "base", "all"


def is_wanted(spec: ReportSpec) -> bool:
    """Not in a quick report, nor in a house variant's, whose designer asked about one game."""
    return not (spec.quick or (spec.rules.changes() and not spec.rules.is_expanded))


def trials(spec: ReportSpec) -> Trials:
    """Each level of skill under each preset."""
    presets = {name: Rules(**one.changes) for name, one in PRESETS.items() if is_wanted(spec)}
    return {
        (level, name): Trial(spec.rung(level), rules)
        for name, rules in presets.items()
        for level in levels_under(rules)
    }


def tables(spec: ReportSpec, played: Played) -> Tables:
    """Each preset against the base game, and what skill is worth there. The easiest comes first."""
    presets = sorted(PRESETS, key=lambda name: -played[NEAR_BEST, name].win_rate.value)

    def row(level: str, name: str, against: tuple[str, str]) -> Row:
        cell = played[level, name]
        return effect(cell, played[against], preset=name, standing=standing(cell.cell.rules))

    by_skill = table(
        row(level, name, (level, BASE))
        for name in presets
        for level in levels_under(played[NEAR_BEST, name].cell.rules)
    )
    return {
        "difficulty": table(row(NEAR_BEST, name, (NEAR_BEST, BASE)) for name in presets),
        f"difficulty{BY_SKILL}": by_skill,
        "skill_by_rules": table(row(NEAR_BEST, name, (BEGINNER, name)) for name in presets),
    }
