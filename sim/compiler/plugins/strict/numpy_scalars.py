"""Refuses the uses of numpy's scalars that numba would treat as uses of Python's numbers.

In plain Python an int8 wraps at 127, a float32 rounds every product, and the sum of two of numpy's
truth values is their `or`. Only int64 and float64 follow the guards' arithmetic.
"""

import operator
from typing import Any, NamedTuple

from numba.core import ir, types

from sim.compiler.plugins.strict.conversions import to_float, to_int
from sim.compiler.plugins.strict.passes import (
    Unsupported,
    operation,
    plain,
    statements,
    variables_read,
)
from sim.compiler.types import RecordType

COMPARISONS = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge}
LOGICAL = {operator.and_, operator.or_, operator.xor}
GIVE_PYTHONS = (to_int, to_float, bool, len, range, operator.not_)
READS = {"getitem", "static_getitem", "getattr"}
WALKS = {"getiter", "iternext", "exhaust_iter", "pair_first", "pair_second"}
TRUTH_VALUE = "a truth value here may be numpy's, which is not 0 or 1; put int() around it"


class NumpySources(NamedTuple):
    """How numpy's scalars may get into a function."""

    names: set[str]  # its globals and enclosing variables that are or use something of numpy's
    arguments: bool
    is_policy: bool  # so that what it returns is read only as a float


def check_scalars(state: Any) -> None:
    """Raise Unsupported at the first use of a numpy scalar that would compile differently."""
    sources = state.func_id.func.numpy_sources
    of_numpy = _reached(state, sources)
    for statement in statements(state.func_ir):
        for variable in variables_read(statement):
            kind = plain(state.typemap[variable.name])
            narrow = _narrow(kind)
            is_truth_value = kind == types.boolean and variable.name in of_numpy
            if narrow == types.uint64:
                raise Unsupported("it uses an integer that needs all of 64 bits", statement)
            if (narrow or is_truth_value) and not _is_safe(state, statement, kind, sources):
                conversion = "float" if isinstance(narrow, types.Float) else "int"
                reason = (
                    f"numpy's {narrow} has arithmetic of its own; "
                    f"put {conversion}() around it, or use {conversion}64"
                )
                raise Unsupported(reason if narrow else TRUTH_VALUE, statement)


def _narrow(kind: Any) -> Any:
    """The type of a number other than int64 and float64 that a value is or holds."""
    kind = plain(kind)
    if isinstance(kind, types.Number):
        return None if kind in (types.int64, types.float64) else kind
    if isinstance(kind, types.BaseTuple):
        return next(filter(None, map(_narrow, kind)), None)
    return _narrow(kind.dtype) if isinstance(kind, types.Array | types.List) else None


def _is_safe(state: Any, statement: Any, kind: Any, sources: NumpySources) -> bool:
    """Whether a statement does the same with one of numpy's scalars as with Python's."""
    if isinstance(statement, ir.SetItem | ir.StaticSetItem | ir.SetAttr):
        target = state.typemap[statement.target.name]
        is_field = isinstance(statement, ir.SetAttr)
        stored = state.calltypes[statement].args[1] if is_field else target.dtype
        is_whole = stored == types.int64 and not isinstance(target, types.Array)
        return kind == types.boolean and not is_whole
    if not isinstance(statement, ir.Assign):
        return True
    expr, target = statement.value, plain(state.typemap[statement.target.name])
    function, operands = (
        operation(state.typemap, expr) if isinstance(expr, ir.Expr) else ("phi", [])
    )
    if function in ("phi", "cast", "build_list"):
        is_returned = sources.is_policy and function == "cast"
        return is_returned or bool(getattr(target, "dtype", target) == getattr(kind, "dtype", kind))
    if function in READS | WALKS:
        return not isinstance(kind, types.Boolean)
    if function in ("build_tuple", to_int, to_float, bool, len, operator.not_):
        return True
    if hasattr(function, "numpy_sources"):  # a helper, which is checked in its turn
        return True
    kinds = [plain(state.typemap[operand.name]) for operand in operands]
    if kind != types.boolean:
        return function in COMPARISONS and all(isinstance(one, types.Integer) for one in kinds)
    if function in COMPARISONS | LOGICAL:
        return True
    return expr.op in ("binop", "inplace_binop") and set(kinds) != {types.boolean}


def _reached(state: Any, sources: NumpySources) -> set[str]:
    """The variables that may hold something of numpy's, in whatever order the lines run."""
    assignments = [one for one in statements(state.func_ir) if isinstance(one, ir.Assign)]
    reached: set[str] = set()
    is_in_a_list = False

    def is_reached(statement: Any) -> bool:
        value, kind = statement.value, state.typemap[statement.target.name]
        if isinstance(kind, RecordType):
            return False
        if isinstance(kind, types.List) and is_in_a_list:  # any list may be another's alias
            return True
        if isinstance(value, ir.Global | ir.FreeVar):
            return value.name in sources.names
        if isinstance(value, ir.Arg):
            return sources.arguments or "<defaults>" in sources.names
        function = operation(state.typemap, value)[0] if isinstance(value, ir.Expr) else None
        if function in GIVE_PYTHONS:
            return False
        if function in READS and isinstance(state.typemap[value.value.name], RecordType):
            return False
        return any(variable.name in reached for variable in variables_read(statement))

    def fills_a_list(statement: Any) -> bool:
        read = variables_read(statement)
        kinds = (state.typemap[variable.name] for variable in read)
        has_list = any(isinstance(getattr(one, "this", one), types.List) for one in kinds)
        return has_list and any(variable.name in reached for variable in read)

    while more := {one.target.name for one in assignments if is_reached(one)} - reached:
        reached |= more
        is_in_a_list = any(map(fills_a_list, statements(state.func_ir)))
    return reached
