"""This module trains within a job, with its threads, its progress bar and its checkpoints."""

import time
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.network.training.trainer import STEP_GAMES, Trainer
from sim.network.weights import Weights
from sim.runner import interrupts
from sim.runner.session import Session

CURVE_POINTS = 100
RECENT_STEPS = 200
WEIGHTS_FILE = "weights.npz"


def train_to_end(
    session: Session, trainer: Trainer, history: dict[str, Any], name: str = "training"
) -> tuple[Weights, NDArray[np.int64]]:
    """Run every step that is left. It gives the weights, and the wins in each equal stretch."""
    checkpoints, weights = session.checkpoints, replace(trainer.weights, history=history)
    wins = np.zeros(min(trainer.steps, CURVE_POINTS), np.int64)
    if saved := checkpoints.load(name):
        trainer.restore(saved)
        wins = saved["wins"]
    session.progress.begin_stage(STEP_GAMES, trainer.steps_done)
    recent, steps_before = 0.0, trainer.steps_done
    with session.local_threads() as threads:
        while trainer.steps_done < trainer.steps:
            interrupts.check()
            began, point = time.perf_counter(), trainer.steps_done * len(wins) // trainer.steps
            won = trainer.step(threads.run_all)
            wins[point] += won
            session.games_played += STEP_GAMES
            session.seconds_playing += time.perf_counter() - began
            recent += (won / trainer.counted_games - recent) / min(
                trainer.steps_done - steps_before, RECENT_STEPS
            )
            session.progress.reach(trainer.steps_done, trainer.steps, f"winning {recent:.1%}")
            if checkpoints.folder and (checkpoints.is_due() or trainer.steps_done == trainer.steps):
                stopped = history | {"games": trainer.steps_done * STEP_GAMES}
                so_far = replace(weights, history=stopped).as_stored().to_bytes()
                checkpoints.write(WEIGHTS_FILE, so_far)
                checkpoints.save(name, trainer.state() | {"wins": wins})
    return weights.as_stored(), wins
