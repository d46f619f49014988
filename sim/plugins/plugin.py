"""Loading a plug-in, finding its policies, and checking it for common slips."""

import ast
import difflib
import inspect
import linecache
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from sim import parsing
from sim.compiler.digests import digest, source_digest
from sim.compiler.plugins.notices import place_of
from sim.errors import InputError, notices
from sim.game.box import BASE_SLOTS, EXPANSION_SLOTS, SLOTS
from sim.plugins.definition import Home, Policy, define, describe_failure, first_line
from sim.plugins.identity import Identity
from sim.plugins.isolation import isolated

ROW_OF_COUNTS = re.compile(r"(?!self\.|memory\.|params\.)\w+\.(hand|deck|limbo|discards)")
NAMES_FOR_COUNTS = ("copies", "count")
EXAMPLES = {"colour": "RED", "symbol": "SUN"}

import_lock = threading.RLock()


@dataclass(frozen=True)
class Plugin:
    """A loaded module, and the policies that were found in it."""

    module: ModuleType
    policies: list[tuple[str, Policy]]  # each with its slot

    @property
    def about(self) -> str:
        """Return the first line of its module's docstring."""
        return first_line(self.module.__doc__)

    @property
    def description(self) -> str:
        """Return the whole of its module's docstring."""
        return inspect.getdoc(self.module) or ""

    def place_of(self, variable: str) -> str:
        """Return where the module sets a variable, such as BASE."""
        return _place_in(self.module, variable)

    def by_slot(self) -> dict[str, Policy]:
        """Return its policy for each slot that it fills. Raise InputError if a slot has two."""
        found: dict[str, Policy] = {}
        for slot, policy in self.policies:
            if found.setdefault(slot, policy).function is not policy.function:
                raise InputError(f"{policy.place}: a second {slot} policy; keep one in each file")
        return found


def from_module(module: ModuleType, name: str | None, files: list[Path] | None = None) -> Plugin:
    """Return a module's policies. With no `name`, each is named after its function."""
    home: Home = "package" if files is None else "file"
    if files is None:
        path = Path(inspect.getfile(module))
        beside = [*path.parent.glob("*.py"), *path.parent.glob("*.toml")]
        files = beside if path.stem == "__init__" else [path]
    source_hash, own_files = source_digest(files), {file.resolve() for file in files}
    policies = []
    for attribute, value in vars(module).items():
        function = getattr(value, "py_func", value)
        slots: tuple[str, ...] = (attribute,) if attribute in SLOTS else ()
        if home == "file" and attribute in EXPANSION_SLOTS:
            _check_is_meant_as_policy(module, attribute, function)
        if not inspect.isfunction(function):
            if slots and (callable(value) or isinstance(value, str)):
                raise InputError(
                    f"{_place_in(module, attribute)}: {attribute} must be a plain function, not a "
                    f'{type(value).__name__}; to use a named policy, write BASE = "expert:'
                    f'{attribute}=NAME"'
                )
            continue
        # A policy that is imported only to be called does not take its slots here.
        if Path(function.__code__.co_filename).resolve() in own_files:
            slots = getattr(function, "slots", slots)
        if slots:
            policy = define(function, name or parsing.dashed(attribute), source_hash, home)
            policies += [(slot, policy) for slot in slots]
    if home == "file":
        policies = _with_one_identity(policies)
    return Plugin(module, policies)


def _with_one_identity(policies: list[tuple[str, Policy]]) -> list[tuple[str, Policy]]:
    """Give a file's policies the identity of them all, since they may share values and memory."""
    identity = Identity(*(part for _, policy in policies for part in policy.parts))
    # Where a value cannot be described, the text that made it has to stand for it.
    texts = [] if identity.is_whole else [policy.source_hash for _, policy in policies]
    shared = digest(identity.digest, texts)
    renewed = {policy: replace(policy, source_hash=shared) for _, policy in policies}
    return [(slot, renewed[policy]) for slot, policy in policies]


def _check_is_meant_as_policy(module: ModuleType, slot: str, value: Any) -> None:
    """Refuse a helper that bears the everyday name of an expansion's slot by chance."""
    if not inspect.isfunction(value) or hasattr(value, "slots") or hasattr(value, "picks"):
        return
    tree = ast.parse(Path(inspect.getfile(module)).read_bytes())
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    is_called = any(isinstance(callee, ast.Name) and callee.id == slot for callee in calls)
    if is_called or value.__code__.co_argcount < len(("view", "choice")):
        raise InputError(
            f"{place_of(value)}: {slot} is the name of a slot. If this is a helper, rename it; "
            f'if it is the {slot} policy, have it take (view, choice) and mark it @policy("{slot}")'
        )


