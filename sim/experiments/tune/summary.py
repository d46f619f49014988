"""What `tune` shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sim.experiments import verdicts
from sim.jobs.tables import Tables
from sim.output import text
from sim.output.text import rows_of

if TYPE_CHECKING:
    from sim.output.charts import Chart

PARAMETERS_SHOWN = 12
VERDICTS = {
    verdicts.A_BETTER: "a real gain",
    verdicts.B_BETTER: "a loss",
    verdicts.EQUAL: "no gain to speak of",
    verdicts.TOO_CLOSE: "too close to call",
}


def gain(pair: Any) -> str:
    """A new player's difference from its start, and the verdict."""
    return f"{text.points(pair)} points ({text.points_interval(pair)}): {VERDICTS[pair.verdict]}"


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """The winner against its start, the new values, and how to play it."""
    rows, pair = rows_of(tables["summary"]), rows_of(tables["pairs"])[0]
    heading = (
        f"{text.counted(len(tables['search']), 'generation')}, {text.rules_phrase(rows[0].rules)}. "
        f"Measured again on {text.counted(rows[0].games, 'unseen game')}, seed {rows[0].seed}:"
    )
    figures = [(row.strategy, text.rate(row), f"({text.interval(row)})") for row in rows]
    changes = [(r.name, f"{r.before:g}", f"{r.after:g}") for r in rows_of(tables["parameters"])]
    if facts.get("kept_start"):
        outcome = (
            f"Tuning made it weaker, so the result is {pair.b}, unchanged. "
            "More games for each candidate may help."
        )
    elif len(changes) <= PARAMETERS_SHOWN:
        outcome = text.columns([("Parameter", "before", "after"), *changes], "<>>")
    else:
        outcome = "The new values are in parameters.csv."
    return text.paragraphs(
        f"{heading}\n{text.columns(figures, '<>>')}\n  {gain(pair)}",
        outcome,
        text.play_it(facts["recipe"], rows[0].rules),
    )


def plots(tables: Tables) -> dict[str, Callable[[], "Chart"]]:
    """How to draw the course of the search."""
    from sim.experiments import learning_plots

    return {"search": lambda: learning_plots.search(tables["search"], tables["pairs"])}
