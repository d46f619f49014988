"""The variant beside the base game."""

import math
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sim.balance.sections import claims, drawing, levels
from sim.balance.sections import section as s
from sim.balance.sections.section import Exhibit, Section, TableCell, Verdict
from sim.jobs.tables import Tables
from sim.output import charts
from sim.output.text import rows_of, rules_in


def section(tables: Tables) -> Section | None:
    """Each strategy under both rule sets, if the report is of a variant."""
    if "variant" not in tables:
        return None
    rows = tables["variant"].sort_values("base_win_rate", kind="stable").iloc[::-1]
    group = levels.of_levels(rows)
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
        f"{' but that on the expansions' * ('difficulty' in tables)} is about the variant. "
        + "The beginner has no plan for an expansion's own choices. " * rules_in(rows).is_expanded
        + levels.sample_sizes(rows)
    )
    exhibits = [Exhibit("variant", _direction(group), about, rows, columns, draw)]
    if "variant_skill" in tables:
        exhibits.append(_skill(tables["variant_skill"], group[0], group[-1]))
    return Section("The variant and the base game", exhibits)


def _direction(group: list[Any]) -> Verdict:
    """Whether the variant is easier or harder, and for whom."""
    if verdict := claims.effect("The variant", group, ("is easier", "is harder")):
        return verdict
    if math.isinf(claims.most_points(group)):
        return Verdict("These games are too few to set the variant against the base game")
    return claims.bound("The variant is not clearly easier or harder: it", group)


def _skill(rows: pd.DataFrame, beginner: Any, best: Any) -> Exhibit:
    """Whether skill matters more or less than in the base game."""
    (row,) = rows_of(rows)
    lead, base_lead = (
        s.shown(getattr(best, column)) - s.shown(getattr(beginner, column))
        for column in ("win_rate", "base_win_rate")
    )
    verdict = Verdict("Skill does not clearly matter more or less than in the base game")
    if row.is_clear:
        way = "more" if row.difference > 0 else "less"
        verdict = Verdict(
            f"Skill is worth {abs(lead - base_lead):.1f} points{s.mark(row)} {way} than in the "
            "base game",
            s.evidence(row),
        )
    about = (
        f"{s.capital(levels.who(best))} is {lead:z.1f} points ahead of {levels.who(beginner)} in "
        f"the variant, and {base_lead:z.1f} points ahead in the base game."
    )
    return Exhibit("variant_skill", verdict, about, rows)
