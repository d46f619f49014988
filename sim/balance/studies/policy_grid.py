"""The subject with every pairing of a discard policy and a prophecy policy."""

from itertools import product

from sim.balance.studies.effects import effect, table
from sim.balance.studies.study import POLICY_CHANGES, Played, ReportSpec, Trial, Trials
from sim.jobs.tables import Tables
from sim.plugins import resolve

STAGE = POLICY_CHANGES
GRID_SLOTS = ("discard", "prophecy")
OWN = "(its own)"


def trials(spec: ReportSpec) -> Trials:
    """Every pairing, counting the subject's own two policies among the choices."""
    found = {}
    for names in product(*([OWN, *spec.policies[slot]] for slot in GRID_SLOTS)):
        changes = {slot: name for slot, name in zip(GRID_SLOTS, names, strict=True) if name != OWN}
        found[names] = Trial(resolve.strategy(spec.subject, **changes))
    return found


def tables(spec: ReportSpec, played: Played) -> Tables:
    """Each pairing against the subject's own."""
    rows = (
        effect(cell, played[OWN, OWN], discard=discard, prophecy=prophecy)
        for (discard, prophecy), cell in played.items()
    )
    return {"policy_grid": table(rows)}
