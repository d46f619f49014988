"""Which rule to change for a wanted difficulty."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sim.balance.sections import claims, drawing, levels
from sim.balance.sections import section as s
from sim.balance.sections.section import Column, Exhibit, Section, TableCell, Verdict
from sim.balance.studies.sensitivity import DOWN, UP
from sim.balance.studies.study import AS_IS
from sim.game.rules import SHORTHANDS
from sim.jobs.tables import Tables
from sim.output import charts
from sim.output.text import counted, percent, rows_of, rules_in

TARGETS, NEAR = (0.25, 0.5, 0.75, 0.9), 0.07
STEPS = {
    "nightmares": "one {} Nightmare",
    "hand_size": "one {} card in hand",
    "prophecy_size": "one {} card in a Prophecy",
    "reveal_size": "one {} card in a reveal",
    "series_length": "one {} card in a series",
    "doors_per_colour": "one {} Door of each colour",
    **{kind: f"one {{}} {kind[:-1].title()} of each colour" for kind in SHORTHANDS},
}


def section(tables: Tables) -> Section:
    """The change for each of some win rates, then every step tried, then the Nightmares."""
    exhibits = [_targets(tables), _steps(tables), _count(tables)]
    return Section("Which rule gives which difficulty?", exhibits)


def _step(row: Any) -> str:
    """A row's change of rule in words, as in "one more card in hand"."""
    if row.setting == AS_IS:
        return AS_IS
    words = row.setting.replace("_", " ")
    if row.step not in (DOWN, UP):
        return f"{words}: {row.step}"
    return STEPS.get(row.setting, f"{words}: one {{}}").format(row.step.removeprefix("one "))


def _steps(tables: Tables) -> Exhibit:
    """What one step in each rule does to the win rate."""
    rows = tables[levels.source(tables, "sensitivity")]
    verdict = _strongest_symbol(rows) or Verdict("What one step in each rule does to the win rate")
    about = "One setting is changed at a time. Steps at the top are coarse, and lower ones finer."
    return levels.exhibit(tables, "sensitivity", verdict, about, _step, "Step")


def _strongest_symbol(steps: pd.DataFrame) -> Verdict | None:
    """Whether adding Suns, Moons or Keys clearly helps most, and for whom."""
    added = steps[steps.setting.isin(SHORTHANDS) & (steps.step == UP)]
    strongest = [
        row
        for _, its in added.groupby("strategy")
        for row in s.clear(its)[:1]
        if len(its) == len(SHORTHANDS) and row.difference > 0 and s.is_largest(row, its)
    ]
    if not strongest:
        return None
    row = claims.quoted(strongest)
    agreeing = sum(one.setting == row.setting for one in strongest)
    lead, change = f"{row.setting.title()} are the strongest symbol", "one more of each colour"
    if agreeing == steps.strategy.nunique() > 1:
        sentence = f"{lead} {claims.EVERY_LEVEL}: {change} {claims.cost(row)}"
    else:
        sentence = f"{lead} for {levels.who(row)}: {change} gains {s.size(row)}"
    return Verdict(sentence, s.evidence(row))


def _count(tables: Tables) -> Exhibit:
    """The win rate with each number of Nightmares in the deck."""
    rows = tables[levels.source(tables, "nightmare_count")]
    own = rules_in(tables["summary"])["nightmares"]
    verdict = claims.effect("One more Nightmare", rows_of(rows[rows.nightmares == own + 1]))
    in_steps = rows[(rows.nightmares + 1).isin(rows.nightmares) | rows.difference.notna()]

    def draw(title: str) -> Axes:
        axes = charts.canvas(title, "Nightmares in the deck", drawing.WIN_RATE, 4.8)
        for _, its in in_steps.groupby("strategy"):
            axes.plot(its.nightmares, its.win_rate, color="#cccccc", zorder=1)
        for row in rows_of(rows):
            levels.dot(axes, row, "win_rate", row.nightmares, is_lying=False)
        axes.axvline(own, color=charts.GREY, linestyle="--", linewidth=1)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        charts.as_percent(axes.yaxis)
        levels.legend(axes, rows)
        return axes

    def name(row: Any) -> str:
        return f"{row.nightmares}{' (as is)' * (row.nightmares == own)}"

    about = (
        "The deck's Nightmares are changed and the same seeds played again; the dashed line marks "
        "these rules. In the table, each change is from the row with one Nightmare fewer. "
        + levels.sample_sizes(rows)
    )
    return Exhibit(
        "nightmare_count",
        verdict or Verdict("One more Nightmare has no clear effect in these games"),
        about,
        levels.one_of_each(rows, name),
        levels.columns(rows, name, "Nightmares"),
        draw,
        (levels.source(tables, "nightmare_count"),),
    )


def _targets(tables: Tables) -> Exhibit:
    """For each player, the single change that comes nearest to each of some win rates."""
    data = levels.source(tables, "nightmare_count"), levels.source(tables, "sensitivity")
    counts, steps = (tables[name] for name in data)
    tried = [(_step(row), row) for row in rows_of(steps) if row.setting != "nightmares"]
    tried += [(counted(row.nightmares, "Nightmare"), row) for row in rows_of(counts)]

    def column(strategy: str) -> Column:
        def entry(wanted: Any) -> TableCell:
            its = ((change, row) for change, row in tried if row.strategy == strategy)
            change, row = min(its, key=lambda item: abs(item[1].win_rate - wanted.rate))
            if abs(row.win_rate - wanted.rate) > NEAR:
                return TableCell("–")
            return TableCell(change, f"wins {s.share(row)}")

        return entry

    columns: dict[str, Column] = {"To win": lambda row: TableCell(percent(row.rate, 0))}
    columns |= {levels.title(name): column(name) for name in levels.players(steps)}
    about = (
        "The one change that comes nearest, of those tried below. A dash means that none comes "
        f"within {NEAR * 100:.0f} points. For other rates, or two changes at once, use "
        "onirim sweep with --target."
    )
    verdict = Verdict("To reach a win rate, pick the player and make one change")
    return Exhibit("targets", verdict, about, pd.DataFrame({"rate": TARGETS}), columns, data=data)
