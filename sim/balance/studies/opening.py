"""How much does the first hand matter?"""

from sim.balance.studies.effects import by_group
from sim.balance.studies.study import AS_IS, RULE_CHANGES, Played, ReportSpec, Trials, changed_rules
from sim.jobs.tables import Tables

STAGE = RULE_CHANGES


def trials(spec: ReportSpec) -> Trials:
    """Only the subject as it is."""
    return changed_rules(spec, {})


def tables(spec: ReportSpec, played: Played) -> Tables:
    """The win rate by the Keys in the first hand, and by whether it held a series."""
    cell = played[AS_IS]
    without, ready = cell.tally.by_opening_series
    return {
        "opening_keys": by_group(cell, "keys_held", dict(enumerate(cell.tally.by_opening_keys))),
        "opening_series": by_group(cell, "series_ready", {False: without, True: ready}),
    }
