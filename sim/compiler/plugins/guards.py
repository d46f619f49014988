"""Guards that make compiled code give up on a value that it cannot treat as Python does.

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
from numba.core import cgutils, imputils, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass

from sim.compiler.lowering import WORD
from sim.compiler.plugins import operations, sums
from sim.compiler.plugins.operations import ARITHMETIC, POWERS, Operation, is_math, leaves, plain
from sim.compiler.plugins.subset import COMPARING, EXACT_TYPES, Unsupported, refusals
from sim.compiler.primitives import lowest_bit

DOUBLE = ir.DoubleType()
LEAST, EXACT_LIMIT = -(2**63), 2**53
OVERFLOWING = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
SHIFTS = {operator.lshift, operator.rshift}
NEGATING = {operator.neg, operator.floordiv, operator.mod, divmod, abs, math.gcd}
ON_INTEGERS = {*OVERFLOWING, *SHIFTS, *NEGATING, *POWERS, range, lowest_bit}
TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)

TOO_LARGE = "an integer here needs more than 64 bits"
INEXACT = "an integer here is too large to be mixed exactly with fractions"
NEGATIVE_POWER = "an integer to a negative power is a fraction; write 2.0 ** n for 2 ** n"
NOT_FINITE = "a number here is NaN or infinite"
UNSURE_SUM = "how this sum rounds depends on which items are integers; write a loop"
MOST_BLOCKS, TOO_LONG = 100_000, "a loop here runs for very long"

sources: dict[str, CodeType] = {}  # by compiled name, since cached code outlives a file's place
_thread = threading.local()


@ctypes.CFUNCTYPE(None, ctypes.c_char_p)
def _record_reason(text: bytes) -> None:
    """Keep the reason for `take_reason`. Machine code calls this as a guard gives up."""
    _thread.reason = text.decode()


binding.add_symbol("onirim_give_up", ctypes.cast(_record_reason, ctypes.c_void_p).value)


def take_reason() -> tuple[CodeType, int, str] | None:
    """Return the function, line and reason of this thread's last guard to give up, only once."""
    name, _, rest = vars(_thread).pop("reason", "").partition(" ")
    if name not in sources:
        return None
    offset, _, reason = rest.partition(" ")
    return sources[name], sources[name].co_firstlineno + int(offset), reason


def _whole_power(base: int, exponent: int) -> int:
    """Return a power by repeated squaring. Older numba rounds its own through a float."""
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        base, exponent = base * base, exponent >> 1
    return result


