"""A file of source for a card that was passed as a function, such as one from a notebook."""

import ast
import sys
from collections.abc import Mapping
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from sim.cards.declarations import MARK, Mark
from sim.compiler.origins import is_users_file
from sim.compiler.plugins.snapshot import LEFT_OUT, scope_of
from sim.game.cards import GLYPH
from sim.game.new_cards import MOMENTS
from sim.game.new_cards.card import DREAM, HELD, LOCATION, RULE, WILD_LOCATIONS
from sim.plugins.definition import arguments_of
from sim.plugins.freezing import pickled
from sim.plugins.identity import Identity
from sim.plugins.syntax import bare, definition_of

BUILT_INS = vars(sys.modules["builtins"])


def source_of(functions: Mapping[str, FunctionType]) -> bytes:
    """Return a file that defines the same card or rule, with the helpers and values that it reads.

    `functions` has its own function and then its triggers, by name.
    """
    file, owner, marked = _File(), next(iter(functions)), []
    for name, function in functions.items():
        definition = file.definition(function, name)
        if definition is None:  # it was typed at a prompt, or a decorator has wrapped it
            arguments = arguments_of(function)
            names = ", ".join(argument.name for argument in arguments)
            call = f"{file.expression(function)}({names})"
            definition = f"def {name}({', '.join(map(str, arguments))}):\n    {call}"
        marked.append(f"@_cards.{_decorator(vars(function)[MARK], owner)}\n{definition}")
    parts = ["import sim.cards as _cards", *file.statements, *marked]
    if file.unspoken:  # in one pickle, so that an object and its class stay together
        identity = Identity(*file.unspoken)
        content = pickled(file.unspoken, identity.packages, identity.modules)
        parts.insert(1, f"import pickle as _pickle\n_values = _pickle.loads({content!r})")
    return ("\n\n".join(parts) + "\n").encode()


def _decorator(mark: Mark, owner: str) -> str:
    """Return the call that makes a mark."""
    goal = ", goal=True" if mark.is_goal else ""
    if mark.kind in (DREAM, HELD):
        changes = f", changes={dict(mark.changes)}" if mark.changes else ""
        return f"{mark.kind}(copies={mark.copies}{changes}{goal})"
    if mark.kind in ("", RULE):
        rest = f"{goal}, on={bool(mark.copies)}" if mark.kind else f", of={owner}"
        return f"when(_cards.{list(MOMENTS)[mark.moment]}{rest})"
    symbol = {kind: one for one, kind in WILD_LOCATIONS.items() if one != GLYPH}.get(mark.kind)
    return f"location(copies={mark.copies}, wild={mark.kind != LOCATION}, symbol={symbol})"


class _File:
    """The statements that give each name the value which the card's functions read under it."""

    def __init__(self) -> None:
        self.statements: list[str] = []
        self.unspoken: list[object] = []  # the values that have no literal
        self._values: dict[str, object] = {}

    def definition(self, function: FunctionType, name: str) -> str | None:
        """Return a function's `def` once all that it reads is bound, or None if that cannot be."""
        node, scope = definition_of(function.__code__), scope_of(function)
        taken = self._values | {name: function}
        clashes = any(taken.get(variable, value) is not value for variable, value in scope.items())
        if not isinstance(node, ast.FunctionDef) or clashes or function.__kwdefaults__:
            return None
        self._values[name] = function
        # All are reserved first, so that a helper which means something else by one is noticed.
        new = {variable: one for variable, one in scope.items() if variable not in self._values}
        self._values |= new
        for variable, value in new.items():
            if value is not LEFT_OUT and BUILT_INS.get(variable, LEFT_OUT) is not value:
                self.bind(variable, value)
        copy = bare(node)
        assert isinstance(copy, ast.FunctionDef)
        copy.name, defaults = name, map(self.expression, function.__defaults__ or ())
        copy.args.defaults = [ast.parse(text, mode="eval").body for text in defaults]
        return ast.unparse(copy)

    def bind(self, name: str, value: Any) -> None:
        """Add the statement that gives a name its value."""
        statement = _import(name, value)
        if statement is None and isinstance(value, FunctionType):
            statement = self.definition(value, name)
        self.statements.append(statement or f"{name} = {self.expression(value)}")

    def expression(self, value: object) -> str:
        """Return a value as a literal, or else as its place in the pickle."""
        with suppress(ValueError, SyntaxError):
            if Identity(ast.literal_eval(repr(value))).digest == Identity(value).digest:
                return repr(value)
        self.unspoken.append(value)
        return f"_values[{len(self.unspoken) - 1}]"


def _import(name: str, value: Any) -> str | None:
    """Return the statement that imports a library's module, function or class under a name."""
    is_module = isinstance(value, ModuleType)
    module = value if is_module else sys.modules.get(getattr(value, "__module__", None) or "")
    if module is None or module.__name__ == "__main__":
        return None
    file = getattr(module, "__file__", None)
    if is_users_file(file) if file else sys.modules.get(module.__name__) is not module:
        return None
    if is_module:
        return f"import {module.__name__} as {name}"
    own_name = getattr(value, "__name__", "")
    if getattr(module, own_name, None) is not value:
        return None
    return f"from {module.__name__} import {own_name} as {name}"
