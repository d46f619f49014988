"""Prepares a user's function for numba, with every helper that it calls.

numba freezes globals into machine code. A snapshot follows them all, so its digest changes
whenever the compiled code would: after an edit to a helper, a constant or a notebook cell.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import njit
from numba.extending import is_jitted

from sim.native.cache import digest
from sim.native.functions import NO_WRAPPERS, register

KNOWN_TO_NUMBA = {"sim", "numpy", "numba", *sys.stdlib_module_names}
SMALL_FUNCTION = 700  # bytes of bytecode; smaller helpers melt into their callers

_twins: dict[tuple[str, str, int], Any] = {}


@dataclass(frozen=True)
class Snapshot:
    twin: Any  # what compiled code should use in place of the original
    digest: str
    names: frozenset[str] = frozenset()  # every global and attribute that it or its helpers name


def snapshot(function: Callable[..., Any]) -> Snapshot:
    return _take(function, (), ())


def _take(value: Any, names: tuple[str, ...], callers: tuple[Any, ...]) -> Snapshot:
    if any(value is caller for caller in callers):
        return Snapshot(value, "recursion")
    if is_jitted(value):
        options = {k: v for k, v in value.targetoptions.items() if k != "nopython"}
        return _take_function(value.py_func, (*callers, value), options)
    if isinstance(value, FunctionType) and _is_users(value.__module__):
        return _take_function(value, (*callers, value), {})
    if isinstance(value, ModuleType) and _is_users(value.__name__):
        return _take_module(value, names, (*callers, value))
    return Snapshot(value, _describe(value))


def _is_users(module: str | None) -> bool:
    return (module or "").partition(".")[0] not in KNOWN_TO_NUMBA


def _take_module(module: ModuleType, names: tuple[str, ...], callers: tuple[Any, ...]) -> Snapshot:
    used = {n: _take(vars(module)[n], names, callers) for n in names if n in vars(module)}
    twin = ModuleType(module.__name__)
    vars(twin).update({name: part.twin for name, part in used.items()})
    return Snapshot(
        twin, digest({name: part.digest for name, part in used.items()}), _names_in(used.values())
    )


def _take_function(function: Any, callers: tuple[Any, ...], options: dict[str, Any]) -> Snapshot:
    code = function.__code__
    names = tuple(sorted({name for inner in _code_objects(code) for name in inner.co_names}))
    used = {
        name: _take(function.__globals__[name], names, callers)
        for name in names
        if name in function.__globals__
    }
    cells = [_take(cell.cell_contents, names, callers) for cell in function.__closure__ or ()]
    is_expansion = hasattr(function, "is_expansion")
    key = digest(
        _describe((code, function.__defaults__, sorted(options.items()), is_expansion)),
        {name: part.digest for name, part in used.items()},
        [cell.digest for cell in cells],
    )
    place = key, code.co_filename, code.co_firstlineno
    if place not in _twins:
        # numba imports a cached function's module by name, and links functions by name.
        scope = {name: part.twin for name, part in used.items()} | {"__name__": __name__}
        closure = tuple(CellType(cell.twin) for cell in cells)
        copy = FunctionType(code, scope, None, function.__defaults__, closure)
        copy.__qualname__ = f"{code.co_name}_{key}"
        copy.__dict__.update(function.__dict__)
        defaults = {"boundscheck": True, "forceinline": len(code.co_code) < SMALL_FUNCTION}
        options = defaults | {k: v for k, v in options.items() if v is not None}
        twin = register(copy, **options) if is_expansion else njit(**NO_WRAPPERS | options)(copy)
        scope.update({name: twin for name, part in used.items() if part.twin is callers[-1]})
        _twins[place] = twin
    return Snapshot(_twins[place], key, _names_in([*used.values(), *cells]) | set(names))


def _names_in(parts: Iterable[Snapshot]) -> frozenset[str]:
    return frozenset(name for part in parts for name in part.names)


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _describe(value: Any) -> str:
    """Text that stands for a value, and is the same in every process."""
    if isinstance(value, CodeType):
        parts = value.co_code, value.co_consts, value.co_names, value.co_varnames
        return _describe((*parts, value.co_exceptiontable))
    if isinstance(value, np.ndarray):
        return digest(value.dtype, value.shape, value.tobytes())
    if isinstance(value, tuple):
        return digest(getattr(value, "_fields", ()), [_describe(item) for item in value])
    if isinstance(value, frozenset):
        return digest(sorted(_describe(item) for item in value))
    if isinstance(value, type) and hasattr(value, "__members__"):  # an Enum
        return repr(dict(value.__members__))
    if isinstance(value, int | float | complex | str | bytes | np.generic | range | None):
        return repr(value)
    # Lists, dicts and other objects do not compile, so their contents cannot go stale.
    named = value if hasattr(value, "__name__") else type(value)
    return f"{getattr(named, '__module__', '')}.{named.__name__}{getattr(named, '_fields', '')}"
