"""Which rule matters most? One step down and up in each number, and each switch flipped."""

from typing import Any

from sim.balance.studies.effects import effects
from sim.balance.studies.study import RULE_CHANGES, Played, ReportSpec, Trials, changed_rules
from sim.game.box import MODULES, SETTINGS
from sim.game.rules import SHORTHANDS
from sim.jobs.tables import Tables

STAGE = RULE_CHANGES
DOWN, UP, OFF, ON = "one fewer", "one more", "off", "on"


def trials(spec: ReportSpec) -> Trials:
    """The subject under each single step, of the settings that are in play."""
    rules, by_colour = spec.rules, {name for names in SHORTHANDS.values() for name in names}
    # Whole modules are on the ladder; their own settings count only while they are in play.
    steppable = {
        name: setting
        for name, setting in SETTINGS.items()
        if name not in (*by_colour, *MODULES) and setting.module in ("", *rules.modules)
    }
    numbers = {name: (name,) for name, setting in steppable.items() if setting.limits}
    changes: dict[tuple[str, str], dict[str, Any]] = {
        (setting, step): {name: rules[name] + amount for name in names}
        for setting, names in (numbers | SHORTHANDS).items()
        for step, amount in ((DOWN, -1), (UP, 1))
    }
    for name, value in rules.items():
        if isinstance(value, bool) and name in steppable:
            changes[name, OFF if value else ON] = {name: not value}
    return changed_rules(spec, changes)


def tables(spec: ReportSpec, played: Played) -> Tables:
    """Each step against the rules as they are."""
    return {"sensitivity": effects(played, "setting", "step")}
