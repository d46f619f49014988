"""Scores the position after each choice, as a sum of named terms with tuned weights.

weights.py, module_weights.py   each term's name, weight and meaning
position.py, holdings.py        the terms of the base game
module_terms.py, towers.py      the terms that the expansions add
choices.py                      the expansions' choices that a position's score cannot settle
"""

from sim.policy import PASS, View, policy
from strategies.expert.choices import (
    catcher,
    denizen,
    draft,
    goal,
    happy_dream,
    incubus,
    payment,
    premonition,
    put_back,
    special_action,
    spell,
    swap,
    which_copy,
)
from strategies.expert.judgement import NEVER, best_discard, can_continue_run
from strategies.expert.module_terms import has_expansions
from strategies.expert.position import value
from strategies.expert.weights import Weights

KNOWS_EXPANSIONS = True
TUNED_FOR: dict[str, object] = {}  # the base game; and each expansion, in tunings.toml

__all__ = [
    "catcher",
    "denizen",
    "draft",
    "goal",
    "happy_dream",
    "incubus",
    "payment",
    "premonition",
    "put_back",
    "special_action",
    "spell",
    "swap",
    "which_copy",
]


def play(view: View, card: int, params: Weights) -> float:
    """Plays the card that leaves the best position, unless a discard leaves a better one."""
    if card != PASS:
        return value(view.after(card), params)
    if can_continue_run(view) and not has_expansions(view):
        return NEVER
    return best_discard(view.after(PASS), params)


@policy("discard", "prophecy", "nightmare", "door", "claim", "incantation", "collapse", "rally")
def best_position(view: View, choice: int, params: Weights) -> float:
    """Takes the choice that leaves the best position."""
    return value(view.after(choice), params)
