"""Which data files a user's code reads."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from sim.compiler.origins import is_users_file

CODE_SUFFIXES = (".py", ".pyc")

_listener = ContextVar[Callable[[Path], object] | None]("listener", default=None)


@contextmanager
def on_reading(listener: Callable[[Path], object] | None) -> Iterator[None]:
    """Call a function with each file of the user's that is opened to be read, but for code."""
    _listen()
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@cache  # an audit hook cannot be removed, so there is one for good
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not (listener := _listener.get()):
        return
    name, _, flags = arguments
    if isinstance(name, int) or flags & os.O_WRONLY:
        return
    path = Path(os.fsdecode(name)).resolve()
    if path.suffix not in CODE_SUFFIXES and is_users_file(str(path)) and path.is_file():
        listener(path)
