"""Files are written whole or not at all, and a failure names the file."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sim.errors import InputError, WriteError

DRAFTS = ".*.draft"  # the hidden files that hold content until it is complete
RETRY_SECONDS = (0.02, 0.08, 0.2)
ACCESS_LIST = "system.posix_acl_access"  # the attribute in which Linux keeps what setfacl grants


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report any OSError within as a failure to write this file."""
    try:
        yield
    except OSError as error:
        raise WriteError(path, error) from error


def replace(path: Path, content: bytes) -> None:
    """Write a file. One that exists keeps its owner, group and permissions; a link stays a link.

    A rename needs no right to the file itself, so one that is read-only is refused here. And only
    root can give a draft away, so another user's file is overwritten where it lies.
    """
    target = real_path(path)
    with writing(path):
        if target.exists() and _is_read_only(target):
            raise PermissionError(errno.EACCES, "it is read-only")
        with _draft(target, content) as draft:
            if target.exists() and _owners(draft) != _owners(target):
                _overwrite(target, content)
            else:
                move(draft, target)


def _is_read_only(path: Path) -> bool:
    """Return whether this user may not write a file, or nobody may, which root should heed too."""
    may_write = os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
    return not (may_write and path.stat().st_mode & 0o222)


def _owners(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_uid, status.st_gid


def _overwrite(path: Path, content: bytes) -> None:
    """Write into a file that exists, and put its earlier content back if that fails."""

    def fill(data: bytes) -> None:
        with path.open("r+b") as file:  # not emptied first, so it keeps its room on a full disk
            file.write(data)
            file.truncate()
            os.fsync(file.fileno())

    earlier = path.read_bytes()
    try:
        fill(content)
    except BaseException:
        fill(earlier)
        raise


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


@contextmanager
def streamed(path: Path) -> Iterator[BinaryIO]:
    """Give a new file to write in pieces. It gets its name only once it is complete."""
    if os.path.lexists(path):
        raise InputError(f"{path} exists already; choose another name")
    with writing(path), _draft(path, b"") as draft:
        with draft.open("wb") as file:
            yield file
        path.touch(exist_ok=False)  # another process may have taken the name meanwhile
        move(draft, path)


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
    """Give a file the permissions and, where the system allows, the owners of another."""
    owners = _owners(source)
    with suppress(OSError, AttributeError):  # Windows has no owners of this kind
        os.chown(target, *owners)
    with suppress(PermissionError):  # some network drives have no modes
        shutil.copymode(source, target)
    with suppress(OSError, AttributeError):  # most files have no such list
        os.setxattr(target, ACCESS_LIST, os.getxattr(source, ACCESS_LIST))
