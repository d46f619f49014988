"""How much does the first hand matter?"""

from sim.analysis.studies.effects import by_group
from sim.analysis.studies.study import AS_IS, RULE_CHANGES, Brief, Played, Trials, changed_rules
from sim.analysis.tables import Tables

SITTING = RULE_CHANGES


def trials(brief: Brief) -> Trials:
    return changed_rules(brief, {})


def tables(brief: Brief, played: Played) -> Tables:
    cell = played[AS_IS]
    without, ready = cell.tally.by_opening_series
    return {
        "opening_keys": by_group(cell, "keys_held", dict(enumerate(cell.tally.by_opening_keys))),
        "opening_series": by_group(cell, "series_ready", {False: without, True: ready}),
    }
