"""Is the variant harder than the base game? The ladder under both."""

from sim.balance.studies.effects import effect, table
from sim.balance.studies.levels import BEGINNER, NEAR_BEST
from sim.balance.studies.samples import contrast, difference
from sim.balance.studies.study import LADDER, Played, ReportSpec, Trial, Trials
from sim.game.rules import Rules
from sim.jobs.tables import Row, Tables

STAGE = LADDER


def trials(spec: ReportSpec) -> Trials:
    """Each rung under the variant and under the base rules; none if those are the same."""
    if not spec.rules.changes():
        return {}
    return {
        (strategy.name, side): Trial(strategy, changes)
        for strategy in spec.ladder
        for side, changes in (("variant", {}), ("base", Rules()))
    }


def tables(spec: ReportSpec, played: Played) -> Tables:
    """The variant against the base game, for each rung that could play both."""
    rows = [
        effect(played[name, "variant"], base, **base.win_rate.side_columns("base_win_rate"))
        for (name, side), base in played.items()
        if side == "base" and (name, "variant") in played
    ]
    return {"variant": table(rows), "variant_skill": table([_skill(played)])} if rows else {}


def _skill(played: Played) -> Row:
    """How much further near-best play is ahead of a beginner than it is in the base game."""
    cells = [played[level, side] for side in ("variant", "base") for level in (NEAR_BEST, BEGINNER)]
    best, beginner, base_best, base_beginner = cells
    return (
        best.labels
        | {"against": BEGINNER, "games": min(cell.games for cell in cells)}
        | difference(best, beginner).side_columns("gap")
        | difference(base_best, base_beginner).side_columns("base_gap")
        | contrast(cells, [1, -1, -1, 1]).columns("difference")
    )
