"""What is each penalty worth? It is forbidden, and then forced whenever it can be paid."""

from typing import Any

from sim.analysis.studies.effects import effects
from sim.analysis.studies.study import RULE_CHANGES, Brief, Played, Trials, changed_rules
from sim.analysis.tables import Tables

SITTING = RULE_CHANGES
FORBIDDEN, PREFERRED = "forbidden", "always preferred"


def trials(brief: Brief) -> Trials:
    allowed = brief.rules["penalties"] if brief.rules["nightmares"] else ()
    changes: dict[tuple[str, str], dict[str, Any]] = {}
    for penalty in allowed:
        changes[penalty, FORBIDDEN] = {"penalties": [one for one in allowed if one != penalty]}
        if penalty != brief.rules["preferred_penalty"]:
            changes[penalty, PREFERRED] = {"preferred_penalty": penalty}
    return changed_rules(brief, changes)


def tables(brief: Brief, played: Played) -> Tables:
    return {"penalties": effects(played, "penalty", "change")} if brief.rules["nightmares"] else {}
