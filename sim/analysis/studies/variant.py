"""Is the variant harder than the base game? The ladder under both."""

from sim.analysis.studies.effects import effect, table
from sim.analysis.studies.study import LADDER, Brief, Played, Trial, Trials
from sim.analysis.tables import Tables
from sim.game.rules import Rules

SITTING = LADDER


def trials(brief: Brief) -> Trials:
    if not brief.rules.changes():
        return {}
    return {
        (strategy.name, side): Trial(strategy, changes)
        for strategy in brief.ladder
        for side, changes in (("variant", {}), ("base", Rules()))
    }


def tables(brief: Brief, played: Played) -> Tables:
    rows = [
        effect(played[name, "variant"], base, **base.win_rate.side_columns("base_win_rate"))
        for (name, side), base in played.items()
        if side == "base" and (name, "variant") in played
    ]
    return {"variant": table(rows)} if rows else {}
