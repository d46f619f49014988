"""Which decision matters most? Each of the subject's slots in turn is left to chance."""

from sim.analysis.studies.effects import effects
from sim.analysis.studies.study import AS_IS, POLICY_CHANGES, Brief, Played, Trial, Trials
from sim.analysis.tables import Tables
from sim.game.decisions import slots_in_play
from sim.game.rules import Rules
from sim.policy import resolve
from sim.policy.strategy import Strategy

SITTING = POLICY_CHANGES


def borrowing(strategy: Strategy, lender: str, rules: Rules) -> Trials:
    """A strategy as it is, and with each slot in turn taken from another."""
    slots = slots_in_play(rules)
    mixed = {slot: Trial(resolve.strategy(strategy, **{slot: lender})) for slot in slots}
    return {AS_IS: Trial(strategy), **mixed}


def trials(brief: Brief) -> Trials:
    return borrowing(brief.subject, "random", brief.rules)


def tables(brief: Brief, played: Played) -> Tables:
    return {"slots": effects(played, "slot")}
