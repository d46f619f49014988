"""The part of Python and numpy that compiles to the same results. The rest is refused."""

import math
import operator
import sys
from typing import Any

import numpy as np
from numba.core import ir, types

from sim.compiler.functions import generators
from sim.compiler.origins import is_ours
from sim.compiler.plugins.strict.conversions import checked_sum
from sim.compiler.plugins.strict.numpy_scalars import COMPARISONS, LOGICAL, check_scalars
from sim.compiler.plugins.strict.passes import (
    Unsupported,
    compiler_pass,
    index_of,
    operation,
    plain,
    statements,
)
from sim.compiler.types import RecordType

# Python takes these from the C library too. It has its own hypot and gamma.
MATH = """
    acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees erf erfc exp expm1 fabs
    floor gcd isfinite isinf isnan log log10 log1p log2 pow radians sin sinh sqrt tan tanh trunc
"""
# These round nothing, or correctly. numpy's own exp, log and sums of floats differ from numba's.
NUMPY = """
    abs all any argmax argmin array clip copy count_nonzero empty full isnan max maximum min
    minimum ones sign sqrt where zeros zeros_like
"""
ARRAY_METHODS = "all any argmax argmin copy max min"
LIST_METHODS = "append clear copy count extend index insert pop remove reverse sort"
FUNCTIONS = {
    *(bool, enumerate, float, len, list, max, min, range, slice, sorted, zip),
    *(types.int64, types.float64, Exception, "tuple.index"),
    *(getattr(np, name) for name in NUMPY.split()),
    *(f"array.{name}" for name in ARRAY_METHODS.split()),
    *(f"list.{name}" for name in LIST_METHODS.split()),
}
ON_NUMBERS = {abs, divmod, pow, *(getattr(math, name) for name in MATH.split())}
ON_INTEGERS = {str, np.arange, np.cumsum, np.sum, "array.sum"}
ON_ARRAYS = {operator.add, operator.sub, operator.mul, operator.truediv, *COMPARISONS, *LOGICAL}
SUM_IS_COMPENSATED = sys.version_info >= (3, 12)
MAX_TUPLE = 1000
MATMUL = "`@` on arrays does not compile; write a loop"
FRACTION = "a place for whole numbers cannot hold a fraction, nor one for truth values a number"


def _check_subset(state: Any) -> None:
    """Raise Unsupported at the first statement that might compile to another result."""
    for statement in statements(state.func_ir):
        if reason := _objection(state, statement):
            raise Unsupported(reason, statement)
    check_scalars(state)


def _objection(state: Any, statement: Any) -> str | None:
    """Why a statement is refused; None or empty if it is not."""

    def kind(variable: Any) -> Any:
        return plain(state.typemap[variable.name])

    if isinstance(statement, ir.SetAttr):
        return FRACTION * _loses(kind(statement.value), state.calltypes[statement].args[1])
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        index = index_of(statement)
        return _to_storing(kind(statement.target), index and kind(index), kind(statement.value))
    expr = statement.value if isinstance(statement, ir.Assign) else None
    if (
        expr is not None
        and isinstance(made := kind(statement.target), types.BaseTuple)
        and len(made) > MAX_TUPLE
    ):
        return f"a tuple of over {MAX_TUPLE:,} items takes too long to compile; use a numpy array"
    if isinstance(expr, ir.Yield):
        return "it uses `yield`; write a loop"
    if not isinstance(expr, ir.Expr):
        return None
    function, operands = operation(state.typemap, expr)
    kinds = [kind(operand) for operand in operands]
    has_set = any(isinstance(one, types.Set) for one in kinds)  # whose order is not Python's
    if expr.op == "build_map" or (has_set and function is not operator.contains):
        return "it uses a dict, or a set for more than `in`; use a tuple, or a set of cards"
    if function in (operator.is_, operator.is_not):
        unique = types.NoneType | types.EnumMember
        is_identity = any(isinstance(state.typemap[one.name], unique) for one in operands)
        return None if is_identity else "`is` on numbers depends on their types; write =="
    if expr.op == "getattr":
        return _to_attribute(kind(expr.value), expr.attr)
    if expr.op in ("getitem", "static_getitem"):
        index = index_of(expr)
        return _to_indexing(kind(expr.value), index and kind(index))
    if expr.op == "unary":
        return _to_unary(function, kinds[0])
    if expr.op == "call":
        return _to_call(function, state.typemap[expr.func.name], kinds, expr)
    if expr.op in ("binop", "inplace_binop"):
        return _to_binary(function, kinds[0], kinds[1], expr.op == "inplace_binop")
    return None


def _items(kind: Any) -> Any:
    """The type of a number, or of the innermost items of a sequence."""
    while hasattr(kind, "dtype") and not isinstance(kind, types.EnumMember):
        kind = plain(kind.dtype)
    return kind


