"""What two processes must share before one goes on with the other's games."""

import sys
from pathlib import Path

from sim.compiler.digests import source_digest
from sim.version import __version__

# The code that decides which games a job plays, and how they go.
ENGINE_LAYERS = (
    *("compiler", "game", "network", "policy", "plugins", "cards", "stats", "runner", "cluster"),
    *("jobs", "coach", "experiments", "balance"),
)
ENGINE_HASH = source_digest(
    path for layer in ENGINE_LAYERS for path in (Path(__file__).parents[1] / layer).rglob("*.py")
)

# Policies travel to a cluster as bytecode, which only the same Python can run.
ENGINE = f"{__version__} ({ENGINE_HASH}) on Python {sys.version_info[0]}.{sys.version_info[1]}"
