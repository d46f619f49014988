"""A policy as defined by a user's function, and that function's errors in words."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ForwardRef, Literal

from sim import policy
from sim.compiler import Record
from sim.compiler.origins import is_users_file
from sim.compiler.plugins.notices import place_of
from sim.compiler.records import layout, shape
from sim.errors import InputError, closest
from sim.plugins.identity import Identity
from sim.policy.declarations import (
    Batching,
    Memory,
    Parameter,
    Parameters,
    check_declarations,
    settle_annotations,
)

if sys.version_info >= (3, 14):  # it evaluates annotations when asked, and any of them may fail
    from annotationlib import Format

    SIGNATURE_OPTIONS = {"annotation_format": Format.STRING}
    ANNOTATION_OPTIONS = {"format": Format.FORWARDREF}
else:
    SIGNATURE_OPTIONS: dict[str, Any] = {}
    ANNOTATION_OPTIONS: dict[str, Any] = {}

EXTRAS = ("params", "memory", "rng", "network", "search")
NOT_IN_THE_API = re.compile(r"cannot import name '(\w+)' from 'sim.policy'")

Home = Literal["package", "file", "function"]  # installed, a user's plug-in, or given bare


@dataclass(frozen=True)
class Policy:
    """A function that answers a slot's decisions, and what it declares."""

    name: str
    function: Callable[..., Any]
    extras: tuple[str, ...]  # the arguments that follow the view and the choice
    params: type[Parameters] | None
    memory: type[Memory] | None
    source_hash: str  # the identity of a user's code; for an installed one, a hash of its files
    home: Home
    # Whether it is the one that a built-in borrows for a new card's choices. It is a field because
    # a function reaches a cluster's workers without the globals that it does not read.
    is_lent: bool = False

    @property
    def about(self) -> str:
        """Return the first line of its function's docstring."""
        return first_line(self.function.__doc__)

    @property
    def place(self) -> str:
        """Return the file and line of its function, for messages."""
        return place_of(self.function)

    @property
    def parts(self) -> list[object]:
        """Return what its identity is taken from: its function, its parameters and its memory."""
        records = [record for record in (self.params, self.memory) if record]
        shapes = (shape(layout(record)) for record in records)
        return [self.function, *records, *shapes, *([self.batch.is_flat] if self.batch else [])]

    @property
    def picks(self) -> bool:
        """Return whether it returns the choice itself, not a score."""
        return hasattr(self.function, "picks")

    @property
    def batch(self) -> Batching | None:
        """Return how it is called, if it is marked `@batched`."""
        return getattr(self.function, "batch", None)

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Return the numbers that it lets users set, by name."""
        return self.params.declared() if self.params else {}

    @property
    def knows_expansions(self) -> bool:
        """Return whether it needs no stand-in while an expansion's card is in view."""
        return bool(self.function.__globals__.get("KNOWS_EXPANSIONS"))

    @property
    def memory_key(self) -> object:
        """Return a key that policies with one memory share, however often their file was loaded."""
        if self.memory is None or self.home == "function":
            return self.memory
        names = self.memory.__module__, self.memory.__qualname__
        return self.source_hash, names, self.memory.size_in_bytes()


