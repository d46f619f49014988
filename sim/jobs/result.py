"""What a job gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.errors import InputError, unknown
from sim.jobs import empty_tables
from sim.jobs.tables import Tables
from sim.jobs.verbs import VERBS, Verb
from sim.output.csv_files import TEXT, checksum, read_csv
from sim.output.folder import ALTERED, GAMES, GAMES_CHECKSUM, Folder

if TYPE_CHECKING:
    from sim.output.charts import Chart
    from sim.plugins.strategy import Strategy

GAMES_TYPES = dict.fromkeys(("strategy", "rules", "ending"), TEXT)


@dataclass(frozen=True, repr=False)
class Result:
    """A job's tables, each also an attribute: `result.summary`. Print it for the summary."""

    tables: Tables
    manifest: dict[str, Any]
    out: Path | None = None
    strategy: "Strategy | None" = None  # the one that `tune` or `train` made

    @property
    def complete(self) -> bool:
        """False for a folder whose job was interrupted."""
        return bool(self.manifest["complete"])

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables = self.__dict__.get("tables", {})
        if name == "games" and self.out and self.complete and (self.out / GAMES).exists():
            return self._keep_games(self._read_games(Folder(self.out)))  # only now: it may be huge
        if name in tables:
            return tables[name]  # type: ignore[no-any-return]
        if "manifest" in vars(self) and name in (empty := self._tables_without_files()):
            return empty[name]
        raise AttributeError(f"no table {name!r}; this result has: {', '.join(tables)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        if not self.complete:
            return self._partial_notice()
        return self._verb.presenter.summary(self.tables, self._facts)

    @property
    def plots(self) -> list[str]:
        """The names that `plot` takes."""
        return list(self._plots())

    def plot(self, name: str) -> "Chart":
        """One of the job's plots, as a matplotlib figure."""
        if name not in self._plots():
            raise unknown("plot", name, self._plots())
        return self._plots()[name]()

    @cached_property
    def _images(self) -> dict[str, bytes]:
        """Every plot as a PNG, drawn once."""
        return {name: draw().png() for name, draw in self._plots().items()}

    @property
    def _has_page(self) -> bool:
        return self._verb.page is not None

    def html(self) -> str:
        """A report's page, which needs no other file."""
        self._check_complete()
        if not (page := self._verb.page):
            raise InputError(f"{self.manifest['verb']} makes no page; sim.report does")
        return page(self.tables, self.manifest, self._images)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        self._check_complete()
        return self._verb.job.as_json(self)

    @property
    def _facts(self) -> dict[str, Any]:
        """The manifest names a recipe within the folder, which may have moved since."""
        facts = dict(self.manifest["facts"])
        if facts.get("recipe"):
            facts["recipe"] = str(self.out / facts["recipe"]) if self.out else None
        return facts

    def _tables_without_files(self) -> Tables:
        """The job's tables that may have neither rows nor a file, each as an empty table."""
        if not self.complete:
            return {"summary": empty_tables.table("summary")}
        names = empty_tables.promised(self.manifest["verb"], self.manifest["request"])
        return {name: empty_tables.table(name) for name in names}

    def _keep_games(self, games: pd.DataFrame) -> pd.DataFrame:
        """Hold the table of games as `games`, so that it is read only once."""
        vars(self)["games"] = games
        return games

    def _partial_notice(self) -> str:
        return partial_notice(Folder(self.out or Path()))

    def _check_complete(self) -> None:
        if not self.complete:
            raise InputError(self._partial_notice())

    def _read_games(self, folder: Folder) -> pd.DataFrame:
        """The folder's games.csv, refused if it has been altered."""
        with folder.reading(GAMES), (folder.path / GAMES).open("rb") as file:
            if GAMES_CHECKSUM in self.manifest and checksum(file) != self.manifest[GAMES_CHECKSUM]:
                raise ValueError(ALTERED)
            file.seek(0)
            games = read_csv(file, GAMES_TYPES)
            # A manifest may hold no checksum, and then this is all that guards the file.
            if (len(games), games.won.sum()) != (self.summary.games.sum(), self.summary.wins.sum()):
                raise ValueError(ALTERED)
        return games

    def _plots(self) -> dict[str, Callable[[], "Chart"]]:
        """How to draw each plot, by its name. An unfinished job has none."""
        from sim.output import backend  # noqa: F401

        return dict(self._verb.presenter.plots(self.tables)) if self.complete else {}

    @property
    def _verb(self) -> Verb:
        return VERBS[self.manifest["verb"]]()


def partial_notice(folder: Folder) -> str:
    """Says that a folder's job is unfinished, and how to finish it."""
    return f"{folder.path} holds partial results; `{folder.resume_command}` finishes them."
