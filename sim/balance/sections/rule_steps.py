"""One rule changed at a time, and which change gives which difficulty."""

from typing import Any

import pandas as pd

from sim.balance import levels, study, wording
from sim.balance.study import AS_IS, Played, ReportSpec, Study, Topic, Trial, Trials
from sim.balance.wording import share, size
from sim.game.box import MODULES
from sim.game.rules import SHORTHANDS
from sim.jobs.tables import Tables
from sim.output import charts, exhibits, text
from sim.output.charts import Axes
from sim.output.exhibits import Column, Exhibit, TableCell, Verdict
from sim.output.text import counted, percent, rows_of

REACH, QUICK_REACH = 5, 3  # So many Nightmares are tried on each side of the rules' own number.
TARGETS, NEAR = (0.25, 0.5, 0.75, 0.9), 0.07
DOWN, UP, OFF, ON = "one fewer", "one more", "off", "on"
STEP_NAMES = {
    "nightmares": "{} Nightmare",
    "hand_size": "{} card in hand",
    "prophecy_size": "{} card in a Prophecy",
    "reveal_size": "{} card in a reveal",
    "series_length": "{} card in a series",
    "doors_per_colour": "{} Door of each colour",
    **{kind: f"{{}} {kind[:-1].title()} of each colour" for kind in SHORTHANDS},
}


def _step_trials(spec: ReportSpec) -> Trials:
    """Step each number down and up, and flip each switch, of the settings that are in play."""
    rules, by_colour = spec.rules, {name for names in SHORTHANDS.values() for name in names}
    # Whole modules have their own section. Their settings count only while they are in play.
    # Each value of a card's parameter needs a network to be adapted, which is not quick.
    left_out = {*by_colour, *MODULES, *(rules.parameters if spec.quick else ())}
    steppable = {
        name: setting
        for name, setting in rules.settings.items()
        if name not in left_out and setting.module in ("", *rules.modules)
    }
    numbers = {name: (name,) for name, setting in steppable.items() if setting.limits}
    changes: dict[tuple[str, str], dict[str, Any]] = {
        (setting, step): {name: rules[name] + amount for name in names}
        for setting, names in (numbers | SHORTHANDS).items()
        for step, amount in ((DOWN, -1), (UP, 1))
    }
    for name, value in rules.items():
        if isinstance(value, bool) and name in steppable:
            changes[name, OFF if value else ON] = {name: not value}
    return study.changed_rules(spec, changes)


def _step_tables(spec: ReportSpec, played: Played) -> Tables:
    return {"sensitivity": study.effects(played, "setting", "step")}


def _step_name(row: Any) -> str:
    """Name a row's change of rule, as in "one more card in hand"."""
    if row.setting == AS_IS:
        return AS_IS
    if row.setting in STEP_NAMES:
        return STEP_NAMES[row.setting].format(row.step)
    return f"{row.setting.replace('_', ' ')}: {row.step}"


def _steps(tables: Tables) -> Exhibit:
    """Show what one step in each rule does to the win rate."""
    verdict = _strongest_symbol(tables["sensitivity_by_skill"])
    about = "One setting is changed at a time. Steps at the top are coarse, and lower ones finer."
    return levels.changes_exhibit(tables, "sensitivity", verdict, about, _step_name, "Step")


def _strongest_symbol(steps: pd.DataFrame) -> Verdict:
    """Say whether adding Suns, Moons or Keys clearly helps most, and for whom."""
    added = steps[steps.setting.isin(SHORTHANDS) & (steps.step == UP)]
    strongest = [
        row
        for _, its in added.groupby("strategy")
        for row in wording.clear_rows(its)[:1]
        if len(its) == len(SHORTHANDS) and row.difference > 0 and wording.is_largest(row, its)
    ]
    if not strongest:
        return Verdict("What one step in each rule does to the win rate")
    row = levels.quoted(strongest)
    agreeing = sum(one.setting == row.setting for one in strongest)
    lead, change = f"{row.setting.title()} are the strongest symbol", "one more of each colour"
    if agreeing == steps.strategy.nunique() > 1:
        sentence = f"{lead} {levels.EVERY_LEVEL}: {change} {levels.cost(row)}"
    else:
        sentence = f"{lead} for {levels.who(row)}: {change} gains {size(row)}"
    return Verdict(sentence, wording.evidence(row))


