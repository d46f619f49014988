"""The result of a job, fresh or opened from its folder."""

import importlib
import os
import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.errors import InputError, notices, unknown
from sim.jobs import VERBS
from sim.jobs.tables import NOTE, SUMMARY, Columns, Tables, records, typed_table
from sim.output import text
from sim.output.csv_files import TEXT, checksum, read_csv
from sim.output.folder import ALTERED, GAMES, GAMES_CHECKSUM, MANIFEST, PARTIAL_SUMMARY, Folder

if TYPE_CHECKING:
    from sim.output.charts import Chart
    from sim.plugins.strategy import Strategy

GAMES_TYPES = dict.fromkeys(("strategy", "rules", "ending"), TEXT)
PARTIAL_TYPES = dict.fromkeys(("strategy", "rules", NOTE), TEXT)

PlotMakers = Mapping[str, Callable[[], "Chart"]]


def verb_module(manifest: Mapping[str, Any]) -> ModuleType:
    """Return the module of the verb that a manifest names."""
    return importlib.import_module(VERBS[manifest["verb"]])


@dataclass(frozen=True, repr=False)
class Result:
    """A job's tables, each also as an attribute such as `result.summary`.

    Printing a result shows the summary that the command shows.
    """

    tables: Tables
    manifest: dict[str, Any]
    out: Path | None = None
    strategy: "Strategy | None" = None  # the one that `tune` or `train` made

    @property
    def complete(self) -> bool:
        """Return False for a folder whose job was interrupted."""
        return bool(self.manifest["complete"])

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables = self.__dict__.get("tables", {})
        if name == "games" and self.out and self.complete and (self.out / GAMES).exists():
            return self.keep_games(self._read_games(Folder(self.out)))  # only now: it may be huge
        if name in tables:
            return tables[name]  # type: ignore[no-any-return]
        if "manifest" in vars(self) and name in (optional := self._optional_tables()):
            return typed_table(optional[name])
        raise AttributeError(f"no table {name!r}; this result has: {', '.join(tables)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        if not self.complete:
            return _partial_notice(self.out)
        summary = verb_module(self.manifest).summary(self.tables, self.facts)
        return text.paragraphs(summary, self.manifest.get("card_choices", ""))

    @property
    def plots(self) -> list[str]:
        """Return the names that `plot` takes."""
        return list(self._plots())

    def plot(self, name: str) -> "Chart":
        """Return one of the job's plots, as a matplotlib figure."""
        if name not in self._plots():
            raise unknown("plot", name, self._plots())
        return self._plots()[name]()

    @cached_property
    def _images(self) -> dict[str, bytes]:
        """Return every plot as a PNG image. Each is drawn only once."""
        return {name: draw().png() for name, draw in self._plots().items()}

    def html(self) -> str:
        """Return the job's page, which needs no other file."""
        self._check_complete()
        if not (page := getattr(verb_module(self.manifest), "page", None)):
            raise InputError(f"{self.manifest['verb']} makes no page; report, compare and sweep do")
        return str(page(self.tables, self.manifest, self._images))

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        self._check_complete()
        return dict(verb_module(self.manifest).as_json(self))

    @property
    def facts(self) -> dict[str, Any]:
        """Return what the job found beside its tables, with its files' paths joined to `out`."""
        facts: dict[str, Any] = deepcopy(self.manifest["facts"])
        if facts.get("recipe"):
            facts["recipe"] = str(self.out / facts["recipe"]) if self.out else None
            facts["card_files"] = self.manifest.get("card_files", [])
        for match in facts.get("matches", ()):
            match["rules"] = str(self.out / match["rules"]) if self.out else None
        return facts

    def keep_games(self, games: pd.DataFrame) -> pd.DataFrame:
        """Hold the table of games as the attribute `games`, so that it is read only once."""
        vars(self)["games"] = games
        return games

    def _read_games(self, folder: Folder) -> pd.DataFrame:
        """Return the folder's games.csv, or refuse it if it has been altered."""
        games = _read_table(folder, GAMES, GAMES_TYPES, self.manifest.get(GAMES_CHECKSUM))
        with folder.reading(GAMES):
            # A manifest may hold no checksum, and then this is all that guards the file.
            if (len(games), games.won.sum()) != (self.summary.games.sum(), self.summary.wins.sum()):
                raise ValueError(ALTERED)
        return games

    def _optional_tables(self) -> Mapping[str, Columns]:
        """Return the columns of the tables that read as empty when the job stored none."""
        if not self.complete:
            return {"summary": SUMMARY}
        return getattr(verb_module(self.manifest), "OPTIONAL_TABLES", {})

    def _check_complete(self) -> None:
        if not self.complete:
            raise InputError(_partial_notice(self.out))

    def _plots(self) -> PlotMakers:
        """Return a function that draws each plot, by its name. An unfinished job has none."""
        return verb_module(self.manifest).plots(self.tables) if self.complete else {}


def _partial_notice(path: Path | None) -> str:
    """Return the notice that a folder's job is unfinished, and how to finish it."""
    folder = Folder(path or Path())
    return f"{folder.path} holds partial results; `{folder.resume_command}` finishes them."


def load(folder: str | os.PathLike[str]) -> Result:
    """Return the result in a folder. An unfinished job has at most a partial `summary`.

    Only JSON and CSV are read, so nothing in the folder can run.
    """
    found = Folder(Path(folder))
    manifest = found.read_manifest()
    if manifest["verb"] not in VERBS:
        raise found.damaged(MANIFEST, f"no job is called {manifest['verb']!r}")
    tables: Tables = {}
    if not manifest["complete"]:
        notices.warning(_partial_notice(found.path))
        if (found.path / PARTIAL_SUMMARY).exists():
            tables["summary"] = _read_table(found, PARTIAL_SUMMARY, PARTIAL_TYPES, None)
        return Result(tables, manifest, found.path)
    for name, about in manifest["tables"].items():
        if not re.fullmatch(r"[\w-]+", name):  # it must not lead out of the folder
            raise found.damaged(MANIFEST, f"it describes no table {name!r}")
        with found.reading(file := f"{name}.csv"):
            types, sha256 = about["columns"], str(about["sha256"])
        tables[name] = _read_table(found, file, types, sha256)
    if upgrade := getattr(verb_module(manifest), "upgrade", None):
        upgrade(tables, manifest["facts"])
    if "reproduce" not in manifest:
        manifest["reproduce"] = manifest["facts"].get("reproduce") or _repeatable(manifest)
    return Result(tables, manifest, found.path)


def _repeatable(manifest: Mapping[str, Any]) -> str:
    """Return the typed command, which is all that earlier releases kept, fit to be run again."""
    command = re.sub(r""" --out[ =](?:'[^']*'|"[^"]*"|\S)+""", "", str(manifest.get("command")))
    if command.startswith("onirim ") and not re.search(" --seed[ =]", command):
        return f"{command} --seed {manifest['seed']}"
    return command


def _read_table(
    folder: Folder, name: str, types: Mapping[str, Any], sha256: str | None
) -> pd.DataFrame:
    """Return a stored table, which is checked against its checksum if it has one."""
    with folder.reading(name), (folder.path / name).open("rb") as file:
        if sha256 is not None and checksum(file) != sha256:
            raise ValueError(ALTERED)
        file.seek(0)
        return read_csv(file, types)


def run_objects(result: Result) -> list[dict[str, Any]]:
    """Return a JSON object for each row of a result's summary."""
    doors = result.doors
    by_cell = doors.groupby((doors.doors == 0).cumsum()).games
    shared = {"games_per_second": result.manifest["timings"]["games_per_second"]} | out(result)
    return [
        row | {"games_by_doors": games.tolist()} | shared
        for row, (_, games) in zip(records(result.summary), by_cell, strict=True)
    ]


def out(result: Result) -> dict[str, str | None]:
    """Return the JSON field that names the result folder, or holds None if none was written."""
    return {"out": str(result.out) if result.out else None}
