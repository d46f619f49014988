"""Points an error at the user's own file and line."""

import re
import sysconfig
import traceback
from pathlib import Path
from typing import Any

from sim.errors import InputError

NOT_USERS = (
    Path(__file__).resolve().parents[1],
    *(Path(sysconfig.get_path(part)).resolve() for part in ("stdlib", "purelib", "platlib")),
)


def place_of(function: Any) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def is_users_file(file: str) -> bool:
    """Whether a file that a traceback names is neither ours nor a library's."""
    path = Path(file).resolve()
    is_generated = file.startswith("<frozen") or re.fullmatch(r"onirim_[0-9a-f]{20}", path.stem)
    return not is_generated and not any(map(path.is_relative_to, NOT_USERS))


def describe_failure(error: BaseException, fallback: str) -> str:
    """One line for an exception in a user's code: where, and what."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users_file(f.filename)]
    where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else fallback
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{where}: {kind}{error}"
