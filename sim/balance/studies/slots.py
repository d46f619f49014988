"""Which decision matters most? Each of the subject's slots in turn is left to chance."""

from sim.balance.studies.effects import effects
from sim.balance.studies.study import AS_IS, POLICY_CHANGES, Played, ReportSpec, Trial, Trials
from sim.game.rules import Rules, slots_in_play
from sim.jobs.tables import Tables
from sim.plugins import resolve
from sim.plugins.strategy import Strategy

STAGE = POLICY_CHANGES


def with_each_slot_from(strategy: Strategy, source: Strategy, rules: Rules) -> Trials:
    """A strategy as it is, and with each slot in turn taken from another."""
    slots = slots_in_play(rules)
    mixed = {slot: Trial(resolve.strategy(strategy, **{slot: source})) for slot in slots}
    return {AS_IS: Trial(strategy), **mixed}


def trials(spec: ReportSpec) -> Trials:
    """The subject as it is, and with each slot in turn taken from `random`.

    That one discards no Door here, or losing at a stroke would be most of what a slot costs.
    """
    chance = resolve.strategy("random", spares_doors=True).named("random")
    return with_each_slot_from(spec.subject, chance, spec.rules)


def tables(spec: ReportSpec, played: Played) -> Tables:
    """What leaving each slot to chance changes in the win rate."""
    return {"slots": effects(played, "slot")}
