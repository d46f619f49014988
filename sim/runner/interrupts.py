"""Ctrl-C and SIGTERM: both raise KeyboardInterrupt, and are remembered in case that is swallowed.

Python drops an exception that is raised in a destructor or on the way into a C callback.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

SIGNALS = (signal.SIGINT, signal.SIGTERM)

_received = threading.Event()


def _interrupt(*_: object) -> NoReturn:
    _received.set()
    raise KeyboardInterrupt


@contextmanager
def listening() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = [signal.signal(number, _interrupt) for number in SIGNALS]
    try:
        yield
    except Exception:
        check()  # an interrupt can surface as some other error
        raise
    finally:
        for number, handler in zip(SIGNALS, before, strict=True):
            signal.signal(number, handler or signal.SIG_DFL)
        _received.clear()


def check() -> None:
    if _received.is_set():
        raise KeyboardInterrupt
