"""The expansions: each part of the box at each level of skill, and each pair of them."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from sim.balance.sections import levels
from sim.balance.sections import section as s
from sim.balance.sections.section import Column, Exhibit, Section, TableCell, Verdict
from sim.game.box import EXPANSIONS
from sim.game.modules import PROVISIONAL, STANDINGS
from sim.jobs.tables import Tables
from sim.output import charts
from sim.output.text import percent, rows_of


def section(tables: Tables) -> Section | None:
    """The presets alone and the expansions in pairs, if the report played them."""
    if "difficulty" not in tables:
        return None
    pairs = tables["expansion_pairs"]
    exhibits = [_alone(tables), _pairs(pairs, tables["difficulty"])]
    if "skill_by_rules" in tables:
        exhibits = [
            exhibits[0],
            _skill(tables["skill_by_rules"]),
            exhibits[1],
            _interactions(pairs),
        ]
    return Section("How hard are the expansions?", exhibits)


def _warning(row: Any) -> str:
    """What follows the name of rules that are in doubt."""
    return " (provisional)" if row.standing == PROVISIONAL else ""


def _preset(row: Any) -> str:
    return f"{row.preset}{_warning(row)}"


def _pair(row: Any) -> str:
    return f"{row.first} + {row.second}{_warning(row)}"


def _alone(tables: Tables) -> Exhibit:
    """Each preset's win rate, against the base game's."""
    best, rows = tables["difficulty"], tables[levels.source(tables, "difficulty")]
    alone = best[best.preset.isin(EXPANSIONS)].sort_values("win_rate", kind="stable")
    hardest, *others = rows_of(alone)
    verdict = Verdict(f"No one expansion is clearly the hardest for {levels.who(hardest)}")
    if all(hardest.joint_high < other.joint_low for other in others):
        verdict = Verdict(
            f"{s.capital(_preset(hardest))} is the hardest expansion for {levels.who(hardest)}, "
            f"who wins {s.share(hardest)} with it",
            s.rate_evidence(hardest),
        )
    about = (
        f"Each row is the base game with one preset. {levels.sample_sizes(rows)} "
        f"Rules marked provisional are {STANDINGS[PROVISIONAL]}, so their figures may describe "
        "another game than the printed one. The beginner has no plan for an expansion's own "
        "choices, and the practised player's card covers only the base game. With all seven at "
        "once, the network is far from best play: the slower strategy master wins many more. "
        + levels.disagreement(rows[rows.preset.isin(EXPANSIONS)], _preset)
    )
    draw = levels.plot(levels.grouped(rows, _preset), rows, "win_rate")
    columns, data = levels.columns(rows, _preset, "Rules"), (levels.source(tables, "difficulty"),)
    return Exhibit("difficulty", verdict, about, best, columns, draw, data, is_table_folded=True)


def _skill(rows: pd.DataFrame) -> Exhibit:
    """How far a near-best player is ahead of a beginner under each preset."""
    rows = rows.sort_values("difference", ascending=False, kind="stable")
    most, *_, least = rows_of(rows)
    verdict = Verdict(
        f"Skill is worth from {s.size(least)} with {_preset(least)} to {s.size(most)} with "
        f"{_preset(most)}",
        s.margin([least, most]) if most.is_clear else "",
    )
    columns = {"Rules": lambda row: TableCell(_preset(row)), "Points": s.points}
    about = (
        "A near-best player's lead over a beginner, on the same deals. The beginner has no plan "
        "for an expansion's own choices, so a large lead shows how much those must be heeded, "
        "not how hard they are to learn."
    )
    return Exhibit("skill_by_rules", verdict, about, rows, columns, is_table_folded=True)


def _grid(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    """A figure for each two expansions, either way round."""
    mirrored = rows.rename(columns={"first": "second", "second": "first"})
    grid = charts.pivot(pd.concat([rows, mirrored]), "first", "second", column)
    return grid.loc[list(EXPANSIONS), list(EXPANSIONS)].rename_axis(index="", columns="")


def _pairs(rows: pd.DataFrame, alone: pd.DataFrame) -> Exhibit:
    """The win rate with every two expansions, beside that with each alone."""
    rows = rows.sort_values("win_rate", ascending=False, kind="stable")
    top, *_, bottom = rows_of(rows)
    verdict = Verdict(
        f"With two expansions {levels.who(top)} wins from {s.share(bottom)} with {_pair(bottom)} "
        f"to {s.share(top)} with {_pair(top)}"
    )

    def draw(title: str) -> Axes:
        singles = alone.assign(first=alone.preset, second=alone.preset)
        scale = f"Win rate, % ({charts.widest(s.about(rows, 'win_rate'))})"
        return charts.heat_map(title, _grid(pd.concat([rows, singles]), "win_rate"), scale)

    about = (
        f"Each pair at normal difficulty, over {s.sample_sizes(rows)}; the diagonal is each "
        "expansion alone. A pair is provisional if either half is."
    )
    columns = {"Pair": lambda row: TableCell(_pair(row)), "Win rate": s.rate()}
    return Exhibit("expansion_pairs", verdict, about, rows, columns, draw, is_table_folded=True)


def _interactions(rows: pd.DataFrame) -> Exhibit:
    """What two expansions do together beyond their separate effects."""
    rows = rows.sort_values("interaction", key=abs, ascending=False, kind="stable")
    clear = rows_of(rows[rows.interacts])
    verdict = Verdict("No two expansions clearly do more or less together than apart")
    for row in clear[:1]:
        verdict = Verdict(
            f"{len(clear)} of {len(rows)} pairs are not the sum of their parts. {_pair(row)} "
            f"departs most: {s.share(row)} won, where {percent(row.expected_win_rate)} is "
            "expected",
            f"log-odds {row.interaction:+.1f}, 95% interval {row.interaction_low:+.1f} to "
            f"{row.interaction_high:+.1f}",
        )

    def draw(title: str) -> Axes:
        scale = "Log-odds beyond the separate effects; red is harder"
        return charts.heat_map(title, _grid(rows, "interaction") / 100, scale, signed=True)

    about = (
        "Points cannot be added near 100%, so each expansion is taken to multiply the odds of "
        "winning. A figure of −0.7 means that a pair has half the odds that its two would give. "
        "The network that plays pairs is used for each half too, though some have a better one. "
        "Part of any shortfall may still be the player's, who has met each pair less often."
    )
    columns: dict[str, Column] = {
        "Pair": lambda row: TableCell(_pair(row), is_clear=row.interacts),
        "Win rate": s.rate(),
        "Expected": lambda row: TableCell(percent(row.expected_win_rate)),
        "Log-odds": s.mean("interaction", "+.1f"),
    }
    data = ("expansion_pairs",)
    return Exhibit("interactions", verdict, about, rows, columns, draw, data, is_table_folded=True)
