"""Studies, and the rows of differences that are made from their games.

A study asks for trials, each a strategy under some rules, and makes tables once they are played.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim.game.outcome import Wins
from sim.game.rules import Rules
from sim.jobs.tables import Measured, Row, Tables, with_note_last
from sim.output.exhibits import Exhibit
from sim.plugins.strategy import Strategy
from sim.runner.chunk import Cell
from sim.stats import intervals, paired
from sim.stats.intervals import UNKNOWN, Estimate

AS_IS = "as is"  # This labels the trial that the others are measured against.
FEWEST_GAMES = 30  # With fewer, the far tails of an approximate interval cannot be trusted.


class StageKind(NamedTuple):
    """A stage that studies share, so that a cell which several of them need is played once.

    The stage plays `share` of the report's games. If its players are not the subject, `slowness`
    is theirs, as `slowness` gives it.
    """

    note: str
    share: float
    slowness: int | None = None


# A player gets this many times fewer games with no module, with one, and with several.
WITHOUT_NETWORK, WITH_NETWORK = (1, 6, 15), (8, 20, 150)
WITH_ROLL_OUTS = (50, 20, 3)  # on top of those


def size_of(rules: Rules) -> int:
    """Return 0 for rules with no module, 1 for one or for new cards, and 2 for several."""
    return min(max(len(rules.without_cards().modules), rules.is_expanded), 2)


def slowness(player: Strategy, rules: Rules) -> int:
    """Return how many times fewer games than the default a player gets under some rules."""
    size = size_of(rules)
    factors = WITH_NETWORK if player.networks else WITHOUT_NETWORK
    return factors[size] * (WITH_ROLL_OUTS[size] if player.roll_outs() else 1)


LADDER = StageKind("skill ladder", 1)
BEST_PLAY = StageKind("best play", 1)
RULE_CHANGES = StageKind("rule changes", 1)
POLICY_CHANGES = StageKind("policy changes", 1 / 4)  # It has many cells, and large effects.


@dataclass(frozen=True)
class ReportSpec:
    """What a report was asked for.

    `ladder` is the `built_in` strategies that play, weakest first, followed by the user's own.
    `policies` names the library policies to try as the discard and the prophecy policy.
    """

    subject: Strategy
    rules: Rules
    ladder: Sequence[Strategy]
    built_in: Sequence[Strategy]
    policies: Mapping[str, Sequence[str]]
    quick: bool

    def rung(self, name: str) -> Strategy:
        """Return the built-in strategy of this name."""
        return next(strategy for strategy in self.built_in if strategy.name == name)


@dataclass(frozen=True)
class Trial:
    """A strategy under other rules, or with changes to the report's own. It may be impossible."""

    strategy: Strategy
    changes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class CellSample(Measured):
    """All the games that a report has of one cell, in whichever stage.

    `shared` holds the first of them, which the study's other cells played too.
    """

    shared: Measured

    @property
    def cell(self) -> Cell:
        """Return the strategy and the rules, under the name that the study gave them."""
        return self.shared.cell


Trials = Mapping[Any, Trial]  # Each study chooses its own labels.
Played = Mapping[Any, CellSample]  # It has the same labels, less those of impossible trials.


class Study(NamedTuple):
    """The games that a study needs, and how it makes tables of them.

    With no trials it makes no tables. A study that is `at_each_level` is repeated with each level
    of skill as its subject, and those rows go in tables whose names end in `_by_skill`.
    """

    name: str
    trials: Callable[[ReportSpec], Trials]
    tables: Callable[[ReportSpec, Played], Tables]
    stage: StageKind | Callable[[ReportSpec], StageKind] = RULE_CHANGES
    at_each_level: bool = False


class Topic(NamedTuple):
    """A section of the report. It is left out if it has no exhibits."""

    title: str
    studies: Sequence[Study]
    exhibits: Callable[[Tables], Iterable[Exhibit]]
    is_folded: bool = False