def nightmare_span(spec: ReportSpec) -> range:
    """Return the numbers of Nightmares to try around the rules' own."""
    own, reach = spec.rules["nightmares"], QUICK_REACH if spec.quick else REACH
    return range(max(own - reach, 0), own + reach + 1)


def _count_trials(spec: ReportSpec) -> Trials:
    counts = 0, *nightmare_span(spec)
    return {count: Trial(spec.subject, {"nightmares": count}) for count in counts}


def _count_tables(spec: ReportSpec, played: Played) -> Tables:
    """Set each number of Nightmares against one fewer."""
    rows = (study.effect(cell, played.get(n - 1), nightmares=n) for n, cell in played.items())
    return {"nightmare_count": study.table(rows)}


def _count(rows: pd.DataFrame, own: int) -> Exhibit:
    """Show the win rate with each number of Nightmares, where the rules have `own`."""
    verdict = levels.claim("One more Nightmare", rows_of(rows[rows.nightmares == own + 1]))
    verdict = verdict or Verdict("One more Nightmare has no clear effect in these games")

    def draw(title: str) -> Axes:
        axes = charts.canvas(title, "Nightmares in the deck", charts.WIN_RATE, 4.8)
        consecutive = rows[(rows.nightmares + 1).isin(rows.nightmares) | rows.difference.notna()]
        for _, its in consecutive.groupby("strategy"):
            axes.plot(its.nightmares, its.win_rate, color=charts.LIGHT_GREY, zorder=1)
        series = levels.series(rows)
        for row in rows_of(rows):
            charts.dot(axes, row, "win_rate", row.nightmares, series[row.strategy], vertical=True)
        axes.axvline(own, color=charts.GREY, linestyle="--", linewidth=1)
        charts.as_integers(axes.xaxis)
        charts.as_percent(axes.yaxis)
        charts.dot_legend(axes, rows, series)
        return axes

    def name(row: Any) -> str:
        return f"{own} ({AS_IS})" if row.nightmares == own else str(row.nightmares)

    about = (
        "The deck's Nightmares are changed and the same seeds played again; the dashed line marks "
        "these rules. In the table, each change is from the row with one Nightmare fewer. "
        + levels.sample_sizes(rows)
    )
    table, data = levels.side_by_side(rows, name, "Nightmares"), ("nightmare_count_by_skill",)
    return Exhibit("nightmare_count", verdict, about, *table, draw, data)


def _targets(tables: Tables) -> Exhibit:
    """Show the single change that brings each player nearest to each of some win rates."""
    data = "nightmare_count_by_skill", "sensitivity_by_skill"
    counts, steps = (tables[name] for name in data)
    tried = [(_step_name(row), row) for row in rows_of(steps) if row.setting != "nightmares"]
    tried += [(counted(row.nightmares, "Nightmare"), row) for row in rows_of(counts)]

    def column(strategy: str) -> Column:
        def cell(wanted: Any) -> TableCell:
            its = ((change, row) for change, row in tried if row.strategy == strategy)
            change, row = min(its, key=lambda item: abs(item[1].win_rate - wanted.rate))
            is_near = abs(row.win_rate - wanted.rate) <= NEAR
            return TableCell(change, f"wins {share(row)}") if is_near else exhibits.EMPTY

        return cell

    columns = {"To win": exhibits.label(lambda row: percent(row.rate, 0))}
    columns |= {levels.heading(row): column(row.strategy) for row in levels.players(steps)}
    about = (
        "The one change that comes nearest, of those tried below. A dash means that none comes "
        f"within {NEAR * 100:.0f} points. For other rates, or two changes at once, use "
        "onirim sweep with --target."
    )
    verdict = Verdict("To reach a win rate, pick the player and make one change")
    return Exhibit("targets", verdict, about, pd.DataFrame({"rate": TARGETS}), columns, data=data)


def _exhibits(tables: Tables) -> list[Exhibit]:
    own = text.rules_in(tables["summary"])["nightmares"]
    return [_targets(tables), _steps(tables), _count(tables["nightmare_count_by_skill"], own)]


NIGHTMARE_COUNT = Study("number of Nightmares", _count_trials, _count_tables, at_each_level=True)
STUDIES = [NIGHTMARE_COUNT, Study("sensitivity", _step_trials, _step_tables, at_each_level=True)]
TOPIC = Topic("Which rule gives which difficulty?", STUDIES, _exhibits)
