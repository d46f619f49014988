"""What does a Nightmare cost? The same deals with fewer and with more of them."""

from sim.balance.studies.effects import effect, table
from sim.balance.studies.study import RULE_CHANGES, Played, ReportSpec, Trial, Trials
from sim.jobs.tables import Tables

STAGE = RULE_CHANGES
REACH, QUICK_REACH = 5, 3  # Nightmares either side of the rules' own number
EACH, ALL = "each", "all"


def _span(spec: ReportSpec) -> range:
    """The numbers of Nightmares to try, around the rules' own."""
    own, reach = spec.rules["nightmares"], QUICK_REACH if spec.quick else REACH
    return range(max(own - reach, 0), own + reach + 1)


def trials(spec: ReportSpec) -> Trials:
    """The subject with no Nightmares, and with each number near the rules' own."""
    return {count: Trial(spec.subject, {"nightmares": count}) for count in (0, *_span(spec))}


def tables(spec: ReportSpec, played: Played) -> Tables:
    """Each number against one fewer, and the cost of one Nightmare and of them all."""
    steps = [effect(cell, played.get(n - 1), nightmares=n) for n, cell in played.items()]
    counts = [count for count in _span(spec) if count in played]
    costs = []
    for cost, fewer, more in ((EACH, counts[0], counts[-1]), (ALL, 0, spec.rules["nightmares"])):
        row = effect(played[more], played.get(fewer), cost=cost, fewer=fewer, more=more)
        shared_by = max(more - fewer, 1) if cost == EACH else 1
        costs.append(row | {k: row[k] / shared_by for k in ("difference", "ci_low", "ci_high")})
    return {"nightmare_count": table(steps), "nightmare_cost": table(costs)}
