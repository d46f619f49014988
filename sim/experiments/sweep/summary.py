"""What `sweep` shows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.experiments.verdicts import B_BETTER
from sim.game.rules import setting_text
from sim.jobs.tables import Tables, swept_settings
from sim.output import text
from sim.output.text import percent, rows_of

if TYPE_CHECKING:
    from sim.output.charts import Chart


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Each cell's win rate, and the cells nearest to the target if there is one."""
    table, first = tables["sweep"], rows_of(tables["summary"])[0]
    settings = swept_settings(table)
    heading = (
        f"{text.counted(len(table), 'cell')} on the same {text.counted(first.games, 'game')}, "
        f"otherwise {text.rules_phrase(facts['rules'])}, seed {first.seed}"
    )
    rows = [["strategy", *settings, "win rate", "95% interval", "Doors"]]
    for row in rows_of(table):
        values = (setting_text(getattr(row, name)) for name in settings)
        rows.append(
            [row.strategy, *values, text.rate(row), text.interval(row), f"{row.mean_doors:.2f}"]
        )
    return text.paragraphs(
        heading,
        text.columns(rows, "<" + ">" * (len(settings) + 3)),
        _closest(tables["target"], settings) if "target" in tables else "",
        _out_of_reach(table, tables["target"]) if "target" in tables else "",
        _not_retuned(tables["retuned_pairs"]) if "retuned_pairs" in tables else "",
        text.tuning_notes(table),
    )


def _not_retuned(pairs: pd.DataFrame) -> str:
    """A note for each cell that keeps its untuned player."""
    return "\n".join(
        f"Note: under {text.rules_phrase(row.rules)}, tuning made {row.b} weaker "
        f"({text.points(row)} points, {text.points_interval(row)}), so it plays there untuned."
        for row in rows_of(pairs[pairs.verdict == B_BETTER])
    )


def _closest(target: pd.DataFrame, settings: list[str]) -> str:
    """A table of each strategy's cells nearest to the target, with the options for each."""
    rows = []
    for _, its_rows in target.groupby("strategy", sort=False):
        for row in rows_of(its_rows):
            options = " ".join(_option(name, getattr(row, name)) for name in settings)
            verdict = "on target" if row.ci_low <= row.target <= row.ci_high else ""
            off = f"{text.points(row, 'gap')} points"
            rows.append(
                (row.strategy, options, text.rate(row), f"({text.interval(row)})", verdict or off)
            )
    return f"Closest to {percent(target.target.iloc[0])}\n{text.columns(rows, '<<>><')}"


def _option(name: str, value: object) -> str:
    """What to type for a setting's value; or which rule set it is."""
    return f"{'--set ' * (name != 'rules')}{name}={setting_text(value)}"


def _out_of_reach(table: pd.DataFrame, target: pd.DataFrame) -> str:
    """A note for each strategy whose cells all lie on one side of the target."""
    wanted = target.target.iloc[0]
    return "\n".join(
        f"Every cell of {name} is {'below' if rows.ci_high.max() < wanted else 'above'} the "
        "target; widen the range, or add a setting."
        for name, rows in table.groupby("strategy", sort=False)
        if not rows.ci_low.min() <= wanted <= rows.ci_high.max()
    )


def plots(tables: Tables) -> dict[str, Callable[[], "Chart"]]:
    """How to draw the curves and, with several settings, a heat map for each strategy."""
    from sim.experiments.sweep import sweep_plots

    table = tables["sweep"]
    target = tables["target"].target.iloc[0] if "target" in tables else None
    found = sweep_plots.curves(table, target)
    return found | sweep_plots.heat_maps(table) if len(swept_settings(table)) > 1 else found
