"""Carrying out or resuming a job: its set-up, its work and the storing of its result."""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from sim.cards import loading
from sim.cards.loading import CardSources
from sim.errors import InputError, Interrupted, PolicyError, RunError, WriteError, notices
from sim.files import real_path
from sim.game.new_cards.card import Card
from sim.game.rules import Rules
from sim.jobs import VERBS, tables
from sim.jobs.manifest import (
    card_sources,
    check_same_engine,
    check_same_job,
    is_in_files,
    new_manifest,
    read_request,
    strategies_in,
)
from sim.jobs.result import GAMES_TYPES, Result, load, verb_module
from sim.output import text
from sim.output.csv_files import checksum, csv_bytes, describe, read_csv
from sim.output.folder import (
    CARD_FILES,
    GAMES,
    GAMES_CHECKSUM,
    LOCK,
    MANIFEST,
    PARTIAL_SUMMARY,
    Folder,
)
from sim.plugins.strategy import Strategy
from sim.runner import interrupts
from sim.runner.checkpoints import SAVE_SECONDS, Checkpoints
from sim.runner.chunk import Stage
from sim.runner.executor import Executor, Local
from sim.runner.progress import Progress
from sim.runner.session import Session
from sim.runner.threads import worker_count
from sim.runner.totals import Totals


class Options(TypedDict, total=False):
    """How a job is carried out. None of these changes its results."""

    out: str | os.PathLike[str] | None  # a folder to write; by default none is written
    out_under: str | os.PathLike[str] | None  # with no `out`: make a new folder in this one
    workers: int | str | None  # threads; by default every usable core
    scheduler: Any  # a Dask scheduler's address, or a `distributed.Client`
    interpret: bool  # run plug-ins as plain Python
    progress: bool  # show a progress bar; by default true
    resume: bool  # finish this same job in `out`, where it was interrupted
    command: str  # what the manifest records as the command


@dataclass(frozen=True)
class Findings:
    """What a verb's `work` returns, to be stored and shown."""

    tables: tables.Tables
    facts: dict[str, Any] = field(default_factory=dict)  # for the summary, kept in the manifest
    files: dict[str, bytes] = field(default_factory=dict)
    strategy: Strategy | None = None


def perform(
    verb: str,
    work: Callable[..., Findings],
    request: dict[str, Any],
    options: Options,
    variants: Sequence[Rules] = (),
    reproduce: str = "",
) -> Result:
    """Run `work(session, **request)` for a request that has been checked, and return the result.

    If the job plays other rules than the request's own, `variants` lists them. If it makes a
    page, `reproduce` is the line that makes that page again.
    """
    if strays := set(options) - set(Options.__annotations__):
        raise TypeError(f"{verb}() got an unexpected keyword argument {strays.pop()!r}")
    out, parent = options.get("out"), options.get("out_under")
    folder = None if out is None else Folder(Path(out))
    is_resumed = options.get("resume", False)
    if is_resumed and not folder:
        raise InputError("resume=True needs the folder of the interrupted job as `out`")
    for strategy in () if is_resumed else strategies_in(request):
        if notice := strategy.idle_notice(*variants or [request["rules"]]):
            notices.warning(notice)
    describe_job = partial(new_manifest, verb, request, options.get("command"), reproduce)
    with ExitStack() as stack:
        stack.enter_context(interrupts.listening())
        if folder and _manifest_for(folder, describe_job, is_resumed)["complete"]:
            return load(folder.path)
        executor = stack.enter_context(closing(_executor(options)))
        if not folder and parent is not None:
            folder = Folder.new_in(Path(parent), verb)
        if folder:
            stack.enter_context(folder.locked())
        # Again, now that no other process can be starting or finishing here.
        manifest = _manifest_for(folder, describe_job, is_resumed) if folder else describe_job(None)
        if folder and manifest["complete"]:
            return load(folder.path)
        checkpoints = stack.enter_context(closing(Checkpoints(folder)))
        progress = stack.enter_context(closing(Progress(options.get("progress", True))))
        session = Session(executor, progress, checkpoints, partial(_store_partial, folder))
        if folder:
            stack.enter_context(_guarded(folder, manifest, session, is_resumed))
        with interrupts.listening():  # so that the guard sees an interrupt as one
            return _finish(session, partial(work, session, **request), manifest, request["rules"])


def resume(
    folder: str | os.PathLike[str],
    *,
    cards: CardSources = None,
    workers: int | str | None = None,
    scheduler: Any = None,
    interpret: bool = False,
    progress: bool = True,
) -> Result:
    """Finish the job in a folder, on any workers or scheduler. A finished one is only opened.

    This loads the plug-ins that the job names, so resume only folders that you trust. Its
    new `cards` must be named again.
    """
    found = Folder(Path(folder))
    manifest = found.read_manifest()
    if manifest["complete"] or manifest["verb"] not in VERBS:
        return load(folder)
    check_same_engine(manifest)
    if manifest["verb"] == "train" and scheduler is not None:
        raise InputError("train runs on one machine; drop the scheduler")
    home, request = _find_request(found, manifest, loading.load(cards))
    out = found.path if home == Path.cwd() else found.path.resolve()
    options = Options(
        out=out, workers=workers, scheduler=scheduler, interpret=interpret, progress=progress
    )
    with chdir(home):  # the job may write paths too, as `tune` does in its recipe
        return perform(
            manifest["verb"], verb_module(manifest).work, request, options | {"resume": True}
        )


