"""Finish an interrupted job."""

import os
from contextlib import chdir
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.files import real_path
from sim.jobs.load import load
from sim.jobs.manifest import check_same_engine, read_request
from sim.jobs.perform import Options, perform
from sim.jobs.result import Result
from sim.jobs.verbs import VERBS
from sim.output.folder import Folder


def resume(
    folder: str | os.PathLike[str],
    *,
    workers: int | str | None = None,
    scheduler: Any = None,
    interpret: bool = False,
    progress: bool = True,
) -> Result:
    """Finish the job in a folder, on any workers or scheduler. A finished one is only opened.

    This loads the plug-ins that the job names, so resume only folders that you trust.
    """
    found = Folder(Path(folder))
    manifest = found.read_manifest()
    if manifest["complete"] or manifest["verb"] not in VERBS:
        return load(folder)
    check_same_engine(manifest)
    if manifest["verb"] == "train" and scheduler is not None:
        raise InputError("train runs on one machine; drop the scheduler")
    home, request = _find_request(found, manifest)
    out = found.path if home == Path.cwd() else found.path.resolve()
    options = Options(
        out=out, workers=workers, scheduler=scheduler, interpret=interpret, progress=progress
    )
    job = VERBS[manifest["verb"]]().job
    with chdir(home):  # the job may write paths too, as `tune` does in its recipe
        return perform(manifest["verb"], job.work, request, options | {"resume": True})


def _find_request(folder: Folder, manifest: dict[str, Any]) -> tuple[Path, dict[str, Any]]:
    """Plug-ins were named from where the job began. If the folder has moved, try from here."""
    began_in = real_path(folder.path / str(manifest.get("run_from")))
    refusals = []
    for home in filter(Path.is_dir, dict.fromkeys([began_in, Path.cwd()])):
        try:
            with chdir(home):
                return home, read_request(manifest)
        except InputError as error:
            refusals.append(error)
    raise InputError(f"cannot resume {folder.path}: {refusals[0]}")
