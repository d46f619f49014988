"""Says, in the user's terms, why a policy cannot be compiled."""

import dis
import re
import traceback
from collections.abc import Iterator
from types import FunctionType, ModuleType

from sim.game.cards import name
from sim.native.snapshot import Snapshot, code_objects
from sim.policy.blame import is_users_file, place_of
from sim.policy.definition import Policy

INSTRUCTIONS = {
    # numba takes a bare `except`, but lets a bad index slip past it.
    "PUSH_EXC_INFO": "it uses `try` or `with`",
    "STORE_GLOBAL": "it changes a global; keep notes in `memory`",
    "IMPORT_NAME": "it imports inside a function; import at the top of the file",
}
# numba takes `print`, but would show a view as an address, from several threads at once.
DEBUGGING = ("print", "breakpoint", "input", "pdb")

PLACE = re.compile(r'File "(.+?)", line (\d+)|(?:Raised from|During: .* at) (.+) \((\d+)\)')
NUMBA_PREAMBLES = (
    *("Failed in", "No implementation", "There are", "- Of which", "Overload", "With arg"),
    *(">>>", "Rejected as", "found for", "raised from", "During:", "No match", "- Resolution"),
    *("Operator Overload", "Intrinsic in", "* (", "* Parameterized"),
)
PLAIN_WORDS = {
    r"The use of yield in a closure.*": "it uses a generator expression; write a `for` loop",
    r"Use of unsupported opcode \(FORMAT_WITH_SPEC.*": "it uses f-strings with a format",
    r"Untyped global name '(\w+)'.*": r"compiled code cannot use \1",
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'.*": r"no compiled form of \2.\1",
    r"Unknown attribute '(\w+)' of type (\w+?)(_R?X?)?$": r"\2 has no \1",
    r"Cannot unify .* for '(\w+)[.'].*": r"\1 holds different kinds of value; keep it a number",
    r"(Can't|Cannot) unify return type.*": "it must return a number on every path",
    r"float\(\) only support.*": "float() takes no truth value; return the truth value itself",
    r"no compiled form of truth\(.*": "a row of cards is neither true nor false; test its len()",
    r"\.? Raised from .*": "",
    r"\bc_\w+x\d+\w*|\b(LongPile|TopCards|SeenCards)\w*": "a row of the view",
    r"Literal\[\w+\]\((.*?)\)": r"\1",
}


def obstacle(frozen: Snapshot) -> str | None:
    """What keeps a policy from the compiler, as far as can be seen without trying."""
    # What is wrong inside a library is reported where the user calls it.
    libraries = {
        _package(function)
        for function in frozen.functions
        if not is_users_file(function.__code__.co_filename) and any(_obstacles_in(function, set()))
    } - {_package(frozen.functions[0])}
    for function in frozen.functions:
        for line, reason in _obstacles_in(function, libraries):
            return _sentence(f"{function.__code__.co_filename}, line {line}", reason)
    if frozen.recursive:  # without Python's limit on depth, a slip would crash the process
        return _sentence(place_of(frozen.recursive[0]), "it is recursive; write a loop")
    return None


def _package(value: FunctionType | ModuleType) -> str:
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(module).partition(".")[0]


def _obstacles_in(function: FunctionType, libraries: set[str]) -> Iterator[tuple[int, str]]:
    closure = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    scopes = {
        "LOAD_GLOBAL": function.__globals__,
        "LOAD_DEREF": {variable: cell.cell_contents for variable, cell in closure},
    }
    for code in code_objects(function.__code__):
        line, waiting = code.co_firstlineno, None
        for step in dis.get_instructions(code):
            its_line = step.positions and step.positions.lineno
            line = its_line or line
            reason = waiting or INSTRUCTIONS.get(step.opname)
            if not reason and step.opname in scopes:
                reason = _unusable(step.argval, scopes[step.opname], libraries)
            if reason and its_line:
                yield line, reason
            waiting = None if its_line else reason  # a handler's first step has no line


def _unusable(variable: str, scope: dict[str, object], libraries: set[str]) -> str | None:
    value = scope.get(variable)
    if variable in DEBUGGING and (value is None or variable == "pdb"):
        return f"it uses {variable}"
    if isinstance(value, FunctionType | ModuleType) and _package(value) in libraries:
        return f"compiled code cannot use {variable}"
    if value is name:
        return "name() gives text, which is for plain Python only"
    if isinstance(value, dict | list | set):
        return f"{variable} is a {type(value).__name__}; use a tuple, or `memory` if it changes"
    return None


def explain(error: Exception, policy: Policy) -> str:
    """The user's line and numba's reason, dug out of its many-layered report."""
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    mentions = [[part for part in found if part] for found in PLACE.findall(report)]
    # Some reports name no line, but the step of numba's that raised them knows it.
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        loc = getattr(frame.f_locals.get("self"), "loc", None)
        if isinstance(getattr(loc, "filename", None), str):
            mentions.append([loc.filename, loc.line])  # type: ignore[union-attr]
    places = [f"{file}, line {line}" for file, line in mentions if is_users_file(file)]
    calls = re.findall(r">>> (.+)", report)
    if not places and any(call.startswith("mul(") for call in calls):  # in `best_option`
        return _sentence(policy.place, "it must return a number")
    lines = (re.sub(r"^\w*Error: ", "", line.strip()) for line in report.splitlines())
    reason = next((line for line in lines if line and not line.startswith(NUMBA_PREAMBLES)), "")
    if calls and (not reason or reason.startswith("File ")):
        reason = f"no compiled form of {calls[-1]}"
    for pattern, words in PLAIN_WORDS.items():
        reason = re.sub(pattern, words, reason.rstrip("."))
    return _sentence(places[0] if places else policy.place, reason or type(error).__name__)


def _sentence(where: str, reason: str) -> str:
    return f"{where} cannot be compiled: {reason}."
