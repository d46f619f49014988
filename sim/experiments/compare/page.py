"""This module writes the page of `compare`."""

from collections.abc import Mapping
from typing import Any

from sim.experiments import verdicts
from sim.experiments.compare.summary import heading, reference, verdict
from sim.jobs.tables import Tables
from sim.output import pages, text
from sim.output.pages import Column, Exhibit, Section, TableCell, Verdict

PLOTS = {
    "reasons": (
        "Each difference is split by the situations in which the two choose differently.",
        "reasons",
    ),
    "effects": ("Each policy or value is set against the average of its kind.", "effects"),
    "heatmap": ("Each cell is the win rate of one combination.", "grid"),
    "interactions": (
        "Each cell is what a pairing does beyond the sum of its parts.",
        "interactions",
    ),
}


def page(tables: Tables, manifest: Mapping[str, Any], images: Mapping[str, bytes]) -> str:
    """Return the comparison as HTML, with its images inside it."""
    facts = manifest["facts"]
    ranking = tables["summary"].sort_values("wins", ascending=False, kind="stable")
    role, name = reference(facts)
    pairs = {row.a: row for row in text.rows_of(verdicts.against(tables["pairs"], name))}

    def gap(row: Any) -> TableCell:
        if not (pair := pairs.get(row.strategy)):
            return pages.EMPTY
        is_clear = pair.verdict in (verdicts.A_BETTER, verdicts.B_BETTER)
        return TableCell(text.points(pair), text.points_interval(pair), is_clear)

    def standing(row: Any) -> str:
        return (
            verdict(pairs[row.strategy], facts["margin"])
            if row.strategy in pairs
            else f"the {role}"
        )

    columns: dict[str, Column] = {
        "Contender": pages.label("strategy"),
        "Win rate": pages.rate(),
        f"Points from the {role}": gap,
        "Verdict": pages.label(standing),
    }
    about = (
        f"Each contender is set against {name}, game by game. A verdict allows for the number of "
        "pairs, while each interval stands alone."
    )
    sentence = Verdict(f"{facts['best']} wins most often")
    shown = [Exhibit("forest", sentence, about, ranking, columns, data=("summary", "pairs"))]
    sections = [Section("Which is better?", shown)]
    if further := pages.further_plots(images, shown, PLOTS):
        sections.append(Section("Where does the difference come from?", further))
    return pages.render(
        "Onirim strategies compared", heading(tables, facts), manifest, sections, images
    )
