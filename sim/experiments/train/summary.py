"""What `train` shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sim.experiments.tune import summary as tune
from sim.jobs.tables import Tables
from sim.output import text

if TYPE_CHECKING:
    from sim.output.charts import Chart


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """What training gained, how the result does on unseen games, and how to play it."""
    row = text.rows_of(tables["summary"])[0]
    games, rules = text.counted(facts["games"], "game"), text.rules_phrase(row.rules)
    played = f"the {facts['mix']} mix (tested on {rules})" if facts.get("mix") else rules
    lines = [f"Trained on {games}, {played}, seed {row.seed}."]
    if "pairs" in tables:  # a stored result may lack it
        lines.append(f"Against its start, {tune.gain(text.rows_of(tables['pairs'])[0])}.")
    if facts.get("kept_start"):
        lines.append(
            "Training made it weaker, so the result is the starting network, unchanged. "
            "More games may help."
        )
    lines.append(
        f"On {text.counted(row.games, 'unseen game')} it wins {text.rate(row)} "
        f"(95% interval {text.interval(row)})."
    )
    return text.paragraphs(
        "\n".join(lines),
        text.play_it(facts["recipe"], row.rules),
    )


def plots(tables: Tables) -> dict[str, Callable[[], "Chart"]]:
    """How to draw the learning curve and the calibration."""
    from sim.experiments import learning_plots

    return {
        "learning": lambda: learning_plots.learning(tables),
        "calibration": lambda: learning_plots.calibration(tables["calibration"]),
    }
