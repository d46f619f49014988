"""The text that `compare` shows in the terminal."""

import textwrap
from typing import Any

import pandas as pd

from sim.experiments import verdicts
from sim.experiments.compare import tables as shown
from sim.jobs.tables import Tables
from sim.output import text
from sim.output.text import rows_of

INTERACTIONS_SHOWN, GRID_CELLS_SHOWN = 5, 10
UNDECIDED = (
    f"  So many games give an {verdicts.POWER:.0%} chance of a verdict, "
    "if the difference is as seen.\n"
    "  A verdict allows for the number of pairs; each interval stands alone."
)
PLAY_ON = "  --until-decided plays on until the verdicts are in."
STOPPED_EARLY = (
    "  The intervals of effects do not allow for early stopping, and may cover only 90%."
)
WIDTH = 96


def summary(tables: Tables, facts: dict[str, Any]) -> str:
    """Return the verdict and any main effects, and then the ranking and any reasons."""
    ranking, is_grid = shown.ranking(tables, facts), len(tables.get("interactions", ())) > 0
    replay = facts["replay"]
    lesson = f"--explain says why. One game, which may show only luck:\n  {replay}"
    return text.paragraphs(
        shown.heading(tables, facts),
        f"{ranking.verdict.sentence} ({ranking.verdict.evidence}).",
        _main_effects(tables, facts) if "effects" in tables else "",
        STOPPED_EARLY if "effects" in tables and facts["until_decided"] else "",
        _interactions(tables["interactions"]) if is_grid else "",
        ranking.table_text(GRID_CELLS_SHOWN if is_grid else None),
        _undecided(tables["pairs"], facts),
        _uses(tables["uses"]) if len(tables.get("uses", ())) else "",
        _explanation(tables) if "reasons" in tables else "",
        text.tuning_notes(tables["summary"]),
        lesson if replay else "",
    )


def _main_effects(tables: Tables, facts: dict[str, Any]) -> str:
    """Return a grid's main effects. A lone factor gets its runner-up, and then the ranking."""
    if tables["effects"].factor.nunique() > 1:
        return shown.effects(tables["effects"]).table_text()
    role, name = shown.reference(facts)
    rivals = verdicts.against(tables["pairs"], name)
    if len(rivals) < 2:
        return ""
    (best,) = rows_of(rivals.nlargest(1, "difference"))
    gap = f"{text.points(best)} points from the {role} ({text.points_interval(best)})"
    return _filled(f"The best of the others is {best.a}, at {gap}.", "", "")


def _undecided(pairs: pd.DataFrame, facts: dict[str, Any]) -> str:
    """Return advice on a pair with the best that is too close to call, if there is one."""
    if verdicts.TOO_CLOSE not in set(verdicts.against(pairs, shown.reference(facts)[1]).verdict):
        return ""
    return UNDECIDED if facts["until_decided"] else f"{UNDECIDED}\n{PLAY_ON}"


def _interactions(table: pd.DataFrame) -> str:
    exhibit = shown.interactions(table)
    if not exhibit.columns:
        return f"  {exhibit.verdict.sentence}."
    return exhibit.table_text(INTERACTIONS_SHOWN)


def _uses(table: pd.DataFrame) -> str:
    exhibit = shown.uses(table)
    lines = (
        f"  {exhibit.verdict.sentence}",
        exhibit.table_text(),
        _filled(exhibit.about, "  ", "  "),
    )
    return "\n".join(filter(None, lines))


def _explanation(tables: Tables) -> str:
    """Return each contender's difference by slot, and its largest reasons with examples."""
    if tables["reasons"].empty:
        return "There is nothing to explain: the contenders made the same choices throughout."
    by_situation = {(row.a, row.slot, row.situation): row for row in rows_of(tables["examples"])}
    blocks = []
    for name, rows in tables["reasons"].groupby("a", sort=False):
        slots = rows.groupby("slot").difference.sum().sort_values(key=abs, ascending=False)
        sums = ", ".join(f"{slot} {100 * total:+.1f}" for slot, total in slots.items())
        total = f"{100 * rows.difference.sum():+.1f} points"
        lines = [
            _filled(f"Why {name} is {total} from {rows.b.iloc[0]}. By slot: {sums}.", "", "  ")
        ]
        examples = [row for row in rows_of(rows) if (name, row.slot, row.situation) in by_situation]
        for rank, row in enumerate(examples, 1):
            lines += _reason(rank, row, by_situation[name, row.slot, row.situation])
        if not rows.is_clear.any():
            lines.append("  No single situation is clear in these games; a larger -n may tell.")
        blocks.append("\n".join(lines))
    return text.paragraphs(*blocks, "Every part is in reasons.csv. They add up to the whole.")


def _filled(line: str, first: str, rest: str) -> str:
    return textwrap.fill(
        line, WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _reason(rank: int, row: Any, example: Any) -> list[str]:
    """Return the lines on one situation: its figures, an example and the command that shows it."""
    doubt = "" if example.is_confirmed else ", which does not confirm it"
    lines = (
        f"Example: {example.position}. It chooses '{example.a_choice}', and the other "
        f"'{example.b_choice}': {text.points(example)} points ({text.points_interval(example)}) "
        f"in {example.games:,} roll-outs{doubt}."
    )
    figures = f"{row.per_game:.2g} times a game, {text.points(row)} points"
    claim = (
        f"{row.situation[0].upper()}{row.situation[1:]}: {figures} ({text.points_interval(row)})"
    )
    return [
        "",
        _filled(claim, f"  {rank}. ", " " * 5),
        _filled(lines, " " * 5, " " * 5),
        f"       {example.command}",
    ]