def _place_in(module: ModuleType, variable: str) -> str:
    """Return the file and line where a module last defines a name, or else line 1."""
    file = vars(module).get("__typed_path__") or inspect.getfile(module)
    setting = re.compile(rf"(def |class )?{variable}\b")
    lines = enumerate(linecache.getlines(inspect.getfile(module)), 1)
    last = max((number for number, line in lines if setting.match(line)), default=1)
    return f"{file}, line {last}"


@contextmanager
def run_file(path: Path, *starter: str) -> Iterator[tuple[ModuleType, list[Path]]]:
    """Run a user's file afresh, and leave no trace in Python. Give its module and all its files.

    `starter` holds the options with which `onirim new` writes such a file.
    """
    try:
        source = path.read_bytes()
    except OSError as error:
        command = parsing.command("new", parsing.argument(str(path)), *starter)
        raise InputError(
            f"cannot read {path}: {error.strerror}; `{command}` writes a starter"
        ) from None
    module = ModuleType("_onirim_plugin")
    vars(module).update(__file__=str(path.resolve()), __typed_path__=str(path))
    linecache.checkcache()
    with import_lock, isolated(path.resolve().parent, module) as helpers:
        try:
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
        except SyntaxError as error:
            where = f"{error.filename or path}, line {error.lineno or 1}"
            raise InputError(f"{where}: syntax error: {error.msg}") from None
        except (Exception, SystemExit) as error:
            raise InputError(describe_failure(error, str(path))) from None
        yield module, [path, *helpers()]


def from_file(path: Path, name: str) -> Plugin:
    """Load a plug-in, with the helper files beside it."""
    with run_file(path) as (module, files):
        plugin = from_module(module, name, files)
    _check_names(plugin, path)
    unused = {file.stem for file in path.parent.glob("*.py")} - {file.stem for file in files}
    _check_source(path.read_bytes(), str(path), frozenset(unused))
    return plugin


def _check_names(plugin: Plugin, path: Path) -> None:
    """Refuse a misspelt slot or BASE, which would be ignored, and a file with no policy."""
    members = vars(plugin.module)
    functions = {name: value for name, value in members.items() if inspect.isfunction(value)}
    text = path.read_bytes()
    for name, function in functions.items():
        near = difflib.get_close_matches(name.lower(), SLOTS, n=1, cutoff=0.8)
        is_unused = function.__globals__ is members and text.count(name.encode()) == 1
        if near and is_unused and name not in SLOTS and not hasattr(function, "slots"):
            raise InputError(
                f"{place_of(function)}: unknown slot {name!r}; did you mean {near[0]!r}?"
            )
    for name in ("base", "Base"):
        if isinstance(members.get(name), str) and "BASE" not in members:
            raise InputError(f"{plugin.place_of(name)}: write BASE in capitals")
    if not plugin.policies and any(hasattr(function, "card") for function in functions.values()):
        raise InputError(f"{path} holds cards, and no policy; name it with --cards")
    if not plugin.policies:
        raise InputError(
            f"{path}, line 1: no policy here; define a function named after a slot "
            f"({', '.join(BASE_SLOTS)}), such as `def discard(view, card):`"
        )


@cache  # a job may load a file many times, and each notice is worth giving once
def _check_source(source: bytes, file: str, not_imported: frozenset[str]) -> None:
    """Report slips that would run without error, and play the wrong policy.

    `not_imported` names the files beside the plug-in that loading it did not run.
    """
    nodes = list(ast.walk(ast.parse(source)))
    ours = EXAMPLES.keys() - {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for node in nodes:
        match node:
            case ast.ImportFrom(module=str(module)) | ast.Import([ast.alias(module), *_]) if (
                module in not_imported and module in sys.modules
            ):
                notices.warning(
                    f"Note: {file}, line {node.lineno}: {module} is a library's module here, not "
                    f"the {module}.py beside it. To import that file, rename it."
                )
            case ast.For(target, walked) | ast.comprehension(target, walked):
                if ast.unparse(target) not in NAMES_FOR_COUNTS:
                    _check_walk(walked, file)
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Attribute() as walked]):
                _check_walk(walked, file)
            case ast.Compare(
                left=ast.Call(func=ast.Name(id=function)),
                comparators=[ast.Constant(str()) | ast.Tuple([ast.Constant(str()), *_])],
            ) if function in ours:
                raise InputError(
                    f"{file}, line {node.lineno}: {function}() gives a number, which never equals "
                    f"text; compare it with a constant of sim.policy, such as {EXAMPLES[function]}"
                )


def _check_walk(walked: ast.expr, file: str) -> None:
    """Warn if a row of counts is being read as if it listed cards."""
    if ROW_OF_COUNTS.fullmatch(row := ast.unparse(walked)):
        notices.warning(
            f"Note: {file}, line {walked.lineno}: {row} holds counts, not cards. {row}[card] is "
            "the copies of a card, and each(view.held) gives the cards in hand."
        )
