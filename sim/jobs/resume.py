"""Finish an interrupted job."""

import importlib
import os
from contextlib import chdir
from pathlib import Path
from typing import Unpack

from sim.errors import InputError
from sim.jobs.load import VERBS, load
from sim.jobs.manifest import check_same_engine, read_request
from sim.jobs.perform import Options, perform
from sim.jobs.result import Result
from sim.runner.folder import MANIFEST, Folder


def resume(folder: str | os.PathLike[str], **options: Unpack[Options]) -> Result:
    """Finish the job in a folder, on any workers or scheduler. A finished one is only opened.

    This loads the plug-ins that the job names, so resume only folders that you trust.
    """
    found = Folder(Path(folder))
    manifest = found.read_manifest()
    if manifest["complete"] or manifest["verb"] not in VERBS:
        return load(folder)
    check_same_engine(manifest)
    # Plug-ins were named from where the job was started. If that is gone, try from here.
    started_in = found.path.resolve() / str(manifest.get("run_from"))
    try:
        with chdir(started_in if started_in.is_dir() else "."):
            request = read_request(manifest)
    except InputError as error:
        raise InputError(f"cannot resume {folder}: {error}") from None
    except (LookupError, TypeError) as error:
        raise found.damaged(MANIFEST, error) from None
    job = importlib.import_module(f"sim.jobs.{manifest['verb']}")
    return perform(manifest["verb"], job.work, request, options | {"out": folder, "resume": True})
