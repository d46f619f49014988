"""Why a function cannot be compiled, in the user's terms."""

import dis
import inspect
import linecache
import random
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from numba.extending import is_jitted

from sim.compiler.origins import is_ours, is_toolchain, is_users_file
from sim.compiler.plugins.guards import take_reason
from sim.compiler.plugins.pipeline import GENERATOR
from sim.compiler.plugins.snapshot import Snapshot, code_objects, scope_of
from sim.compiler.plugins.subset import ON_ARRAYS, USES_TRY, Cause, Unsupported

Place = tuple[str, int]  # a file and a line

AS_PLAIN_PYTHON = "as plain Python: the same games, but far more slowly."
LONG_TUPLE = "it builds a tuple of over 30 items, or with *; define it at the top of the file"
INSTRUCTIONS = {
    # numba takes a bare `except`, but lets a bad index slip past it.
    "PUSH_EXC_INFO": USES_TRY,
    "STORE_GLOBAL": "it changes a global; keep notes in `memory`",
    "IMPORT_NAME": "it imports inside a function; import at the top of the file",
    "DELETE_FAST": "it uses `del` on a variable",  # numba ignores that
    "DELETE_DEREF": "it uses `del` on a variable",
}
# numba takes `print`, but would show a view as an address, from several threads at once.
DEBUGGING = ("print", "breakpoint", "input", "pdb")

PLACE = re.compile(r'File "(.+?)", line (\d+)|(?:Raised from|During: .* at) (.+) \((\d+)\)')
# For the first of these that numba's report holds, the reason in the user's terms.
REASONS = {
    r"FORMAT_WITH_SPEC|format spec in f-strings": "it uses f-strings with a format",
    r"list_to_tuple": LONG_TUPLE,
    r"Untyped global name '(\w+)'": r"compiled code cannot use \1",
    r"NameError: name '(\w+)' is not defined": r"\1 is not defined",
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": r"no compiled form of \2.\1",
    r"Unknown attribute '(\w+)' of type (\w+?)(_R?X?)?\n": r"\2 has no \1",
    r"Cannot unify .* for '(\w+)[.']": r"\1 holds different kinds of value; keep it a number",
    r"(Can't|Cannot) unify return type": "it must return a number on every path",
    r"Signature mismatch|Cannot bind ": "a call has the wrong arguments",
    r"the view and the parameters are read-only|a whole-number field cannot .*": r"\g<0>",
    r">>> (truth|bool)\((c_|\w+(Pile|Cards))": "a row is not true or false; test its len()",
    r">>> matmul\(": ON_ARRAYS,
    r">>> setitem\(readonly": "it changes a global array; keep notes in `memory`",
}


def place_of(function: Any) -> str:
    """Return where a function is defined, as "file, line N"."""
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def obstacle(frozen: Snapshot) -> str | None:
    """Return all that rules out compiling a function, as far as can be seen without trying."""
    return _sentences(_obstacles(frozen)) or None


def _obstacles(frozen: Snapshot) -> list[tuple[Place, str]]:
    """Return the place and the reason for each obstacle in a function and its helpers."""
    libraries = _unfit_libraries(frozen)
    found = [
        ((function.__code__.co_filename, line), reason)
        for function in frozen.functions
        for line, reason in _obstacles_in(function, libraries)
    ]
    # Without Python's limit on depth, a slip would crash the process.
    found += [(_start_of(one), "it is recursive; write a loop") for one in frozen.recursive]
    # A library that is reached through a tuple, say, has no line of the user's to stand for it.
    unfit = _files_of(libraries, frozen)
    return [(place, reason) for place, reason in found if place[0] not in unfit] or found[:1]


def _unfit_libraries(frozen: Snapshot) -> set[str]:
    """Return the libraries that hold an obstacle, which is reported where the user calls them."""
    return {
        _package(function)
        for function in frozen.functions
        if not is_users_file(function.__code__.co_filename) and any(_obstacles_in(function, set()))
    } - {_package(frozen.functions[0])}


def _files_of(libraries: set[str], frozen: Snapshot) -> set[str]:
    """Return the files of these libraries that a function reaches."""
    return {one.__code__.co_filename for one in frozen.functions if _package(one) in libraries}


def _start_of(function: Any) -> Place:
    return function.__code__.co_filename, function.__code__.co_firstlineno


def _package(value: FunctionType | ModuleType) -> str:
    """Return the top-level package that a function or module comes from."""
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(module).partition(".")[0]


