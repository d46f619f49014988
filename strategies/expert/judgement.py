"""Compares a choice with what else the player could do."""

from sim.policy import PASS, View, bit, each
from strategies.expert.position import value
from strategies.expert.weights import Weights

NEVER = -1e9


def best_of(view: View, choices: int, w: Weights) -> tuple[int, float]:
    """The choice that leaves the best position, and that position's score."""
    best, top_score = PASS, NEVER
    for choice in each(choices):
        score = value(view.after(choice), w)
        best = choice if score > top_score else best
        top_score = max(score, top_score)
    return best, top_score


def best_value(view: View, w: Weights) -> float:
    """The score after the best choice of the open decision."""
    return best_of(view, view.choices, w)[1]


def best_action(view: View, w: Weights) -> float:
    """The score after the best ordinary play or discard."""
    now = view.at_action()
    return max(best_value(now.after(PASS), w), best_of(now, now.choices & ~bit(PASS), w)[1])


def penalty_cost(view: View, w: Weights) -> float:
    """How much the cheapest penalty would lower the score."""
    return value(view, w) - best_value(view.at_penalty(), w)
