"""What can go wrong, and how the user is told."""

import difflib
import logging
from collections.abc import Iterable

FAILURE, BAD_INPUT, INTERRUPTED = 1, 2, 130  # exit statuses

notices = logging.getLogger("onirim")


class InputError(ValueError):
    """Bad input. The message names the cause and the fix."""


class RunError(RuntimeError):
    """A failure while a job was running."""


class PolicyError(RunError):
    """A policy failed. The message names it, the game and the command that replays it."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest real one."""
    names = list(known)
    if nearest := difflib.get_close_matches(name, names, n=1, cutoff=0.5):
        return InputError(f"unknown {kind} {name!r}; did you mean {nearest[0]!r}?")
    return InputError(f"unknown {kind} {name!r}; choose from: {', '.join(names) or '(none)'}")


class Interrupted(KeyboardInterrupt):
    """A job was stopped from outside. The message says how to finish it."""
