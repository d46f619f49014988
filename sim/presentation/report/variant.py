"""The variant beside the base game."""

from matplotlib.axes import Axes

from sim.analysis.tables import Tables
from sim.presentation import charts
from sim.presentation.report import drawing
from sim.presentation.report import section as s
from sim.presentation.report.section import Exhibit, Section, Verdict
from sim.presentation.text import percent


def section(tables: Tables) -> Section | None:
    """Each strategy under both rule sets, if the report is of a variant."""
    if "variant" not in tables:
        return None
    rows = tables["variant"].sort_values("base_win_rate", kind="stable").iloc[::-1]
    verdict = Verdict("No strategy finds the variant clearly easier or harder than the base game")
    if clear := s.clear(rows):
        row = next((one for one in clear if one.strategy == s.subject(tables)), clear[0])
        verdict = Verdict(
            f"{row.strategy} wins {percent(row.win_rate)}, against {percent(row.base_win_rate)} "
            f"in the base game: the variant is {s.size(row)} "
            f"{'easier' if row.difference > 0 else 'harder'}",
            s.evidence(row),
        )
    sides = {"Base game": "base_win_rate", "Variant": "win_rate"}

    def draw(title: str) -> Axes:
        axes = drawing.paired_bars(title, drawing.WIN_RATE, list(rows.strategy), rows, sides)
        charts.as_percent(axes.xaxis)
        return axes

    rates = {name: s.rate(column) for name, column in sides.items()}
    exhibit = Exhibit(
        "variant",
        verdict,
        "Each strategy plays both rule sets on the same seeds. "
        f"Every other section{' but the difficulty ladder' * ('difficulty' in tables)} is about "
        "the variant.",
        rows,
        {"Strategy": s.label("strategy"), **rates, "Points": s.points},
        draw,
    )
    return Section("The variant and the base game", [exhibit])
