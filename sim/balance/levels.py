"""Levels of skill, set side by side in claims, tables and plots.

A group is the rows of one change of rules, with one row for each level.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from sim.balance.study import FEWEST_GAMES
from sim.balance.wording import evidence, share, size
from sim.experiments import skill
from sim.jobs.tables import Tables
from sim.output import charts, exhibits, text
from sim.output.exhibits import Column, Draw, Exhibit, TableCell, Verdict
from sim.output.text import rows_of

DOTS = {
    "beginner": (charts.ORANGE, "s"),
    "practised": (charts.PINK, "D"),
    "near-best": (charts.BLUE, "o"),
}
QUOTED_FIRST = ("practised", "near-best", "beginner", "")
BY_SKILL = "_by_skill"  # This ends the name of a table that holds every level.
EVERY_LEVEL = "at every level"
UNLIKE = 3  # Two effects that go the same way disagree if one is this many times the other.

Rows = Sequence[Any]
Name = Callable[[Any], str]  # It names the change that a row measures.


def level(row: Any) -> str:
    """Return the level of skill that a row's player stands for under its rules, if any."""
    knows_only_base = row.strategy in (skill.BEGINNER, skill.PRACTISED)
    if knows_only_base and text.rules_labelled(row.rules).is_expanded:
        return ""
    return skill.LEVELS.get(row.strategy, "")


def of_levels(rows: pd.DataFrame) -> list[Any]:
    """Return the rows of the levels of skill, weakest first, from a table of the whole ladder."""
    by_name = {row.strategy: row for row in rows_of(rows)}
    names = skill.players(text.rules_in(rows).is_expanded)
    return [by_name[name] for name in names if name in by_name]


def players(rows: pd.DataFrame) -> list[Any]:
    """Return the first row of each of a table's strategies, with the levels first and in order."""
    firsts = rows_of(rows.drop_duplicates("strategy"))
    return sorted(firsts, key=lambda row: [*skill.LEVELS, row.strategy].index(row.strategy))


def who(row: Any) -> str:
    """Name a row's player within a sentence."""
    if not level(row):
        return str(row.strategy)
    return f"a {level(row)}" if level(row) == "beginner" else f"a {level(row)} player"


def heading(row: Any) -> str:
    """Name a row's player in a table or a legend."""
    if not level(row):
        return str(row.strategy)
    return f"{level(row).capitalize()} ({row.strategy.replace(':skill=', ' ')})"


def grouped(rows: pd.DataFrame, name: Name) -> dict[str, list[Any]]:
    """Return the group of each change, by the change's name."""
    groups: dict[str, list[Any]] = {}
    for row in rows_of(rows):
        groups.setdefault(name(row), []).append(row)
    return groups


def ranked(rows: pd.DataFrame, name: Name) -> dict[str, list[Any]]:
    """Return the groups that have a difference, by mean size. An unclear effect counts as 0."""

    def mean_size(group: Rows) -> float:
        return math.fsum(abs(row.difference) for row in group if row.is_clear) / len(group)

    groups = grouped(rows.dropna(subset="difference"), name)
    return dict(sorted(groups.items(), key=lambda item: -mean_size(item[1])))


def quoted(group: Rows) -> Any:
    """Return the row whose figure a claim gives, which is the practised player's if possible."""
    return min(group, key=lambda row: QUOTED_FIRST.index(level(row)))


def cost(row: Any) -> str:
    """Say what a row's change does to its player, as in "costs a beginner 9.3 points"."""
    return f"{'gains' if row.difference > 0 else 'costs'} {who(row)} {size(row)}"


def claim(change: str, group: Rows, verbs: tuple[str, str] = ("helps", "hurts")) -> Verdict | None:
    """Say which way a change moves the win rate and for whom, if it clearly moves anybody's."""
    clear = [row for row in group if row.is_clear]
    if not clear:
        return None
    row = quoted(clear)
    way = verbs[0] if row.difference > 0 else verbs[1]
    opposed = [who(one) for one in clear if one.difference * row.difference < 0]
    unclear = [who(one) for one in group if not one.is_clear]
    sentence = f"{change} {cost(row)}"
    if opposed:
        sentence += f", but {'hurts' if row.difference > 0 else 'helps'} {text.listed(opposed)}"
    elif unclear:
        sentence += f"; for {unclear[0] if len(unclear) == 1 else 'the others'} it is unclear"
    elif len(group) > 1:
        sentence = f"{change} {way} {EVERY_LEVEL}: it {cost(row)}"
    return Verdict(sentence, evidence(row))


def most_points(group: Rows) -> float:
    """Return the most whole points that a change may move anybody, or infinity on too few games."""
    ends = [abs(end) for row in group for end in (row.joint_low, row.joint_high)]
    return math.inf if any(map(math.isnan, ends)) else math.ceil(100 * max(ends))


