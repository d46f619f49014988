"""Makes compiled code give up on a value that it cannot treat as Python does.

To give up is to raise. The caller then repeats the work in plain Python, which either gives the
right result or the right error.
"""

import ctypes
import math
import operator
import threading
from types import CodeType
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass
from numba.np.unsafe.ndarray import empty_inferred

from sim.compiler.lowering import WORD
from sim.compiler.plugins.strict.conversions import to_int
from sim.compiler.plugins.strict.passes import operation, plain
from sim.compiler.primitives import lowest_bit

DOUBLE = ir.DoubleType()
LEAST, EXACT_LIMIT = -(2**63), 2**53
OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
TO_WHOLE = (to_int, round, math.floor, math.ceil, math.trunc, types.int64)

TOO_LARGE = "an integer here needs more than 64 bits"
INEXACT = "an integer here is too large to be mixed exactly with fractions"
NEGATIVE_POWER = "an integer to a negative power is a fraction; write 2.0 ** n for 2 ** n"
NOT_FINITE = "a number here is NaN or infinite"

sources: dict[str, CodeType] = {}  # by compiled name, since cached code outlives a file's place
_thread = threading.local()


@ctypes.CFUNCTYPE(None, ctypes.c_char_p)
def _record_reason(text: bytes) -> None:
    """Called from machine code as a guard gives up, to leave word for `take_reason`."""
    _thread.reason = text.decode()


binding.add_symbol("onirim_give_up", ctypes.cast(_record_reason, ctypes.c_void_p).value)


def take_reason() -> tuple[CodeType, int, str] | None:
    """The function, line and reason, if a guard has given up on this thread since the last call."""
    name, _, rest = vars(_thread).pop("reason", "").partition(" ")
    if name not in sources:
        return None
    offset, _, reason = rest.partition(" ")
    return sources[name], sources[name].co_firstlineno + int(offset), reason


def _whole_power(base: int, exponent: int) -> int:
    """By repeated squaring. Older numba passes its result through a float, which rounds it."""
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        base, exponent = base * base, exponent >> 1
    return result


