"""Corrects a network's chances where a game can no longer be won, which it does not know."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.analysis.advice.endgame import Solver, is_searchable
from sim.analysis.advice.questions import DISCARDING, is_at_action
from sim.game.cards import KINDS, PASS
from sim.policy.view import View

DOOMED = 1e-20  # the network rates a game below this only once a Door has been discarded


def mark_lost_moves(rows: NDArray[Any]) -> None:
    """Give a chance of 0 to each rated move of one game after which it cannot be won."""
    chances = rows["chances"]
    chances[(chances > 0) & (chances < DOOMED)] = 0
    if not len(rows):
        return
    last = View.copy_of(rows["view"][-1].tobytes())
    solver, is_base = Solver(last.rules), not last.rules._has_modules
    for place in reversed(range(len(rows))):
        view, legal = View.copy_of(rows["view"][place].tobytes()), chances[place] >= 0
        if is_base:
            moves = np.flatnonzero(legal).tolist()
            lost = [move for move in moves if solver.is_lost(_after(view, move))]
            chances[place, lost] = 0
            is_lost = len(lost) == legal.sum()
        elif is_at_action(view):
            is_lost = solver.is_lost(view)
        else:
            continue
        if is_lost:
            np.minimum(chances[place:], 0, out=chances[place:])
        elif not (is_base and is_searchable(view)):
            break  # a game that is lost stays lost, so the earlier positions were not


def _after(view: View, move: int) -> View:
    """Return the view after a move of `costs.py`."""
    before = view.after(PASS) if move >= DISCARDING else view
    return before.after(move % KINDS)
