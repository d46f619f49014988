"""Carries out a job: sets up the crew and the folder, does the work, and stores the result."""

import io
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TypedDict

from sim.analysis.tables import Tables
from sim.errors import RunError
from sim.jobs.manifest import new_manifest
from sim.jobs.result import GAMES_TEXT, Result
from sim.runner.crew import Threads, worker_count
from sim.runner.csv_files import csv_bytes, read_csv, text_columns
from sim.runner.folder import GAMES, Folder
from sim.runner.progress import Progress
from sim.runner.session import Session


class Options(TypedDict, total=False):
    """How a job is carried out. None of these changes its results."""

    out: str | os.PathLike[str] | None  # a folder to write; by default none is written
    workers: int | str | None  # threads; by default every usable core
    interpret: bool  # run policies as plain Python
    progress: bool  # show a progress bar; by default true
    command: str  # what the manifest records as the command


@dataclass(frozen=True)
class Findings:
    tables: Tables
    facts: dict[str, Any] = field(default_factory=dict)  # for the summary, kept in the manifest


def perform(
    verb: str, work: Callable[..., Findings], request: dict[str, Any], options: Options
) -> Result:
    """Run `work(session, **request)`. The request is checked already."""
    if strays := set(options) - set(Options.__annotations__):
        raise TypeError(f"{verb}() got an unexpected keyword argument {strays.pop()!r}")
    began = time.perf_counter()
    threads = worker_count(options.get("workers"))
    manifest = new_manifest(verb, request, options.get("command"))
    out = options.get("out")
    folder = None if out is None else Folder.create(Path(out))
    try:
        with ExitStack() as stack:
            rows: BinaryIO = io.BytesIO()
            if folder:
                folder.write_manifest(manifest)
                if request.get("per_game"):
                    rows = stack.enter_context((folder.path / GAMES).open("wb"))
            crew = Threads(threads, options.get("interpret", False))
            session = Session(crew, Progress(options.get("progress", True)), rows)
            stack.callback(crew.close)
            stack.callback(session.progress.close)
            findings = work(session, **request)
        manifest |= {"facts": findings.facts, "complete": True}
        manifest["timings"] |= {
            "seconds": round(time.perf_counter() - began, 3),
            "seconds_playing": round(session.seconds_playing, 3),
            "games": session.games_played,
            "games_per_second": round(session.games_played / session.seconds_playing, 1),
        }
        result = Result(findings.tables, manifest, folder.path if folder else None)
        if folder:
            _store(result, folder)
        elif request.get("per_game"):
            rows.seek(0)
            result.tables["games"] = read_csv(rows, GAMES_TEXT)
        return result
    except OSError as error:
        raise RunError(f"cannot write to {out}: {error.strerror}") from error


def _store(result: Result, folder: Folder) -> None:
    for name, table in result.tables.items():
        folder.write(f"{name}.csv", csv_bytes(table))
        result.manifest["tables"][name] = {"text": text_columns(table)}
    for name in result.plots:
        folder.write(f"{name}.png", result.plot(name).png())
    folder.write_manifest(result.manifest)
