"""The result folder. See docs/output.md."""

import json
import os
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from sim.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
GAMES = "games.csv"
RESULT_FILES = (MANIFEST, GAMES, "summary.csv", "doors.csv", "nightmares.csv", "report.html")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, path: Path) -> "Folder":
        """Claim a folder for new results, before any game is played."""
        try:
            path.mkdir(parents=True, exist_ok=True)
            if any((path / name).exists() for name in RESULT_FILES):
                raise FileExistsError
            (path / MANIFEST).touch(exist_ok=False)
        except FileExistsError:
            holds = "already holds results" if path.is_dir() else "is a file"
            raise InputError(f"{path} {holds}; choose another --out") from None
        except OSError as error:
            raise InputError(
                f"cannot write to {path} ({error.strerror}); choose another --out"
            ) from None
        return cls(path)

    def write(self, name: str, content: bytes) -> None:
        """Write a file whole or not at all."""
        draft = self.path / f".{name}.draft"
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path / name)
        finally:
            draft.unlink(missing_ok=True)

    def write_manifest(self, manifest: dict[str, Any]) -> None:
        self.write(MANIFEST, (json.dumps(manifest, indent=2) + "\n").encode())


def fresh_path(verb: str) -> Path:
    """A name under results/ that nothing has yet."""
    stem = f"{verb}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (Path("results", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(path for path in paths if not path.exists())
