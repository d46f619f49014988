"""Compiled entry points, with their machine code cached on disk.

numba's own cache watches only the file that defines a function, and runs a damaged entry. Here an
entry is named by a hash of everything that it depends on, and gzip checks it as it is read.
"""

import gzip
import os
import pickle
import sys
import threading
import warnings
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, cast

import llvmlite
import numba
import numpy
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from sim.compiler import store
from sim.compiler.deep_calls import with_room
from sim.compiler.digests import code_digest, digest
from sim.compiler.fragments import AS_PROGRAM
from sim.compiler.lowering import caster
from sim.compiler.records import Code, Record, layout
from sim.errors import InputError, notices

SIGNATURE, ARGUMENTS = "int64(int64, int64)", ("first", "second")

_lock = threading.RLock()
_loaded: dict[str, tuple[Any, str]] = {}  # a library of machine code, and its entry point's name
compilations: list[str] = []  # what this process had to compile, for the tests and `bench`


def program(
    label: str, function: Callable[..., Any], expanded: bool = False, is_slow: bool = False
) -> Code:
    """Return the machine code of a compiled function of one or two records or integers."""
    *kinds, result = function.__annotations__.values()
    statement = f"run({', '.join(ARGUMENTS[: len(kinds)])})"
    if result is not None:
        statement = f"return {statement}"
    return entry_point(label, statement, {"run": function}, kinds, expanded, is_slow)


def entry_point(
    label: str,
    statement: str,
    names: Mapping[str, Any],
    kinds: Sequence[type] = (),
    expanded: bool = False,
    is_slow: bool = False,
) -> Code:
    """Return machine code that runs a statement on two arguments, `first` and `second`.

    The arguments are integers, or records of the given `kinds`, and the statement may return an
    integer. `names` are its globals. A process announces its first compilation, and each slow one.
    """
    if numba.config.DISABLE_JIT:
        raise InputError(
            "the engine runs only compiled, so unset NUMBA_DISABLE_JIT; "
            "to debug a policy as plain Python, give --interpret"
        )
    for argument, kind in zip(ARGUMENTS, kinds, strict=False):
        if issubclass(kind, Record):
            names = {**names, f"as_{argument}": caster(kind, expanded)}
            statement = f"{argument} = as_{argument}({argument}); {statement}"
    parts = {name: code_digest(value) for name, value in names.items()}
    name = f"onirim_{digest(statement, parts, _toolchain())}"
    with _lock:
        if name not in _loaded:
            path = store.use(f"{name}.gz")
            _loaded[name] = _read(path) or _compile(label, statement, names, path, is_slow)
        library, symbol = _loaded[name]
        return cast(Code, layout(Code).from_address(library.get_pointer_to_function(symbol)))


@cache
def _toolchain() -> tuple[object, ...]:
    """List what machine code depends on besides its source: versions, settings and the CPU."""
    versions = [module.__version__ for module in (numba, llvmlite, numpy)]
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return sys.version, versions, settings, cpu_target.target_context.codegen().magic_tuple()


def _read(path: Path) -> tuple[Any, str] | None:
    """Return a cached library and its entry point's name, or None if it is missing or damaged."""
    try:
        state, symbol = pickle.loads(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, zlib.error):  # a damaged entry costs time, never the job
        return None
    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        return cpu_target.target_context.codegen().unserialize_library(state), symbol


def _compile(
    label: str, statement: str, names: Mapping[str, Any], path: Path, is_slow: bool
) -> tuple[Any, str]:
    """Build an entry point afresh, and cache it if another process could use it."""
    if is_slow or not compilations:
        is_kept = store.is_writable()
        later = "later runs start at once" if is_kept else "no cache folder is writable"
        notices.warning(f"Compiling {label} ({later})...")
    compilations.append(label)

    source = f"def {path.stem}(first, second):\n    {statement}\n    return 0\n"
    scope = {**names, "__name__": __name__}
    exec(compile(source, "<onirim entry point>", "exec"), scope)
    with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):  # in its own terms
        built = with_room(lambda: numba.cfunc(SIGNATURE, **AS_PROGRAM)(scope[path.stem]))
    if not built._library.has_dynamic_globals:  # addresses that hold only in this process
        entry = built._library.serialize_using_object_code(), built.native_name
        store.keep(path.name, gzip.compress(pickle.dumps(entry), compresslevel=1))
    return built._library, built.native_name
