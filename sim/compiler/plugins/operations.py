"""This module reads numba's typed IR as operations, and infers what its types leave out.

A variable has one type in compiled code. In Python the same variable may hold an int where the
type says float, a truth value where it says int, or one of numpy's scalars.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.core import ir, types

from sim.compiler.functions import generators
from sim.compiler.primitives import lowest_bit
from sim.compiler.types import RecordType

ARITHMETIC = {operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod}
POWERS = {operator.pow, pow}
LOGICAL = {operator.and_, operator.or_, operator.xor}
COMPARISONS = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge}


class Operation(NamedTuple):
    """This is one statement of the IR, seen as a function that is applied to some variables."""

    function: Any  # a Python function, or a name such as "phi", "helper" or "list.append"
    operands: list[str]  # a method's object comes first
    kinds: list[Any]  # the operands' types
    target: str
    result: Any  # the target's type
    source: Any  # the expression, or the statement if it assigns nothing


def read_operations(function_ir: Any, typemap: Any) -> list[Operation]:
    """Return the operations of a whole function."""
    statements = (statement for block in function_ir.blocks.values() for statement in block.body)
    return [
        read_operation(one.value, typemap, one.target.name)
        if isinstance(one, ir.Assign)
        else read_operation(one, typemap)
        for one in statements
        if not isinstance(one, ir.Terminator | ir.Del)
    ]


def read_operation(source: Any, typemap: Any, target: str = "") -> Operation:
    """Return the operation that an expression or a statement performs."""
    function: Any = getattr(source, "op", type(source).__name__)
    if isinstance(source, ir.Const | ir.Global | ir.FreeVar | ir.Arg):
        function, variables = "argument" if isinstance(source, ir.Arg) else "constant", []
    elif isinstance(source, ir.Var):
        function, variables = "phi", [source]
    elif isinstance(source, ir.SetItem | ir.StaticSetItem):
        index = source.index if isinstance(source, ir.SetItem) else source.index_var
        function, variables = operator.setitem, [source.target, index, source.value]
    elif isinstance(source, ir.SetAttr):
        function, variables = setattr, [source.target, source.value]
    elif function in ("getitem", "static_getitem"):
        index = source.index if function == "getitem" else source.index_var
        function, variables = operator.getitem, [source.value, *filter(None, [index])]
    elif function in ("binop", "inplace_binop"):
        function = source.fn if function == "binop" else source.immutable_fn
        variables = [source.lhs, source.rhs]
    elif function == "call":
        callee = typemap[source.func.name]
        variables = [source.func] if isinstance(callee, types.BoundFunction) else []
        variables += [*source.args, *dict(source.kws).values()]
        function = "a call with *" if source.vararg else _called(callee)
    else:
        function, variables = source.fn if function == "unary" else function, source.list_vars()
    names = [variable.name for variable in variables]
    kinds = [plain(typemap[name]) for name in names]
    return Operation(function, names, kinds, target, target and plain(typemap[target]), source)


def _called(callee: Any) -> Any:
    """Return the function that a call runs, or the name that stands for it."""
    key = getattr(callee, "typing_key", None)
    function = callee.dispatcher.py_func if isinstance(callee, types.Dispatcher) else key
    if hasattr(function, "numpy_names"):  # a snapshot made it, so it is checked in its turn
        return "helper"
    if key in generators:
        return key if key is lowest_bit else getattr(key, "stands_for", "engine")
    if isinstance(callee, types.BoundFunction):
        method = key[1] if isinstance(key, tuple) else str(key).rpartition(".")[2]
        is_array = isinstance(callee.this, types.Array)
        return getattr(np, method, method) if is_array else f"list.{method}"
    if isinstance(callee, types.NamedTupleClass | types.ExceptionClass):
        return "build_tuple"
    return key or str(getattr(callee, "instance_type", "an inner function that is passed around"))


def plain(kind: Any) -> Any:
    """Return the type of the value itself, be it a literal, optional, an IntEnum or a method's."""
    kind = kind.this if isinstance(kind, types.BoundFunction) else kind
    kind = types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)
    return kind.dtype if isinstance(kind, types.IntEnumMember) else kind


def leaves(kind: Any) -> list[Any]:
    """Return the types of the innermost values that a type holds, or else the type itself."""
    kind = plain(kind)
    if isinstance(kind, types.BaseTuple):
        return [leaf for item in kind for leaf in leaves(item)]
    if isinstance(kind, types.IterableType) and not isinstance(kind, types.UnicodeType):
        return leaves(kind.iterator_type.yield_type)
    return [kind]


def _spread(operations: list[Operation], rule: Callable[[Operation, set[str]], bool]) -> set[str]:
    """Return the variables that a rule reaches, in whatever order the operations run."""
    found: set[str] = set()
    size = -1
    while size < (size := len(found)):
        for one in operations:
            if one.target and one.target not in found and rule(one, found):
                found.add(one.target)
    return found


def possible_ints(operations: list[Operation]) -> set[str]:
    """Return the variables that in Python may be or hold integers, whatever their types say."""
    displays = {one.target: one.operands for one in operations if one.function == "build_list"}

    def rule(one: Operation, found: set[str]) -> bool:
        function, operands = one.function, one.operands
        if isinstance(one.result, RecordType):
            return False
        if isinstance(one.result, types.List) or {types.int64, types.boolean} & {
            *leaves(one.result)
        }:
            return True
        if function in ("argument", "helper"):  # `subset` keeps doubtful arrays from getting here
            return not isinstance(one.result, types.Array)
        if function in (np.array, np.full):  # a further operand is the dtype
            items, *dtype = operands[function is np.full :]
            return not dtype and found.issuperset(displays.get(items, [items]))
        if function in ARITHMETIC | POWERS and isinstance(one.result, types.Float):
            return found.issuperset(operands)
        if function in (operator.truediv, float, "engine", np.zeros, np.ones) or is_math(function):
            return False
        return not found.isdisjoint(operands[:1] if function is operator.getitem else operands)

    return _spread(operations, rule)


def possible_truths(operations: list[Operation]) -> set[str]:
    """Return the variables that in Python may be truth values, whatever their types say."""

    def rule(one: Operation, found: set[str]) -> bool:
        if one.function in ("phi", min, max):
            return one.result == types.boolean or not found.isdisjoint(one.operands)
        is_logic = one.function in LOGICAL and found.issuperset(one.operands)
        return is_logic or one.result == types.boolean

    return _spread(operations, rule)


def possible_numpy(operations: list[Operation], twin: Any) -> set[str]:
    """Return the variables that in Python may be or hold numpy's scalars."""

    def rule(one: Operation, found: set[str]) -> bool:
        if one.function == "constant":
            return getattr(one.source, "name", None) in twin.numpy_names
        if isinstance(one.result, types.List | types.Array):
            return True
        if one.function in (int, float, bool, len, range, operator.not_):
            return False
        if one.function == "argument":
            return not (twin.is_root or isinstance(one.result, RecordType))
        if one.function == "helper" and one.source.func.name in found:
            return True
        is_field = one.function in ("getattr", operator.getitem)
        is_field = is_field and isinstance(one.kinds[0], RecordType)
        return not is_field and not found.isdisjoint(one.operands)

    return _spread(operations, rule)


def is_math(function: Any) -> bool:
    """Return whether a function comes from the `math` module."""
    return getattr(function, "__module__", None) == "math"
