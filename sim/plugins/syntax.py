"""A function's syntax tree, which says what it does whatever its layout, comments or Python."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from types import CodeType

from sim.compiler.digests import digest
from sim.compiler.plugins.snapshot import code_objects

Definition = ast.FunctionDef | ast.Lambda


def definition_of(code: CodeType) -> Definition | None:
    """Return the `def` or `lambda` that some code was compiled from, if its source is at hand.

    The file may have been edited since it was run. So its text counts only if compiling it
    gives this very code again.
    """
    return _definitions("".join(linecache.getlines(code.co_filename))).get(code)


@lru_cache(maxsize=64)
def _definitions(source: str) -> dict[CodeType, Definition]:
    try:
        with warnings.catch_warnings(action="ignore"):  # they were shown when the file was run
            tree = ast.parse(source)
            # A notebook compiles each statement alone, which can give other code than the whole.
            units = [tree, *(ast.Module([statement], []) for statement in tree.body)]
            compiled = [compile(unit, "", "exec", dont_inherit=True) for unit in units]
    except (SyntaxError, ValueError):
        return {}
    by_place: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            by_place.setdefault(_place(node), []).append(node)
    found = {}
    for code in (inner for unit in compiled for inner in code_objects(unit)):
        nodes = by_place.get((code.co_name, code.co_firstlineno), [])
        if len(nodes) == 1:  # two lambdas on one line cannot be told apart
            found[code] = nodes[0]
    return found


def _place(node: Definition) -> tuple[str, int]:
    """Return the name and first line that a definition's code has."""
    if isinstance(node, ast.Lambda):
        return "<lambda>", node.lineno
    return node.name, min([node.lineno, *(mark.lineno for mark in node.decorator_list)])


def bare(node: Definition) -> Definition:
    """Return a copy without what is evaluated as it is defined: marks, annotations, defaults."""
    copy = deepcopy(node)
    copy.args.defaults, copy.args.kw_defaults = [], [None for _ in copy.args.kwonlyargs]
    for argument in ast.walk(copy.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    if isinstance(copy, ast.FunctionDef):
        copy.decorator_list, copy.returns = [], None
    return copy


def body_digest(code: CodeType) -> str:
    """Hash what some code does. Without its source, the hash holds for one version of Python."""
    node = definition_of(code)
    return _tree_digest(node) if node else digest(*_instructions(code))


@lru_cache(maxsize=1024)
def _tree_digest(node: Definition) -> str:
    plain = bare(node)
    return digest(_outline(plain.args), _outline(plain.body))


def _outline(node: object) -> object:
    """Return a tree as plain values, without docstrings or the empty fields of newer Pythons."""
    if isinstance(node, ast.Constant):
        return hex(node.value) if type(node.value) is int else repr(node.value)
    if isinstance(node, list):
        return [_outline(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.AST):
        fields = {name: _outline(value) for name, value in ast.iter_fields(node) if value}
        return type(node).__name__, sorted(fields.items())
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _instructions(code: CodeType) -> Iterator[object]:
    for inner in code_objects(code):
        yield inner.co_code, inner.co_exceptiontable, inner.co_names, inner.co_varnames
        for constant in inner.co_consts:
            if isinstance(constant, frozenset):  # its order differs from process to process
                yield sorted(map(repr, constant))
            elif not isinstance(constant, CodeType):
                yield constant
