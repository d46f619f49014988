"""Ctrl-C and SIGTERM raise KeyboardInterrupt, and are remembered in case that is swallowed.

Python drops an exception that is raised in a destructor or on the way into a C callback.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

SIGNALS = (signal.SIGINT, signal.SIGTERM)
PLAYER_THREAD = "onirim-player"

_received = threading.Event()
_advisers: list[Callable[[], str]] = []


def _interrupt(*_: object) -> NoReturn:
    """Handle either signal."""
    _received.set()
    raise KeyboardInterrupt


@contextmanager
def listening() -> Iterator[None]:
    """Have each signal that is not ignored interrupt. Off the main thread, do nothing."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # A shell has its background jobs ignore SIGINT, so that a Ctrl-C spares them.
    heeded = [number for number in SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    before = [signal.signal(number, _interrupt) for number in heeded]
    try:
        yield
    except Exception:
        check()  # an interrupt can surface as some other error
        raise
    finally:
        for number, handler in zip(heeded, before, strict=True):
            signal.signal(number, handler or signal.SIG_DFL)
        _received.clear()


@contextmanager
def advising(adviser: Callable[[], str]) -> Iterator[None]:
    """Say how to go on, should the process have to end without unwinding."""
    _advisers.append(adviser)
    try:
        yield
    finally:
        _advisers.remove(adviser)


def advice() -> str:
    """Say how to go on with the innermost job under way, if there is one."""
    return "".join(adviser() for adviser in _advisers[-1:])


def check() -> None:
    """Raise KeyboardInterrupt if a signal has come, in case the first was swallowed."""
    if _received.is_set():
        raise KeyboardInterrupt
