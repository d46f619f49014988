"""What is there to choose from?"""

import pandas as pd

from sim.errors import InputError, notices
from sim.game.box import PRESETS, SETTINGS, SLOTS
from sim.game.rules import SHORTHANDS, setting_text
from sim.jobs import inputs
from sim.plugins import catalogue, resolve


def strategies() -> pd.DataFrame:
    """Every installed strategy (with an empty `slot`) and policy, with a line about it."""
    rows = []
    for name in catalogue.strategy_names():
        try:
            rows.append((name, "", catalogue.installed_strategy(name).about))
        except InputError as error:
            notices.warning(str(error))
    for slot in SLOTS:
        rows += [(name, slot, policy.about) for name, policy in catalogue.library(slot).items()]
    return pd.DataFrame(rows, columns=["name", "slot", "about"])


def parameters(strategy: resolve.StrategyLike, *, rules: inputs.RulesLike = None) -> pd.DataFrame:
    """The parameters that a strategy uses under some rules, with their values and ranges.

    A slot that has a value of its own has a row too, named `slot.name`.
    """
    its_rules, found = inputs.rules(rules), resolve.strategy(strategy)
    in_use = found.parameters_in_use(its_rules)
    rows = [
        (name, float(value), declared.low, declared.high, declared.about)
        for name, value in found.values(its_rules).items()
        if (declared := in_use.get(name) or in_use.get(name.rpartition(".")[2]))
    ]
    return pd.DataFrame(rows, columns=["name", "value", "low", "high", "about"])


def settings() -> pd.DataFrame:
    """Every rule setting, with its value in the base game and the values that it may take."""
    rows = [
        (name, setting_text(setting.default), setting.allowed(), setting.about)
        for name, setting in SETTINGS.items()
    ]
    for name, (first, *_) in SHORTHANDS.items():
        rows.append((name, "", SETTINGS[first].allowed(), f"{name.title()} of every colour"))
    return pd.DataFrame(rows, columns=["name", "default", "allowed", "about"])


def presets() -> pd.DataFrame:
    """Every named rule set, with how well its rules are attested."""
    rows = [(name, preset.standing, preset.about) for name, preset in PRESETS.items()]
    return pd.DataFrame(rows, columns=["name", "standing", "about"])
