"""What `advise` shows."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim.game.box import BY_NAME
from sim.output import positions, text

UNLISTED = (
    "Every card that you did not list counts as in the deck. Earlier Labyrinth cards may go in\n"
    "--discards, in any order; --deck N checks the count."
)


def summary(
    choices: pd.DataFrame,
    order: list[str] | None,
    position: Mapping[str, Any],
    facts: Mapping[str, Any],
) -> str:
    """The position, its choices from best to worst, and the advice."""
    source, heading = facts["replayed"], "Your position"
    if source:
        heading = (
            f"Turn {position['turn']} of game {source['game']}, played by {source['played_by']}"
        )
    method = (
        f"{facts['strategy']} played on {text.counted(facts['games'], 'time')} after each choice, "
        f"{text.rules_phrase(facts['rules'])}, seed {facts['seed']}:"
    )
    tuning = pd.DataFrame([{name: facts[name] for name in ("strategy", "tuned_for_other_rules")}])
    return text.paragraphs(
        f"{heading}: {BY_NAME[position['asked']].question}?\n{positions.position(position)}",
        "" if source else UNLISTED,
        f"{method}\n{_ranking(choices)}",
        _verdict(choices, order),
        text.tuning_notes(tuning),
    )


def _ranking(choices: pd.DataFrame) -> str:
    """A table of each choice's win rate, and its gap from the best."""
    gaps = choices.assign(ci_low=choices.difference_low, ci_high=choices.difference_high)
    rows = [("Choice", "Wins", "95% interval", "Against the best", "95% interval")]
    for rank, (row, gap) in enumerate(zip(text.rows_of(choices), text.rows_of(gaps), strict=True)):
        behind = (text.points(gap), text.points_interval(gap)) if rank else ("", "")
        rows.append((row.choice, text.rate(row), text.interval(row), *behind))
    return text.columns(rows, "<>>>>")


def _verdict(choices: pd.DataFrame, order: list[str] | None) -> str:
    """Which choice to make, and which others are too close to rule out."""
    best, *others = text.rows_of(choices)
    then = f", then put back {', '.join(order)} (top first)" if order else ""
    if not others:
        return f"The only choice: {best.choice}{then}."
    if not best.wins:
        return f"No choice won a single game, so try: {best.choice}{then}."
    close = ", ".join(row.choice for row in others if not row.clearly_worse)
    doubt = f"\nToo close to rule out, among this many choices: {close}. A larger -n may tell."
    return f"Best: {best.choice}{then}.{doubt if close else ''}"
