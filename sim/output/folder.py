"""Creating, locking and checking a result folder. See docs/output.md."""

import glob
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import filelock

from sim import files, parsing
from sim.errors import InputError
from sim.game.new_cards.card import card_options

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
GAMES = "games.csv"
GAMES_CHECKSUM = "games_sha256"  # This is a field of the manifest.
PARTIAL_SUMMARY = "summary.partial.csv"
CHECKPOINTS = "checkpoints"
CARD_FILES = "card-files"
LOCK = ".lock"
MANIFEST_FIELDS = {"complete": bool, "engine_hash": str, "seed": int, "rules": dict}
# These fields are too deeply nested to check one by one, so a checksum covers them.
CHECKSUM_FIELDS = ("verb", "request", "tables", "facts", "timings")
RESULT_FILES: tuple[str, ...] = (
    "*.csv",
    "*.png",
    "report.html",
    "weights.npz",
    "tuned.toml",
    "learned.toml",
)
RESULT_FILES += ("adapted-*.npz", "match-*.toml", CARD_FILES)
ALTERED = "it is not as the job wrote it"


class Folder:
    """The folder in which one job keeps its manifest, results and checkpoints."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def new_in(cls, parent: Path, verb: str) -> "Folder":
        """Create a folder named after the verb and the time, with a number if that is taken."""
        stem = f"{verb}-{datetime.now():%Y%m%d-%H%M%S}"
        with _creating(parent):
            parent.mkdir(parents=True, exist_ok=True)
            for number in count(1):
                path = parent / (stem if number == 1 else f"{stem}-{number}")
                with suppress(FileExistsError):
                    path.mkdir()
                    break
        return cls(path)

    @property
    def resume_command(self) -> str:
        """Return the command that finishes this folder's job."""
        cards = []
        with suppress(InputError):
            cards = card_options(map(str, self.read_manifest().get("card_files", [])))
        return parsing.command("resume", parsing.argument(str(self.path)), *cards)

    def way_to(self, path: Path) -> str:
        """Return a path relative to this folder, unless it lies on another drive."""
        try:
            return os.path.relpath(files.real_path(path), files.real_path(self.path))
        except ValueError:
            return str(files.real_path(path))

    def check_unused(self) -> None:
        """Refuse a folder that holds results, or any file that a job might replace."""
        if os.path.lexists(self.path / MANIFEST):
            advice = "choose another --out"
            with suppress(InputError):
                if not self.read_manifest()["complete"]:
                    advice += f", or finish them with `{self.resume_command}`"
            raise InputError(f"{self.path} already holds results; {advice}")
        for pattern in (*RESULT_FILES, CHECKPOINTS):
            for path in glob.glob(pattern, root_dir=self.path):  # noqa: PTH207
                raise InputError(
                    f"{self.path} already holds {path}, which a job might replace; "
                    "choose another --out"
                )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the folder and keep other processes out. The lock dies with its process."""
        lock = filelock.FileLock(self.path / LOCK, blocking=False)
        with _creating(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except filelock.Timeout:
                raise InputError(
                    f"another process is writing {self.path}; wait for it, or stop it first"
                ) from None
        try:
            yield
        finally:
            lock.release()

    def write(self, name: str, content: bytes) -> None:
        """Write a file whole or not at all."""
        path = self.path / name
        if path.parent != self.path:
            with files.writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
        files.replace(path, content)

    def remove(self, *names: str) -> None:
        """Delete some files, and any drafts that a killed job left, as far as the system allows."""
        for path in [*(self.path / name for name in names), *self.path.glob(files.DRAFTS)]:
            with suppress(OSError):
                path.unlink()

    def write_manifest(self, manifest: dict[str, Any]) -> None:
        """Save the job's description, with a checksum that shows later changes."""
        checked = manifest | {"checksum": _checksum(manifest)}
        self.write(MANIFEST, (json.dumps(checked, indent=2) + "\n").encode())

    def read_manifest(self) -> dict[str, Any]:
        """Return the job's description. One that is missing, damaged or too new is refused."""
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
            if manifest.pop("checksum") != _checksum(manifest):
                raise ValueError(ALTERED)
        except InputError:
            raise
        except OSError as error:
            raise InputError(
                f"{self.path} is not a result folder: cannot read {MANIFEST} ({error.strerror})"
            ) from None
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise self.damaged(MANIFEST, error) from None
        return manifest

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Report any failure within as damage to the named file."""
        try:
            yield
        except Exception as error:  # pandas, numpy, zipfile and zlib each raise their own types.
            raise self.damaged(name, getattr(error, "strerror", None) or error) from None

    def damaged(self, name: str, cause: object) -> InputError:
        """Return the error for a file that cannot be trusted, with what to do about it."""
        reason = f"it lacks {cause}" if isinstance(cause, KeyError) else cause
        return InputError(
            f"{self.path / name} is damaged ({reason}); restore it or run the job again"
        )


def _checksum(manifest: dict[str, Any]) -> str:
    """Return a manifest's checksum, which is the same before saving and after loading."""
    fields = json.loads(json.dumps([manifest[name] for name in CHECKSUM_FIELDS]))
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


@contextmanager
def _creating(path: Path) -> Iterator[None]:
    """Report a failure to make a folder as a bad --out."""
    try:
        yield
    except FileExistsError:
        raise InputError(f"{path} is a file; choose another --out") from None
    except OSError as error:
        raise InputError(
            f"cannot write to {path} ({error.strerror}); choose another --out"
        ) from None
