"""Where does the second-best built-in lose to the best? The best borrows its slots in turn."""

from sim.analysis.studies.effects import effects
from sim.analysis.studies.slots import borrowing
from sim.analysis.studies.study import LADDER, Brief, Played, Trials
from sim.analysis.tables import Tables

SITTING = LADDER


def trials(brief: Brief) -> Trials:
    return (
        {} if brief.quick else borrowing(brief.built_in[-1], brief.built_in[-2].name, brief.rules)
    )


def tables(brief: Brief, played: Played) -> Tables:
    if not played:
        return {}
    rows = effects(played, "slot")
    rows.insert(2, "taken_from", brief.built_in[-2].name)
    return {"give_away": rows}
