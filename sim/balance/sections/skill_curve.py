"""The win rate against a player's skill, which shows whom a rule set punishes."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim.balance import study, wording
from sim.balance.sections.difficulty import covers_the_box
from sim.balance.study import Played, ReportSpec, StageKind, Study, Topic, Trial, Trials
from sim.balance.wording import size
from sim.game.box import EXPANSIONS, PRESETS
from sim.game.rules import Rules
from sim.jobs.tables import Tables
from sim.output import charts, exhibits, text
from sim.output.charts import Axes
from sim.output.exhibits import Column, Exhibit, TableCell, Verdict
from sim.output.text import percent, rows_of
from sim.plugins import resolve

SKILLS = (0.1, 0.3, 0.5, 0.7, 0.9)
BASE, VARIANT = "base", "the variant"


def _trials(spec: ReportSpec) -> Trials:
    """Play each skill under the base rules, the report's own, and each part of the box."""
    rule_sets = {BASE: Rules()}
    if spec.rules.changes():
        rule_sets[VARIANT] = spec.rules
    for name in ("coop", *EXPANSIONS) if covers_the_box(spec) else ():
        if (rules := Rules(**PRESETS[name].changes)) != spec.rules:
            rule_sets[name] = rules
    return {
        (name, skill): Trial(resolve.strategy("fallible", skill=skill), rules)
        for name, rules in rule_sets.items()
        for skill in SKILLS
    }


def _tables(spec: ReportSpec, played: Played) -> Tables:
    rows = (
        study.effect(cell, played[BASE, skill], rule_set=name, skill=skill)
        for (name, skill), cell in played.items()
    )
    return {"skill_curve": study.table(rows)}


def _verdict(rows: pd.DataFrame) -> Verdict:
    """Say at which skill the variant, or else any rule set, differs most from the base game."""
    own = rows[rows.rule_set == VARIANT]
    if not (clear := wording.clear_rows(own if len(own) else rows)):
        return Verdict("No skill wins clearly more or less often than in the base game")
    row = clear[0]
    return Verdict(
        f"{text.capital(row.rule_set)} {'gains' if row.difference > 0 else 'costs'} {size(row)} "
        f"for one who wins {percent(row.skill, 0)} of base games, the most that was seen",
        wording.evidence(row),
    )


def _draw(title: str, rows: pd.DataFrame) -> Axes:
    axes = charts.canvas(title, "Skill: the share of base games won", charts.WIN_RATE, 5.4)
    lines: dict[Any, Any] = {}
    for series, (name, its) in enumerate(rows.groupby("rule_set", sort=False), -1):
        band = its.assign(ci_low=its.win_rate_low, ci_high=its.win_rate_high)
        if name == BASE:
            lines[name] = axes.plot(its.skill, its.win_rate, "--", color=charts.GREY)[0]
        else:
            line = "-" if series < len(charts.PALETTE) else ":"  # the colours have run out
            lines[name] = charts.curve(axes, its.skill, band, "win_rate", series, linestyle=line)
    axes.set(ylim=(0, 1), xticks=SKILLS)
    charts.as_percent(axes.xaxis)
    charts.as_percent(axes.yaxis)
    charts.legend(axes, list(lines.values()), list(lines))
    return axes


def _exhibits(tables: Tables) -> Iterator[Exhibit]:
    rows = tables.get("skill_curve")
    if rows is None or rows.rule_set.nunique() == 1:
        return
    cells = {(row.rule_set, row.skill): row for row in rows_of(rows)}

    def column(skill: float) -> Column:
        return lambda first: exhibits.rate()(cells[first.rule_set, skill])

    columns: dict[str, Column] = {"Rules": lambda row: TableCell(row.rule_set)}
    columns |= {f"Skill {percent(skill, 0)}": column(skill) for skill in rows.skill.unique()}
    about = (
        "One program, fallible, misjudges its choices by more or by less. Where a curve lies below "
        "the dashed line, the rules are harder than the base game for that player. Each rate rests "
        f"on {text.sample_sizes(rows)}. It errs at random, and so feels a change of rules "
        "otherwise than basic and tabletop, who follow fixed rules. Compare only like with like."
    )
    yield Exhibit(
        "skill_curve",
        _verdict(rows),
        about,
        rows.drop_duplicates("rule_set"),
        columns,
        lambda title: _draw(title, rows),
        is_table_folded=True,
    )


def _stage(spec: ReportSpec) -> StageKind:
    """Give few games to many rule sets, and otherwise those of a network."""
    slowness = study.slowness(resolve.strategy("fallible"), spec.rules)
    if covers_the_box(spec):
        slowness = max(slowness, 40)
    return StageKind("skill curve", 2 if spec.quick else 1, slowness)


STUDIES = [Study("skill curve", _trials, _tables, _stage)]
TOPIC = Topic("Whom do the rules punish?", STUDIES, _exhibits)
