"""Is the variant harder than the base game? The ladder under both."""

from sim.analysis.studies.effects import effect, table
from sim.analysis.studies.study import LADDER, Played, ReportSpec, Trial, Trials
from sim.analysis.tables import Tables
from sim.game.rules import Rules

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
    return {"variant": table(rows)} if rows else {}
