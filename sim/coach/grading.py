"""Grades a game's errors. The network knows a weak player's positions less well than its own, so
its gravest verdicts are checked by roll-outs.
"""

import pandas as pd

from sim.coach.decision_table import LEAST_COST
from sim.coach.questions import Move, moves_from
from sim.coach.rollouts import Rollouts
from sim.game.base import DISCARD_CARD, PLAY_CARD
from sim.game.cards import PASS
from sim.game.state import option_for
from sim.runner.recording import RecordedDecision, RecordedGame
from sim.runner.situations import BANDS, Disagreement, situation
from sim.stats import paired

MISTAKE_COST, BLUNDER_COST = 0.03, 0.08
GRADES = {"blunder": BLUNDER_COST, "mistake": MISTAKE_COST, "inaccuracy": LEAST_COST}  # from a cost
CHECK_COLUMNS = ["roll_outs", "cost_low", "cost_high"]


def graded(game: RecordedGame, table: pd.DataFrame, rollouts: Rollouts) -> pd.DataFrame:
    """A game's errors, the costliest first. Where roll-outs were played, the figures are theirs."""
    rows = []
    for place, row in zip(table.index, table.to_dict("records"), strict=True):
        if row["cost"] < LEAST_COST:
            continue
        decision = _decision_at(game, place)
        by_text = {str(move): move for move in moves_from(decision.view)}
        moves = by_text[row["best"]], by_text[row["choice"]]
        row |= {"roll_outs": 0, "situation": _situation(decision, *moves)}
        if row["cost"] >= BLUNDER_COST:
            start = game.start_at(decision, rollouts.player).redealt()
            totals = rollouts.play([start.then(move.script) for move in moves])
            row["best_chance"], row["win_chance"] = totals.wins / totals.games
            gap = paired.difference(paired.Pair.of(totals, 0, 1))
            row |= gap.side_columns("cost") | {"roll_outs": totals.games}
        is_doubtful = row["roll_outs"] and row["cost_low"] <= 0
        grade = next((name for name, least in GRADES.items() if row["cost"] >= least), "")
        rows.append(row | {"place": place, "grade": "" if is_doubtful else grade})
    columns = ["place", *table.columns, "grade", "situation", *CHECK_COLUMNS]
    errors = pd.DataFrame(rows, columns=columns).astype({"cost": float}).set_index("place")
    return errors.sort_values("cost", ascending=False, kind="stable")


def _decision_at(game: RecordedGame, place: int) -> RecordedDecision:
    """For a discard, the decision at which the player passed."""
    asked = [one.view.decision for one in game.decisions[max(place - 1, 0) : place + 1]]
    is_second = asked == [PLAY_CARD, DISCARD_CARD] and game.script[place - 1] == PASS
    is_same_turn = game.decisions[place - 1].view.turn == game.decisions[place].view.turn
    return game.decisions[place - (is_second and is_same_turn)]


def _situation(decision: RecordedDecision, best: Move, made: Move) -> str:
    """The kind of error in words, with the best player as "the other"."""
    view = made.view if made.view.decision == best.view.decision else decision.view
    options = (
        option_for(view, move.choice) if move.view.decision == view.decision else PASS
        for move in (made, best)
    )
    return Disagreement.of(situation(view, *options)).words(0, BANDS - 1)
