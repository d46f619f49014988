"""The tables of `sweep`, as the terminal and the page both show them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim.experiments.sweep import aims
from sim.game.rules import setting_text
from sim.jobs.tables import Tables, swept_settings
from sim.output import exhibits, text
from sim.output.exhibits import Column, Exhibit, TableCell, Verdict, label, precise_rate
from sim.output.text import rows_of

MOST_ROWS_UNFOLDED = 20


def heading(tables: Tables, facts: Mapping[str, Any]) -> str:
    """Return the line that says how many cells or candidates played which games."""
    first = rows_of(tables["summary"])[0]
    games = text.counted(first.games, "game")
    played = f"{text.counted(len(tables['sweep']), 'cell')} on the same {games}"
    if "aims" in tables:
        tried, last = text.counted(facts["candidates"], "candidate"), len(facts["finalists"])
        played = f"{tried}, of which the nearest {last} played {games} afresh"
    return f"{played}, otherwise {text.rules_phrase(facts['rules'])}, seed {first.seed}"


def cells(tables: Tables) -> Exhibit:
    """Show every cell."""
    columns = _cell_columns(tables, "sweep") | {
        "Doors": label(lambda row: f"{row.mean_doors:.2f}"),
        "Turns": label(lambda row: f"{row.mean_turns:.1f}"),
    }
    rows, about = tables["sweep"], "A cell is one strategy under one rule set."
    verdict, is_long = Verdict("The win rate in every cell"), len(rows) > MOST_ROWS_UNFOLDED
    return Exhibit("sweep", verdict, about, rows, columns, is_table_folded=is_long)


def closest(tables: Tables) -> Exhibit:
    """Show each strategy's cells nearest to the target, and say if all lie on one side of it."""
    wanted = tables["target"].target.iloc[0]

    def gap(row: Any) -> str:
        is_near = row.ci_low <= wanted <= row.ci_high
        return "on target" if is_near else f"{text.points(row, 'gap')} points"

    rows = pd.concat(its for _, its in tables["target"].groupby("strategy", sort=False))
    about = " ".join(
        f"Every cell of {name} is {'below' if its.ci_high.max() < wanted else 'above'} the "
        "target; widen the range, or add a setting."
        for name, its in tables["sweep"].groupby("strategy", sort=False)
        if not its.ci_low.min() <= wanted <= its.ci_high.max()
    )
    columns = _cell_columns(tables, "target") | {"Off by": label(gap)}
    return Exhibit("target", Verdict(f"Closest to {text.percent(wanted)}"), about, rows, columns)


def _cell_columns(tables: Tables, name: str) -> dict[str, Column]:
    def column(setting: str) -> Column:
        place = list(tables[name]).index(setting)
        return label(lambda row: setting_text(row[place]))

    settings = {setting: column(setting) for setting in swept_settings(tables["sweep"])}
    return {"Strategy": label("strategy"), **settings, "Win rate": precise_rate}


def finalists(table: pd.DataFrame, facts: Mapping[str, Any]) -> Exhibit:
    """Show each finalist's figure for each aim, the best first."""
    by_rank = {rank: rows_of(rows) for rank, rows in table.groupby("rank")}

    def column(place: int) -> Column:
        def cell(first: Any) -> TableCell:
            row = by_rank[first.rank][place]
            shown = exhibits.mean("value", ".1f")(row)
            if row.figure == aims.WIN_RATE:
                shown = TableCell(text.rate(row, "value") + text.dagger(row), text.interval(row))
            return shown._replace(is_clear=row.is_met)

        return cell

    columns = {"Changes": label(lambda row: f"{row.rank}. {row.changes}")}
    for place, row in enumerate(by_rank[1]):
        columns[f"{aims.subject(row)}: {aims.wanted(row)}"] = column(place)
    if table.extra_cards.any():
        columns["Cards to add"] = label(lambda row: row.extra_cards or "")
    notes = ["The one that misses by the least in all comes first."]
    if facts["matches"]:
        notes = [
            "Matches that one box can supply come first, and of those the ones with fewest changes."
        ]
    if facts["impossible"]:
        notes.append(f"Besides those, {facts['impossible']:,} more made no playable game.")
    if facts["is_crowded"]:
        notes.append("Others may match too; narrow the aims or the grid to see them.")
    rows, verdict = table.drop_duplicates("rank"), Verdict(_outcome(table, facts))
    is_long = len(rows) > MOST_ROWS_UNFOLDED
    return Exhibit("aims", verdict, " ".join(notes), rows, columns, is_table_folded=is_long)


def _outcome(table: pd.DataFrame, facts: Mapping[str, Any]) -> str:
    """Say how many candidates meet every aim; or which came closest, and on which it failed."""
    if count := len(facts["matches"]):
        return f"{text.counted(count, 'rule set')} {'meets' if count == 1 else 'meet'} every aim"
    missed = rows_of(table[(table["rank"] == 1) & ~table.is_met])
    failures = text.listed(
        f"{aims.subject(row)} is {aims.missed(row)}, not {aims.wanted(row)}" for row in missed
    )
    return f"No rule set meets every aim. The closest is {missed[0].changes}, where {failures}"