def bound(lead: str, group: Rows) -> Verdict:
    """Say the most that a change may do. `lead` names the change, and ends before "moves"."""
    whose = "no level's win rate by" if len(group) > 1 else f"{who(group[0])}'s win rate by no"
    most = text.counted(int(most_points(group)), "point")
    return Verdict(f"{lead} moves {whose} more than {most}", text.margin(pd.DataFrame(group)))


def sample_sizes(rows: pd.DataFrame) -> str:
    """Write a sentence on how many games lie behind each player's rates."""
    by_games: dict[str, list[str]] = {}
    names = [who(row) for row in players(rows)]
    for row, name in zip(players(rows), names, strict=True):
        games = text.sample_sizes(rows[rows.strategy == row.strategy])
        by_games.setdefault(games, []).append(name if names.count(name) == 1 else row.strategy)
    if len(by_games) == 1:
        return f"Each rate rests on {text.sample_sizes(rows)}."
    sizes = (f"{games} for {text.listed(names)}" for games, names in by_games.items())
    return f"Each rate rests on {'; '.join(sizes)}."


def disagreement(rows: pd.DataFrame, name: Name) -> str:
    """Write a sentence on where the levels differ most, or nothing if there is only one."""
    if rows.strategy.nunique() == 1:
        return ""
    on_size = []
    for change, group in ranked(rows, name).items():
        clear = [row.difference for row in group if row.is_clear]
        at_most = min(max(abs(row.joint_low), abs(row.joint_high)) for row in group)
        if clear and min(clear) < 0 < max(clear):
            return f"The levels disagree on direction: {change} {_effects(group)}."
        if clear and max(map(abs, clear)) > UNLIKE * at_most:
            on_size.append(f"{change} {_effects(group)}")
    if on_size:
        return f"The levels disagree on size, not on direction: {on_size[0]}."
    return "These games show no sharp disagreement between the levels."


def _effects(group: Rows) -> str:
    """Say what a change does to each player, as in "costs a beginner 31.2 points and ..."."""
    by_verb: dict[str, list[str]] = {}
    for row in group:
        verb = "gains" if row.difference > 0 else "costs"
        part = f"{who(row)} {size(row)}" if row.is_clear else who(row)
        doubt = "does not clearly affect" if row.games >= FEWEST_GAMES else "is barely tried for"
        by_verb.setdefault(verb if row.is_clear else doubt, []).append(part)
    return ", and ".join(f"{verb} {text.listed(parts)}" for verb, parts in by_verb.items())


def side_by_side(
    rows: pd.DataFrame, name: Name, title: str, order: Sequence[str] = ()
) -> tuple[pd.DataFrame, dict[str, Column]]:
    """Return the rows and the columns of a table with each player's win rate under each change.

    The changes named in `order` come last, in that order.
    """
    groups, ranks = grouped(rows, name), {change: rank for rank, change in enumerate(order)}

    def column(strategy: str) -> Column:
        def cell(first: Any) -> TableCell:
            row = next((one for one in groups[name(first)] if one.strategy == strategy), None)
            if row is None:
                return exhibits.EMPTY
            change, detail = exhibits.points(row), exhibits.rate()(row).interval
            if change.interval:
                detail = f"{str(change.value).rstrip(text.DAGGER)} ({change.interval})"
            return TableCell(share(row), detail, row.is_clear)

        return cell

    firsts = [groups[change][0] for change in sorted(groups, key=lambda one: ranks.get(one, -1))]
    by_player = {heading(row): column(row.strategy) for row in players(rows)}
    return pd.DataFrame(firsts), {title: exhibits.label(name), **by_player}


def series(rows: pd.DataFrame) -> dict[str, charts.Series]:
    """Return how each of a table's players is drawn."""
    grey = charts.GREY, "o"
    return {
        row.strategy: charts.Series(heading(row), *DOTS.get(level(row), grey))
        for row in players(rows)
    }


def dot_plot(rows: pd.DataFrame, groups: dict[str, list[Any]], column: str) -> Draw | None:
    """Return how to draw some groups of a table's rows, unless there are none."""
    return (lambda title: charts.dot_plot(title, groups, column, series(rows))) if groups else None


def changes_exhibit(
    tables: Tables, study: str, verdict: Verdict, about: str, name: Name, title: str
) -> Exhibit:
    """Show a study's changes of rule at each level, the largest first."""
    rows = tables[study + BY_SKILL]
    groups = ranked(rows, name)
    about = f"{about} {disagreement(rows, name)} {sample_sizes(rows)}"
    table, draw = (
        side_by_side(rows, name, title, list(groups)),
        dot_plot(rows, groups, "difference"),
    )
    return Exhibit(study, verdict, about, *table, draw, data=(study + BY_SKILL,))
