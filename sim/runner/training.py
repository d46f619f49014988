"""Training to the end, with threads, a progress bar and checkpoints."""

import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.network.training.trainer import STEP_GAMES, Trainer
from sim.network.weights import Weights
from sim.runner import interrupts
from sim.runner.checkpoints import Checkpoints
from sim.runner.progress import Progress
from sim.runner.threads import Threads

CURVE_POINTS = 100
RECENT_STEPS = 200
WEIGHTS_FILE = "weights.npz"


class Training(NamedTuple):
    """What training came to."""

    weights: Weights
    wins: NDArray[np.int64]  # in each equal stretch
    games: int  # played by this process
    seconds: float


def train_to_end(
    trainer: Trainer,
    history: dict[str, Any],
    threads: Threads,
    progress: Progress,
    checkpoints: Checkpoints,
    name: str,
) -> Training:
    """Run every step that the checkpoint of this name has left."""
    weights = replace(trainer.weights, history=history)
    wins = np.zeros(min(trainer.steps, CURVE_POINTS), np.int64)
    if saved := checkpoints.load(name):
        trainer.restore(saved)
        wins = saved["wins"]
    progress.begin_stage(STEP_GAMES, trainer.steps_done)
    recent, seconds, steps_before = 0.0, 0.0, trainer.steps_done
    while trainer.steps_done < trainer.steps:
        interrupts.check()
        began, point = time.perf_counter(), trainer.steps_done * len(wins) // trainer.steps
        won = trainer.step(threads.run_all)
        wins[point] += won
        seconds += time.perf_counter() - began
        window = min(trainer.steps_done - steps_before, RECENT_STEPS)
        recent += (won / trainer.counted_games - recent) / window
        progress.reach(trainer.steps_done, trainer.steps, f"winning {recent:.1%}")
        if checkpoints.folder and (checkpoints.is_due() or trainer.steps_done == trainer.steps):
            stopped = history | {"games": trainer.steps_done * STEP_GAMES}
            checkpoints.write(
                WEIGHTS_FILE, replace(weights, history=stopped).as_stored().to_bytes()
            )
            checkpoints.save(name, trainer.state() | {"wins": wins})
    games = (trainer.steps_done - steps_before) * STEP_GAMES
    return Training(weights.as_stored(), wins, games, seconds)
