"""The page of `sweep`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sim.experiments.sweep import tables as shown
from sim.jobs.tables import Tables
from sim.output import pages
from sim.output.pages import Section

PLOTS = {
    "curves": ("Every mark is one cell, with its interval.", "sweep"),
    "heatmap": ("Each square is the win rate of one cell.", "sweep"),
}


def page(tables: Tables, manifest: Mapping[str, Any], images: Mapping[str, bytes]) -> str:
    """Return the sweep as HTML, with its images inside it."""
    facts, sections = manifest["facts"], []
    if "aims" in tables:
        found = shown.finalists(tables["aims"], facts)
        # The plot stands in for the verdict's heading, so the text has to say it.
        about = (
            f"{found.verdict.sentence}. Every candidate played a few games, and only the nearest "
            f"played again, on fresh games. A bold figure meets its aim. {found.about}"
        )
        if facts["matches"]:
            about += " Each is a rule file in the result folder, and the best is match-1.toml."
        sections.append(Section("Which rules meet the aims?", [replace(found, about=about)]))
    if "target" in tables:
        sections.append(Section("Which rules hit the target?", [shown.closest(tables)]))
    plotted = [] if "aims" in tables else pages.further_plots(images, [], PLOTS)
    every = [*plotted, shown.cells(tables)]
    sections.append(Section("How does the win rate move with the rules?", every))
    subtitle = shown.heading(tables, facts)
    return pages.render("Onirim rules compared", subtitle, manifest, sections, images)
