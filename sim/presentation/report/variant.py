"""The variant beside the base game."""

import math
from typing import Any

from matplotlib.axes import Axes

from sim.analysis.studies.effects import FEWEST_GAMES
from sim.analysis.studies.levels import levels_under
from sim.analysis.tables import Tables
from sim.presentation import charts
from sim.presentation.report import drawing, levels
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, TableCell, Verdict
from sim.presentation.text import rows_of, rules_in


def section(tables: Tables) -> Section | None:
    """Each strategy under both rule sets, if the report is of a variant."""
    if "variant" not in tables:
        return None
    rows = tables["variant"].sort_values("base_win_rate", kind="stable").iloc[::-1]
    by_name = {row.strategy: row for row in rows_of(rows)}
    group = [by_name[name] for name in levels_under(rules_in(rows)) if name in by_name]
    sentence = _direction(group)
    if "variant_skill" in tables:
        sentence += f". {_skill(rows_of(tables['variant_skill'])[0])}"
    evidence = s.margin(group) if group[0].games >= FEWEST_GAMES else ""
    sides = {"Base game": "base_win_rate", "Variant": "win_rate"}
    names = [levels.title(row.strategy) + s.mark(row) for row in rows_of(rows)]

    def draw(title: str) -> Axes:
        axes = drawing.paired_bars(title, drawing.WIN_RATE, names, rows, sides)
        charts.as_percent(axes.xaxis)
        return axes

    columns = {"Player": lambda row: TableCell(levels.title(row.strategy))}
    columns |= {name: s.rate(column) for name, column in sides.items()} | {"Points": s.points}
    about = (
        "Each player meets both rule sets on the same seeds. Every other section"
        f"{' but that on the expansions' * ('difficulty' in tables)} is about the variant."
    )
    verdict = Verdict(sentence, evidence, math.inf)
    return Section(
        "The variant and the base game", [Exhibit("variant", verdict, about, rows, columns, draw)]
    )


def _direction(group: list[Any]) -> str:
    """Whether the variant is easier or harder, and for whom."""
    by_way: dict[str, list[str]] = {}
    for row in group:
        way = "easier" if row.difference > 0 else "harder"
        way = way if row.is_clear else "not clearly different"
        rates = f"{s.share(row, 'base_win_rate')} to {s.share(row)}"
        by_way.setdefault(way, []).append(f"{levels.who(row)} (from {rates} won)")
    ways = (f"{way} for {s.listed(players)}" for way, players in by_way.items())
    return f"Against the base game, the variant is {', and '.join(ways)}"


def _skill(row: Any) -> str:
    """Whether skill matters more or less."""
    way = "matters more" if row.difference > 0 else "matters less"
    way = way if row.is_clear else "does not clearly matter more or less"
    return (
        f"Skill {way}: near-best play is "
        f"{s.amount(row, 'gap')} points ahead of a beginner, against {s.amount(row, 'base_gap')}"
    )
