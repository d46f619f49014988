"""A policy: one scoring function, checked, with what it declares."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from sim.compiler.plugins.notices import place_of
from sim.compiler.plugins.snapshot import Snapshot
from sim.errors import InputError
from sim.plugins.tracebacks import describe_failure
from sim.policy.declarations import (
    Memory,
    Parameter,
    Parameters,
    check_declarations,
    settle_annotations,
)

EXTRAS = ("params", "memory", "rng", "network", "search")

Home = Literal["package", "file", "function"]  # installed, a user's plug-in, or given bare


@dataclass(frozen=True)
class Policy:
    """A function that answers a slot's decisions, with all that it needs to be called."""

    name: str
    function: Callable[..., Any]
    extras: tuple[str, ...]  # the arguments that follow the view and the choice
    params: type[Parameters] | None
    memory: type[Memory] | None
    source_hash: str  # of its plug-in's files, or of its code if it has no file
    home: Home

    @property
    def about(self) -> str:
        """The first line of its function's docstring."""
        return first_line(self.function.__doc__)

    @property
    def place(self) -> str:
        """The file and line of its function, for messages."""
        return place_of(self.function)

    @property
    def picks(self) -> bool:
        """Whether it returns the choice itself, not a score."""
        return hasattr(self.function, "picks")

    @property
    def parameters(self) -> dict[str, Parameter]:
        """The numbers that it lets users set, by name."""
        return self.params.declared() if self.params else {}

    @property
    def knows_expansions(self) -> bool:
        """If not, another policy stands in whenever an expansion's card is in view."""
        return bool(self.function.__globals__.get("KNOWS_EXPANSIONS"))

    @property
    def memory_key(self) -> object:
        """Equal for policies that share notes, even if their file was loaded once for each."""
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
    arguments = list(inspect.signature(function).parameters.values())
    leading = ("view",) if hasattr(function, "picks") else ("view", "choice")
    extras = tuple(argument.name for argument in arguments[len(leading) :])
    if (
        len(arguments) < len(leading)
        or not set(extras) <= set(EXTRAS)
        or {argument.name for argument in arguments[: len(leading)]} & set(EXTRAS)
        or any(argument.kind is not argument.POSITIONAL_OR_KEYWORD for argument in arguments)
    ):
        is_unmarked = len(arguments) == 1 and len(leading) > 1
        hint = "; to return the choice itself, mark it @picks" if is_unmarked else ""
        raise InputError(
            f"{place_of(function)}: {function.__name__} must take ({', '.join(leading)}), then "
            f"any of {', '.join(EXTRAS)}; it takes ({', '.join(map(str, arguments))}){hint}"
        )
    params = _declared_class(function, "params", Parameters) if "params" in extras else None
    memory = _declared_class(function, "memory", Memory) if "memory" in extras else None
    source_hash = source_hash or Snapshot(function).digest
    return Policy(name, function, extras, params, memory, source_hash, home)


def _declared_class(function: Any, argument: str, base: type) -> Any:
    """The checked subclass of `base` with which an argument is annotated."""
    found = function.__annotations__.get(argument)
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
        raise InputError(f"{place_of(function)}: in {found.__name__}, {error}") from None
    except Exception as error:  # from the user's own `tunings`
        raise InputError(describe_failure(error, place_of(function))) from None
    return found


def first_line(text: str | None) -> str:
    """A docstring's summary; empty if there is no docstring."""
    return (text or "").strip().partition("\n")[0]
