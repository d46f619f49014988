"""The result folder. See docs/output.md."""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import filelock

from sim.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
GAMES = "games.csv"
PARTIAL_SUMMARY = "summary.partial.csv"
LOCK = ".lock"
MANIFEST_FIELDS = {"verb": str, "complete": bool, "engine_hash": str, "seed": int, "rules": dict}
MANIFEST_FIELDS |= dict.fromkeys(("request", "tables", "facts", "timings"), dict)
RESULT_FILES = (MANIFEST, GAMES, "summary.csv", "doors.csv", "nightmares.csv", "report.html")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def resume_command(self) -> str:
        return shlex.join(["onirim", "resume", str(self.path)])

    def check_unused(self) -> None:
        if any(os.path.lexists(self.path / name) for name in RESULT_FILES):
            advice = "choose another --out"
            with suppress(InputError):
                if not self.read_manifest()["complete"]:
                    advice += f", or finish them with `{self.resume_command}`"
            raise InputError(f"{self.path} already holds results; {advice}")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the folder and keep other processes out. The lock dies with its process."""
        lock = filelock.FileLock(self.path / LOCK, blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"another process is writing {self.path}; wait for it, or stop it first"
            ) from None
        except FileExistsError:
            raise InputError(f"{self.path} is a file; choose another --out") from None
        except OSError as error:
            raise InputError(
                f"cannot write to {self.path} ({error.strerror}); choose another --out"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def write(self, name: str, content: bytes) -> None:
        """Write a file whole or not at all."""
        target = self.path / name
        draft = target.with_name(f".{target.name}.draft")
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def remove(self, *names: str) -> None:
        for name in names:
            with suppress(OSError):
                (self.path / name).unlink()

    def write_manifest(self, manifest: dict[str, Any]) -> None:
        self.write(MANIFEST, (json.dumps(manifest, indent=2) + "\n").encode())

    def read_manifest(self) -> dict[str, Any]:
        try:
            manifest: dict[str, Any] = json.loads((self.path / MANIFEST).read_bytes())
            version = manifest["format_version"]
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{self.path} has format version {version}, but this onirim-sim reads up to "
                    f"{FORMAT_VERSION}; upgrade onirim-sim"
                )
            for name, kind in MANIFEST_FIELDS.items():
                if not isinstance(manifest[name], kind):
                    raise TypeError(f"{name} is not a {kind.__name__}")
        except InputError:
            raise
        except OSError as error:
            raise InputError(
                f"{self.path} is not a result folder: cannot read {MANIFEST} ({error.strerror})"
            ) from None
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise self.damaged(MANIFEST, error) from None
        return manifest

    def damaged(self, name: str, cause: object) -> InputError:
        reason = f"it lacks {cause}" if isinstance(cause, KeyError) else cause
        return InputError(
            f"{self.path / name} is damaged ({reason}); restore it or run the job again"
        )


def fresh_path(verb: str) -> Path:
    """A name under results/ that nothing has yet."""
    stem = f"{verb}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (Path("results", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
