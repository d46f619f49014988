"""Scores the position after each choice, as a sum of named terms with tuned weights."""

# weights.py                      each term's name, weight and meaning
# position.py, holdings.py        the terms of the base game
# module_terms.py, towers.py      the terms that the expansions add
# shortlist.py                    the choices that are worth scoring
# choices.py                      how choices are compared, and the expansions' own policies

from sim.policy import BASE_SLOTS, PASS, PLAY_CARD, View, bit, count, first, picks, policy
from strategies.card_choices import new_card
from strategies.expert.choices import (
    best_of,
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
from strategies.expert.shortlist import shortlist
from strategies.expert.weights import TermWeights

KNOWS_EXPANSIONS = True
TUNED_FOR: dict[str, object] = {}  # the base game; and each expansion, in tunings.toml

__all__ = [
    "catcher",
    "denizen",
    "draft",
    "goal",
    "happy_dream",
    "incubus",
    "new_card",
    "payment",
    "premonition",
    "put_back",
    "special_action",
    "spell",
    "swap",
    "which_copy",
]


@policy(*BASE_SLOTS, "claim", "incantation", "collapse", "rally")
@picks
def best_position(view: View, params: TermWeights) -> int:
    """Takes the choice that leaves the best position; passing is as good as the best discard."""
    choices = shortlist(view, params)
    if count(choices) == 1:
        return first(choices)
    passing = choices & bit(PASS) if view.decision == PLAY_CARD else 0
    choice, score = best_of(view, choices ^ passing, params)
    if passing:
        passed = view.after(PASS)
        if best_of(passed, shortlist(passed, params), params)[1] > score:
            return PASS
    return choice