class GuardedLower(lowering.Lower):
    """numba's translation of a function into LLVM's IR, with the guards."""

    def init(self) -> None:
        super().init()
        self._is_checked = self.flags.boundscheck  # a file may turn the common checks off
        self._unguarded_cast, self.context.cast = self.context.cast, self._cast

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        """Emit an expression, with the guards that its operands' types call for."""
        function, operands = operation(self.fndesc.typemap, expr)
        kinds = [plain(self.typeof(operand.name)) for operand in operands]
        is_in_place = expr.op == "inplace_binop"
        if is_in_place and all(isinstance(one, types.Array) for one in kinds):
            return self._update_array(function, kinds, operands)
        if function is empty_inferred:  # numba sizes a comprehension as stop - start
            length = self.builder.extract_value(self.loadvar(operands[0].name), 0)
            self._give_up_if(cgutils.is_neg_int(self.builder, length), "a range runs backwards")
        if (
            isinstance(function, str)
            or not kinds
            or not set(kinds) <= {types.boolean, types.int64, types.float64}
        ):
            return super().lower_expr(kind, expr)
        function = operator.pow if function is pow else function
        if types.float64 in kinds or function is math.pow:
            result = self._on_floats(function, operands)
        else:
            result = self._on_integers(function, operands)
        if result is None:
            result = super().lower_expr(kind, expr)
        else:
            its_kind = types.int64 if result.type == WORD else types.float64
            result = self.context.cast(self.builder, result, its_kind, kind)
        is_math = getattr(function, "__module__", None) == "math" or function is operator.pow
        if is_math and result.type == DOUBLE and function not in (math.fabs, math.copysign):
            self._give_up_unless_below(result, math.inf, NOT_FINITE)
        return result

    def _update_array(self, function: Any, kinds: list[Any], operands: list[Any]) -> Any:
        """numba's `+=` checks neither that the shapes fit, nor whether the arrays overlap."""

        def update(target: Any, other: Any) -> Any:
            target[:] = function(target, other)
            return target

        values = list(map(self._cast_var, operands, kinds))
        return self.context.compile_internal(self.builder, update, kinds[0](*kinds), values)

    def _on_integers(self, function: Any, operands: list[Any]) -> Any:
        """Guard an operation. Return its result, or None to leave that to numba."""
        builder = self.builder
        if function in OVERFLOWING and self._is_checked:
            instruction = getattr(builder, f"{OVERFLOWING[function]}_with_overflow")
            pair = instruction(*self._load(operands, types.int64))
            self._give_up_if(builder.extract_value(pair, 1), TOO_LARGE)
            return builder.extract_value(pair, 0)
        if function in (operator.lshift, operator.rshift) and self._is_checked:
            return self._shift(function, *self._load(operands, types.int64))
        if function is operator.pow:
            base, exponent = self._load(operands, types.int64)
            self._give_up_if(builder.icmp_signed("<", exponent, WORD(0)), NEGATIVE_POWER)
            estimate = self._pow(builder.sitofp(base, DOUBLE), builder.sitofp(exponent, DOUBLE))
            self._give_up_unless_below(estimate, 0.999 * -LEAST, TOO_LARGE)
            call = types.int64(types.int64, types.int64)
            return self.context.compile_internal(builder, _whole_power, call, [base, exponent])
        if function in (operator.neg, operator.floordiv, operator.mod, divmod, abs, math.gcd):
            for value in self._load(operands, types.int64):
                self._give_up_if(builder.icmp_signed("==", value, WORD(LEAST)), TOO_LARGE)
        elif function is lowest_bit:
            (mask,) = self._load(operands, types.int64)
            self._give_up_if(cgutils.is_null(builder, mask), "it takes the first of an empty set")
        return None

    def _shift(self, function: Any, value: Any, count: Any) -> Any:
        """Emit `<<` or `>>`, giving up on a count outside 0..63 or on overflow."""
        builder = self.builder
        self._give_up_if(builder.icmp_unsigned(">", count, WORD(63)), TOO_LARGE)
        if function is operator.rshift:
            return builder.ashr(value, count)
        result = builder.shl(value, count)
        self._give_up_if(builder.icmp_signed("!=", builder.ashr(result, count), value), TOO_LARGE)
        return result

    def _on_floats(self, function: Any, operands: list[Any]) -> Any:
        """Likewise, where an operand is a float."""
        builder = self.builder
        if function in (operator.pow, math.pow):
            return self._pow(*self._load(operands, types.float64))
        if function in TO_WHOLE:
            self._give_up_unless_below(self._load(operands, types.float64)[0], -LEAST, TOO_LARGE)
        elif function in (min, max):  # Python keeps the earlier one if either is NaN
            best, *others = self._load(operands, types.float64)
            for other in others:
                is_better = builder.fcmp_ordered("<" if function is min else ">", other, best)
                best = builder.select(is_better, other, best)
            return best
        return None

    def _cast(self, builder: Any, value: Any, source: Any, target: Any) -> Any:
        """Python compares and divides integers exactly, and never turns a variable into a float."""
        result = self._unguarded_cast(builder, value, source, target)
        is_to_float = types.unliteral(source) == types.int64 and target == types.float64
        if is_to_float and self._is_checked and builder is self.builder and value.type == WORD:
            shifted = builder.add(value, WORD(EXACT_LIMIT))
            with cgutils.if_unlikely(
                builder, builder.icmp_unsigned(">", shifted, WORD(2 * EXACT_LIMIT))
            ):
                self._give_up_unless_below(result, -LEAST, INEXACT)
                back = builder.fptosi(result, WORD)
                self._give_up_if(builder.icmp_signed("!=", back, value), INEXACT)
        return result

    def _pow(self, base: Any, exponent: Any) -> Any:
        """The C library's, as in Python. numba and LLVM would multiply, and round differently."""
        shape = ir.FunctionType(DOUBLE, [DOUBLE, DOUBLE])
        function = cgutils.get_or_insert_function(self.module, shape, "pow")
        function.attributes.add("nobuiltin")
        return self.builder.call(function, [base, exponent])

    def _load(self, operands: list[Any], kind: Any) -> list[Any]:
        """The operands' values, each converted to one type."""
        return [self._cast_var(operand, kind) for operand in operands]

    def _give_up_unless_below(self, value: Any, limit: float, reason: str) -> None:
        """Give up on a float that is NaN, or whose magnitude reaches a limit."""
        builder = self.builder
        size = builder.call(self.module.declare_intrinsic("llvm.fabs", [DOUBLE]), [value])
        self._give_up_if(builder.fcmp_unordered(">=", size, DOUBLE(float(limit))), reason)

    def _give_up_if(self, condition: Any, reason: str) -> None:
        """Emit a guard that records its line and reason, and then raises."""
        identity = self.func_ir.func_id
        text = f"{identity.func_qualname} {self.loc.line - identity.firstlineno} {reason}"
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t])
        record = cgutils.get_or_insert_function(self.module, shape, "onirim_give_up")
        record.attributes.add("cold")
        with cgutils.if_unlikely(self.builder, condition):
            self.builder.call(record, [self.context.insert_const_string(self.module, text)])
            self.call_conv.return_user_exc(self.builder, ArithmeticError)


@register_pass(mutates_CFG=True, analysis_only=False)
class GuardedLowering(typed_passes.NativeLowering):
    """The pass that puts `GuardedLower` in the place of numba's own translation."""

    _name = "guarded_lowering"
    lowering_class = GuardedLower
