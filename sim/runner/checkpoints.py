"""A job's progress on disk: each stage's arrays, and games.csv so far."""

import io
import os
import shutil
import time
import zlib
from collections import Counter
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from sim import files
from sim.errors import WriteError
from sim.output.csv_files import BLOCK_BYTES
from sim.output.folder import ALTERED, CHECKPOINTS, GAMES, Folder

Arrays = dict[str, NDArray[Any]]

SAVE_SECONDS, QUICK_SAVE_SECONDS = 4.0, 0.1  # the pause grows with any longer time to save
MOST_REFUSALS = 15  # in a row; after a minute, it is no virus scanner that holds the file
ROWS = f"{CHECKPOINTS}/{GAMES}"


class Checkpoints:
    """Saves a job's progress. With no folder it only keeps the rows, in memory."""

    def __init__(self, folder: Folder | None = None) -> None:
        self.folder = folder
        self.seconds_saving = self._last_save_took = 0.0
        self._last_save = time.monotonic()
        self._rows: BinaryIO | None = None
        self._refusals = Counter[str]()
        self._summed = 0, 0  # a length of the rows, and their CRC up to there

    def is_due(self) -> bool:
        """Return whether there is a folder, and the last save was long enough ago."""
        pause = SAVE_SECONDS * max(self._last_save_took / QUICK_SAVE_SECONDS, 1)
        return bool(self.folder) and time.monotonic() - self._last_save >= pause

    def save(self, name: str, arrays: Mapping[str, Any]) -> None:
        """Replace a checkpoint, once the rows that it counts are safely on disk."""
        if self.folder is None:
            return
        began = time.monotonic()
        if self._rows and arrays.get("row_bytes"):
            with files.writing(self.folder.path / ROWS):
                os.fsync(self._rows.fileno())
            arrays = {**arrays, "row_crc": self._row_crc(self.folder, arrays["row_bytes"])}
        content = io.BytesIO()
        np.savez(content, **arrays)
        self.write(f"{name}.npz", content.getvalue())
        self._last_save = time.monotonic()
        self._last_save_took = self._last_save - began
        self.seconds_saving += self._last_save_took

    def write(self, name: str, content: bytes) -> None:
        """Write a file among the checkpoints. If it is refused, the next checkpoint tries again."""
        assert self.folder
        (self.folder.path / CHECKPOINTS).mkdir(exist_ok=True)
        try:
            self.folder.write(f"{CHECKPOINTS}/{name}", content)
        except WriteError as error:
            self._refusals[name] += 1
            if not isinstance(error.cause, PermissionError) or self._refusals[name] > MOST_REFUSALS:
                raise
        else:
            del self._refusals[name]

    def load(self, name: str) -> Arrays | None:
        """Return a checkpoint's arrays, or None if there is none. A damaged one is refused."""
        file = f"{CHECKPOINTS}/{name}.npz"
        if self.folder is None or not (self.folder.path / file).exists():
            return None
        with self.folder.reading(file):
            content = io.BytesIO((self.folder.path / file).read_bytes())
            saved = dict(np.load(content, allow_pickle=False))
        if "row_crc" in saved:
            with suppress(FileNotFoundError):  # it is there if the job was killed as it finished
                files.move(self.folder.path / GAMES, self.folder.path / ROWS)
            with self.folder.reading(ROWS):
                if self._row_crc(self.folder, int(saved["row_bytes"])) != saved["row_crc"]:
                    raise ValueError(ALTERED)
        return saved

    def _row_crc(self, folder: Folder, length: int) -> int:
        """Return the CRC of the rows that a checkpoint counts. More may have been written."""
        start, crc = self._summed
        with (folder.path / ROWS).open("rb") as file:
            file.seek(start)
            while block := file.read(min(BLOCK_BYTES, length - file.tell())):
                crc = zlib.crc32(block, crc)
        self._summed = length, crc
        return crc

    def open_rows(self, length: int) -> None:
        """Take up games.csv where a checkpoint left it, dropping whatever came later."""
        if self.folder is None:
            self._rows = io.BytesIO()
            return
        (self.folder.path / CHECKPOINTS).mkdir(exist_ok=True)
        self._rows = (self.folder.path / ROWS).open("ab", buffering=0)
        self._rows.truncate(length)

    def write_rows(self, rows: bytes) -> None:
        """Add to games.csv, if it is being kept."""
        left = memoryview(rows)
        with files.writing(self.folder.path / ROWS) if self.folder else nullcontext():
            while self._rows and left:  # a disk that is nearly full takes only part
                left = left[self._rows.write(left) :]

    def rows_in_memory(self) -> BinaryIO | None:
        """Return games.csv as a file to read, if it was kept with no folder."""
        return io.BytesIO(self._rows.getvalue()) if isinstance(self._rows, io.BytesIO) else None

    def publish_rows(self) -> bool:
        """Move games.csv to its place, and say whether there is one."""
        if not (self.folder and self._rows):
            return False
        self.close()
        with files.writing(self.folder.path / GAMES):
            files.move(self.folder.path / ROWS, self.folder.path / GAMES)
        return True

    def close(self) -> None:
        """Let go of the file of rows. Rows in memory stay readable."""
        if self.folder and self._rows:
            self._rows.close()

    def discard(self) -> None:
        """Delete all saved progress, as far as the system allows."""
        if self.folder:
            with suppress(OSError):
                self.close()  # Windows cannot delete an open file
                shutil.rmtree(self.folder.path / CHECKPOINTS)
