"""A job's progress on disk: a file of arrays for each stage, and the rows of games.csv so far."""

import io
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from sim.runner.folder import CHECKPOINTS, GAMES, Folder

Arrays = dict[str, NDArray[Any]]

SAVE_SECONDS = 4.0


class Checkpoints:
    """With no folder it saves nothing, and keeps the rows in memory."""

    def __init__(self, folder: Folder | None = None) -> None:
        self.folder = folder
        self.seconds_saving = 0.0
        self._last_save = time.monotonic()
        self._rows: BinaryIO | None = None

    def is_due(self) -> bool:
        return bool(self.folder) and time.monotonic() - self._last_save >= SAVE_SECONDS

    def save(self, name: str, arrays: Mapping[str, Any]) -> None:
        if self.folder is None:
            return
        began = time.monotonic()
        if self._rows:  # the rows must be on disk before a checkpoint counts them
            os.fsync(self._rows.fileno())
        content = io.BytesIO()
        np.savez(content, **arrays)
        (self.folder.path / CHECKPOINTS).mkdir(exist_ok=True)
        self.folder.write(f"{CHECKPOINTS}/{name}.npz", content.getvalue())
        self._last_save = time.monotonic()
        self.seconds_saving += self._last_save - began

    def load(self, name: str) -> Arrays | None:
        file = f"{CHECKPOINTS}/{name}.npz"
        if self.folder is None or not (self.folder.path / file).exists():
            return None
        with self.folder.reading(file):
            content = io.BytesIO((self.folder.path / file).read_bytes())
            return dict(np.load(content, allow_pickle=False))

    def open_rows(self, length: int) -> None:
        """Take up games.csv where a checkpoint left it, dropping whatever came later."""
        if self.folder is None:
            self._rows = io.BytesIO()
            return
        path, published = self.folder.path / CHECKPOINTS / GAMES, self.folder.path / GAMES
        path.parent.mkdir(exist_ok=True)
        if published.exists():  # the job was killed as it finished
            published.replace(path)
        self._rows = path.open("ab", buffering=0)
        if path.stat().st_size < length:
            raise self.folder.damaged(f"{CHECKPOINTS}/{GAMES}", "rows are missing")
        self._rows.truncate(length)

    def write_rows(self, rows: bytes) -> None:
        left = memoryview(rows)
        while self._rows and left:  # a disk that is nearly full takes only part
            left = left[self._rows.write(left) :]

    def rows_in_memory(self) -> BinaryIO | None:
        return io.BytesIO(self._rows.getvalue()) if isinstance(self._rows, io.BytesIO) else None

    def publish_rows(self) -> None:
        if self.folder and self._rows:
            self.close()
            (self.folder.path / CHECKPOINTS / GAMES).replace(self.folder.path / GAMES)

    def close(self) -> None:
        if self.folder and self._rows:
            self._rows.close()

    def discard(self) -> None:
        if self.folder:
            with suppress(OSError):
                shutil.rmtree(self.folder.path / CHECKPOINTS)