def _obstacles_in(function: FunctionType, libraries: set[str]) -> Iterator[tuple[int, str]]:
    """Yield the line and the reason for each thing in a function that rules out compiling."""
    scope = scope_of(function)
    _, *inner = codes = list(code_objects(function.__code__))
    inner_parameters = {name for code in inner for name in code.co_varnames[: code.co_argcount]}
    for code in codes:
        if code in inner and code.co_flags & inspect.CO_GENERATOR:
            yield code.co_firstlineno, GENERATOR
        # numba binds both of these kinds of argument to the wrong parameters.
        if code.co_kwonlyargcount:
            yield code.co_firstlineno, "it has a keyword-only parameter; take out the *"
        if any(
            type(names) is tuple and inner_parameters & set(map(str, names))
            for names in code.co_consts
        ):
            yield code.co_firstlineno, "it gives an inner function a keyword argument"
        line, waiting = code.co_firstlineno, None
        for step in dis.get_instructions(code):
            its_line = step.positions and step.positions.lineno
            line = its_line or line
            reason = waiting or INSTRUCTIONS.get(step.opname)
            if not reason and step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
                reason = _unusable(step.argval, scope, libraries)
            if reason and its_line:
                yield line, reason
            waiting = None if its_line else reason  # a handler's first step has no line


def _unusable(variable: str, scope: dict[str, object], libraries: set[str]) -> str | None:
    """Return why compiled code may not read a global or enclosing variable, or None."""
    value = scope.get(variable)
    if variable in DEBUGGING and not isinstance(value, int | float | tuple | FunctionType):
        return f"it uses {variable}"
    if isinstance(value, FunctionType | ModuleType) and _package(value) in libraries:
        return f"compiled code cannot use {variable}"
    if is_jitted(value):
        return f"{variable} has numba's meaning; take off its @njit, as helpers are compiled anyway"
    if (
        isinstance(value, FunctionType)
        and is_ours(value.__code__.co_filename)
        and value.__name__ == "name"
    ):
        return "name() gives text, which is for plain Python only"
    if value is random:
        return "`random` is not seeded by the game; take the `rng` argument"
    if isinstance(value, dict | list | set):
        return f"{variable} is a {type(value).__name__}; use a tuple, or `memory` if it changes"
    return None


def explain(error: Exception, function: Callable[..., Any]) -> str:
    """Return every cause that keeps a function from compiling, given the error that it raised."""
    frozen = Snapshot(function)
    found = _obstacles(frozen)
    # The compiler stumbles over each obstacle again, and words it less well.
    known_places = {place for place, _ in found}
    known_reasons = {f"compiled code cannot use {one.__name__}" for one in frozen.recursive}
    known_reasons |= {USES_TRY} & {reason for _, reason in found}
    unfit = _files_of(_unfit_libraries(frozen), frozen)

    for cause in error.causes if isinstance(error, Unsupported) else [Cause(error)]:
        mentions = [] if isinstance(cause.reason, str) else _places_in(cause.reason)
        places = [
            (file, line)
            for file, line in (*mentions, *cause.places)
            if _is_plugins(file) and file not in unfit
        ]
        place = places[0] if places else _start_of(function)
        if isinstance(cause.reason, str):
            reason = cause.reason
        elif places:
            reason = _in_words(cause.reason, place)
        else:  # so it failed in our code that calls the function
            reason = "it must return a number"
        if place not in known_places and reason not in known_reasons:
            found.append((place, reason))
    return _sentences(found)


def _report(error: Exception) -> str:
    """Return the text of one of numba's errors, without its colours."""
    return re.sub(r"\x1b\[[\d;]*m", "", f"{error}\n")


def _places_in(error: Exception) -> list[Place]:
    """Return the places that one of numba's errors points to, the innermost first."""
    mentions = [[part for part in found if part] for found in PLACE.findall(_report(error))]
    # Some reports name no line, but the step of numba's that raised them knows it.
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        loc = getattr(frame.f_locals.get("self"), "loc", None)
        if isinstance(getattr(loc, "filename", None), str):
            mentions.append([loc.filename, loc.line])  # type: ignore[union-attr]
    return [(file, int(line)) for file, line in mentions if int(line or 0)]


def _in_words(error: Exception, place: Place) -> str:
    """Return the reason for one of numba's errors in the user's terms."""
    for pattern, words in REASONS.items():
        if match := re.search(pattern, _report(error)):
            return match.expand(words)
    text = linecache.getline(*place).strip()
    return f"no compiled form of {f'`{text}`' if text else 'it'}"


def _is_plugins(file: str) -> bool:
    """Return whether a file is neither ours nor the toolchain's."""
    file = file if file.startswith("<") else str(Path(file).resolve())  # numba makes it relative
    return not (is_ours(file) or is_toolchain(file))


def why_it_gave_up(function: Callable[..., Any], name: str) -> str:
    """Return the notice for a game that compiled code gave up, and plain Python finished."""
    where, reason = place_of(function), "it meets a value that only plain Python can handle"
    if found := take_reason():
        code, line, reason = found
        where = where if is_ours(code.co_filename) else f"{code.co_filename}, line {line}"
    return (
        f"{where} cannot always run compiled: {reason}.\n"
        f"  So {name} plays such games {AS_PLAIN_PYTHON}"
    )


def _sentences(causes: Iterable[tuple[Place, str]]) -> str:
    """Return a line for each distinct cause, in the order of the files and their lines."""
    return "\n".join(
        f"{file}, line {line} cannot be compiled: {reason}."
        for (file, line), reason in sorted(set(causes))
    )
