"""Compares a choice with what else the player could do."""

from sim.policy import PASS, View, each
from strategies.expert.position import value
from strategies.expert.weights import Weights

NEVER = -1e9


def best_value(view: View, w: Weights) -> float:
    """The score that the best choice of the open decision leaves."""
    best = NEVER
    for choice in each(view.choices):
        best = max(best, value(view.after(choice), w))
    return best


def best_action(view: View, w: Weights) -> float:
    """The score after the best ordinary play or discard."""
    now = view.at_action()
    return max(best_value(now.after(PASS), w), best_play(now, w))


def best_play(view: View, w: Weights) -> float:
    best = NEVER
    for card in each(view.choices):
        if card != PASS:
            best = max(best, value(view.after(card), w))
    return best


def penalty_cost(view: View, w: Weights) -> float:
    """How much the cheapest penalty would lower the score."""
    return value(view, w) - best_value(view.at_penalty(), w)
