"""Numbers and tables as plain text."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from sim import parsing
from sim.game.rules import Rules
from sim.runner.commands import rule_options


def rows_of(table: pd.DataFrame) -> list[Any]:
    """A table's rows, with the columns as attributes."""
    return list(table.itertuples(index=False))


def decimals(low: float, high: float) -> int:
    """Enough decimals of a percentage to show the width of an interval."""
    width = max((high - low) * 100, 1e-6)
    return min(max(1, 1 - math.floor(math.log10(width))), 5) if width < 1 else 1


def percent(rate: float, places: int = 1) -> str:
    """A rate as in "12.3%", or a dash if it is unknown."""
    return "–" if math.isnan(rate) else f"{rate * 100:.{places}f}%"


def rate(row: Any, column: str = "win_rate") -> str:
    """A row's rate as a percentage, with as many decimals as its interval calls for."""
    return percent(getattr(row, column), decimals(row.ci_low, row.ci_high))


def interval(row: Any) -> str:
    """A row's interval, as in "12.1% to 14.5%"."""
    places = decimals(row.ci_low, row.ci_high)
    return f"{percent(row.ci_low, places)} to {percent(row.ci_high, places)}"


def points(row: Any, column: str = "difference") -> str:
    """A difference of rates, in percentage points."""
    return f"{getattr(row, column) * 100:+.{decimals(row.ci_low, row.ci_high)}f}"


def points_interval(row: Any) -> str:
    """A difference's interval in percentage points, as in "-0.4 to +1.2"."""
    places = decimals(row.ci_low, row.ci_high)
    return f"{row.ci_low * 100:+.{places}f} to {row.ci_high * 100:+.{places}f}"


def counted(count: int, noun: str) -> str:
    """A number with its noun, as in "1 game" or "2,000 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def cards(names: Iterable[str]) -> str:
    """Names with commas between them, or "nothing"."""
    return ", ".join(names) or "nothing"


def play_it(recipe: str | None, rules: str) -> str:
    """The line that says how to run a recipe; empty if none was written."""
    if not recipe:
        return ""
    options = rule_options(_read_rules(rules))
    return f"Play it: {parsing.command('run', parsing.argument(recipe), *options)}"


def rules_phrase(rules: str) -> str:
    """A rule set's label, as it reads within a sentence."""
    return "base rules" if rules == "base" else f"rules {rules}"


def rules_in(table: pd.DataFrame) -> Rules:
    """Those of a table's first row."""
    return _read_rules(table.rules.iloc[0])


def _read_rules(rules: str) -> Rules:
    """The rule set that a table's label stands for."""
    changes = (change.partition("=") for change in rules.split(", "))
    return Rules(**{name: value for name, equals, value in changes if equals})


def columns(rows: Iterable[Sequence[object]], align: str, indent: str = "  ") -> str:
    """Line up rows. `align` holds < or > for each column."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True)
        )
        for row in cells
    )
    return "\n".join(indent + line.rstrip() for line in lines)


def tuning_notes(summary: pd.DataFrame) -> str:
    """Say which strategies played under rules that they were not tuned for."""
    elsewhere = summary[summary.tuned_for_other_rules != ""]
    names = elsewhere.groupby("tuned_for_other_rules", sort=False).strategy.unique()
    return "\n".join(
        f"Note: {_listed(list(its_names))} policies tuned for other rules "
        f"({str(rules).replace('; ', ', and separately ')}); "
        "a player adapted to these may win more."
        for rules, its_names in names.items()
    )


def _listed(names: list[str], most: int = 3) -> str:
    """The first few names with their verb, as in "basic, expert have"."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return f"{', '.join(names[:most])}{rest} {'has' if len(names) == 1 else 'have'}"


def paragraphs(*parts: str) -> str:
    """The parts that are not empty, with a blank line between them."""
    return "\n\n".join(part for part in parts if part)
