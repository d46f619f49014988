"""How hard are two expansions together?"""

from itertools import combinations

from sim.analysis.studies.difficulty import played_by_expert
from sim.analysis.studies.effects import table
from sim.analysis.studies.study import Played, ReportSpec, StageKind, Trials
from sim.analysis.tables import Tables
from sim.game.presets import PRESETS, standing
from sim.game.rules import EXPANSIONS

STAGE = StageKind("pairs of expansions", 1 / 15, is_apart=True)


def trials(spec: ReportSpec) -> Trials:
    """`expert` under every two expansions together."""
    pairs = combinations(EXPANSIONS, 2)
    return played_by_expert(
        spec, {(a, b): {**PRESETS[a].changes, **PRESETS[b].changes} for a, b in pairs}
    )


def tables(spec: ReportSpec, played: Played) -> Tables:
    """Each pair's win rate, and how well its rules are attested."""
    rows = (
        cell.labels
        | {"first": first, "second": second, "standing": standing(cell.cell.rules)}
        | {"games": cell.games, **cell.win_rate.side_columns("win_rate")}
        for (first, second), cell in played.items()
    )
    return {"expansion_pairs": table(rows)}
