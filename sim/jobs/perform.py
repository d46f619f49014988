"""Carries out a job: sets up the crew and the folder, does the work, and stores the result."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from sim.analysis import tables
from sim.errors import InputError, Interrupted, PolicyError, RunError
from sim.jobs.manifest import check_same_engine, new_manifest
from sim.jobs.result import GAMES_TEXT, Result
from sim.policy.strategy import Strategy
from sim.runner import interrupts
from sim.runner.checkpoints import SAVE_SECONDS, Checkpoints
from sim.runner.chunk import Stage
from sim.runner.crew import Crew, Threads, worker_count
from sim.runner.csv_files import checksum, csv_bytes, read_csv, text_columns
from sim.runner.folder import LOCK, MANIFEST, PARTIAL_SUMMARY, Folder
from sim.runner.progress import Progress
from sim.runner.session import Session
from sim.runner.totals import Totals


class Options(TypedDict, total=False):
    """How a job is carried out. None of these changes its results."""

    out: str | os.PathLike[str] | None  # a folder to write; by default none is written
    workers: int | str | None  # threads; by default every usable core
    scheduler: Any  # a Dask scheduler's address, or a `distributed.Client`
    interpret: bool  # run plug-ins as plain Python
    progress: bool  # show a progress bar; by default true
    resume: bool  # finish this same job in `out`, where it was interrupted
    command: str  # what the manifest records as the command


@dataclass(frozen=True)
class Findings:
    tables: tables.Tables
    facts: dict[str, Any] = field(default_factory=dict)  # for the summary, kept in the manifest
    files: dict[str, bytes] = field(default_factory=dict)
    strategy: Strategy | None = None


Work = Callable[..., Findings]


def perform(verb: str, work: Work, request: dict[str, Any], options: Options) -> Result:
    """Run `work(session, **request)`. The request is checked already."""
    if strays := set(options) - set(Options.__annotations__):
        raise TypeError(f"{verb}() got an unexpected keyword argument {strays.pop()!r}")
    out = options.get("out")
    folder = None if out is None else Folder(Path(out))
    is_resumed = options.get("resume", False)
    if is_resumed and not folder:
        raise InputError("resume=True needs the folder of the interrupted job as `out`")
    manifest = new_manifest(verb, request, options.get("command"), folder.path if folder else None)
    with ExitStack() as stack:
        if folder and not is_resumed:
            folder.check_unused()
        crew = stack.enter_context(closing(_crew(options)))
        stack.enter_context(interrupts.listening())
        if folder:
            stack.enter_context(folder.locked())
            manifest = _same_job(folder, manifest) if is_resumed else manifest
            if not is_resumed:
                folder.check_unused()  # again, now that nobody else can be starting here
        checkpoints = stack.enter_context(closing(Checkpoints(folder)))
        progress = stack.enter_context(closing(Progress(options.get("progress", True))))
        session = Session(crew, progress, checkpoints, partial(_store_partial, folder))
        job = partial(_finish, session, partial(work, session, **request), manifest)
        return _guarded(job, folder, session, is_resumed) if folder else job()


def _crew(options: Options) -> Crew:
    interpret = options.get("interpret", False)
    workers = worker_count(options.get("workers"))
    if options.get("scheduler") is None:
        return Threads(workers, interpret)
    from sim.runner.cluster import Cluster  # it needs the optional extra

    return Cluster(options["scheduler"], interpret)


def _same_job(folder: Folder, manifest: dict[str, Any]) -> dict[str, Any]:
    stored = folder.read_manifest()
    if stored["complete"]:
        raise InputError(f"{folder.path} is finished already; open it with sim.load")
    check_same_engine(stored)
    wanted, found = manifest["request"], stored["request"]
    if changed := [name for name in {**wanted, **found} if wanted.get(name) != found.get(name)]:
        raise InputError(f"{folder.path} holds another job: it differs in {', '.join(changed)}")
    return stored


def _guarded(
    job: Callable[[], Result], folder: Folder, session: Session, is_resumed: bool
) -> Result:
    """Whatever stops the job, say what is left and how to go on."""
    how = f"Partial results are in {folder.path}. To finish:\n  {folder.resume_command}"
    try:
        return job()
    except KeyboardInterrupt:
        raise Interrupted(how) from None
    except (InputError, PolicyError):
        # A job that fails at once has nothing worth keeping, and the next try wants its name.
        if not is_resumed and session.seconds_playing < SAVE_SECONDS:
            session.checkpoints.discard()
            folder.remove(MANIFEST, PARTIAL_SUMMARY, LOCK)
            with suppress(OSError):
                folder.path.rmdir()
        raise
    except OSError as error:
        later = how if (folder.path / MANIFEST).exists() else "Nothing was played."
        raise RunError(f"cannot write to {folder.path}: {error.strerror}. {later}") from error
    except RunError as error:
        raise RunError(f"{error}. {how}") from error


def _finish(session: Session, work: Callable[[], Findings], manifest: dict[str, Any]) -> Result:
    began, checkpoints = time.perf_counter(), session.checkpoints
    folder = checkpoints.folder
    if folder:
        folder.write_manifest(manifest)
    findings = work()
    session.progress.close()
    timings = {
        "seconds": round(time.perf_counter() - began, 3),
        "seconds_playing": round(session.seconds_playing, 3),
        "seconds_saving": round(checkpoints.seconds_saving, 3),
        "games": session.games_played,
        "games_per_second": round(session.games_played / max(session.seconds_playing, 1e-9), 1),
    }
    manifest = manifest | {"facts": findings.facts, "timings": timings, "complete": True}
    result = Result(findings.tables, manifest, folder.path if folder else None, findings.strategy)
    if folder:
        _store(result, findings.files, folder)
        checkpoints.publish_rows()
        folder.remove(PARTIAL_SUMMARY)
        folder.write_manifest(manifest)  # last, since it is what marks the job as done
        checkpoints.discard()
        folder.remove(LOCK)
    elif rows := checkpoints.rows_in_memory():
        result.tables["games"] = read_csv(rows, GAMES_TEXT)
    return result


def _store(result: Result, files: dict[str, bytes], folder: Folder) -> None:
    for name, content in files.items():
        folder.write(name, content)
    for name, table in result.tables.items():
        folder.write(f"{name}.csv", content := csv_bytes(table))
        result.manifest["tables"][name] = {"text": text_columns(table), "sha256": checksum(content)}
    for name, image in result.images.items():
        folder.write(f"{name}.png", image)
    if result.has_page:
        folder.write("report.html", result.html().encode(errors="replace"))


def _store_partial(folder: Folder | None, stage: Stage, totals: Totals) -> None:
    if folder:
        summary = tables.table_of(tables.summary, tables.measured_cells(stage, totals))
        folder.write(PARTIAL_SUMMARY, csv_bytes(summary))
