"""What `train` shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sim.analysis.tables import Tables
from sim.presentation import text

if TYPE_CHECKING:
    from sim.presentation.charts import Chart


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    row = text.rows_of(tables["summary"])[0]
    return text.paragraphs(
        f"Trained on {text.counted(facts['games'], 'game')}, {text.rules_phrase(row.rules)}, "
        f"seed {row.seed}.\nOn {text.counted(row.games, 'unseen game')} it wins {text.rate(row)} "
        f"(95% interval {text.interval(row)}).",
        text.play_it(facts["recipe"], row.rules),
    )


def plots(tables: Tables) -> dict[str, Callable[[], "Chart"]]:
    from sim.presentation import learning_plots

    return {
        "learning": lambda: learning_plots.learning(tables["learning"], tables["summary"]),
        "calibration": lambda: learning_plots.calibration(tables["calibration"]),
    }
