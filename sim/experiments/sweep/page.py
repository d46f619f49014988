"""This module writes the page of `sweep`."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim.experiments.sweep import aims, summary
from sim.game.rules import setting_text
from sim.jobs.tables import Tables, swept_settings
from sim.output import pages, text
from sim.output.pages import Column, Exhibit, Section, TableCell, Verdict

PLOTS = {
    "curves": ("Every mark is one cell, with its interval.", "sweep"),
    "heatmap": ("Each square is the win rate of one cell.", "sweep"),
}
MOST_ROWS_UNFOLDED = 20


def page(tables: Tables, manifest: Mapping[str, Any], images: Mapping[str, bytes]) -> str:
    """Return the sweep as HTML, with its images inside it."""
    facts, sections = manifest["facts"], []
    if "aims" in tables:
        sections.append(Section("Which rules meet the aims?", [_finalists(tables["aims"], facts)]))
    if "target" in tables:
        nearest = Verdict(f"These cells come closest to {text.percent(tables['target'].target[0])}")
        beyond = summary.out_of_reach(tables["sweep"], tables["target"])
        about = f"Each strategy has its own, the nearest first. {beyond}".strip()
        sections.append(
            Section("Which rules hit the target?", [_cells(tables, "target", nearest, about)])
        )
    every = _cells(
        tables,
        "sweep",
        Verdict("The win rate in every cell"),
        "A cell is one strategy under one rule set.",
    )
    plotted = [] if "aims" in tables else pages.further_plots(images, [], PLOTS)
    sections.append(Section("How does the win rate move with the rules?", [*plotted, every]))
    return pages.render(
        "Onirim rules compared", summary.heading(tables, facts), manifest, sections, images
    )


def _cells(tables: Tables, name: str, verdict: Verdict, about: str) -> Exhibit:
    rows = tables[name]

    def column(setting: str) -> Column:
        place = list(rows).index(setting)
        return pages.label(lambda row: setting_text(row[place]))

    columns = {"Strategy": pages.label("strategy")}
    columns |= {setting: column(setting) for setting in swept_settings(tables["sweep"])}
    columns |= {"Win rate": pages.rate(), "Turns": pages.label(lambda row: f"{row.mean_turns:.1f}")}
    return Exhibit(
        name, verdict, about, rows, columns, is_table_folded=len(rows) > MOST_ROWS_UNFOLDED
    )


def _finalists(table: pd.DataFrame, facts: Mapping[str, Any]) -> Exhibit:
    """Show each finalist's figure for each aim."""
    by_rank = {rank: text.rows_of(rows) for rank, rows in table.groupby("rank")}

    def column(place: int) -> Column:
        def cell(first: Any) -> TableCell:
            row = by_rank[first.rank][place]
            show = (
                pages.rate("value") if row.figure == aims.WIN_RATE else pages.mean("value", ".1f")
            )
            return show(row)._replace(is_clear=row.is_met)

        return cell

    def name(row: Any) -> str:
        return f"{row.rank}. {summary.changes(facts['finalists'][row.rank - 1])}"

    columns = {"Rules": pages.label(name)}
    columns |= {
        f"{aims.subject(row)}: {aims.wanted(row)}": column(n) for n, row in enumerate(by_rank[1])
    }
    verdict = Verdict(summary.outcome(table, facts))
    order = "The one that misses by the least in all comes first."
    if facts["matches"]:
        order = "Each match is a rule file in the result folder, and the best is match-1.toml."
    # The plot stands in for the verdict's heading, so the text has to say it.
    about = (
        f"{verdict.sentence}. Every candidate played a few games, and only the nearest played "
        f"again, on fresh games. A bold figure meets its aim. {order} {summary.caveats(facts)}"
    )
    rows = table.drop_duplicates("rank")
    return Exhibit(
        "aims", verdict, about, rows, columns, is_table_folded=len(rows) > MOST_ROWS_UNFOLDED
    )
