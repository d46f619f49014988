"""Sets the levels of skill side by side: in a sentence, a table and a plot.

A stored result may hold only its subject, which then stands alone.
"""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from sim.balance.sections import drawing
from sim.balance.sections import section as s
from sim.balance.sections.section import Column, TableCell, Verdict
from sim.balance.studies.effects import FEWEST_GAMES
from sim.balance.studies.levels import (
    BEGINNER,
    BY_SKILL,
    LEVELS,
    NEAR_BEST,
    PRACTISED,
    levels_under,
)
from sim.jobs.tables import Tables
from sim.output import charts
from sim.output.text import rows_of, rules_in

Name = Callable[[Any], str]

WHO = {BEGINNER: "a beginner", PRACTISED: "a practised player", NEAR_BEST: "a near-best player"}
STYLES = {
    BEGINNER: (charts.ORANGE, "s"),
    PRACTISED: ("#CC79A7", "D"),
    NEAR_BEST: (charts.BLUE, "o"),
}
UNLIKE = 3  # two effects that go the same way disagree if one is this many times the other


def source(tables: Tables, name: str) -> str:
    """The table that has a study at every level, or else the subject's."""
    return name + BY_SKILL * (name + BY_SKILL in tables)


def who(row: Any) -> str:
    """A row's player, within a sentence."""
    return WHO.get(row.strategy, str(row.strategy))


def title(strategy: str) -> str:
    """A player, as a heading."""
    return f"{LEVELS[strategy].capitalize()} ({strategy})" if strategy in LEVELS else strategy


def grouped(rows: pd.DataFrame, name: Name) -> dict[str, list[Any]]:
    """The rows of each change, one for each player."""
    groups: dict[str, list[Any]] = {}
    for row in rows_of(rows):
        groups.setdefault(name(row), []).append(row)
    return groups


def mean_size(group: Sequence[Any]) -> float:
    """Of one change's effects on the players; one that is not clear counts as 0."""
    return float(sum(abs(row.difference) for row in group if row.is_clear) / len(group))


def ranked(rows: pd.DataFrame, name: Name) -> dict[str, list[Any]]:
    """The changes that have a difference, the largest first."""
    groups = grouped(rows.dropna(subset="difference"), name)
    return dict(sorted(groups.items(), key=lambda item: -mean_size(item[1])))


def effects(group: Sequence[Any]) -> str:
    """As in "costs a beginner 31.2 points and a near-best player 6.0 points"."""
    by_verb: dict[str, list[str]] = {}
    for row in group:
        verb = "gains" if row.difference > 0 else "costs"
        part = f"{who(row)} {s.size(row)}" if row.is_clear else who(row)
        doubt = "does not clearly affect" if row.games >= FEWEST_GAMES else "is barely tried for"
        by_verb.setdefault(verb if row.is_clear else doubt, []).append(part)
    return ", and ".join(f"{verb} {s.listed(parts)}" for verb, parts in by_verb.items())


def of_levels(rows: pd.DataFrame) -> list[Any]:
    """The rows of the levels of skill, weakest first, from a table of the whole ladder."""
    by_name = {row.strategy: row for row in rows_of(rows)}
    return [by_name[name] for name in levels_under(rules_in(rows)) if name in by_name]


def sample_sizes(rows: pd.DataFrame) -> str:
    """A sentence on how many games lie behind each player's rates."""
    by_size: dict[str, list[str]] = {}
    for name in players(rows):
        size = s.sample_sizes(rows[rows.strategy == name])
        by_size.setdefault(size, []).append(WHO.get(name, name))
    if len(by_size) == 1:
        return f"Each rate rests on {s.sample_sizes(rows)}."
    sizes = (f"{size} for {s.listed(names)}" for size, names in by_size.items())
    return f"Each rate rests on {'; '.join(sizes)}."


def disagreement(rows: pd.DataFrame, name: Name) -> str:
    """A sentence on where the levels differ most; empty if there is just one."""
    if rows.strategy.nunique() == 1:
        return ""
    opposed, unlike = {}, {}
    for change, group in ranked(rows, name).items():
        clear = [row.difference for row in group if row.is_clear]
        at_most = min(max(abs(row.joint_low), abs(row.joint_high)) for row in group)
        if clear and min(clear) < 0 < max(clear):
            opposed[change] = group
        elif clear and max(map(abs, clear)) > UNLIKE * at_most:
            unlike[change] = group
    for change, group in opposed.items():
        return f"The levels disagree on direction: {change} {effects(group)}."
    for change, group in unlike.items():
        return f"The levels disagree on size, not on direction: {change} {effects(group)}."
    return "These games show no sharp disagreement between the levels."


