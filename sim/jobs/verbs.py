"""The verbs that write a result folder, each with its job and its presenter.

They are imported only when asked for, since all of them together would slow every start.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from sim.analysis.tables import Tables
    from sim.jobs.perform import Work
    from sim.jobs.result import Result
    from sim.presentation.charts import Chart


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
    from sim.jobs import run as job
    from sim.presentation import run as presenter

    return Verb(job, presenter)


def _compare() -> Verb:
    from sim.jobs import compare as job
    from sim.presentation import compare as presenter

    return Verb(job, presenter)


def _sweep() -> Verb:
    from sim.jobs import sweep as job
    from sim.presentation import sweep as presenter

    return Verb(job, presenter)


def _report() -> Verb:
    from sim.jobs import report as job
    from sim.presentation import report as presenter

    return Verb(job, presenter, presenter.page)


def _tune() -> Verb:
    from sim.jobs import tune as job
    from sim.presentation import tune as presenter

    return Verb(job, presenter)


def _train() -> Verb:
    from sim.jobs import train as job
    from sim.presentation import train as presenter

    return Verb(job, presenter)


VERBS: dict[str, Callable[[], Verb]] = {
    "run": _run,
    "compare": _compare,
    "sweep": _sweep,
    "report": _report,
    "tune": _tune,
    "train": _train,
}
