"""What a result folder records about the job that made it."""

import platform
from collections.abc import Iterator, Mapping
from typing import Any

import llvmlite.binding
import numba

from sim.game.rules import Rules
from sim.policy.chooser import API_DIGEST
from sim.policy.strategy import Strategy
from sim.runner.folder import FORMAT_VERSION
from sim.version import __version__


def new_manifest(verb: str, request: Mapping[str, Any], command: str | None) -> dict[str, Any]:
    rules = request["rules"]
    return {
        "format_version": FORMAT_VERSION,
        "engine_version": __version__,
        "engine_hash": API_DIGEST,
        "verb": verb,
        "command": command or f"sim.{verb}(...)",
        "complete": False,
        "seed": request["seed"],
        "rules": dict(rules),
        "strategies": [strategy.describe(rules) for strategy in _strategies_in(request)],
        "cpu": f"{platform.machine()} {llvmlite.binding.get_host_cpu_name()}",
        "python": platform.python_version(),
        "numba": numba.__version__,
        "timings": {"seconds": 0.0, "seconds_playing": 0.0, "games": 0, "games_per_second": 0.0},
        "facts": {},
        "tables": {},
    }


def _strategies_in(value: Any) -> Iterator[Strategy]:
    if isinstance(value, Strategy):
        yield value
    elif isinstance(value, list | dict) and not isinstance(value, Rules):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strategies_in(item)