def define(
    function: Any, name: str, source_hash: str | None = None, home: Home = "function"
) -> Policy:
    """Check a function's signature, and find the classes that its arguments name."""
    function = getattr(function, "py_func", function)  # the user has applied numba already
    if not inspect.isfunction(function):
        raise InputError(
            f"a policy must be a plain function such as `def discard(view, card): ...`, "
            f"not a {type(function).__name__}"
        )
    arguments = arguments_of(function)
    leading = ("view",) if hasattr(function, "picks") else ("view", "choice")
    allowed: tuple[str, ...] = EXTRAS
    if hasattr(function, "batch"):
        leading, allowed = ("observations", "masks"), ("params",)
    extras = tuple(argument.name for argument in arguments[len(leading) :])
    if (
        len(arguments) < len(leading)
        or not set(extras) <= set(allowed)
        or {argument.name for argument in arguments[: len(leading)]} & set(EXTRAS)
        or any(argument.kind is not argument.POSITIONAL_OR_KEYWORD for argument in arguments)
    ):
        is_unmarked = len(arguments) == 1 and leading[-1] == "choice"
        hint = "; to return the choice itself, mark it @picks" if is_unmarked else ""
        raise InputError(
            f"{place_of(function)}: {function.__name__} must take ({', '.join(leading)}), then "
            f"any of {', '.join(allowed)}; it takes ({', '.join(map(str, arguments))}){hint}"
        )
    params = _declared_class(function, "params", Parameters) if "params" in extras else None
    memory = _declared_class(function, "memory", Memory) if "memory" in extras else None
    is_lent = bool(function.__globals__.get("IS_LENT"))
    found = Policy(name, function, extras, params, memory, source_hash or "", home, is_lent)
    return found if source_hash else replace(found, source_hash=Identity(*found.parts).digest)


def arguments_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """Return a function's arguments without their annotations, which need not be defined."""
    arguments = inspect.signature(function, **SIGNATURE_OPTIONS).parameters.values()
    return [argument.replace(annotation=argument.empty) for argument in arguments]


def annotations_of(function: Callable[..., Any]) -> dict[str, Any]:
    """Return a function's annotations, with text for each one that is not defined."""
    hints = inspect.get_annotations(function, **ANNOTATION_OPTIONS)
    return {
        name: hint.__forward_arg__ if isinstance(hint, ForwardRef) else hint
        for name, hint in hints.items()
    }


def _declared_class(function: Any, argument: str, base: type) -> Any:
    """Return the checked subclass of `base` with which an argument is annotated."""
    found = annotations_of(function).get(argument)
    if isinstance(found, str):  # as `from __future__ import annotations` leaves it
        first, *rest = found.strip("'\"").split(".")
        found = function.__globals__.get(first)
        for attribute in rest:
            found = getattr(found, attribute, None)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(
            f"{place_of(function)}: annotate `{argument}` with your subclass of {base.__name__}, "
            f"as in `{argument}: My{base.__name__}`"
        )
    try:
        settle_annotations(found, function.__globals__)
        check_declarations(found)
    except (TypeError, NameError, ValueError) as error:
        raise InputError(
            f"{place_of(function)}: in {found.__name__}, {_with_suggestion(error)}"
        ) from None
    except Exception as error:  # from the user's own `tunings`
        raise InputError(describe_failure(error, place_of(function))) from None
    return found


def first_line(text: str | None) -> str:
    """Return a docstring's first line, or empty text if there is no docstring."""
    return (text or "").strip().partition("\n")[0]


def describe_failure(error: BaseException, fallback: str) -> str:
    """Return one line that says where a user's code raised an exception, and which."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users_file(f.filename)]
    where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else fallback
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    notes = "".join(f" ({note})" for note in getattr(error, "__notes__", ()))
    return f"{where}: {kind}{_with_suggestion(error)}{notes}"


def _with_suggestion(error: BaseException) -> str:
    """Return an error's text, with the nearest name if it used one that the policy API lacks."""
    offered: list[str] = policy.__all__
    text, wanted = str(error), getattr(error, "name", None) or ""
    if isinstance(error, NameError) and wanted in offered:
        return f"{text}; import it from sim.policy"
    if isinstance(error, ImportError) and (match := NOT_IN_THE_API.match(text)):
        text, wanted = match[0], match[1]
    elif isinstance(error, AttributeError) and isinstance(error.obj, Record):
        offered = [name for name in dir(error.obj) if name[0] != "_" and not hasattr(Record, name)]
    else:
        return text
    nearest = closest(wanted, offered)
    hint = f"did you mean {nearest!r}?" if nearest else "see `onirim docs`"
    return f"{text}; {hint}"
