"""Checking a person's game by roll-outs, at the decisions where a point or more may be lost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.coach.costs import NO_MOVE
from sim.coach.evaluation import Evaluation, is_clear, standard_error
from sim.coach.evaluator import Evaluator
from sim.coach.questions import move_number, moves_from
from sim.game.starts import Start
from sim.runner.recording import RecordedGame

LEAST_COST = 0.01  # a smaller one is never called an error
MOST_CHECKED = 40
EFFORTS = 3.5, 3.0  # in hints, for the whole game: over all suspects, and then over those in doubt
PRECISE = 0.007  # the standard error at which a clear cost is known well enough


def check(evaluator: Evaluator, game: RecordedGame, rows: NDArray[Any]) -> dict[int, Evaluation]:
    """Replace the trial values of the suspect rows by roll-outs. Return the evaluations by row."""
    found: dict[int, Evaluation] = {}
    suspects = _suspects(rows)
    for effort in EFFORTS:
        in_doubt = []
        for place in suspects:
            row, decision = rows[place], game.decisions[rows[place]["first"]]
            moves = moves_from(decision.view)
            numbers = [move_number(decision.view, move) for move in moves]
            made = numbers.index(row["move"])
            found[place] = checked = evaluator.evaluate(
                Start.at(decision.position),
                moves,
                effort=min(effort / len(suspects), 1.0),
                is_settled=lambda so_far, made=made: _is_settled(so_far, made),  # type: ignore[misc]
            )
            # A move that the game's history proves lost stays so.
            row["chances"][numbers] = np.where(row["chances"][numbers] > 0, checked.chances, 0.0)
            row["error"] = standard_error(checked.cost(made))
            row["roll_outs"] = len(checked.won[made])
            if checked.cost(made).value >= LEAST_COST and not _is_settled(checked, made):
                in_doubt.append(place)
        if effort / max(len(suspects), 1) >= 1:  # they have had all that a hint has
            break
        suspects = in_doubt
    return found


def _suspects(rows: NDArray[Any]) -> list[int]:
    """Return the rows in which another move may be a point better, the likeliest first."""
    places = np.flatnonzero(rows["move"] != NO_MOVE)
    others, made = rows["chances"][places], (np.arange(len(places)), rows["move"][places])
    own = others[made]
    others[made] = -1
    rivals = others.max(axis=1, initial=-1)
    worst_case = np.where(rivals > 0, rivals - own + 3 * rows["error"][places], 0)
    likeliest = np.argsort(-worst_case, kind="stable")[:MOST_CHECKED]
    return [int(places[one]) for one in likeliest if worst_case[one] >= LEAST_COST]


def _is_settled(found: Evaluation, made: int) -> bool:
    cost = found.cost(made)
    if is_clear(cost) and standard_error(cost) <= max(PRECISE, cost.value / 10):
        return True
    return found.is_within(made, LEAST_COST)
