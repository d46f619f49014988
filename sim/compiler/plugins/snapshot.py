"""A user's function prepared for numba, with all that it reaches.

numba freezes globals into machine code. So it is given a twin of the function, whose globals are
only those that the snapshot's digest describes by content. What cannot be described is left out,
and code that needs it does not compile.
"""

import builtins
import dis
import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, EnumType
from functools import cache, lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from sim.compiler.arrays import array_symbol, linked_copy
from sim.compiler.digests import code_digest, digest, module_digest
from sim.compiler.fragments import AS_FRAGMENT
from sim.compiler.functions import is_primitive, register
from sim.compiler.origins import is_ours, is_toolchain
from sim.compiler.plugins import guards
from sim.compiler.plugins.pipeline import StrictCompiler

LIBRARIES = (builtins, math, operator, np)  # their versions describe them
LITERALS = (bool, int, float, complex, str, bytes, range, slice, type(None), type(...))
OPERATORS = {*dir(int), *dir(tuple), "value"} - {"__init__", "__repr__", "__str__", "__format__"}
# Left unsaid, the error model is the caller's, under which dividing by zero gives infinity.
CHECKED = {"boundscheck": True, "error_model": "python"}
UNCHECKED = {"boundscheck": False, "error_model": "numpy"}
SMALL_FUNCTION = 700  # bytes of bytecode; smaller helpers are inlined
LEFT_OUT = object()  # numba has no type for it

_twins: dict[tuple[str, str, int], Any] = {}


@dataclass(frozen=True)
class Frozen:
    """A value as compiled code will see it."""

    digest: str  # the same in every process
    twin: Callable[[], Any]  # makes what compiled code uses in place of the value
    uses_numpy: bool = False


class Snapshot:
    """A function and all that it reaches, as they are now.

    `salt` must tell apart any argument types that share a name, since numba links by name.
    Code that `must_end` gives up in a loop that runs for too long.
    """

    def __init__(
        self, function: Callable[..., Any], salt: str = "", must_end: bool = False
    ) -> None:
        self.functions: list[FunctionType] = []  # it, and the helpers that are not ours
        self.recursive: list[FunctionType] = []  # those that reach themselves; they have no twins
        self.texts: set[str] = set()  # every constant of that type
        self._function, self._salt, self._must_end = function, salt + "bounded" * must_end, must_end
        self._taken: dict[Any, Frozen | None] = {}
        self._root = self._take(function, ())
        self.digest, self.twin = digest(self._root.digest, self._salt), self._root.twin

    @property
    def names(self) -> set[str]:
        """Return every global and attribute that the function or its helpers name."""
        return {name for function in self.functions for name in _names_in(function.__code__)}

    def _take(self, value: Any, names: tuple[str, ...]) -> Frozen:
        """Freeze any value. `names` are the attributes that may be read from a module."""
        if isinstance(value, str):
            self.texts.add(value)
        if isinstance(value, ModuleType):
            return self._take_module(value, names)
        if isinstance(value, tuple):
            return self._take_tuple(value, names)
        if type(value) in (np.ndarray, np.memmap) and not value.dtype.hasobject:
            symbol = array_symbol(value)
            return Frozen(symbol, lambda: linked_copy(np.asarray(value), symbol), uses_numpy=True)
        if isinstance(value, type) and issubclass(value, BaseException):
            return Frozen("exception", lambda: Exception)  # only plain Python tells them apart
        if description := _describe(value):
            return Frozen(description, lambda: value, "numpy" in description)
        if isinstance(value, FunctionType) and not is_toolchain(value.__code__.co_filename):
            return self._take_once(value)
        return _left_out(value)

    def _take_module(self, module: ModuleType, names: tuple[str, ...]) -> Frozen:
        """Freeze only those members of a module that the code names."""
        members = {name: vars(module)[name] for name in names if name in vars(module)}
        # Modules may import each other, so a name that leads to one is followed only once.
        rest = tuple(name for name in names if not isinstance(members.get(name), ModuleType))
        parts = {name: self._take(member, rest) for name, member in members.items()}

        def twin() -> ModuleType:
            copy = ModuleType(module.__name__)
            vars(copy).update(_twins_of(parts))
            return copy

        return _joined("module", parts, twin)

    def _take_tuple(self, items: tuple[Any, ...], names: tuple[str, ...]) -> Frozen:
        if not (kind := _describe(type(items))):
            return _left_out(items)
        parts = {place: self._take(item, names) for place, item in enumerate(items)}
        return _joined(kind, parts, lambda: tuple.__new__(type(items), _twins_of(parts).values()))

    def _take_once(self, function: FunctionType) -> Frozen:
        """Freeze a function however often it is reached, and note if it reaches itself."""
        if function not in self._taken:
            self._taken[function] = None
            self._taken[function] = self._take_function(function)
        elif self._taken[function] is None:
            self.recursive.append(function)
        return self._taken[function] or _left_out(function)

    def _take_function(self, function: FunctionType) -> Frozen:
        """Freeze a function's code, its compiler options and all that it reads."""
        code = function.__code__
        if function is self._function or not is_ours(code.co_filename):
            self.functions.append(function)
        constants = (value for its_code in code_objects(code) for value in its_code.co_consts)
        self.texts.update(value for value in constants if isinstance(value, str))
        names = tuple(sorted(_names_in(code)))
        reached = scope_of(function) | {"<defaults>": function.__defaults__}
        options = CHECKED if function.__globals__.get("CHECK_BOUNDS", True) else UNCHECKED
        parts = {
            name: (options is UNCHECKED and _as_in_the_engine(member)) or self._take(member, names)
            for name, member in reached.items()
        }
        options = options | {"forceinline": len(code.co_code) < SMALL_FUNCTION}
        kind = _describe(code), sorted(options.items()), hasattr(function, "is_expansion")
        frozen: Frozen = _joined(
            kind, parts, cache(lambda: self._twin(function, frozen.digest, parts, options))
        )
        return frozen

    def _twin(
        self, function: Any, key: str, parts: Mapping[str, Frozen], options: dict[str, Any]
    ) -> Any:
        """Return the compilable copy of a function, which sees only its frozen parts."""
        code, is_root = function.__code__, function is self._function
        uses_numpy = self._root.uses_numpy
        suffix = digest(key, self._salt, uses_numpy, is_root, module_digest(__file__))
        name = f"{code.co_name}_{suffix}"
        scope: dict[str, Any] = _twins_of(parts) | {"__name__": __name__}
        place = name, code.co_filename, code.co_firstlineno
        if place not in _twins:
            closure = tuple(CellType(scope[variable]) for variable in code.co_freevars)
            copy = FunctionType(code, scope, None, scope["<defaults>"], closure)
            copy.__qualname__ = name
            vars(copy).update(vars(function), digest=name, is_root=is_root, uses_numpy=uses_numpy)
            vars(copy)["must_end"] = self._must_end
            options = options | {"pipeline_class": StrictCompiler}
            if hasattr(function, "is_expansion"):
                _twins[place] = register(copy, **options)
            else:
                _twins[place] = numba.njit(**AS_FRAGMENT | options)(copy)
        guards.sources[name] = code
        return _twins[place]