def _find_request(
    folder: Folder, manifest: dict[str, Any], cards: Sequence[Card]
) -> tuple[Path, dict[str, Any]]:
    """Return a job's request, and the directory from which its plug-ins are found.

    That is where the job began or, if the folder has moved, the current directory.
    """
    began_in = real_path(folder.path / str(manifest.get("run_from")))
    refusals = []
    for home in filter(Path.is_dir, dict.fromkeys([began_in, Path.cwd()])):
        try:
            with chdir(home):
                return home, read_request(manifest, cards)
        except InputError as error:
            refusals.append(error)
    raise InputError(f"cannot resume {folder.path}: {refusals[0]}")


def _executor(options: Options) -> Executor:
    """Return what plays the games: this machine's threads, or a cluster if one is named."""
    interpret = options.get("interpret", False)
    workers = worker_count(options.get("workers"))
    if options.get("scheduler") is None:
        return Local(workers, interpret)
    try:
        from sim.cluster.executor import Cluster
    except ImportError as error:
        raise InputError(
            f"a cluster needs Dask ({error}); in a clone, run: pip install '.[cluster]'"
        ) from None
    return Cluster(options["scheduler"], interpret)


def _manifest_for(
    folder: Folder, describe_job: Callable[[Path], dict[str, Any]], is_resumed: bool
) -> dict[str, Any]:
    """Return the manifest to go on with, or refuse the folder if it is not this job's."""
    if not is_resumed:
        folder.check_unused()
        return describe_job(folder.path)
    stored = folder.read_manifest()
    if not stored["complete"]:
        check_same_engine(stored)
    check_same_job(stored, describe_job(folder.path), folder.path)
    return stored


@contextmanager
def _guarded(
    folder: Folder, manifest: dict[str, Any], session: Session, is_resumed: bool
) -> Iterator[None]:
    """Add to any error that stops the job what has been saved, and how to go on."""

    def advice() -> str:
        if not (folder.path / MANIFEST).exists():
            return "Nothing was played."
        again = f"make the same call with seed={manifest['seed']}, resume=True"
        how = folder.resume_command if is_in_files(manifest) else again
        return f"The job so far is saved in {folder.path}. To finish:\n  {how}"

    try:
        with interrupts.advising(advice):
            yield
    except KeyboardInterrupt:
        raise Interrupted(advice()) from None
    except (InputError, PolicyError):
        # A job that fails at once has nothing worth keeping, and the next try wants its name.
        if not is_resumed and session.seconds_playing < SAVE_SECONDS:
            session.checkpoints.discard()
            folder.remove(MANIFEST, PARTIAL_SUMMARY, LOCK)
            shutil.rmtree(folder.path / CARD_FILES, ignore_errors=True)
            with suppress(OSError):
                folder.path.rmdir()
        raise
    except OSError as error:
        raise RunError(f"{WriteError(error.filename or folder.path, error)}. {advice()}") from error
    except MemoryError as error:
        raise RunError(f"out of memory; fewer --workers need less. {advice()}") from error
    except RunError as error:
        raise RunError(f"{error}. {advice()}") from error


def _finish(
    session: Session, work: Callable[[], Findings], manifest: dict[str, Any], rules: Rules
) -> Result:
    """Do the work and make its result, which is stored if the job has a folder."""
    began, checkpoints = time.perf_counter(), session.checkpoints
    folder = checkpoints.folder
    if folder:
        folder.write_manifest(manifest)
        for name, content in card_sources(rules).items():
            folder.write(name, content)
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
    if session.borrowers:
        manifest["card_choices"] = text.borrowing(list(session.borrowers))
    if findings.strategy:
        manifest["made"] = findings.strategy.describe(rules)
    result = Result(findings.tables, manifest, folder.path if folder else None, findings.strategy)
    if folder:
        _store(result, findings.files | session.workshop.files, folder)
        if checkpoints.publish_rows():
            with (folder.path / GAMES).open("rb") as file:
                manifest[GAMES_CHECKSUM] = checksum(file)
        folder.remove(PARTIAL_SUMMARY)
        folder.write_manifest(manifest)  # last, since it is what marks the job as done
        checkpoints.discard()
        folder.remove(LOCK)
    elif rows := checkpoints.rows_in_memory():
        result.keep_games(read_csv(rows, GAMES_TYPES))
    return result


def _store(result: Result, files: dict[str, bytes], folder: Folder) -> None:
    """Write a result's files, tables, plots and page, and list the tables in its manifest."""
    for name, content in files.items():
        folder.write(name, content)
    for name, table in result.tables.items():
        folder.write(f"{name}.csv", content := csv_bytes(table))
        result.manifest["tables"][name] = describe(table, content)
    for name, image in result._images.items():
        folder.write(f"{name}.png", image)
    if hasattr(verb_module(result.manifest), "page"):
        folder.write("report.html", result.html().encode(errors="replace"))


def _store_partial(folder: Folder | None, stage: Stage, totals: Totals) -> None:
    """Write the summary of the games so far, if the job has a folder."""
    if folder:
        summary = tables.table_of(tables.summary, tables.measured_cells(stage, totals))
        with suppress(WriteError):  # Windows cannot replace a file that someone has open
            folder.write(PARTIAL_SUMMARY, csv_bytes(summary))
