"""Opens a result folder. Only JSON and CSV are read, so nothing in it can run."""

import io
import os
import re
from pathlib import Path

import pandas as pd

from sim.errors import notices
from sim.jobs.result import Result
from sim.runner.csv_files import checksum, read_csv
from sim.runner.folder import MANIFEST, PARTIAL_SUMMARY, Folder

VERBS = ("run", "compare", "sweep", "report", "tune", "train")
SUMMARY_TEXT = ["strategy", "rules", "tuned_for_other_rules"]


def load(folder: str | os.PathLike[str]) -> Result:
    """The result of an earlier job. An unfinished one has at most a partial `summary`."""
    found = Folder(Path(folder))
    manifest = found.read_manifest()
    if manifest["verb"] not in VERBS:
        raise found.damaged(MANIFEST, f"no job is called {manifest['verb']!r}")
    if not manifest["complete"]:
        notices.warning(f"{folder} holds partial results; `{found.resume_command}` finishes them.")
        has_summary = (found.path / PARTIAL_SUMMARY).exists()
        tables = {"summary": _read(found, PARTIAL_SUMMARY, SUMMARY_TEXT)} if has_summary else {}
        return Result(tables, manifest, found.path)
    tables = {}
    for name, about in manifest["tables"].items():
        if not (re.fullmatch(r"[\w-]+", name) and isinstance(about, dict) and "sha256" in about):
            raise found.damaged(MANIFEST, f"it describes no table {name!r}")
        tables[name] = _read(found, f"{name}.csv", about.get("text", []), about["sha256"])
    return Result(tables, manifest, found.path)


def _read(folder: Folder, name: str, text: list[str], sha256: str | None = None) -> pd.DataFrame:
    try:
        content = (folder.path / name).read_bytes()
        if sha256 and checksum(content) != sha256:
            raise ValueError("it is not as the job wrote it")
        return read_csv(io.BytesIO(content), text)
    except (OSError, ValueError, TypeError) as error:
        raise folder.damaged(name, getattr(error, "strerror", error)) from None
