"""A policy: one scoring function, checked, with what it declares."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sim.errors import InputError
from sim.native.snapshot import Snapshot, snapshot
from sim.policy.declarations import Memory, Parameter, Parameters

EXTRAS = ("params", "memory", "rng")


@dataclass(frozen=True)
class Policy:
    name: str
    function: Callable[..., Any]
    extras: tuple[str, ...]  # the arguments that follow the view and the choice
    params: type[Parameters] | None
    memory: type[Memory] | None
    source_hash: str  # of its plug-in's files, or of its code if it has no file

    @property
    def about(self) -> str:
        return first_line(self.function.__doc__)

    @property
    def place(self) -> str:
        return place_of(self.function)

    @property
    def parameters(self) -> dict[str, Parameter]:
        return self.params.declared() if self.params else {}

    def snapshot(self) -> Snapshot:
        return snapshot(self.function)


def define(function: Any, name: str, source_hash: str | None = None) -> Policy:
    """Check a function's signature, and find the classes that its arguments name."""
    function = getattr(function, "py_func", function)  # the user has applied numba already
    if not inspect.isfunction(function):
        raise InputError(f"{name} must be a function such as `def discard(view, card): ...`")
    arguments = list(inspect.signature(function).parameters.values())
    extras = tuple(argument.name for argument in arguments[2:])
    if (
        len(arguments) < 2
        or not set(extras) <= set(EXTRAS)
        or {argument.name for argument in arguments[:2]} & set(EXTRAS)
        or any(argument.kind is not argument.POSITIONAL_OR_KEYWORD for argument in arguments)
    ):
        raise InputError(
            f"{place_of(function)}: {function.__name__} must take (view, choice), then any of "
            f"{', '.join(EXTRAS)}; it takes ({', '.join(map(str, arguments))})"
        )
    params = _declared_class(function, "params", Parameters) if "params" in extras else None
    memory = _declared_class(function, "memory", Memory) if "memory" in extras else None
    return Policy(name, function, extras, params, memory, source_hash or snapshot(function).digest)


def _declared_class(function: Any, argument: str, base: type) -> Any:
    found = function.__annotations__.get(argument)
    if isinstance(found, str):
        found = function.__globals__.get(found)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(
            f"{place_of(function)}: annotate `{argument}` with your subclass of {base.__name__}, "
            f"as in `{argument}: My{base.__name__}`"
        )
    try:
        found.declared() if issubclass(found, Parameters) else found.blank()  # type: ignore[attr-defined]
    except (TypeError, NameError) as error:
        raise InputError(f"{place_of(function)}: in {found.__name__}, {error}") from None
    return found


def place_of(function: Any) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def first_line(text: str | None) -> str:
    return (text or "").strip().partition("\n")[0]
