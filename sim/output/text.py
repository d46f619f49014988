"""Numbers, phrases and tables as plain text.

A row is any object with a table's columns as attributes. The interval of its main figure is in
`ci_low` and `ci_high`, and that of a figure `x` beside it is in `x_low` and `x_high`.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import pandas as pd

from sim import parsing
from sim.game.box import SETTINGS
from sim.game.new_cards.card import RULE, SHIPPED, Card, card_options
from sim.game.rules import Rules

UNKNOWN = "–"
DAGGER = "†"
DAGGER_NOTE = f"{DAGGER} This player was made for other rules; one adapted to these may win more."


def rows_of(table: pd.DataFrame) -> list[Any]:
    """Return a table's rows, with the columns as attributes."""
    return list(table.itertuples(index=False))


def ends(row: Any, column: str) -> tuple[Any, Any]:
    """Return the two ends of a figure's interval, for one row or for a whole table."""
    prefix = column if hasattr(row, f"{column}_low") else "ci"
    return getattr(row, f"{prefix}_low"), getattr(row, f"{prefix}_high")


def rounded(rate: float, places: int = 1) -> float:
    """Return a rate in per cent, rounded as it is printed."""
    # A rate that was found by subtraction, or read from a file, must round as the original does.
    return round(round(float(rate), 9) * 100, places)


def rounded_gap(rate: float, difference: float) -> float:
    """Return how many points a rate lies above another, once both are rounded to one decimal."""
    return round(rounded(rate) - rounded(rate - difference), 1)


def rounded_outwards(low: float, high: float) -> tuple[float, float]:
    """Return an interval in per cent to one decimal, wide enough to hold the rounded figure."""
    return math.floor(round(low * 1000, 6)) / 10, math.ceil(round(high * 1000, 6)) / 10


def decimals(low: float, high: float) -> int:
    """Return how many decimals a percentage needs to show the width of an interval."""
    width = max((high - low) * 100, 1e-6)
    return min(max(1, 1 - math.floor(math.log10(width))), 5) if width < 1 else 1


def percent(rate: float, places: int = 1) -> str:
    """Write a rate as in "12.3%", or as a dash if it is unknown."""
    return UNKNOWN if math.isnan(rate) else f"{rounded(rate, places):.{places}f}%"


def rate(row: Any, column: str = "win_rate") -> str:
    """Write a row's rate as a percentage, with as many decimals as its interval calls for."""
    return percent(getattr(row, column), decimals(row.ci_low, row.ci_high))


def interval(row: Any) -> str:
    """Write a row's interval, as in "12.1% to 14.5%"."""
    places = decimals(row.ci_low, row.ci_high)
    return f"{percent(row.ci_low, places)} to {percent(row.ci_high, places)}"


def points(row: Any, column: str = "difference") -> str:
    """Write a difference of rates in percentage points."""
    return f"{getattr(row, column) * 100:+.{decimals(row.ci_low, row.ci_high)}f}"


def points_interval(row: Any) -> str:
    """Write a difference's interval in percentage points, as in "-0.4 to +1.2"."""
    places = decimals(row.ci_low, row.ci_high)
    return f"{row.ci_low * 100:+.{places}f} to {row.ci_high * 100:+.{places}f}"


def margin(table: pd.DataFrame, column: str = "difference") -> str:
    """Say how far the widest of a column's intervals reaches, where not all can be shown."""
    low, high = ends(table, column)
    return f"95% intervals within ±{math.ceil((high - low).max() * 500) / 10:.1f} points"


def dagger(row: Any) -> str:
    """Return a dagger if a row's player was made for other rules, and otherwise nothing."""
    return DAGGER if getattr(row, "tuned_for_other_rules", "") else ""


def counted(count: int, noun: str) -> str:
    """Write a number with its noun, as in "1 game" or "2,000 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sample_sizes(table: pd.DataFrame) -> str:
    """Say how many games lie behind a table's rows, as in "5,000 games" or "625 to 5,000 games"."""
    fewest, most = table.games.min(), counted(table.games.max(), "game")
    return most if fewest == table.games.max() else f"{fewest:,} to {most}"


def cards(names: Iterable[str]) -> str:
    """Join names with commas, or say "nothing"."""
    return ", ".join(names) or "nothing"


def listed(parts: Iterable[str]) -> str:
    """Join one or more phrases, as in "a, b and c"."""
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def capital(sentence: str) -> str:
    """Make the first letter a capital, and leave the rest as it is."""
    return sentence[0].upper() + sentence[1:]


def paragraphs(*parts: str) -> str:
    """Join the parts that are not empty, with a blank line between them."""
    return "\n\n".join(part for part in parts if part)


def columns(rows: Iterable[Sequence[object]], align: str, indent: str = "  ") -> str:
    """Line up rows as a table. `align` holds < or > for each column."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True)
        )
        for row in cells
    )
    return "\n".join(indent + line.rstrip() for line in lines)


def rules_phrase(rules: str) -> str:
    """Return a rule set's label as it reads within a sentence."""
    return "base rules" if rules == "base" else f"rules {rules}"


def rules_in(table: pd.DataFrame) -> Rules:
    """Return the rules of a table's first row."""
    return rules_labelled(table.rules.iloc[0])


@lru_cache(maxsize=256)
def rules_labelled(label: str) -> Rules:
    """Return the rules that a table's `rules` column names."""
    changes = {name: value for name, _, value in (one.partition("=") for one in _settings(label))}
    # A label does not say what a designer's settings are. One rule stands for them all.
    own = {name: changes.pop(name) for name in list(changes) if name not in {*SETTINGS, *SHIPPED}}
    is_on = any(value not in ("0", "false") for value in own.values())
    return Rules([Card(name, RULE, copies=is_on) for name in list(own)[:1]], **changes)


def play_it(facts: Mapping[str, Any], rules: str) -> str:
    """Return the line that says how to run a job's recipe, or nothing if none was written."""
    if not facts["recipe"]:
        return ""
    options = card_options(facts["card_files"])
    options += [word for setting in _settings(rules) for word in ("--set", setting)]
    return f"Play it: {parsing.command('run', parsing.argument(facts['recipe']), *options)}"


def _settings(rules: str) -> list[str]:
    """Split a rule set's label into its changes, each of the form NAME=VALUE."""
    return [part for part in rules.split(", ") if "=" in part]


def borrowing(names: Sequence[str]) -> str:
    """Say who makes the new cards' choices for strategies that have no policy for them."""
    return f"For {listed(names)}, the network of learned makes any choice that a new card asks for."


def tuning_notes(summary: pd.DataFrame) -> str:
    """Say which strategies played under rules that they were not tuned for."""
    elsewhere = summary[summary.tuned_for_other_rules != ""]
    names = elsewhere.groupby("tuned_for_other_rules", sort=False).strategy.unique()
    return "\n".join(
        f"Note: {_who_has(list(its_names))} policies tuned for other rules "
        f"({str(rules).replace('; ', ', and separately ')}); "
        "a player adapted to these may win more."
        for rules, its_names in names.items()
    )


def _who_has(names: list[str], most: int = 3) -> str:
    """Write the first few names with their verb, as in "basic, expert have"."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return f"{', '.join(names[:most])}{rest} {'has' if len(names) == 1 else 'have'}"
