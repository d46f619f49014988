"""`int`, `float` and `sum` as Python has them.

numba's `int` and `float` leave a narrow numpy number narrow, and its `sum` wraps around.
"""

from collections.abc import Iterable
from typing import Any

from numba.core import ir, ir_utils, types

from sim.compiler.functions import compiled, primitive
from sim.compiler.plugins.strict.passes import Unsupported, compiler_pass, plain, statements


def _conversion(function: Any, target: Any) -> Any:
    """A form of `int` or `float` whose compiled result always has the type `target`."""

    def return_type(kind: Any) -> Any:
        is_real = isinstance(plain(kind), types.Integer | types.Float | types.Boolean)
        return target if is_real else None

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], call.args[0], target)

    def convert(number: Any) -> Any:
        return function(number)

    convert.__name__ = function.__name__
    return primitive(return_type, generate)(convert)


to_int, to_float = _conversion(int, types.int64), _conversion(float, types.float64)


@compiled
def checked_sum(items: Iterable[Any], start: Any) -> Any:
    """`sum`, but it raises OverflowError if the total might not fit in 64 bits."""
    total, size = start, abs(1.0 * start)
    for item in items:
        total, size = total + item, size + abs(1.0 * item)
    if size >= 2.0**62:
        raise OverflowError
    return total


def _replace_conversions(state: Any) -> None:
    """Point calls of `int`, `float` and `sum` at ours, and refuse tests of type."""
    function_ir = state.func_ir
    for statement in list(statements(function_ir)):
        call = getattr(statement, "value", None)
        if not (isinstance(call, ir.Expr) and call.op == "call" and call.args and not call.kws):
            continue
        function = ir_utils.guard(ir_utils.get_definition, function_ir, call.func)
        if not isinstance(function, ir.Global | ir.FreeVar):
            continue
        if any(function.value is one for one in (isinstance, type, hasattr)):
            raise Unsupported("it asks for a type, and compiled code mixes int with float", call)
        first = ir_utils.guard(ir_utils.get_definition, function_ir, call.args[0])
        is_text = isinstance(first, ir.Const) and isinstance(first.value, str)  # float("inf")
        if function.value is int or (function.value is float and not is_text):
            call.func = _constant(state, to_int if function.value is int else to_float)
        elif function.value is sum:
            call.func, call.args = _constant(state, checked_sum), [*call.args]
            call.args += [_constant(state, 0)] * (len(call.args) == 1)
    function_ir._definitions = ir_utils.build_definitions(function_ir.blocks)


def _constant(state: Any, value: object) -> Any:
    """A new variable, set as the function begins."""
    entry = state.func_ir.blocks[min(state.func_ir.blocks)]
    variable = entry.scope.make_temp(entry.loc)
    entry.prepend(ir.Assign(ir.Global("constant", value, entry.loc), variable, entry.loc))
    return variable


ReplaceConversions = compiler_pass("replace_conversions")(_replace_conversions)
