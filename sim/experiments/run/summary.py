"""What `run` shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.jobs.tables import Tables
from sim.output import text
from sim.output.text import percent, rows_of

if TYPE_CHECKING:
    from sim.output.charts import Chart

DOOR_COLUMNS = 9  # on one line


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """The win rate, the Doors reached, the causes of loss and the penalties paid."""
    row = rows_of(tables["summary"])[0]
    heading = (
        f"{row.strategy}, {text.rules_phrase(row.rules)}, "
        f"{text.counted(row.games, 'game')}, seed {row.seed}"
    )
    # An expansion may cancel a Nightmare, or charge a penalty without one.
    paid = "Penalties" if text.rules_in(tables["summary"]).is_expanded else "Nightmares"
    figures = [
        ("Win rate", f"{text.rate(row)}  (95% interval {text.interval(row)})"),
        ("Doors", f"{row.mean_doors:.2f} a game"),
        ("Turns", f"{row.mean_turns:.1f} a game"),
        (paid, f"{row.mean_nightmares:.2f} a game"),
    ]
    replay = facts.get("replay")
    return text.paragraphs(
        f"{heading}\n{text.columns(figures, '<<')}",
        _doors(tables["doors"]),
        _losses(tables["losses"]),
        _penalties(tables["nightmares"]),
        text.tuning_notes(tables["summary"]),
        f"Replay a lost game: {replay}" if replay else "",
    )


def _doors(doors: pd.DataFrame) -> str:
    """The share of games that ended with each number of Doors, laid out across the page."""
    blocks = []
    for first in range(0, len(doors), DOOR_COLUMNS):
        part = doors.iloc[first : first + DOOR_COLUMNS]
        rows = [["Doors reached", *part.doors], ["Games", *map(percent, part.share)]]
        blocks.append(text.columns(rows, "<" + ">" * len(part)))
    return "\n".join(blocks)


def _losses(losses: pd.DataFrame) -> str:
    """A table of why games were lost; empty if none was."""
    rows = [
        (row.cause, f"{row.games:,}", percent(row.share)) for row in rows_of(losses) if row.games
    ]
    return text.columns([("Why games were lost", "games", "of all"), *rows], "<>>") if rows else ""


def _penalties(nightmares: pd.DataFrame) -> str:
    """A table of how often each penalty was paid, and what it took each time."""
    rows = [("Penalty", "share", "a game", "cards lost each time", "Doors lost each time")]
    for row in rows_of(nightmares):
        cards, doors = (
            f"{lost / row.paid:.2f}" if row.paid else "-"
            for lost in (row.cards_lost, row.doors_lost)
        )
        rows.append((row.penalty, percent(row.share), f"{row.per_game:.2f}", cards, doors))
    return text.columns(rows, "<>>>>")


def plots(tables: Tables) -> dict[str, Callable[[], "Chart"]]:
    """How to draw the Doors reached, the win rate so far and the penalties."""
    from sim.experiments.run import game_plots  # matplotlib is slow to import

    return {
        "doors": lambda: game_plots.doors(tables["doors"]),
        "convergence": lambda: game_plots.convergence(tables["convergence"]),
        "nightmares": lambda: game_plots.penalties(tables["nightmares"]),
    }
