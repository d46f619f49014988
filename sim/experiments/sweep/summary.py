"""This module writes the text that `sweep` shows in the terminal."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim.experiments.sweep import aims
from sim.experiments.verdicts import B_BETTER
from sim.game.rules import setting_text
from sim.jobs.tables import Tables, swept_settings
from sim.output import text
from sim.output.text import percent, rows_of

MOST_SHOWN, NEAREST_SHOWN = 10, 3


def heading(tables: Tables, facts: Mapping[str, Any]) -> str:
    """Return the line that says how many cells or candidates played which games."""
    first = rows_of(tables["summary"])[0]
    games = text.counted(first.games, "game")
    played = f"{text.counted(len(tables['sweep']), 'cell')} on the same {games}"
    if "aims" in tables:
        tried, last = text.counted(facts["candidates"], "candidate"), len(facts["finalists"])
        played = f"{tried}, of which the nearest {last} played {games} afresh"
    return f"{played}, otherwise {text.rules_phrase(facts['rules'])}, seed {first.seed}"


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Return the text on each cell's win rate, and on the cells nearest to any target."""
    table = tables["sweep"]
    settings = swept_settings(table)
    if "aims" in tables:
        found = _matches(tables["aims"], facts)
        return text.paragraphs(heading(tables, facts), found, text.tuning_notes(table))
    rows = [["strategy", *settings, "win rate", "95% interval", "Doors"]]
    for row in rows_of(table):
        values = (setting_text(getattr(row, name)) for name in settings)
        rows.append(
            [row.strategy, *values, text.rate(row), text.interval(row), f"{row.mean_doors:.2f}"]
        )
    return text.paragraphs(
        heading(tables, facts),
        text.columns(rows, "<" + ">" * (len(settings) + 3)),
        _closest(tables["target"], settings) if "target" in tables else "",
        out_of_reach(table, tables["target"]) if "target" in tables else "",
        _not_retuned(tables["retuned_pairs"]) if "retuned_pairs" in tables else "",
        text.tuning_notes(table),
    )


def _not_retuned(pairs: pd.DataFrame) -> str:
    """Return a note for each cell that keeps its untuned player."""
    return "\n".join(
        f"Note: under {text.rules_phrase(row.rules)}, tuning made {row.b} weaker "
        f"({text.points(row)} points, {text.points_interval(row)}), so it plays there untuned."
        for row in rows_of(pairs[pairs.verdict == B_BETTER])
    )


def _closest(target: pd.DataFrame, settings: list[str]) -> str:
    """Return a table of each strategy's cells nearest to the target, with their options."""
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
    """Return the option that gives a setting its value, or else the name of the rule set."""
    return f"{'--set ' * (name != 'rules')}{name}={setting_text(value)}"


def out_of_reach(table: pd.DataFrame, target: pd.DataFrame) -> str:
    """Return a note for each strategy whose cells all lie on one side of the target."""
    wanted = target.target.iloc[0]
    return "\n".join(
        f"Every cell of {name} is {'below' if rows.ci_high.max() < wanted else 'above'} the "
        "target; widen the range, or add a setting."
        for name, rows in table.groupby("strategy", sort=False)
        if not rows.ci_low.min() <= wanted <= rows.ci_high.max()
    )


def changes(settings: Mapping[str, Any]) -> str:
    """Write a candidate's swept settings."""
    return " ".join(f"{name}={setting_text(value)}" for name, value in settings.items())


def outcome(table: pd.DataFrame, facts: Mapping[str, Any]) -> str:
    """Say how many candidates meet every aim; or which came closest, and on which it failed."""
    if count := len(facts["matches"]):
        return f"{text.counted(count, 'rule set')} {'meets' if count == 1 else 'meet'} every aim"
    failures = (
        f"{aims.subject(row)} is {aims.missed(row)}, not {aims.wanted(row)}"
        for row in rows_of(table[(table["rank"] == 1) & ~table.is_met])
    )
    closest = changes(facts["finalists"][0])
    return f"No rule set meets every aim. The closest is {closest}, where {text.listed(failures)}"


def caveats(facts: Mapping[str, Any]) -> str:
    """Say which candidates were never measured to the end."""
    impossible = f"{facts['impossible']:,} more made no playable game." * bool(facts["impossible"])
    crowded = "Others may match too; narrow the aims or the grid to see them." * facts["is_crowded"]
    return " ".join(filter(None, [impossible and f"Besides those, {impossible}", crowded]))


def _matches(table: pd.DataFrame, facts: Mapping[str, Any]) -> str:
    """Return the matches with their figures, the best first; or else the nearest misses."""
    first = rows_of(table[table["rank"] == 1])
    rows = [("", "", *map(aims.subject, first), ""), ("", "Aim", *map(aims.wanted, first), "")]
    files = [match["rules"] or "" for match in facts["matches"]][:MOST_SHOWN]
    shown = zip(facts["finalists"], files or [""] * NEAREST_SHOWN, strict=False)
    for rank, (settings, file) in enumerate(shown, 1):
        figures = (
            " ±".join(
                aims.shown(row.figure, one) for one in (row.value, (row.ci_high - row.ci_low) / 2)
            )
            for row in rows_of(table[table["rank"] == rank])
        )
        rows.append((str(rank), changes(settings), *figures, file))
    listed = text.columns(rows, "><" + ">" * len(first) + "<")
    more = "The rest are in aims.csv." * (len(facts["matches"]) > MOST_SHOWN)
    return text.paragraphs(f"{outcome(table, facts)}.", listed, f"{more} {caveats(facts)}".strip())
