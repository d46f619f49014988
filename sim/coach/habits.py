"""A player's costliest habits, found by grouping the costs of many decisions.

A habit is a kind of decision and what the player did there: the symbol of the card, what its colour
meant to them, or both. It is named as narrowly as it can be while it holds most of its cost.
"""

from typing import Any

import numpy as np
import pandas as pd

from sim.coach.costs import NO_MOVE
from sim.coach.questions import Move, move_number, moves_from
from sim.coach.review import RatedGame
from sim.game import formatting
from sim.game.base import PLAY_CARD
from sim.game.cards import LOCATIONS, is_in
from sim.game.new_cards.card_set import worded_as
from sim.runner.situations import PLAIN, ROLES, deed, opening, phrase

MOST_HABITS = 3
LEAST_COST, FEWEST_SLIPS = 0.005, 2  # of a slip, and in a habit
NARROWER = 0.75  # the share of a habit's cost that a narrower one must hold, to be named instead
BREADTHS = ["by_both", "by_symbol", "by_role"]
EXAMPLE_FIELDS = ["cost", "file", "turn", "position", "choice", "best"]
# What a player can count, to tell when a habit is wrong.
COUNTS = {
    "nightmares": "{} Nightmares left",
    "deck": "{} cards in the deck",
    "keys": "{} Keys in hand",
    "run": "{} cards in the run",
    "doors": "{} Doors",
    "copies": "{} of that card in hand and deck",
}
FEWEST_CHANCES = 5  # on each side of such a count
CLEAR = (
    2.5  # standard errors between the two sides, which allows for the many splits that are tried
)
OPTION_FIELDS = ["row", *BREADTHS, "deed", "chance", "is_made", "instead", *EXAMPLE_FIELDS, *COUNTS]


def names(move: Move) -> dict[str, str]:
    """Return what a move is called as a habit, at each breadth, and as a better move."""
    decision, (kind, role) = move.view.decision, divmod(deed(move.view, move.choice), ROLES)
    with worded_as(move.view):
        both = opening(decision) + phrase(decision, kind, role)
        return {
            "by_both": both,
            "by_symbol": opening(decision) + phrase(decision, kind, PLAIN),
            "by_role": phrase(decision, None, role) if decision == PLAY_CARD and role else both,
            "deed": phrase(decision, kind, role),
        }


def options(rated: RatedGame) -> pd.DataFrame:
    """Return a row for each move that was open in a game, while it could be won."""
    found = []
    for place, row in enumerate(rated.rows):
        if row["move"] == NO_MOVE or not row["chances"].max():
            continue
        view = rated.game.decisions[row["first"]].view
        moves = {move_number(view, move): move for move in moves_from(view)}
        best = moves[row["chances"].argmax()]
        shared = {"row": place, "file": rated.game.file, "turn": view.turn, "best": str(best)}
        shared |= {"position": formatting.one_line(view), "instead": names(best)["deed"]}
        shared |= {"nightmares": view.nightmares_left, "deck": view.deck_size // 10 * 10}
        shared |= {"keys": view.keys_in_hand, "run": view.run, "doors": view.door_count}
        for number, move in moves.items():
            chance = row["chances"][number]
            own = {"choice": str(move), "chance": chance, "cost": row["chances"].max() - chance}
            own["copies"] = view.live(move.choice) if is_in(move.choice, LOCATIONS) else 0
            found.append(shared | own | names(move) | {"is_made": number == row["move"]})
    return pd.DataFrame(found, columns=OPTION_FIELDS).astype({"is_made": bool, "cost": float})


def costliest(open_moves: pd.DataFrame) -> list[dict[str, Any]]:
    """Return the habits that cost most in all, each with its costliest slip as an example.

    It takes the broad habit with the highest total cost, narrows it if one narrow habit holds most
    of that cost, and removes its slips so that none is counted twice. Then it repeats.
    """
    open_moves = open_moves.reset_index(drop=True)
    slips = open_moves[open_moves.is_made & (open_moves.cost >= LEAST_COST)]
    habits: list[dict[str, Any]] = []
    while len(slips) and len(habits) < MOST_HABITS:
        sums = {breadth: slips.groupby(breadth).cost.sum() for breadth in ("by_symbol", "by_role")}
        breadth = max(sums, key=lambda one: sums[one].max())
        situation = sums[breadth].idxmax()
        its = slips[slips[breadth] == situation]
        narrow = its.groupby("by_both").cost.sum()
        if narrow.max() >= NARROWER * its.cost.sum():
            breadth, situation = "by_both", narrow.idxmax()
            its = its[its.by_both == situation]
        slips = slips.drop(its.index)
        if len(its) < FEWEST_SLIPS:
            continue
        (worst,) = its.nlargest(1, "cost")[EXAMPLE_FIELDS].to_dict("records")
        chances = _chances(open_moves, open_moves[breadth] == situation)
        habits.append(
            {
                "situation": situation,
                "count": len(its),
                "chances": len(chances),
                "cost": float(its.cost.sum()),
                "better": its.groupby("instead").cost.sum().idxmax(),
                "when": _when_wrong(chances),
                "example": worst,
            }
        )
    return sorted(habits, key=lambda habit: -habit["cost"])


def _chances(open_moves: pd.DataFrame, is_habit: "pd.Series[bool]") -> pd.DataFrame:
    """Return the habit's move in each decision that offered one: the one made, or else the best."""
    ordered = open_moves[is_habit].sort_values(["is_made", "chance"], kind="stable")
    return ordered.drop_duplicates(["file", "row"], keep="last")


def _when_wrong(chances: pd.DataFrame) -> str:
    """Say in which of a habit's chances another move is better, by the count that tells best.

    This is a decision stump: each count is tried at each threshold, and the split with the largest
    z-score is told if that is clear.
    """
    is_wrong, best, split = (chances.cost >= LEAST_COST).to_numpy(), CLEAR, None
    spread = is_wrong.mean() * (1 - is_wrong.mean())
    for name in COUNTS:
        for least in np.unique(chances[name])[1:]:
            is_high = (chances[name] >= least).to_numpy()
            sizes = np.array([is_high.sum(), (~is_high).sum()])
            if sizes.min() < FEWEST_CHANCES or not spread:
                continue
            lead = is_wrong[is_high].mean() - is_wrong[~is_high].mean()
            score = abs(lead) / np.sqrt(spread * (1 / sizes).sum())
            if score > best:
                if lead > 0:
                    amount = f"{least} or more"
                else:
                    amount = "no" if least == 1 else f"fewer than {least}"
                best, split = score, (COUNTS[name].format(amount), is_high == (lead > 0))
    if is_wrong.all():
        return "Another move was better at every chance, whether or not it was made."
    if split is None:
        return f"Another move was better at {is_wrong.sum()} of them, and no one count tells which."
    condition, holds = split
    return (
        f"Another move is mostly right with {condition}: at {is_wrong[holds].sum()} of "
        f"{holds.sum()} such chances, and at {is_wrong[~holds].sum()} "
        f"of the other {(~holds).sum()}."
    )
