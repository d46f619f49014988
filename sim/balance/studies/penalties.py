"""What is each penalty worth? It is forbidden, and then forced whenever it can be paid."""

from typing import Any

from sim.balance.studies.effects import effects
from sim.balance.studies.study import RULE_CHANGES, Played, ReportSpec, Trials, changed_rules
from sim.jobs.tables import Tables

STAGE = RULE_CHANGES
FORBIDDEN, PREFERRED = "forbidden", "always preferred"


def trials(spec: ReportSpec) -> Trials:
    """The subject with each allowed penalty forbidden, and with each preferred."""
    allowed = spec.rules["penalties"] if spec.rules["nightmares"] else ()
    changes: dict[tuple[str, str], dict[str, Any]] = {}
    for penalty in allowed:
        changes[penalty, FORBIDDEN] = {"penalties": [one for one in allowed if one != penalty]}
        if penalty != spec.rules["preferred_penalty"]:
            changes[penalty, PREFERRED] = {"preferred_penalty": penalty}
    return changed_rules(spec, changes)


def tables(spec: ReportSpec, played: Played) -> Tables:
    """Each change against the rules as they are; nothing if there are no Nightmares."""
    return {"penalties": effects(played, "penalty", "change")} if spec.rules["nightmares"] else {}
