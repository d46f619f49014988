"""What the strict compiler's passes share."""

from collections.abc import Callable, Iterator
from typing import Any

from numba.core import ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass


class Unsupported(Exception):
    """Code that would compile with another meaning. It passes through numba unwrapped."""

    def __init__(self, reason: str, at: Any) -> None:
        super().__init__(reason)
        self.file, self.line = at.loc.filename, at.loc.line


def compiler_pass(name: str) -> Callable[[Callable[[Any], None]], Any]:
    """Make one of numba's passes from a function of the compiler's state."""

    def decorate(function: Callable[[Any], None]) -> Any:
        def run_pass(_: Any, state: Any) -> bool:
            function(state)
            return True

        members: dict[str, Any] = {"_name": name, "run_pass": run_pass}
        members["__init__"] = lambda self: FunctionPass.__init__(self)
        return register_pass(mutates_CFG=False, analysis_only=False)(
            type(name, (FunctionPass,), members)
        )

    return decorate


def statements(function_ir: Any) -> Iterator[Any]:
    """Every statement of a function in numba's IR, block by block."""
    for block in function_ir.blocks.values():
        yield from block.body


def variables_read(statement: Any) -> list[Any]:
    """The variables that a statement uses, leaving out the one that it assigns."""
    if not isinstance(statement, ir.Assign):
        return list(statement.list_vars())
    value = statement.value
    if isinstance(value, ir.Inst):
        return list(value.list_vars())
    return [value] if isinstance(value, ir.Var) else []


def plain(kind: Any) -> Any:
    """The type of the value itself, whether or not it is a literal, optional or an IntEnum."""
    kind = types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)
    return kind.dtype if isinstance(kind, types.IntEnumMember) else kind


def operation(types_of: Any, expr: Any) -> tuple[Any, list[Any]]:
    """An expression's operator or function, or else numba's name for it; and its operands."""
    if expr.op in ("binop", "inplace_binop"):
        return expr.fn if expr.op == "binop" else expr.immutable_fn, [expr.lhs, expr.rhs]
    if expr.op == "unary":
        return expr.fn, [expr.value]
    if expr.op == "call":
        return _callee(types_of[expr.func.name]), [*expr.args, *dict(expr.kws).values()]
    return expr.op, expr.list_vars()


def index_of(step: Any) -> Any:
    """The variable that indexes in a read or a write, or None for unpacking."""
    is_static = isinstance(step, ir.StaticSetItem) or (
        isinstance(step, ir.Expr) and step.op == "static_getitem"
    )
    return step.index_var if is_static else step.index


def _callee(kind: Any) -> Any:
    """What is called: a function, or for a method a name such as "list.append"."""
    if isinstance(kind, types.Dispatcher):
        return kind.dispatcher.py_func
    if isinstance(kind, types.NumberClass):
        return kind.instance_type
    if isinstance(kind, types.ExceptionClass):
        return Exception
    key = getattr(kind, "typing_key", None)
    if isinstance(kind, types.BoundFunction) and isinstance(key, tuple):
        return f"{'array' if isinstance(kind.this, types.Array) else 'list'}.{key[1]}"
    return key
