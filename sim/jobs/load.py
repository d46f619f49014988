"""Opens a result folder. Only JSON and CSV are read, so nothing in it can run."""

import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from sim.errors import notices
from sim.jobs.result import Result, partial_notice
from sim.jobs.verbs import VERBS
from sim.output.csv_files import TEXT, checksum, read_csv
from sim.output.folder import ALTERED, MANIFEST, PARTIAL_SUMMARY, Folder

PARTIAL = {"columns": dict.fromkeys(("strategy", "rules", "tuned_for_other_rules"), TEXT)}


def load(folder: str | os.PathLike[str]) -> Result:
    """The result of an earlier job. An unfinished one has at most a partial `summary`."""
    found = Folder(Path(folder))
    manifest = found.read_manifest()
    if manifest["verb"] not in VERBS:
        raise found.damaged(MANIFEST, f"no job is called {manifest['verb']!r}")
    if not manifest["complete"]:
        notices.warning(partial_notice(found))
        has_summary = (found.path / PARTIAL_SUMMARY).exists()
        tables = {"summary": _read(found, PARTIAL_SUMMARY, PARTIAL)} if has_summary else {}
        return Result(tables, manifest, found.path)
    tables = {}
    for name, about in manifest["tables"].items():
        if not re.fullmatch(r"[\w-]+", name):  # it must not lead out of the folder
            raise found.damaged(MANIFEST, f"it describes no table {name!r}")
        tables[name] = _read(found, f"{name}.csv", about)
    if upgrade := getattr(VERBS[manifest["verb"]]().job, "upgrade", None):
        upgrade(tables, manifest["facts"])
    return Result(tables, manifest, found.path)


def _read(folder: Folder, name: str, about: dict[str, Any]) -> pd.DataFrame:
    """A stored table, checked against its checksum unless it is the partial summary."""
    with folder.reading(name), (folder.path / name).open("rb") as file:
        if about is not PARTIAL and checksum(file) != about["sha256"]:
            raise ValueError(ALTERED)
        file.seek(0)
        return read_csv(file, about["columns"])
