"""The simulator's errors, and helpers that word their messages."""

import difflib
import logging
import os
from collections.abc import Iterable

FAILURE, BAD_INPUT, INTERRUPTED = 1, 2, 130  # exit statuses
LONGEST_QUOTE, LONGEST_LINE = 60, 600  # in characters; longer ones lose their middle
MOST_NAMES_LISTED = 12
CLOSE_ENOUGH = 0.7  # by difflib's ratio, for a name to be suggested

notices = logging.getLogger("onirim")


class InputError(ValueError):
    """Bad input. The message names the cause and the fix."""

    def __str__(self) -> str:
        return brief(super().__str__())


class RunError(RuntimeError):
    """A failure while a job was running."""


class PolicyError(RunError):
    """A policy has failed. The message says in which game, and how to replay it."""


class WriteError(RunError):
    """A file could not be written. Its earlier content is intact."""

    def __init__(self, path: os.PathLike[str], cause: OSError) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return brief(f"cannot write to {self.path}: {self.cause.strerror or self.cause}")


class Interrupted(KeyboardInterrupt):
    """A job was stopped from outside. The message says how to finish it."""


def shortened(text: str, longest: int) -> str:
    """Return text with its middle left out, if it is longer than so many characters."""
    return text if len(text) <= longest else f"{text[: longest // 2]}...{text[-longest // 2 :]}"


def brief(message: str) -> str:
    """Return a message whose lines are readable, however long the input that it repeats."""
    return "\n".join(shortened(line, LONGEST_LINE) for line in message.split("\n"))


def quote(value: object) -> str:
    """Return a value that a user gave, as a message should repeat it."""
    return shortened(repr(value), LONGEST_QUOTE)


def closest(name: str, names: list[str]) -> str | None:
    """Return the name that was probably meant: a near spelling, or the only one that begins so."""
    near = difflib.get_close_matches(name, names, n=1, cutoff=CLOSE_ENOUGH)
    longer = [other for other in names if len(name) > 2 and other.startswith(name)]
    return next(iter(near or (longer if len(longer) == 1 else ())), None)


def unknown(kind: str, name: str, known: Iterable[str], listed_by: str = "") -> InputError:
    """Return the error for an unknown name, with the one meant, or else the names that exist.

    If they are many, it gives the command that they are `listed_by` instead.
    """
    names = list(known)
    if meant := closest(name, names):
        advice = f"did you mean {meant!r}?"
    elif listed_by and len(names) > MOST_NAMES_LISTED:
        advice = f"`onirim {listed_by}` lists them"
    else:
        advice = f"choose from: {', '.join(names) or '(none)'}"
    return InputError(f"unknown {kind} {quote(name)}; {advice}")
