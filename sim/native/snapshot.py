"""Prepares a user's function for numba, with every helper that it calls.

numba freezes globals into machine code. A snapshot follows them all, so its digest changes
whenever the compiled code would: after an edit to a helper, a constant or a notebook cell.
"""

import dis
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import njit
from numba.extending import is_jitted

from sim.native.cache import digest
from sim.native.fragments import AS_FRAGMENT
from sim.native.functions import register

KNOWN_TO_NUMBA = {"sim", "numpy", "numba", *sys.stdlib_module_names}
# Left unsaid, the error model is the caller's, under which dividing by zero gives infinity.
AS_STRICT_AS_PYTHON = {"boundscheck": True, "error_model": "python"}
UNCHECKED = {"boundscheck": False, "error_model": "numpy"}
SMALL_FUNCTION = 700  # bytes of bytecode; smaller helpers melt into their callers

_twins: dict[tuple[str, str, int], Any] = {}


@dataclass(frozen=True)
class Snapshot:
    twin: Any  # what compiled code should use in place of the original
    digest: str
    functions: tuple[FunctionType, ...] = ()  # it and all the helpers that it reaches
    recursive: tuple[FunctionType, ...] = ()  # those that reach themselves; their twins are unfit

    @property
    def names(self) -> set[str]:
        """Every global and attribute that it or its helpers name."""
        return {name for function in self.functions for name in _names_in(function.__code__)}


def snapshot(function: Callable[..., Any], salt: str = "") -> Snapshot:
    """`salt` must tell apart any argument types that share a name, since numba links by name."""
    return _take(function, (), (), salt)


def _take(value: Any, names: tuple[str, ...], callers: tuple[Any, ...], salt: str) -> Snapshot:
    function = value.py_func if is_jitted(value) else value
    if any(function is caller for caller in callers):
        return Snapshot(value, "recursion", recursive=(function,))
    if is_jitted(value):
        options = {k: v for k, v in value.targetoptions.items() if k != "nopython"}
        return _take_function(function, (*callers, function), salt, options)
    if isinstance(value, FunctionType) and _is_users(value.__module__):
        return _take_function(value, (*callers, value), salt, {})
    if isinstance(value, ModuleType) and _is_users(value.__name__):
        return _take_module(value, names, callers, salt)
    return Snapshot(value, _describe(value))


def _is_users(module: str | None) -> bool:
    return (module or "").partition(".")[0] not in KNOWN_TO_NUMBA


def _take_module(
    module: ModuleType, names: tuple[str, ...], callers: tuple[Any, ...], salt: str
) -> Snapshot:
    members = {name: vars(module)[name] for name in names if name in vars(module)}
    # Modules may import each other, so a name that leads to one is followed only once.
    rest = tuple(name for name in names if not isinstance(members.get(name), ModuleType))
    used = {name: _take(member, rest, callers, salt) for name, member in members.items()}
    twin = ModuleType(module.__name__)
    vars(twin).update({name: part.twin for name, part in used.items()})
    return _joined(twin, digest({name: part.digest for name, part in used.items()}), used.values())


def _take_function(
    function: Any, callers: tuple[Any, ...], salt: str, options: dict[str, Any]
) -> Snapshot:
    code = function.__code__
    names = tuple(sorted(_names_in(code)))
    used = {
        name: _take(function.__globals__[name], names, callers, salt)
        for name in sorted(_globals_in(code))
        if name in function.__globals__
    }
    cells = [_take(cell.cell_contents, names, callers, salt) for cell in function.__closure__ or ()]
    is_expansion = hasattr(function, "is_expansion")
    if not function.__globals__.get("CHECK_BOUNDS", True):
        options = UNCHECKED | options
    key = digest(
        _describe((code, function.__defaults__, tuple(sorted(options.items())), is_expansion)),
        {name: part.digest for name, part in used.items()},
        [cell.digest for cell in cells],
        salt,
    )
    place = key, code.co_filename, code.co_firstlineno
    if place not in _twins:
        # numba imports a cached function's module by name, and links functions by name.
        scope = {name: part.twin for name, part in used.items()} | {"__name__": __name__}
        closure = tuple(CellType(cell.twin) for cell in cells)
        copy = FunctionType(code, scope, None, function.__defaults__, closure)
        copy.__qualname__ = f"{code.co_name}_{key}"
        copy.__dict__.update(function.__dict__)
        defaults = AS_STRICT_AS_PYTHON | {"forceinline": len(code.co_code) < SMALL_FUNCTION}
        options = defaults | {k: v for k, v in options.items() if v is not None}
        twin = register(copy, **options) if is_expansion else njit(**AS_FRAGMENT | options)(copy)
        _twins[place] = twin
    return _joined(_twins[place], key, [Snapshot(None, "", (function,)), *used.values(), *cells])


def _joined(twin: Any, key: str, parts: Collection[Snapshot]) -> Snapshot:
    functions = dict.fromkeys(function for part in parts for function in part.functions)
    recursive = tuple(function for part in parts for function in part.recursive)
    return Snapshot(twin, key, tuple(functions), recursive)


def _names_in(code: CodeType) -> set[str]:
    return {name for inner in code_objects(code) for name in inner.co_names}


@lru_cache(maxsize=1024)
def _globals_in(code: CodeType) -> set[str]:
    """Not attributes: `params.door` has nothing to do with a function named `door`."""
    steps = (step for inner in code_objects(code) for step in dis.get_instructions(inner))
    return {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}


def code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def _describe(value: Any) -> str:
    """Text that stands for a value, and is the same in every process."""
    if isinstance(value, CodeType):
        parts = value.co_code, value.co_consts, value.co_names, value.co_varnames
        return _describe((*parts, value.co_argcount, value.co_exceptiontable))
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
