"""This module writes files whole or not at all, and names the file when that fails."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sim.errors import WriteError

DRAFTS = ".*.draft"  # the hidden files that hold content until it is complete
RETRY_SECONDS = (0.02, 0.08, 0.2)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report any OSError within as a failure to write this file."""
    try:
        yield
    except OSError as error:
        raise WriteError(path, error) from error


def replace(path: Path, content: bytes) -> None:
    """Write a file. One that exists keeps its permissions, and a link to it stays a link."""
    target = real_path(path)
    with writing(path), _draft(target, content) as draft:
        move(draft, target)


def create(path: Path, content: bytes) -> bool:
    """Write a new file, and return True; or return False if its name is taken."""
    if os.path.lexists(path):
        return False
    with writing(path), _draft(path, content) as draft:
        try:
            path.touch(exist_ok=False)  # another process may have taken the name meanwhile
        except FileExistsError:
            return False
        try:
            move(draft, path)
        except BaseException:
            path.unlink()
            raise
    return True


def move(source: Path, target: Path) -> None:
    """Rename a file over another. On Windows that fails while a virus scanner holds either."""
    for seconds in RETRY_SECONDS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    source.replace(target)


def real_path(path: str | os.PathLike[str]) -> Path:
    """Return a path with its links followed. `Path.resolve` would raise on a loop of links."""
    return Path(os.path.realpath(path))


@contextmanager
def _draft(target: Path, content: bytes) -> Iterator[Path]:
    """Put content on disk beside a target, with the target's permissions if it exists."""
    draft = target.with_name(DRAFTS.replace("*", secrets.token_hex(8)))
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                _copy_permissions(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(source: Path, target: Path) -> None:
    """Give a file the mode and, where the system allows, the owner of another."""
    status = source.stat()
    with suppress(OSError, AttributeError):  # Windows has no owners of this kind
        os.chown(target, status.st_uid, status.st_gid)
    with suppress(PermissionError):  # some network drives have no modes
        shutil.copymode(source, target)
