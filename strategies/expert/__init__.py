"""Scores the position after each choice, as a sum of named terms with tuned weights."""

from sim.policy import PASS, View, each, policy
from strategies.expert.position import value
from strategies.expert.weights import Weights

TUNED_FOR: dict[str, object] = {}  # the base game


def play(view: View, card: int, params: Weights) -> float:
    """Plays the card that leaves the best position, unless a discard leaves a better one."""
    later = view.after(card)
    if card != PASS:
        return value(later, params)
    best = -1e9
    for thrown in each(later.choices):
        best = max(best, value(later.after(thrown), params))
    return best


@policy("discard", "prophecy", "nightmare", "door")
def best_position(view: View, choice: int, params: Weights) -> float:
    """Takes the choice that leaves the best position."""
    return value(view.after(choice), params)