def _is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def _loses(source: Any, target: Any) -> bool:
    """Whether numba would change a value to make it fit."""
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        return any(map(_loses, source, target))
    source, target = _items(plain(source)), _items(plain(target))
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        return _loses(source, target)
    if isinstance(target, types.Boolean):
        return isinstance(source, types.Number)
    return isinstance(source, types.Float) and isinstance(target, types.Integer)


def _to_storing(target: Any, index: Any, value: Any) -> str | None:
    """Any objection to `target[index] = value`."""
    if _loses(value, target.dtype):
        return FRACTION
    if isinstance(value, types.Array):
        return "it copies one array into another; write a loop"
    return _to_indexing(target, index)


def _to_indexing(sequence: Any, index: Any) -> str | None:
    """Any objection to `sequence[index]`."""
    indices = index if isinstance(index, types.BaseTuple) else [index] * (index is not None)
    is_array = isinstance(sequence, types.Array)
    usable = types.Integer | types.SliceType | (types.Integer if is_array else types.Boolean)
    if not all(isinstance(plain(one), usable) for one in indices):
        return "an index must be a whole number or a slice"
    return None


def _to_attribute(owner: Any, name: str) -> str | None:
    """Any objection to `owner.name`."""
    if isinstance(owner, RecordType) and not owner.field(name):
        member = getattr(owner.storage, name)
        if not is_ours(getattr(member, "fget", member).__code__.co_filename):
            return f"{name} is a method of your own class; make it a function"
    return None


def _to_unary(function: Any, operand: Any) -> str | None:
    """Any objection to an operator with one operand."""
    if function is operator.invert and operand == types.boolean:
        return "~ makes -1 or -2 of a truth value; write `not`"
    if function is operator.neg and operand != _items(operand) == types.boolean:
        return "an array of truth values cannot be negated"
    return None


def _to_binary(function: Any, left: Any, right: Any, is_in_place: bool) -> str | None:
    """Any objection to an operator with two operands."""
    if function is operator.matmul:
        return MATMUL
    if function is operator.contains:
        return FRACTION * (isinstance(left, types.List | types.Set) and _loses(right, left.dtype))
    if is_in_place and isinstance(left, types.Array | types.List):
        is_float = function is operator.truediv or isinstance(_items(right), types.Float)
        if getattr(right, "ndim", 0) > getattr(left, "ndim", 0):
            return "the two arrays have different shapes"
        if _items(left) == types.boolean or (is_float and _items(left) != types.float64):
            return FRACTION
    if isinstance(left, types.Array) or isinstance(right, types.Array):
        is_logic = _items(left) == _items(right) == types.boolean
        if function not in ((*COMPARISONS, *LOGICAL) if is_logic else ON_ARRAYS):
            return "this operation on whole arrays may differ from numpy's; write a loop"
    elif function in (operator.lshift, operator.rshift, *LOGICAL) and types.float64 in (
        left,
        right,
    ):
        return "a fraction has no bits"
    return None


def _to_call(function: Any, kind: Any, arguments: list[Any], call: Any) -> str | None:
    """Any objection to calling a function with arguments of these types."""
    name = getattr(function, "__name__", str(function).rpartition(".")[2])
    has_floats = any(_loses(one, types.int64) for one in (*arguments, getattr(kind, "this", None)))
    if function is checked_sum:
        is_inexact = has_floats and SUM_IS_COMPENSATED
        return "Python's sum() of fractions corrects its rounding; write a loop" * is_inexact
    if isinstance(kind, types.Dispatcher) and not hasattr(function, "numpy_sources"):
        return "it passes an inner function around; define it at the top of the file"
    if isinstance(kind, types.Dispatcher | types.NamedTupleClass) or function in generators:
        return None
    if getattr(function, "__module__", "").startswith("numba."):  # the parts of a comprehension
        return None
    if isinstance(getattr(kind, "this", None), types.List):
        if arguments and _loses(arguments[-1], kind.this.dtype):
            return FRACTION
    elif function in (range, slice, enumerate) and types.float64 in arguments:
        return f"{name}() takes whole numbers"
    if "key" in dict(call.kws) or call.vararg:
        return f"{name}() is compiled only with plain arguments; write a loop"
    if (
        function in FUNCTIONS
        or (function in ON_NUMBERS and all(map(_is_number, arguments)))
        or (function in ON_INTEGERS and not has_floats)
        or (function is round and len(arguments) == 1)
    ):
        return None
    advice = f"use math.{name}" if name in MATH.split() else "write it with loops and arithmetic"
    return f"compiled, {name}() may not give what Python's does; {advice}"


CheckSubset = compiler_pass("check_subset")(_check_subset)
