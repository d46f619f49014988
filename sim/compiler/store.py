"""The cache folder, for what is slow to make and can always be made again."""

import os
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from sim import files
from sim.errors import WriteError

ENTRIES = ("onirim_*.gz", "adapted-*.npz")  # the folder may hold a user's other files too
MOST_BYTES, MOST_IDLE_SECONDS = 500_000_000, 90 * 24 * 3600


def cache_folder() -> Path:
    """Return the folder, which may not exist yet."""
    return Path(os.environ.get("ONIRIM_CACHE") or platformdirs.user_cache_dir("onirim-sim"))


def is_writable() -> bool:
    """Make the folder if it is missing, and return whether entries can be kept there."""
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return cache_folder().is_dir() and os.access(cache_folder(), os.W_OK)


def use(name: str) -> Path:
    """Return an entry's path, and mark it as just used if it exists."""
    path = cache_folder() / name
    with suppress(OSError):
        os.utime(path)
    return path


def keep(name: str, content: bytes) -> None:
    """Save an entry whole or not at all. A failure only leaves it uncached."""
    if is_writable():
        with suppress(WriteError, OSError):  # another process may be pruning too
            files.replace(cache_folder() / name, content)
            _prune()


def _prune() -> None:
    """Delete the entries that have long been idle, and the idlest of a folder that is too large."""
    found = [(path.stat(), path) for pattern in ENTRIES for path in cache_folder().glob(pattern)]
    size = 0
    for status, path in sorted(found, key=lambda entry: -entry[0].st_mtime):
        size += status.st_size
        if size > MOST_BYTES or time.time() - status.st_mtime > MOST_IDLE_SECONDS:
            path.unlink(missing_ok=True)