def columns(rows: pd.DataFrame, name: Name, heading: str) -> dict[str, Column]:
    """For a table with one of each change's rows: every player's win rate, and its change."""
    found = {(name(row), row.strategy): row for row in rows_of(rows)}

    def column(strategy: str) -> Column:
        def entry(any_row: Any) -> TableCell:
            if (row := found.get((name(any_row), strategy))) is None:
                return TableCell("–")
            rate, change = s.rate()(row), s.points(row)
            detail = f"{str(change.value).rstrip(s.MARK)} ({change.interval})"
            return TableCell(rate.value, detail if change.interval else rate.interval, row.is_clear)

        return entry

    by_player = {title(strategy): column(strategy) for strategy in players(rows)}
    return {heading: lambda row: TableCell(name(row)), **by_player}


def players(rows: pd.DataFrame) -> list[str]:
    """Those of a table, in the order of the levels."""
    return sorted(rows.strategy.unique(), key=lambda name: [*LEVELS, name].index(name))


def one_of_each(rows: pd.DataFrame, name: Name) -> pd.DataFrame:
    """The first row of each change."""
    return rows[~pd.Series([name(row) for row in rows_of(rows)], rows.index).duplicated()]


def dot(axes: Axes, row: Any, column: str, place: float, is_lying: bool = True) -> None:
    """A row's figure with its interval. It is hollow if its player was made for other rules."""
    colour, marker = STYLES.get(row.strategy, (charts.GREY, "o"))
    value, (low, high) = getattr(row, column), s.ends(row, column)
    face = "white" if s.mark(row) else colour
    point: Any = {"marker": marker, "mfc": face, "ms": 5.5}
    for values, style in (([low, high], {}), ([value], point)):
        line = (values, [place] * len(values))
        axes.plot(*(line if is_lying else line[::-1]), color=colour, **style)


def legend(axes: Axes, rows: pd.DataFrame) -> None:
    """The players' markers, and what a hollow one means."""
    styles = {title(name): STYLES.get(name, (charts.GREY, "o")) for name in players(rows)}
    handles = [Line2D([], [], color=ink, marker=mark, ls="") for ink, mark in styles.values()]
    labels = list(styles)
    if any(map(s.mark, rows_of(rows))):
        handles.append(Line2D([], [], color=charts.GREY, marker="o", mfc="white", ls=""))
        labels.append(f"{s.MARK} for other rules")
    axes.figure.legend(handles, labels, loc="outside lower center", ncols=2, fontsize=10.5)


def plot(groups: dict[str, list[Any]], rows: pd.DataFrame, column: str) -> drawing.Draw | None:
    """A line for each change, with a dot for each player."""
    order = players(rows)

    def draw(finding: str) -> Axes:
        is_rate = column == "win_rate"
        scale = drawing.WIN_RATE if is_rate else drawing.POINTS
        axes = drawing.lying_canvas(finding, scale, list(groups), 0.3)
        for place, group in enumerate(groups.values()):
            axes.axhspan(
                place - 0.5, place + 0.5, color="#f4f4f4", visible=place % 2 == 0, zorder=0
            )
            for row in group:
                dot(
                    axes,
                    row,
                    column,
                    place + 0.24 * (order.index(row.strategy) - (len(order) - 1) / 2),
                )
        if not is_rate:
            axes.axvline(0, color=charts.GREY, linewidth=1)
        (charts.as_percent if is_rate else charts.as_points)(axes.xaxis)
        legend(axes, rows)
        return axes

    return draw if groups else None


def exhibit(
    tables: Tables, name: str, its_verdict: Verdict, about: str, change: Name, heading: str
) -> s.Exhibit:
    """Some changes of rule side by side, the largest first."""
    rows = tables[source(tables, name)]
    order, draw = list(ranked(rows, change)), plot(ranked(rows, change), rows, "difference")
    shown = one_of_each(rows, change)
    rank = [order.index(change(row)) if change(row) in order else -1 for row in rows_of(shown)]
    shown = shown.assign(place=rank).sort_values("place", kind="stable")
    about = f"{about} {disagreement(rows, change)} {sample_sizes(rows)}"
    table = columns(rows, change, heading)
    return s.Exhibit(name, its_verdict, about, shown, table, draw, (source(tables, name),))
