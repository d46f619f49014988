"""numba's typed IR read as operations, with what its types leave out."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.core import ir, types
from numba.core.unsafe import eh

from sim.compiler.functions import generators
from sim.compiler.primitives import lowest_bit
from sim.compiler.types import RecordType

ARITHMETIC = {operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod}
POWERS = {operator.pow, pow}
LOGICAL = {operator.and_, operator.or_, operator.xor}
COMPARISONS = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge}
WALKING = {
    "getiter",
    operator.getitem,
    operator.contains,
    enumerate,
    zip,
    list,
    sorted,
    sum,
    min,
    max,
}


class Operation(NamedTuple):
    """One statement of the IR, seen as a function that is applied to some variables."""

    function: Any  # a Python function, or a name such as "phi", "helper" or "list.append"
    operands: list[str]  # a method's object comes first
    kinds: list[Any]  # the operands' types
    target: str
    result: Any  # the target's type
    source: Any  # the expression, or the statement if it assigns nothing


def names_read(statement: Any) -> list[str]:
    """Return the variables that a statement reads."""
    read = statement.value if isinstance(statement, ir.Assign) else statement
    if isinstance(read, ir.Var):
        return [read.name]
    return [variable.name for variable in read.list_vars()] if isinstance(read, ir.Inst) else []


def read_operations(statements: Iterable[Any], typemap: Any) -> list[Operation]:
    """Return the operations that some statements perform."""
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
    if hasattr(function, "is_root"):  # a snapshot made it, so it is checked in its turn
        return "helper"
    if getattr(key, "__module__", None) == eh.__name__:
        return "try"
    if key in generators:
        return key if key is lowest_bit else getattr(key, "stands_for", "engine")
    if isinstance(callee, types.BoundFunction):
        method = key[1] if isinstance(key, tuple) else str(key).rpartition(".")[2]
        is_array = isinstance(callee.this, types.Array)
        return getattr(np, method, method) if is_array else f"list.{method}"
    if isinstance(callee, types.NamedTupleClass | types.ExceptionClass):
        return "build_tuple"
    return key or str(getattr(callee, "instance_type", "an inner function that is passed around"))


def as_walked(callee: Any, arguments: Sequence[Any]) -> Sequence[Any]:
    """Return the types in which a call takes its arguments: a tuple that it walks is uniform."""
    if not any(isinstance(kind, types.BaseTuple) for kind in arguments):
        return arguments
    function = _called(callee) if isinstance(callee, types.Type) else callee
    if function not in WALKING or isinstance(arguments[-1], types.SliceType):
        return arguments
    if function is zip:
        return tuple(map(uniform, arguments))
    if function in (min, max) and len(arguments) > 1:
        return arguments
    return uniform(arguments[0]), *arguments[1:]


def uniform(kind: Any) -> Any:
    """Return a mixed tuple's type with one type for all its items, if floats can give it one."""
    if isinstance(kind, types.Tuple | types.NamedTuple) and (item := _common(kind.types)):
        return types.UniTuple(item, len(kind))
    return kind


def _common(kinds: Sequence[Any]) -> Any:
    """Return the type of some values once integers are floats where others are, or None."""
    distinct = {types.unliteral(kind) for kind in kinds}
    if len(distinct) == 1:
        return distinct.pop()
    if distinct == {types.int64, types.float64}:
        return types.float64
    if not all(isinstance(kind, types.BaseTuple) for kind in distinct):
        return None
    shapes = {(len(kind), getattr(kind, "instance_class", None)) for kind in distinct}
    if len(shapes) != 1:
        return None
    _, named_class = shapes.pop()
    items = [_common(column) for column in zip(*distinct, strict=True)]
    return None if None in items else types.BaseTuple.from_types(items, named_class)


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


def possible_ints(operations: list[Operation]) -> set[str]:
    """Return the variables that in Python may be or hold integers, though typed as floats.

    A variable that is an int on one path and a float on another is a float in compiled code.
    """
    displays = {one.target: one.operands for one in operations if one.function == "build_list"}
    found: set[str] = set()

    def is_possible(one: Operation) -> bool:
        function, operands, result = one.function, one.operands, one.result
        if isinstance(result, RecordType):
            return False
        if isinstance(result, types.List) or {types.int64, types.boolean} & set(leaves(result)):
            return True
        if function in ("argument", "helper"):  # `subset` keeps doubtful arrays from getting here
            return not isinstance(result, types.Array)
        if function in (np.array, np.full):  # a further operand is the dtype
            items, *dtype = operands[function is np.full :]
            return not dtype and found.issuperset(displays.get(items, [items]))
        if function in ARITHMETIC | POWERS and result == types.float64:
            return found.issuperset(operands)
        if function in (operator.truediv, float, "engine", np.zeros, np.ones) or is_math(function):
            return False
        if function == "constant":
            return isinstance(one.source.value, int)
        return not found.isdisjoint(operands[:1] if function is operator.getitem else operands)

    size = None
    while size != len(found):
        size = len(found)
        found.update(one.target for one in operations if one.target and is_possible(one))
    return found


def is_math(function: Any) -> bool:
    """Return whether a function comes from the `math` module."""
    return getattr(function, "__module__", None) == "math"
