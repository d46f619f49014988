"""`onirim` as a process, which ends on a signal even if a policy never returns."""

import gc
import os
import select
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any, NoReturn

from sim.errors import FAILURE, INTERRUPTED
from sim.runner import interrupts

GC_THRESHOLD = 200_000  # at the default, garbage collection slows the big imports
GRACE_SECONDS = 1.5  # for a job to save and stop by itself


def enter() -> NoReturn:
    """Run the command line, and end the process with its exit status."""
    gc.set_threshold(GC_THRESHOLD)
    # Plots go to files, and a notebook's backend may be missing here.
    os.environ.pop("MPLBACKEND", None)
    _prepare_streams()
    sys.unraisablehook = _report_unraisable
    # Python writes the number of each signal to this socket, even while the main thread is busy.
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    threading.Thread(None, _watch_signals, "onirim-watchdog", [reader], daemon=True).start()
    try:
        from sim.cli import main  # here, since it takes long enough to be interrupted

        status = main()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        status = FAILURE
    is_printed = _flush(sys.stdout)
    is_flushed = _flush(sys.stderr) and is_printed
    is_playing = any(thread.name == interrupts.PLAYER_THREAD for thread in threading.enumerate())
    # Python's own shutdown frees machine code that is still running, and retries a failed flush.
    if is_playing or status == INTERRUPTED or not is_flushed:
        os._exit(status if is_printed else status or FAILURE)
    gc.freeze()  # or the shutdown walks every object once more
    sys.exit(status)


def _prepare_streams() -> None:
    """Replace any closed standard stream, and let any character be printed."""
    # In this order, so that each takes back its own descriptor, which a result file would get.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: PTH123, SIM115
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


def _flush(stream: Any) -> bool:
    """Flush a stream, and return whether that worked."""
    try:
        stream.flush()
    except OSError:
        return False
    return True


def _watch_signals(reader: socket.socket) -> None:
    """End the process at a second signal, or soon after one that the main thread cannot handle.

    Compiled code and LLVM never look for signals. A job loses no more by this than by `kill -9`.
    """
    while number := reader.recv(1):
        if number[0] not in interrupts.SIGNALS:
            continue
        advice = interrupts.advice()
        select.select([reader], [], [], GRACE_SECONDS)
        if not _is_debugging():
            with suppress(OSError):  # the main thread may hold sys.stderr's lock
                os.write(2, os.fsencode(f"\nInterrupted. {advice}".rstrip() + "\n"))
            os._exit(INTERRUPTED)


def _is_debugging() -> bool:
    """Return whether the main thread is in pdb, where Ctrl-C only clears the line."""
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    return any(one.f_globals.get("__name__") == "pdb" for one, _ in traceback.walk_stack(frame))


def _report_unraisable(dropped: Any) -> None:
    """Report an exception that Python could not raise, unless it is an interrupt."""
    if not issubclass(dropped.exc_type, KeyboardInterrupt):  # that one is raised again later
        sys.__unraisablehook__(dropped)


if __name__ == "__main__":
    enter()
