"""Corrects a network's chances where a game can no longer be won, which it does not know."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.coach.endgame import SEARCHED_TURNS, is_lost
from sim.coach.questions import DISCARDING, is_at_action
from sim.game.cards import KINDS, PASS
from sim.policy.view import View

DOOMED = 1e-20  # the network rates a game below this only once a Door has been discarded


def mark_lost_moves(rows: NDArray[Any]) -> None:
    """Give a chance of 0 to each rated move of one game after which it cannot be won."""
    chances = rows["chances"]
    chances[(chances > 0) & (chances < DOOMED)] = 0
    for place in reversed(range(len(rows))):
        view, legal = View.copy_of(rows["view"][place].tobytes()), chances[place] >= 0
        if not view.rules._has_modules:
            lost = [move for move in np.flatnonzero(legal).tolist() if is_lost(_after(view, move))]
        elif is_at_action(view):
            lost = np.flatnonzero(legal).tolist() if is_lost(view) else []
        else:
            continue
        chances[place, lost] = 0
        if rows["move"][place] in lost or len(lost) == legal.sum():
            np.minimum(chances[place + 1 :], 0, out=chances[place + 1 :])
        elif view.rules._has_modules or view.deck_size > SEARCHED_TURNS:
            break  # a game that is lost stays lost, so the earlier positions were not


def _after(view: View, move: int) -> View:
    """Return the view after a move of `costs.py`."""
    before = view.after(PASS) if move >= DISCARDING else view
    return before.after(move % KINDS)