def _joined(kind: object, parts: Mapping[Any, Frozen], twin: Callable[[], Any]) -> Frozen:
    """Return a frozen value that is made of others, and whose digest covers theirs."""
    key = digest(kind, {name: part.digest for name, part in parts.items()})
    return Frozen(key, twin, any(part.uses_numpy for part in parts.values()))


def _twins_of(parts: Mapping[Any, Frozen]) -> dict[Any, Any]:
    return {name: part.twin() for name, part in parts.items()}


def _as_in_the_engine(value: Any) -> Frozen | None:
    """Freeze one of our functions, such as `bit`, without the guards of a twin."""
    if isinstance(value, FunctionType) and is_ours(value.__code__.co_filename):
        return Frozen(code_digest(value), lambda: value)
    return None


def _left_out(value: object) -> Frozen:
    """Return the stand-in for a value that compiled code may not use."""
    return Frozen(f"left out: {type(value).__name__}", lambda: LEFT_OUT)


def scope_of(function: FunctionType) -> dict[str, Any]:
    """Return the globals, built-ins and enclosing variables that a function reads."""
    visible = vars(builtins) | function.__globals__
    scope = {name: visible[name] for name in _globals_in(function.__code__) if name in visible}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        scope[name] = LEFT_OUT if cell == CellType() else cell.cell_contents
    return scope


def _names_in(code: CodeType) -> set[str]:
    """Return the globals and attributes that some code names, inner functions included."""
    return {name for inner in code_objects(code) for name in inner.co_names}


@lru_cache(maxsize=1024)
def _globals_in(code: CodeType) -> list[str]:
    """Return the globals that some code reads, among which `params.door` puts no `door`."""
    steps = (step for inner in code_objects(code) for step in dis.get_instructions(inner))
    return sorted({step.argval for step in steps if step.opname == "LOAD_GLOBAL"})


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def _describe(value: Any) -> str | None:
    """Return text that says all about a value, or None if no text could."""
    if type(value) in LITERALS:
        return hex(value) if type(value) is int else repr(value)  # repr limits an int's digits
    if isinstance(value, np.number | np.bool_ | np.dtype):
        return f"numpy {value!r} {isinstance(value, np.generic) and value.tobytes()!r}"
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
        shape = value.co_argcount, value.co_kwonlyargcount, value.co_flags
        tables = value.co_code, value.co_exceptiontable, value.co_linetable
        return digest(names, shape, tables, _describe(value.co_consts))
    if type(value) in (tuple, frozenset):
        items = [_describe(item) or "" for item in value]
        ordered = items if type(value) is tuple else sorted(items)
        return f"{type(value).__name__}({', '.join(ordered)})" if all(items) else None
    if isinstance(value, Enum):
        return (kind := _describe(type(value))) and f"{kind}.{value.name}"
    if not callable(value):
        return None
    name = getattr(value, "__name__", "")
    for library in LIBRARIES:
        if vars(library).get(name) is value:
            return f"{library.__name__}.{name}"
    if is_primitive(value):
        return code_digest(value)
    return _describe_class(value) if isinstance(value, type) else None


def _describe_class(kind: type) -> str | None:
    """Describe an Enum or a named tuple, unless it changes an operator, which numba ignores."""
    fields = getattr(kind, "_fields", ()) if issubclass(kind, tuple) else ()
    for owner in kind.__mro__:
        for name in OPERATORS.union(fields).intersection(vars(owner)):
            member = getattr(vars(owner)[name], "fget", vars(owner)[name])
            code = getattr(getattr(member, "__func__", member), "__code__", None)
            if code and code.co_name != "<lambda>" and not is_toolchain(code.co_filename):
                return None
    if isinstance(kind, EnumType):
        members: Mapping[str, Enum] = kind.__members__
        values = tuple((name, member.value) for name, member in members.items())
        return _describe((kind.__name__, issubclass(kind, int), values))
    defaults = tuple(getattr(kind, "_field_defaults", {}).items())
    return _describe((kind.__name__, fields, defaults)) if fields else None
