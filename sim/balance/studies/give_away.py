"""Where does the second-best built-in lose to the best? The best takes its slots in turn."""

from sim.balance.studies.effects import effects
from sim.balance.studies.slots import with_each_slot_from
from sim.balance.studies.study import BEST_PLAY, Played, ReportSpec, Trials
from sim.jobs.tables import Tables

STAGE = BEST_PLAY


def trials(spec: ReportSpec) -> Trials:
    """The best with each slot in turn from the second best; none in a quick report."""
    return (
        {} if spec.quick else with_each_slot_from(spec.built_in[-1], spec.built_in[-2], spec.rules)
    )


def tables(spec: ReportSpec, played: Played) -> Tables:
    """What each slot taken from the second best changes in the win rate."""
    if not played:
        return {}
    rows = effects(played, "slot")
    rows.insert(2, "taken_from", spec.built_in[-2].name)
    return {"give_away": rows}
