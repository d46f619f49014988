"""What a study is: the trials that it needs, and its tables once they are played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from sim.balance.studies.samples import Sample
from sim.game.rules import Rules
from sim.jobs.tables import Tables
from sim.plugins.strategy import Strategy

AS_IS = "as is"  # the label of the trial that the others are measured against


class StageKind(NamedTuple):
    """Studies of one kind share a stage, so a cell that several need is played once."""

    note: str
    share: float  # of the report's games
    slowness: int | None = None  # of its players, if the subject is not among them


LADDER = StageKind("skill ladder", 1)
RULE_CHANGES = StageKind("rule changes", 1)
BEST_PLAY = StageKind("best play", 1)
POLICY_CHANGES = StageKind("policy changes", 1 / 4)  # many cells, and large effects


@dataclass(frozen=True)
class ReportSpec:
    """What a report was asked for."""

    subject: Strategy
    rules: Rules
    ladder: Sequence[Strategy]
    built_in: Sequence[Strategy]  # the ladder's own rungs, weakest first
    policies: Mapping[str, Sequence[str]]  # for each slot of the grid
    quick: bool
    slowness: int  # the subject's: how many times fewer games it plays by default

    def rung(self, name: str) -> Strategy:
        """The built-in strategy of a name."""
        return next(strategy for strategy in self.built_in if strategy.name == name)


@dataclass(frozen=True)
class Trial:
    """A strategy under the report's rules with some changes, which may prove impossible."""

    strategy: Strategy
    changes: Mapping[str, Any] = field(default_factory=dict)


Trials = Mapping[Any, Trial]
Played = Mapping[Any, Sample]  # by the same labels, less the impossible trials


class Study(Protocol):
    """A module with these three names."""

    STAGE: StageKind

    def trials(self, spec: ReportSpec) -> Trials:
        """What it needs played, under labels of its own."""

    def tables(self, spec: ReportSpec, played: Played) -> Tables:
        """What it found, by the name of each table."""


def changed_rules(spec: ReportSpec, changes: Mapping[Any, Mapping[str, Any]]) -> Trials:
    """The subject as it is, and under each change."""
    return {label: Trial(spec.subject, its) for label, its in {AS_IS: {}, **changes}.items()}
