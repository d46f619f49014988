"""The page of `compare`."""

from collections.abc import Mapping
from typing import Any

from sim.experiments.compare import tables as shown
from sim.jobs.tables import Tables
from sim.output import pages
from sim.output.pages import Section

PLOTS = {
    "reasons": (
        "Each difference is split by the situations in which the two choose differently.",
        "reasons",
    ),
    "heatmap": ("Each cell is the win rate of one combination.", "grid"),
    "interactions": ("These are further pairs of factors.", "interactions"),
}


def page(tables: Tables, manifest: Mapping[str, Any], images: Mapping[str, bytes]) -> str:
    """Return the comparison as HTML, with its images inside it."""
    facts = manifest["facts"]
    first = [shown.effects(tables["effects"])] if "effects" in tables else []
    first.append(shown.ranking(tables, facts))
    makers = {"interactions": shown.interactions, "uses": shown.uses}
    further = [make(tables[name]) for name, make in makers.items() if len(tables.get(name, ()))]
    further = pages.further_plots(images, first + further, PLOTS) + further
    sections = [Section("Which is better?", first)]
    if further:
        sections.append(Section("Where does the difference come from?", further))
    subtitle = shown.heading(tables, facts)
    return pages.render("Onirim strategies compared", subtitle, manifest, sections, images)
