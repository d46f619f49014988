"""What is there to choose from?"""

import pandas as pd

from sim.errors import InputError, notices
from sim.game.decisions import SLOTS
from sim.policy import catalogue, resolve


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


def parameters(strategy: resolve.StrategyLike) -> pd.DataFrame:
    """A strategy's parameters, with their defaults and ranges."""
    rows = [
        (name, declared.default, declared.low, declared.high, declared.about)
        for name, declared in resolve.strategy(strategy).parameters().items()
    ]
    return pd.DataFrame(rows, columns=["name", "default", "low", "high", "about"])
