"""The verbs that write a result folder, each with its job and its presenter.

They are imported only when asked for, since all of them together would slow every start.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from sim.jobs.perform import Work
    from sim.jobs.result import Result
    from sim.jobs.tables import Tables
    from sim.output.charts import Chart


class Job(Protocol):
    """A module of `sim.jobs`."""

    @property
    def work(self) -> "Work":
        """Plays what a request asks for."""

    def as_json(self, result: "Result") -> dict[str, Any]:
        """What `--json` prints."""


class Presenter(Protocol):
    """A module of `sim.presentation`."""

    def summary(self, tables: "Tables", facts: dict[str, Any]) -> str:
        """What the terminal shows."""

    def plots(self, tables: "Tables") -> Mapping[str, Callable[[], "Chart"]]:
        """How to draw each plot, by its name."""


class Verb(NamedTuple):
    """`page` makes HTML from the tables, the manifest and the plots' images."""

    job: Job
    presenter: Presenter
    page: Callable[["Tables", dict[str, Any], dict[str, bytes]], str] | None = None


def _run() -> Verb:
    from sim.experiments.run import job
    from sim.experiments.run import summary as presenter

    return Verb(job, presenter)


def _compare() -> Verb:
    from sim.experiments.compare import job
    from sim.experiments.compare import summary as presenter

    return Verb(job, presenter)


def _sweep() -> Verb:
    from sim.experiments.sweep import job
    from sim.experiments.sweep import summary as presenter

    return Verb(job, presenter)


def _report() -> Verb:
    from sim.balance import job

    return Verb(job, job, job.page)


def _tune() -> Verb:
    from sim.experiments.tune import job
    from sim.experiments.tune import summary as presenter

    return Verb(job, presenter)


def _train() -> Verb:
    from sim.experiments.train import job
    from sim.experiments.train import summary as presenter

    return Verb(job, presenter)


VERBS: dict[str, Callable[[], Verb]] = {
    "run": _run,
    "compare": _compare,
    "sweep": _sweep,
    "report": _report,
    "tune": _tune,
    "train": _train,
}
