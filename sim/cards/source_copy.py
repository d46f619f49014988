"""A file of source for a card that was passed as a function, such as one from a notebook."""

import ast
import sys
from types import FunctionType, ModuleType
from typing import Any

from sim.compiler.origins import is_users_file
from sim.compiler.plugins.snapshot import LEFT_OUT, scope_of
from sim.game.modules import Kind
from sim.plugins.freezing import pickled
from sim.plugins.identity import Identity
from sim.plugins.syntax import bare, definition_of

BUILT_INS = vars(sys.modules["builtins"])


def source_of(card: FunctionType, name: str, kind: Kind, copies: int) -> bytes:
    """Return a file that defines the same card, with the helpers and values that it reads now."""
    file = _File()
    definition = file.definition(card, name)
    if definition is None:  # it was typed at a prompt
        file.bind(f"_{name}", card, as_source=False)
        definition = f"def {name}(effect):\n    _{name}(effect)"
    mark = f"@_cards.{kind.name.lower()}(copies={copies})"
    parts = ["import sim.cards as _cards", *file.statements, f"{mark}\n{definition}"]
    return ("\n\n".join(parts) + "\n").encode()


class _File:
    """The statements that give each name the value which the card's functions read under it."""

    def __init__(self) -> None:
        self.statements: list[str] = []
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
        copy.name, defaults = name, map(_expression, function.__defaults__ or ())
        copy.args.defaults = [ast.parse(text, mode="eval").body for text in defaults]
        return ast.unparse(copy)

    def bind(self, name: str, value: Any, as_source: bool = True) -> None:
        """Add the statement that gives a name its value."""
        statement = _import(name, value)
        if statement is None and as_source and isinstance(value, FunctionType):
            statement = self.definition(value, name)
        self.statements.append(statement or f"{name} = {_expression(value)}")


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


def _expression(value: object) -> str:
    """Return a value as a literal, or else as a pickle."""
    try:
        is_literal = Identity(ast.literal_eval(repr(value))).digest == Identity(value).digest
    except (ValueError, SyntaxError):
        is_literal = False
    if is_literal:
        return repr(value)
    identity = Identity(value)
    content = pickled(value, identity.packages, identity.modules)
    return f"__import__('pickle').loads({content!r})"
