"""Operations that are a few machine instructions when compiled, each with its Python twin."""

import ctypes
import operator
from collections.abc import Callable, Iterator
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, imputils, types

from sim.compiler.functions import Function, primitive
from sim.compiler.lanes import INDEX, shuffle
from sim.compiler.lowering import WORD
from sim.compiler.types import BitIterator

BYTE = ir.IntType(8)
ENTRY_POINT = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


def _unsigned(mask: int) -> int:
    """A negative mask, such as the complement of a set, has the 64 bits of compiled code."""
    mask = operator.index(mask)
    return mask % 2**64 if mask < 0 else mask


def _word_from_words(*arguments: Any) -> Any:
    """The result's type if every argument is a 64-bit integer; otherwise None."""
    return types.int64 if all(argument == types.int64 for argument in arguments) else None


def _instruction(name: str, *extra: Any) -> Callable[[Function], Function]:
    """A decorator that makes one LLVM instruction on integers a function's twin."""

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return getattr(builder, name)(*arguments, *extra)

    return primitive(_word_from_words, generate)


@_instruction("cttz", cgutils.false_bit)
def lowest_bit(mask: int) -> int:
    """The position of the lowest set bit of a mask that is not 0."""
    return int(mask & -mask).bit_length() - 1


@_instruction("ctpop")
def count_bits(mask: int) -> int:
    """How many bits are set."""
    return _unsigned(mask).bit_count()


@_instruction("add")
def wrapping_add(a: int, b: int) -> int:
    """The sum as a signed 64-bit integer, with any overflow dropped."""
    return ctypes.c_int64(a + b).value


@_instruction("mul")
def wrapping_multiply(a: int, b: int) -> int:
    """The product as a signed 64-bit integer, with any overflow dropped."""
    return ctypes.c_int64(a * b).value


def _select(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    chosen = builder.select(*arguments)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@primitive(lambda condition, if_true, if_false: _word_from_words(if_true, if_false), _select)
def select(condition: bool, if_true: int, if_false: int) -> int:
    """A conditional that never becomes a jump, for conditions that no CPU could predict."""
    return if_true if condition else if_false


def _address_of(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.ptrtoint(arguments[0], WORD)


@primitive(lambda record: types.int64, _address_of)
def address_of(record: object) -> int:
    """Where a record or a row lies in memory. The number does not keep it alive."""
    return ctypes.addressof(cast(Any, record))


def _is_expanded(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return context.get_constant(types.boolean, call.args[0].expanded)


@primitive(lambda record: types.boolean, _is_expanded)
def is_expanded(record: object) -> bool:
    """False in code compiled for the base game, so that what it guards costs nothing there."""
    return True


def _copy_bytes(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    target, source = (
        builder.inttoptr(value, cgutils.voidptr_t) if value.type == WORD else value
        for value in arguments[:2]
    )
    cgutils.raw_memcpy(builder, target, source, arguments[2], 1)
    return context.get_dummy_value()


@primitive(lambda target, source, size: types.none, _copy_bytes)
def copy_bytes(target: object, source: object, size: int) -> None:
    """Copy between records, rows or addresses that do not overlap."""
    to, start = (end if isinstance(end, int) else address_of(end) for end in (target, source))
    ctypes.memmove(to, start, size)


def _read_byte(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.sext(builder.load(builder.inttoptr(arguments[0], cgutils.voidptr_t)), WORD)


@primitive(_word_from_words, _read_byte)
def read_byte(address: int) -> int:
    """The signed byte at an address."""
    return ctypes.c_int8.from_address(address).value


def _halves(builder: Any, call: Any, row: Any) -> list[Any]:
    """A row as two vectors. One of 512 bits would slow the clock of some processors."""
    half = ir.VectorType(BYTE, call.args[0].storage._length_ // 2)
    first = builder.bitcast(row, half.as_pointer())
    return [builder.load(builder.gep(first, [INDEX(index)]), align=1) for index in range(2)]


def _places_holding(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    low, high = _halves(builder, call, arguments[0])
    value, size = builder.trunc(arguments[1], BYTE), low.type.count
    first = builder.insert_element(ir.Constant(low.type, None), value, INDEX(0))
    equal = (
        builder.icmp_signed("==", half, shuffle(builder, first, [0] * size)) for half in (low, high)
    )
    low, high = (builder.zext(builder.bitcast(one, ir.IntType(size)), WORD) for one in equal)
    # An empty instruction, or LLVM would join the halves again.
    high = builder.asm(ir.FunctionType(WORD, [WORD]), "", "=r,0", [high], side_effect=False)
    high.attributes.add("readnone")
    return builder.add(low, builder.shl(high, WORD(size)))


@primitive(lambda row, value: types.int64, _places_holding)
def places_holding(row: Any, value: int) -> int:
    """The set of places that hold a value, in a row of 32 or 64 bytes."""
    return ctypes.c_int64(sum(1 << at for at, item in enumerate(row) if item == value)).value


def _row_sum(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    sums = builder.add(*_halves(builder, call, arguments[0]))
    name, signature = (
        f"llvm.vector.reduce.add.v{sums.type.count}i8",
        ir.FunctionType(BYTE, [sums.type]),
    )
    add_up = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.zext(builder.call(add_up, [sums]), WORD)


@primitive(lambda row: types.int64, _row_sum)
def row_sum(row: Any) -> int:
    """The sum of a row of 32 or 64 bytes, which must be from 0 to 255."""
    return int(sum(row))


def _call(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    entry_point = ir.FunctionType(WORD, [WORD, WORD]).as_pointer()
    return builder.call(builder.inttoptr(arguments[0], entry_point), arguments[1:])


@primitive(lambda entry_point, first, second: types.int64, _call)
def call(entry_point: int, first: int, second: int) -> int:
    """Call the machine code at an address. From Python, this lets other threads run."""
    return int(ENTRY_POINT(entry_point)(first, second))


def _start_bits(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    walk = context.make_helper(builder, call.return_type)
    walk.mask = cgutils.alloca_once_value(builder, arguments[0])
    return walk._getvalue()


@primitive(lambda mask: _word_from_words(mask) and BitIterator(), _start_bits)
def each(mask: int) -> Iterator[int]:
    """The members of a set held as a mask, lowest first."""
    mask = _unsigned(mask)
    while mask:
        yield lowest_bit(mask)
        mask &= mask - 1


@imputils.lower_builtin("iternext", BitIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, call: Any, arguments: Any, result: Any) -> None:
    """Emit one step of a `for` loop over `each(mask)`."""
    walk = context.make_helper(builder, call.args[0], arguments[0])
    mask = builder.load(walk.mask)
    result.set_valid(builder.icmp_unsigned("!=", mask, WORD(0)))
    result.yield_(builder.cttz(mask, cgutils.true_bit))
    builder.store(builder.and_(mask, builder.sub(mask, WORD(1))), walk.mask)
