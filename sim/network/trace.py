"""What a training game leaves behind: the ends that its walks chose."""

from typing import Annotated

from sim.compiler import Record, Rows
from sim.game.rng import Rng
from sim.network.features.groups import Features

MAX_STEPS = 1024
NO_CUT = -1.0


class Step(Record):
    """One position to learn from."""

    cut: float  # if an experiment led here, the chance of winning without it; otherwise NO_CUT
    features: Features


class Trace(Record):
    """A game's steps. The one after the last is being written."""

    exploration: float  # the share of walks that are experiments
    rng: Rng
    size: int
    steps: Annotated[Rows[Step], MAX_STEPS + 1]
