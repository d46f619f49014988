"""What `compare` shows of where its contenders depart from the baseline."""

import textwrap
from typing import Any

import pandas as pd

from sim.jobs.tables import Tables
from sim.output import text
from sim.output.text import rows_of

WIDTH = 96


def explanation(tables: Tables) -> str:
    """For each contender: its difference by slot, and the largest reasons with their examples."""
    if tables["reasons"].empty:
        return "There is nothing to explain: the contenders made the same choices throughout."
    examples = rows_of(tables["examples"]) if "examples" in tables else []
    by_situation = {(row.a, row.slot, row.situation): row for row in examples}
    blocks = []
    for name, rows in tables["reasons"].groupby("a", sort=False):
        slots = rows.groupby("slot").difference.sum().sort_values(key=abs, ascending=False)
        sums = ", ".join(f"{slot} {100 * total:+.1f}" for slot, total in slots.items())
        total = f"{100 * rows.difference.sum():+.1f} points"
        lines = [
            _filled(f"Why {name} is {total} from {rows.b.iloc[0]}. By slot: {sums}.", "", "  ")
        ]
        shown = [row for row in rows_of(rows) if (name, row.slot, row.situation) in by_situation]
        for rank, row in enumerate(shown, 1):
            lines += _reason(rank, row, by_situation[name, row.slot, row.situation])
        if not rows.is_clear.any():
            lines.append("  No single situation is clear in these games; a larger -n may tell.")
        blocks.append("\n".join(lines))
    return text.paragraphs(*blocks, "Every part is in reasons.csv. They add up to the whole.")


def _filled(line: str, first: str, rest: str) -> str:
    return textwrap.fill(
        line, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _reason(rank: int, row: Any, example: Any) -> list[str]:
    """The situation, its figures, an example, and the command that shows it."""
    doubt = "" if example.is_confirmed else ", which does not confirm it"
    lines = (
        f"Example: {example.position}. It chooses '{example.a_choice}', and the other "
        f"'{example.b_choice}': {text.points(example)} points ({text.points_interval(example)}) "
        f"in {example.games:,} roll-outs{doubt}."
    )
    figures = f"{row.per_game:.2g} times a game, {text.points(row)} points"
    claim = (
        f"{row.situation[0].upper()}{row.situation[1:]}: {figures} ({text.points_interval(row)})"
    )
    return [
        "",
        _filled(claim, f"  {rank}. ", " " * 5),
        _filled(lines, " " * 5, " " * 5),
        f"       {example.command}",
    ]


def uses(table: pd.DataFrame) -> str:
    """A table of how often each contender's policy is used and departs, noting any rare slot."""
    rows = [("Slot", "contender", "uses a game", "departs in", "points a use", "95% interval")]
    for row in rows_of(table[table.uses_per_game > 0]):
        each = row._replace(
            difference=row.per_use, ci_low=row.per_use_low, ci_high=row.per_use_high
        )
        share = text.percent(row.departures_per_game / row.uses_per_game, 0)
        figures = text.points(each), text.points_interval(each)
        rows.append((row.slot, row.a, f"{row.uses_per_game:.2f}", share, *figures))
    rare = table.groupby("slot", sort=False).filter(lambda its: its.is_rare.all())
    notes = (
        _filled(
            f"Note: the {slot} slot is used only {its.uses_per_game.mean():.2f} times a game, "
            "too rarely for the win rate to judge its policies. Read the points a use, or vary "
            "it in a strategy that uses it more.",
            "  ",
            "  ",
        )
        for slot, its in rare.groupby("slot", sort=False)
    )
    heading = f"  Each policy against that of {table.b.iloc[0]}"
    return "\n".join([heading, text.columns(rows, "<<>>>>"), *notes])
