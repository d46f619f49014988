"""This module finds a player's costliest habits, by grouping the costs of many decisions.

A habit is a kind of decision and what the player did there: the symbol of the card, what its colour
meant to them, or both. It is named as narrowly as it can be while it holds most of its cost.
"""

from typing import Any

import pandas as pd

from sim.coach.questions import Move
from sim.game.base import PLAY_CARD
from sim.game.new_cards.card_set import worded_as
from sim.runner.situations import PLAIN, ROLES, deed, opening, phrase

LEAST_COST = 0.001
MOST_HABITS = 3
NARROWER = 0.75  # the share of a habit's cost that a narrower one must hold, to be named instead
# A slip is one decision that cost something. Its habit is named in three ways.
SLIP_FIELDS = ["by_both", "by_symbol", "by_role", "instead", "cost", "file", "turn", "position"]
SLIP_FIELDS += ["choice", "best"]


def names(made: Move, best: Move) -> dict[str, str]:
    """Return what a move is called at each breadth, and what the better move is called."""
    decision, (kind, role) = made.view.decision, divmod(deed(made.view, made.choice), ROLES)
    with worded_as(made.view):
        both = opening(decision) + phrase(decision, kind, role)
        by_role = phrase(decision, None, role) if decision == PLAY_CARD and role else both
        return {
            "by_both": both,
            "by_symbol": opening(decision) + phrase(decision, kind, PLAIN),
            "by_role": by_role,
            "instead": phrase(best.view.decision, *divmod(deed(best.view, best.choice), ROLES)),
        }


def costliest(slips: pd.DataFrame) -> list[dict[str, Any]]:
    """Return the habits that cost most in all, each with its costliest slip as an example."""
    habits: list[dict[str, Any]] = []
    while len(slips) and len(habits) < MOST_HABITS:
        sums = {breadth: slips.groupby(breadth).cost.sum() for breadth in ("by_symbol", "by_role")}
        breadth = max(sums, key=lambda one: sums[one].max())
        situation = sums[breadth].idxmax()
        its = slips[slips[breadth] == situation]
        narrow = its.groupby("by_both").cost.sum()
        if narrow.max() >= NARROWER * its.cost.sum():
            situation = narrow.idxmax()
            its = its[its.by_both == situation]
        (worst,) = its.nlargest(1, "cost")[SLIP_FIELDS[4:]].to_dict("records")
        usual = its.groupby("instead").cost.sum().idxmax()
        figures = {"count": len(its), "cost": float(its.cost.sum())}
        habits.append({"situation": situation, **figures, "better": usual, "example": worst})
        slips = slips.drop(its.index)
    return sorted(habits, key=lambda habit: -habit["cost"])
