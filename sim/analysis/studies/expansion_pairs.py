"""How hard are two expansions together?"""

from itertools import combinations

from sim.analysis.studies.difficulty import played_by_expert
from sim.analysis.studies.effects import table
from sim.analysis.studies.study import Brief, Played, Sitting, Trials
from sim.analysis.tables import Tables
from sim.game.presets import PRESETS, standing
from sim.game.rules import EXPANSIONS

SITTING = Sitting("pairs of expansions", 1 / 15, is_apart=True)


def trials(brief: Brief) -> Trials:
    pairs = combinations(EXPANSIONS, 2)
    return played_by_expert(
        brief, {(a, b): {**PRESETS[a].changes, **PRESETS[b].changes} for a, b in pairs}
    )


def tables(brief: Brief, played: Played) -> Tables:
    rows = (
        cell.labels
        | {"first": first, "second": second, "standing": standing(cell.cell.rules)}
        | {"games": cell.games, **cell.win_rate.side_columns("win_rate")}
        for (first, second), cell in played.items()
    )
    return {"expansion_pairs": table(rows)}
