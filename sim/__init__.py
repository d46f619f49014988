"""A Monte Carlo simulator for the card game Onirim. See docs/commands.md.

The names here and those in `sim.policy` and `sim.cards` are public; every other module is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

from sim.errors import InputError, PolicyError, RunError
from sim.version import __version__

if TYPE_CHECKING:
    from sim.balance.job import report as report
    from sim.coach.advise import Advice as Advice
    from sim.coach.advise import advise as advise
    from sim.coach.game import Game as Game
    from sim.coach.parting import diverge as diverge
    from sim.coach.play import play as play
    from sim.coach.record import Recording as Recording
    from sim.coach.record import record as record
    from sim.coach.replay import replay as replay
    from sim.coach.review import review as review
    from sim.experiments.bench import bench as bench
    from sim.experiments.check import check as check
    from sim.experiments.compare.job import compare as compare
    from sim.experiments.listings import parameters as parameters
    from sim.experiments.listings import presets as presets
    from sim.experiments.listings import settings as settings
    from sim.experiments.listings import strategies as strategies
    from sim.experiments.run.job import run as run
    from sim.experiments.sweep.job import sweep as sweep
    from sim.experiments.train.job import train as train
    from sim.experiments.tune.job import tune as tune
    from sim.game.rules import Rules as Rules
    from sim.jobs.inputs import rules as rules
    from sim.jobs.perform import resume as resume
    from sim.jobs.result import Result as Result
    from sim.jobs.result import load as load
    from sim.plugins.resolve import strategy as strategy
    from sim.plugins.strategy import Strategy as Strategy

# These are imported on first use, since numba and pandas would make `onirim --help` slow.
_HOMES = {
    "Advice": "coach.advise",
    "Game": "coach.game",
    "Recording": "coach.record",
    "Result": "jobs.result",
    "Rules": "game.rules",
    "Strategy": "plugins.strategy",
    "advise": "coach.advise",
    "bench": "experiments.bench",
    "check": "experiments.check",
    "compare": "experiments.compare.job",
    "diverge": "coach.parting",
    "load": "jobs.result",
    "parameters": "experiments.listings",
    "play": "coach.play",
    "presets": "experiments.listings",
    "record": "coach.record",
    "replay": "coach.replay",
    "report": "balance.job",
    "resume": "jobs.perform",
    "review": "coach.review",
    "rules": "jobs.inputs",
    "run": "experiments.run.job",
    "settings": "experiments.listings",
    "strategies": "experiments.listings",
    "strategy": "plugins.resolve",
    "sweep": "experiments.sweep.job",
    "train": "experiments.train.job",
    "tune": "experiments.tune.job",
}

__all__ = ["InputError", "PolicyError", "RunError", "__version__"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(importlib.import_module(f"sim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