def as_is(spec: ReportSpec) -> Trials:
    """Return the one trial of the subject under the report's own rules."""
    return {AS_IS: Trial(spec.subject)}


def changed_rules(spec: ReportSpec, changes: Mapping[Any, Mapping[str, Any]]) -> Trials:
    """Return the trials of the subject as it is, and under each change of rules."""
    return {label: Trial(spec.subject, its) for label, its in {AS_IS: {}, **changes}.items()}


def difference(a: CellSample, b: CellSample) -> Estimate:
    """Return the win rate of a minus that of b, with a 95% interval."""
    if a.totals is b.totals:
        return paired.difference(paired.Pair.of(a.totals, a.index, b.index))
    return intervals.gap(a.win_rate, b.win_rate, _correlations([a, b])[0, 1])


def contrast(cells: Sequence[CellSample], weights: NDArray[np.float64]) -> Estimate:
    """Return a weighted sum of some cells' win rates, with a 95% interval."""
    return intervals.weighted_sum([cell.win_rate for cell in cells], weights, _correlations(cells))


def _correlations(cells: Sequence[CellSample]) -> NDArray[np.float64]:
    indices, games = [cell.shared.index for cell in cells], [cell.games for cell in cells]
    return paired.correlations(cells[0].shared.totals, indices, games)


def table(rows: Iterable[Row]) -> pd.DataFrame:
    """Return some rows as a table, with the note on tuning last."""
    return with_note_last(pd.DataFrame(rows))


def effect(cell: CellSample, against: CellSample | None, /, **labels: Any) -> Row:
    """Return the row of a cell's win rate, and of its difference from another's."""
    change = UNKNOWN
    if against and against.shared.index != cell.shared.index:
        change = difference(cell, against)
    games = {"games": cell.games, "shared_games": min(cell.games, (against or cell).games)}
    rate = cell.win_rate.side_columns("win_rate")
    return cell.labels | labels | games | rate | change.columns("difference")


def effects(played: Played, *columns: str) -> pd.DataFrame:
    """Set each trial against the one labelled `AS_IS`. A label, or its parts, fill the columns."""
    rows = []
    for label, cell in played.items():
        parts = label if isinstance(label, tuple) else (label,) * len(columns)
        rows.append(effect(cell, played[AS_IS], **dict(zip(columns, parts, strict=True))))
    return table(rows)


def by_group(cell: Measured, column: str, groups: Mapping[Any, Wins]) -> pd.DataFrame:
    """Set the win rate in each group of one cell's games against the first large group's."""
    met = {name: group for name, group in groups.items() if group.games}
    rates = {name: intervals.wilson(group.wins, group.games) for name, group in met.items()}
    large = [name for name, group in met.items() if group.games >= FEWEST_GAMES]
    gaps = {name: intervals.gap(rates[name], rates[large[0]]) for name in large[1:]}
    return table(
        cell.labels
        | {column: name, "games": group.games, **rates[name].side_columns("win_rate")}
        | gaps.get(name, UNKNOWN).columns("difference")
        for name, group in met.items()
    )


def judge(tables: Tables, unlisted: int) -> int:
    """Add intervals that hold for all the differences together, and return how many those are.

    `unlisted` counts the comparisons that were looked at in choosing the rows.
    """
    judged = [rows for rows in tables.values() if "difference" in rows]
    claims = unlisted + sum(int(rows.difference.count()) for rows in judged)
    widening = intervals.widening(claims)
    for rows in judged:
        has_enough = rows.get("shared_games", rows.games) >= FEWEST_GAMES
        for end in ("low", "high"):
            arm = rows[f"ci_{end}"] - rows.difference
            rows[f"joint_{end}"] = rows.difference + widening * arm.where(has_enough)
        rows["is_clear"] = (rows.joint_low > 0) | (rows.joint_high < 0)
        with_note_last(rows)
    return claims
