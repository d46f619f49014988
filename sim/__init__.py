"""A Monte Carlo simulator for the card game Onirim. See docs/python.md.

The names here and those in `sim.policy` are the public API; every other module is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

from sim.errors import InputError, PolicyError, RunError
from sim.version import __version__

if TYPE_CHECKING:
    from sim.game.rules import Rules as Rules
    from sim.jobs.advise import Advice as Advice
    from sim.jobs.advise import advise as advise
    from sim.jobs.bench import bench as bench
    from sim.jobs.check import check as check
    from sim.jobs.compare import compare as compare
    from sim.jobs.diverge import diverge as diverge
    from sim.jobs.game import Game as Game
    from sim.jobs.inputs import rules as rules
    from sim.jobs.listings import parameters as parameters
    from sim.jobs.listings import presets as presets
    from sim.jobs.listings import settings as settings
    from sim.jobs.listings import strategies as strategies
    from sim.jobs.load import load as load
    from sim.jobs.play import play as play
    from sim.jobs.replay import replay as replay
    from sim.jobs.report import report as report
    from sim.jobs.result import Result as Result
    from sim.jobs.resume import resume as resume
    from sim.jobs.review import review as review
    from sim.jobs.run import run as run
    from sim.jobs.sweep import sweep as sweep
    from sim.jobs.train import train as train
    from sim.jobs.tune import tune as tune
    from sim.plugins.resolve import strategy as strategy
    from sim.plugins.strategy import Strategy as Strategy

# Imported on first use, since numba and pandas would make `onirim --help` slow.
_HOMES = {
    "Advice": "jobs.advise",
    "Game": "jobs.game",
    "Result": "jobs.result",
    "Rules": "game.rules",
    "Strategy": "plugins.strategy",
    "advise": "jobs.advise",
    "bench": "jobs.bench",
    "check": "jobs.check",
    "compare": "jobs.compare",
    "diverge": "jobs.diverge",
    "load": "jobs.load",
    "parameters": "jobs.listings",
    "play": "jobs.play",
    "presets": "jobs.listings",
    "replay": "jobs.replay",
    "report": "jobs.report",
    "resume": "jobs.resume",
    "review": "jobs.review",
    "rules": "jobs.inputs",
    "run": "jobs.run",
    "settings": "jobs.listings",
    "strategies": "jobs.listings",
    "strategy": "plugins.resolve",
    "sweep": "jobs.sweep",
    "train": "jobs.train",
    "tune": "jobs.tune",
}

__all__ = ["InputError", "PolicyError", "RunError", "__version__"]
__all__ += _HOMES


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(importlib.import_module(f"sim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
