"""The identity of a user's code: one hash of its functions and of every value that they reach.

Two pieces of code with one identity play the same games. Comments, docstrings, layout and paths do
not count. Data does, however it was made: a table that was read from a file counts by its content.
A library counts by name.
"""

import dis
import hashlib
import sys
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import numpy as np

from sim.compiler.digests import digest
from sim.compiler.origins import is_users_file
from sim.compiler.plugins.snapshot import code_objects, scope_of
from sim.plugins.syntax import body_digest

PLAIN = (bool, float, complex, str, bytes, range, type(None), type(...))
ACCESSORS = (staticmethod, classmethod)
ASSIGNMENTS = {"STORE_GLOBAL", "DELETE_GLOBAL", "STORE_DEREF", "STORE_ATTR"}


class CopiedModule(ModuleType):
    """A frozen copy of some members of a user's module."""


class Identity:
    """What some functions and classes reach, as it is now.

    A module counts only by the members that the code names. Those are known once all of it has
    been read, so the modules are taken last, until they lead to nothing new.
    """

    def __init__(self, *roots: object) -> None:
        self.functions: list[FunctionType] = []  # the user's own
        self.modules: dict[ModuleType, dict[str, Any]] = {}  # likewise, with the named members
        self.size = 0  # how many values it holds
        self.can_change = False  # whether running the code could alter any of them
        self.is_whole = True  # whether every value could be described
        self._names: set[str] = set()
        self._visited: dict[int, tuple[int, object]] = {}
        # The roots' own packages count as the user's, wherever they are installed.
        homes = (_package(root.__module__) for root in roots if isinstance(root, FunctionType))
        self.packages = frozenset(homes) - {"sim"}
        parts = [self._describe(root) for root in roots]
        while members := list(self._new_members()):
            parts += [(place, name, self._describe(value)) for place, name, value in members]
        self.digest = digest(parts)

    def _new_members(self) -> Iterator[tuple[int, str, object]]:
        for place, (module, members) in enumerate(self.modules.items()):
            for name in sorted(self._names & vars(module).keys() - members.keys()):
                members[name] = vars(module)[name]
                yield place, name, members[name]

    def _describe(self, value: Any) -> object:
        """Return plain data that says all about a value."""
        self.size += 1
        if type(value) is int:
            return hex(value)  # repr limits an int's digits
        if type(value) is str:
            self._names.add(value)  # for `getattr`
        if type(value) in PLAIN:
            return value
        if type(value) is tuple:
            return tuple(self._describe(item) for item in value)
        if isinstance(value, ModuleType):
            return self._describe_module(value)
        if name := self._library_name(value):
            return ["library", name]
        if id(value) in self._visited:  # this ends a circle, and tells one list from two alike
            return ["again", self._visited[id(value)][0]]
        self._visited[id(value)] = len(self._visited), value  # kept, so that the id stays its own
        if isinstance(value, FunctionType):
            return self._describe_function(value)
        if isinstance(value, type):
            return self._describe_class(value)
        self.can_change |= not isinstance(value, tuple | frozenset | Enum | np.number)
        return self._describe_object(value)

    def _is_own(self, module_name: str | None, file: str | None) -> bool:
        """Return whether code is the user's, or lies in the same package as one of the roots."""
        if _package(module_name) in self.packages:
            return True
        return is_users_file(file) if file else module_name not in sys.modules

    def _is_own_function(self, function: FunctionType) -> bool:
        return self._is_own(function.__globals__.get("__name__"), function.__code__.co_filename)

    def _library_name(self, value: Any) -> str | None:
        """Return the name of a library's function or class, or None for anything else."""
        if isinstance(value, FunctionType):
            is_closure = "<locals>" in value.__code__.co_qualname  # which holds values too
            if is_closure or self._is_own_function(value):
                return None
        elif isinstance(value, type):
            file = getattr(sys.modules.get(value.__module__), "__file__", None)
            if value.__module__ == "__main__" or self._is_own(value.__module__, file):
                return None
        elif isinstance(value, BuiltinFunctionType | MethodType):
            # `random.random` is a method of the library's own generator.
            home = sys.modules.get(_package(type(value.__self__).__module__))
            is_exported = getattr(home, value.__name__, None) == value
            if not (is_exported or isinstance(value.__self__, ModuleType | None)):
                return None
        else:
            return None
        return f"{_package(value.__module__)}.{value.__name__}"

    def _describe_module(self, module: ModuleType) -> object:
        # A package without `__init__.py` has only a folder.
        file = vars(module).get("__file__") or next(iter(vars(module).get("__path__", ())), None)
        if not (isinstance(module, CopiedModule) or self._is_own(module.__name__, file)):
            return ["library", module.__name__]
        self.can_change = True
        self.modules.setdefault(module, {})
        return ["module", list(self.modules).index(module)]

    def _describe_function(self, function: FunctionType) -> object:
        code, scope = function.__code__, scope_of(function)
        if not self._is_own_function(function):
            enclosed = [self._describe(scope[name]) for name in code.co_freevars]
            return ["library", code.co_qualname, enclosed]
        self.functions.append(function)
        names, assigns = _survey(code)
        self._names |= names
        self.can_change |= assigns
        # Any attribute may be a note that the function keeps on itself.
        noted = {name: value for name, value in vars(function).items() if name in self._names}
        keywords = function.__kwdefaults__ or {}
        read = [(name, scope[name]) for name in sorted(scope)]
        values = (*read, function.__defaults__, *keywords.items(), *sorted(noted.items()))
        return ["function", self._describe_code(code), self._describe(values)]

    def _describe_code(self, code: CodeType) -> object:
        return body_digest(code)

    def _describe_class(self, kind: type) -> object:
        """Describe a class by what its author wrote in it, since Python's own additions vary."""
        written = {name: one for name, one in vars(kind).items() if self._is_written(name, one)}
        if hasattr(kind, "_fields"):
            written.pop("__new__", None)  # which a named tuple is given
        if issubclass(kind, Enum):
            written |= {name: member.value for name, member in kind.__members__.items()}
        fields = getattr(kind, "_fields", ()), getattr(kind, "_field_defaults", None)
        self.can_change = True
        parts = kind.__bases__, fields, tuple(sorted(written.items()))
        return ["class", kind.__name__, self._describe(parts)]

    def _is_written(self, name: str, member: object) -> bool:
        """Return whether a member of a class is one of its methods or values."""
        function = getattr(member, "__func__", member)
        if isinstance(function, FunctionType):
            return self._is_own_function(function) and not name.startswith("__annotate")
        is_python_s = name.startswith("_") and name.endswith("_")
        is_field = hasattr(member, "__set__") and not isinstance(member, property)
        return not (is_python_s or is_field or name.startswith(("_abc_", "_field")))

    def _describe_object(self, value: Any) -> object:
        """Describe any other value by what pickle would make it from."""
        if type(value) is list:
            return [self._describe(item) for item in value]
        if type(value) in (dict, np.lib.npyio.NpzFile):
            return ["dict", [self._describe(item) for item in value.items()]]
        if isinstance(value, set | frozenset):  # their order differs from process to process
            return ["set", [self._describe(item) for item in sorted(value, key=repr)]]
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            self.size += value.size // 100
            content = hashlib.sha256(value.tobytes()).hexdigest()
            return ["array", str(value.dtype), value.shape, content]
        if isinstance(value, Enum):
            return ["member", self._describe(type(value)), value.name]
        if isinstance(value, property):
            return ["property", self._describe((value.fget, value.fset))]
        if isinstance(value, ACCESSORS) or hasattr(type(value), "cache_info"):
            return ["wrapped", self._describe(value.__wrapped__)]
        if hasattr(type(value), "py_func") or "py_func" in getattr(value, "__dict__", ()):
            return ["jitted", self._describe(value.py_func)]
        try:
            reduce = cloudpickle.Pickler.dispatch_table.get(type(value))
            recipe = reduce(value) if reduce else value.__reduce_ex__(2)
        except Exception:  # such as a lock, or a connection to a database
            self.is_whole = False
            return ["opaque", type(value).__name__]
        if isinstance(recipe, str):
            return ["library", recipe]
        pieces = (tuple(one) if isinstance(one, Iterator) else one for one in recipe)
        return ["object", self._describe(tuple(pieces))]


@lru_cache(maxsize=1024)
def _survey(code: CodeType) -> tuple[frozenset[str], bool]:
    """Return the attributes that some code may read, and whether it assigns to an outer name."""
    names, assigns = set[str](), False
    for inner in code_objects(code):
        steps = list(dis.get_instructions(inner))
        names |= {step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD")}
        names |= {text for text in inner.co_consts if isinstance(text, str)}  # for `getattr`
        assigns |= any(step.opname in ASSIGNMENTS for step in steps)
    return frozenset(names), assigns


def _package(module_name: str | None) -> str:
    return (module_name or "").partition(".")[0]
