"""The subject with every pairing of a discard policy and a prophecy policy."""

from itertools import product

from sim.analysis.studies.effects import effect, table
from sim.analysis.studies.study import POLICY_CHANGES, Brief, Played, Trial, Trials
from sim.analysis.tables import Tables
from sim.policy import resolve

SITTING = POLICY_CHANGES
GRID_SLOTS = ("discard", "prophecy")
OWN = "(its own)"


def trials(brief: Brief) -> Trials:
    found = {}
    for names in product(*([OWN, *brief.policies[slot]] for slot in GRID_SLOTS)):
        changes = {slot: name for slot, name in zip(GRID_SLOTS, names, strict=True) if name != OWN}
        found[names] = Trial(resolve.strategy(brief.subject, **changes))
    return found


def tables(brief: Brief, played: Played) -> Tables:
    rows = (
        effect(cell, played[OWN, OWN], discard=discard, prophecy=prophecy)
        for (discard, prophecy), cell in played.items()
    )
    return {"policy_grid": table(rows)}