class GuardedLower(lowering.Lower):
    """numba's lowering, extended to check a function against the subset and to emit the guards."""

    def init(self) -> None:
        super().init()
        statements = (one for block in self.func_ir.blocks.values() for one in block.body)
        self._steps = steps = operations.read_operations(statements, self.fndesc.typemap)
        self._possible_ints = operations.possible_ints(steps)
        if causes := refusals(steps, self._possible_ints, self.func_ir.func_id.func, self.fndesc):
            raise Unsupported(causes, self.fndesc.restype)
        self._is_checked = self.flags.boundscheck  # a file may turn the common checks off
        self._unguarded_cast, self.context.cast = self.context.cast, self._cast

    def pre_block(self, block: Any) -> None:
        """Count the blocks that one call runs, if the function must end."""
        super().pre_block(block)
        if self.func_ir.func_id.func.must_end:
            self.loc = block.loc
            if block is self.blocks[self.firstblk]:
                self._blocks_run = cgutils.alloca_once_value(self.builder, WORD(0))
            count = self.builder.add(self.builder.load(self._blocks_run), WORD(1))
            self.builder.store(count, self._blocks_run)
            self._give_up_if(self.builder.icmp_signed(">", count, WORD(MOST_BLOCKS)), TOO_LONG)

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        """Emit an expression, with the guards that its operands' types call for."""
        one = operations.read_operation(expr, self.fndesc.typemap)
        if sums.is_corrected(one):
            super().lower_expr(kind, expr)  # for its guard against large items
            return self.context.cast(self.builder, self._corrected_sum(one), types.float64, kind)
        if not (callable(one.function) and set(one.kinds) <= set(EXACT_TYPES)):
            if one.function in COMPARING and types.float64 in leaves(types.Tuple(one.kinds)):
                for name in one.operands:
                    self._guard_items(self.loadvar(name), self.typeof(name))
            if one.function is enumerate and one.operands[1:]:  # it counts on from there
                start = self._load(one._replace(operands=one.operands[1:]), types.int64)[0]
                self._give_up_if(self._is_beyond(start, EXACT_LIMIT), TOO_LARGE)
            return super().lower_expr(kind, expr)
        has_floats = types.float64 in one.kinds or one.function is math.pow
        result = self._on_floats(one) if has_floats else self._on_integers(one)
        if result is None:
            result = super().lower_expr(kind, expr)
        else:
            its_kind = types.int64 if result.type == WORD else types.float64
            result = self.context.cast(self.builder, result, its_kind, kind)
        if result.type == DOUBLE and (is_math(one.function) or one.function in POWERS):
            self._give_up_if(self._reaches(result, math.inf), NOT_FINITE)  # Python may raise
        is_arithmetic = has_floats and one.function in ARITHMETIC | POWERS
        if is_arithmetic and self._is_checked and self._possible_ints.issuperset(one.operands):
            self._guard_rounding(one, result)
        return result

    def _corrected_sum(self, one: Operation) -> Any:
        """Emit `sum` as Python 3.12 and later round it, and give up if that is in doubt."""
        builder, (name,), kind = self.builder, one.operands, operations.uniform(one.kinds[0])
        doubtful = self._possible_ints - sums.lists_of_floats(self._steps, self._possible_ints)
        call = types.UniTuple(types.float64, 2)(kind, types.boolean)
        values = [*self._load(one, kind), cgutils.bool_t(name in doubtful)]
        bounds = self.context.compile_internal(builder, sums.corrected_sum, call, values)
        least, most = cgutils.unpack_tuple(builder, bounds)
        self._give_up_if(builder.fcmp_ordered("!=", least, most), UNSURE_SUM)
        return least

    def _guard_rounding(self, one: Operation, result: Any) -> None:
        """Give up on a large result of two floats that in Python may both be integers."""
        builder, (left, right) = self.builder, self._load(one, types.float64)
        for value in (result, left) if one.function is operator.floordiv else (result,):
            with cgutils.if_unlikely(builder, self._reaches(value, EXACT_LIMIT)):
                is_float = builder.or_(self._reaches(left, -LEAST), self._reaches(right, -LEAST))
                self._give_up_if(builder.not_(is_float), INEXACT)

    def _on_integers(self, one: Operation) -> Any:
        """Guard an operation on integers. Return its result, or None to leave that to numba.

        Python's integers never overflow, and numba's wrap round. So each operation that could pass
        64 bits is emitted with a test, and the code gives up where the results would differ.
        """
        builder, function = self.builder, one.function
        if function not in ON_INTEGERS:
            return None
        values = self._load(one, types.int64)
        if function in OVERFLOWING and self._is_checked:
            pair = getattr(builder, f"{OVERFLOWING[function]}_with_overflow")(*values)
            self._give_up_if(builder.extract_value(pair, 1), TOO_LARGE)
            return builder.extract_value(pair, 0)
        if function in SHIFTS and self._is_checked:
            value, count = values
            self._give_up_if(builder.icmp_unsigned(">", count, WORD(63)), TOO_LARGE)
            if function is operator.rshift:
                return builder.ashr(value, count)
            result = builder.shl(value, count)
            is_lost = builder.icmp_signed("!=", builder.ashr(result, count), value)
            self._give_up_if(is_lost, TOO_LARGE)
            return result
        if function in POWERS:
            self._give_up_if(cgutils.is_neg_int(builder, values[1]), NEGATIVE_POWER)
            estimate = self._pow(*(builder.sitofp(value, DOUBLE) for value in values))
            self._give_up_if(self._reaches(estimate, 0.999 * -LEAST), TOO_LARGE)
            call = types.int64(types.int64, types.int64)
            return self.context.compile_internal(builder, _whole_power, call, values)
        for value in values:
            if function in NEGATING:
                self._give_up_if(builder.icmp_signed("==", value, WORD(LEAST)), TOO_LARGE)
            elif function is range and len(values) > 1:  # numba subtracts the ends
                self._give_up_if(self._is_beyond(value, -LEAST // 4), TOO_LARGE)
            elif function is lowest_bit:
                self._give_up_if(
                    cgutils.is_null(builder, value), "it takes the first of an empty set"
                )
        return None

    def _on_floats(self, one: Operation) -> Any:
        """Guard an operation on floats. Return its result, or None to leave that to numba."""
        builder, function = self.builder, one.function
        if function in (*POWERS, math.pow):
            return self._pow(*self._load(one, types.float64))
        if function in TO_WHOLE:
            self._give_up_if(self._reaches(self._load(one, types.float64)[0], -LEAST), TOO_LARGE)
        elif function in (min, max):  # Python keeps the earlier one if either is NaN
            best, *others = self._load(one, types.float64)
            for other in others:
                is_better = builder.fcmp_ordered("<" if function is min else ">", other, best)
                best = builder.select(is_better, other, best)
            return best
        return None

    def _guard_items(self, value: Any, kind: Any) -> None:
        """Give up if a value holds NaN, or an integer that would be rounded beside a float."""
        builder, kind = self.builder, getattr(kind, "this", kind)
        value, kind = self.context.cast(builder, value, kind, plain(kind)), plain(kind)
        if kind == types.float64:
            self._give_up_if(builder.fcmp_unordered("uno", value, value), "a number here is NaN")
        elif kind == types.int64:
            self._cast(builder, value, kind, types.float64)
        elif isinstance(kind, types.Tuple | types.NamedTuple):
            for item, its_kind in zip(cgutils.unpack_tuple(builder, value), kind, strict=True):
                self._guard_items(item, its_kind)
        elif isinstance(kind, types.IterableType):
            its_kind = kind.iterator_type.yield_type
            with imputils.for_iter(self.context, builder, kind, value) as loop:
                self._guard_items(loop.value, its_kind)
                self.decref(its_kind, loop.value)

    def _cast(self, builder: Any, value: Any, source: Any, target: Any) -> Any:
        """Convert a value as numba does, but give up on an integer that a float would round."""
        are_tuples = isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple)
        if are_tuples and source != target:  # numba converts no named tuple
            items = zip(cgutils.unpack_tuple(builder, value), source, target, strict=True)
            converted = [self._cast(builder, *item) for item in items]
            return self.context.make_tuple(builder, target, converted)
        result = self._unguarded_cast(builder, value, source, target)
        is_to_float = types.unliteral(source) == types.int64 and target == types.float64
        if is_to_float and self._is_checked and builder is self.builder and value.type == WORD:
            with cgutils.if_unlikely(builder, self._is_beyond(value, EXACT_LIMIT)):
                self._give_up_if(self._reaches(result, -LEAST), INEXACT)
                back = builder.fptosi(result, WORD)
                self._give_up_if(builder.icmp_signed("!=", back, value), INEXACT)
        return result

    def _pow(self, base: Any, exponent: Any) -> Any:
        """Call the C library's `pow`, as Python does. LLVM would multiply, and round otherwise."""
        shape = ir.FunctionType(DOUBLE, [DOUBLE, DOUBLE])
        function = cgutils.get_or_insert_function(self.module, shape, "pow")
        function.attributes.add("nobuiltin")
        return self.builder.call(function, [base, exponent])

    def _load(self, one: Operation, kind: Any) -> list[Any]:
        """Return the values of an operation's operands, converted to one type."""
        cast = self.context.cast
        return [cast(self.builder, self.loadvar(v), self.typeof(v), kind) for v in one.operands]

    def _is_beyond(self, value: Any, limit: int) -> Any:
        """Emit the test that an integer's magnitude exceeds a limit."""
        shifted = self.builder.add(value, WORD(limit))
        return self.builder.icmp_unsigned(">", shifted, WORD(2 * limit))

    def _reaches(self, value: Any, limit: float) -> Any:
        """Emit the test that a float is NaN, or that its magnitude reaches a limit."""
        size = self.builder.call(self.module.declare_intrinsic("llvm.fabs", [DOUBLE]), [value])
        return self.builder.fcmp_unordered(">=", size, DOUBLE(float(limit)))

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
    """The pass that puts `GuardedLower` in the place of numba's own lowering."""

    _name = "guarded_lowering"
    lowering_class = GuardedLower
