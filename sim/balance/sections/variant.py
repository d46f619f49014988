"""A variant beside the base game, if the report is on a variant."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from sim.balance import levels, study, wording
from sim.balance.study import (
    Played,
    ReportSpec,
    Study,
    Topic,
    Trial,
    Trials,
)
from sim.experiments import skill
from sim.experiments.skill import NEAR_BEST
from sim.game.rules import Rules
from sim.jobs.tables import Tables
from sim.output import charts, exhibits, text
from sim.output.charts import Axes
from sim.output.exhibits import Exhibit, Verdict
from sim.output.text import rows_of


def _trials(spec: ReportSpec) -> Trials:
    """Play each rung under the variant and under the base rules, unless those are the same."""
    if not spec.rules.changes():
        return {}
    return {
        (strategy.name, side): Trial(strategy, changes)
        for strategy in spec.ladder
        for side, changes in (("variant", {}), ("base", Rules()))
    }


def _tables(spec: ReportSpec, played: Played) -> Tables:
    """Set the variant against the base game, for each rung and for the lead that skill gives."""
    rows = [
        study.effect(played[name, "variant"], base, **base.win_rate.side_columns("base_win_rate"))
        for (name, side), base in played.items()
        if side == "base" and (name, "variant") in played
    ]
    weakest = skill.players(spec.rules.is_expanded)[0]
    cells = [played[level, side] for side in ("variant", "base") for level in (NEAR_BEST, weakest)]
    best, beginner, base_best, base_beginner = cells
    lead = (
        best.labels
        | {"against": weakest, "games": min(cell.games for cell in cells)}
        | study.difference(best, beginner).side_columns("gap")
        | study.difference(base_best, base_beginner).side_columns("base_gap")
        | study.contrast(cells, np.array([1, -1, -1, 1])).columns("difference")
    )
    return {"variant": study.table(rows), "variant_skill": study.table([lead])}


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    if "variant" in tables:
        yield _both_rule_sets(tables)
    if "variant_skill" in tables:
        yield _skill(tables)


def _both_rule_sets(tables: Tables) -> Exhibit:
    """Show each strategy's win rate in the base game and in the variant."""
    rows = tables["variant"].sort_values("base_win_rate", kind="stable").iloc[::-1]

    def draw(title: str) -> Axes:
        names = [levels.heading(row) + text.dagger(row) for row in rows_of(rows)]
        sides = {"Base game": "base_win_rate", "Variant": "win_rate"}
        axes = charts.horizontal_bars(title, charts.WIN_RATE, names, rows, sides)
        charts.as_percent(axes.xaxis)
        return axes

    columns = {
        "Player": exhibits.label(levels.heading),
        "Base game": exhibits.rate("base_win_rate", has_dagger=False),
        "Variant": exhibits.rate(),
        "Points": exhibits.points,
    }
    exception = " but that on the expansions" if "difficulty" in tables else ""
    about = (
        "Each player meets both rule sets on the same seeds. "
        f"Every other section{exception} is about the variant. "
    )
    about += levels.sample_sizes(rows)
    return Exhibit("variant", _direction(levels.of_levels(rows)), about, rows, columns, draw)


def _direction(group: list[Any]) -> Verdict:
    """Say whether the variant is easier or harder, and for whom."""
    if verdict := levels.claim("The variant", group, ("is easier", "is harder")):
        return verdict
    if math.isinf(levels.most_points(group)):
        return Verdict("These games are too few to set the variant against the base game")
    return levels.bound("The variant is not clearly easier or harder: it", group)


def _skill(tables: Tables) -> Exhibit:
    """Say whether skill matters more or less than in the base game."""
    (row,) = rows_of(tables["variant_skill"])
    by_name = {one.strategy: one for one in rows_of(tables["variant"])}
    beginner, best = by_name[row.against], by_name[row.strategy]
    lead, base_lead = (
        text.rounded(getattr(best, column)) - text.rounded(getattr(beginner, column))
        for column in ("win_rate", "base_win_rate")
    )
    verdict = Verdict("Skill does not clearly matter more or less than in the base game")
    if row.is_clear:
        points = f"{abs(lead - base_lead):.1f} points{text.dagger(row)}"
        way = "more" if row.difference > 0 else "less"
        sentence = f"Skill is worth {points} {way} than in the base game"
        verdict = Verdict(sentence, wording.evidence(row))
    about = (
        f"{text.capital(levels.who(best))} is {lead:z.1f} points ahead of {levels.who(beginner)} "
        f"in the variant, and {base_lead:z.1f} points ahead in the base game."
    )
    return Exhibit("variant_skill", verdict, about)


STUDIES = [Study("variant", _trials, _tables, study.LADDER)]
TOPIC = Topic("The variant and the base game", STUDIES, _exhibits)
