"""Plays in full the cells of the policy grid that change just one of the subject's policies.

Their effects can be small, and only show on all the games that the subject itself plays.
"""

from sim.balance.studies import policy_grid
from sim.balance.studies.study import RULE_CHANGES, Played, ReportSpec, Trials
from sim.jobs.tables import Tables

STAGE = RULE_CHANGES


def trials(spec: ReportSpec) -> Trials:
    """The grid's first row and first column."""
    grid = policy_grid.trials(spec)
    return {names: trial for names, trial in grid.items() if policy_grid.OWN in names}


def tables(spec: ReportSpec, played: Played) -> Tables:
    """None of its own, since the grid quotes the longest sample of each cell."""
    return {}
