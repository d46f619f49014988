"""Operations that compile to a few machine instructions, each with a twin in Python."""

import ctypes
import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types

from sim.compiler.functions import Function, primitive
from sim.compiler.lanes import INDEX, shuffle
from sim.compiler.lowering import WORD
from sim.compiler.records import Code, Record, Row, address_of, layout
from sim.compiler.types import BitIterator

BYTE = ir.IntType(8)
ENTRY_POINT = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


def _unsigned(mask: int) -> int:
    """Return a negative mask, such as the complement of a set, as its 64 bits."""
    mask = operator.index(mask)
    return mask % 2**64 if mask < 0 else mask


def _word_from_words(*arguments: Any) -> Any:
    """Return the result's type if every argument is a 64-bit integer, and otherwise None."""
    return types.int64 if all(argument == types.int64 for argument in arguments) else None


def _instruction(name: str, *extra: Any) -> Callable[[Function], Function]:
    """Return a decorator that makes one LLVM instruction on integers a function's twin."""

    def generate(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
        return getattr(builder, name)(*arguments, *extra)

    return primitive(_word_from_words, generate)


@_instruction("cttz", cgutils.false_bit)
def lowest_bit(mask: int) -> int:
    """Return the position of the lowest set bit of a mask that is not 0."""
    return int(mask & -mask).bit_length() - 1


@_instruction("ctpop")
def count_bits(mask: int) -> int:
    """Count the bits that are set."""
    return _unsigned(mask).bit_count()


@_instruction("add")
def wrapping_add(a: int, b: int) -> int:
    """Return the sum as a signed 64-bit integer, with any overflow dropped."""
    return ctypes.c_int64(a + b).value


@_instruction("mul")
def wrapping_multiply(a: int, b: int) -> int:
    """Return the product as a signed 64-bit integer, with any overflow dropped."""
    return ctypes.c_int64(a * b).value


def _select(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    chosen = builder.select(*arguments)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@primitive(lambda condition, if_true, if_false: _word_from_words(if_true, if_false), _select)
def select(condition: bool, if_true: int, if_false: int) -> int:
    """Choose between two numbers without a jump, for conditions that no CPU could predict."""
    return if_true if condition else if_false


def _is_same(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.icmp_unsigned("==", *arguments)


@primitive(lambda first, second: types.boolean, _is_same)
def is_same(first: Record, second: Record) -> bool:
    """Return whether two records are one and the same."""
    return address_of(first) == address_of(second)


def _is_expanded(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return context.get_constant(types.boolean, call.args[0].expanded)


@primitive(lambda record: types.boolean, _is_expanded)
def is_expanded(record: object) -> bool:
    """Return False in code compiled for the base game, so that what it guards costs nothing."""
    return True


def _copy_bytes(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    cgutils.raw_memcpy(builder, *arguments, 1)
    return context.get_dummy_value()


@primitive(lambda target, source, size: types.none, _copy_bytes)
def copy_bytes(target: object, source: object, size: int) -> None:
    """Copy the first bytes of one record or row over those of another."""
    ctypes.memmove(address_of(target), address_of(source), size)


def _word_pointer(builder: Any, row: Any, place: Any) -> Any:
    return builder.bitcast(builder.gep(row, [place]), WORD.as_pointer())


def _read_word(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.load(_word_pointer(builder, *arguments), align=1)


@primitive(lambda row, place: types.int64, _read_word)
def read_word(row: Row, place: int) -> int:
    """Return eight items of a row of bytes, from a place on, as one integer."""
    return ctypes.c_int64.from_address(address_of(row) + place).value


def _write_word(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    builder.store(arguments[2], _word_pointer(builder, *arguments[:2]), align=1)
    return context.get_dummy_value()


@primitive(lambda row, place, word: types.none, _write_word)
def write_word(row: Row, place: int, word: int) -> None:
    """Store an integer as eight items of a row of bytes, from a place on."""
    ctypes.c_int64.from_address(address_of(row) + place).value = word


def _halves(builder: Any, call: Any, row: Any) -> list[Any]:
    """Load a row as two vectors. One of 512 bits would slow the clock of some processors."""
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
    """Return the set of places that hold a value, in a row of 32 or 64 bytes."""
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
    """Return the sum of a row of 32 or 64 bytes, which must be from 0 to 255."""
    return int(sum(row))


def _call(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    code = builder.bitcast(arguments[0], ir.FunctionType(WORD, [WORD, WORD]).as_pointer())
    words = [one if one.type == WORD else builder.ptrtoint(one, WORD) for one in arguments[1:]]
    return builder.call(code, words)


@primitive(lambda code, first, second: types.int64, _call)
def call(code: Code, first: Record | int, second: Record | int) -> int:
    """Run machine code on two arguments. From Python, this lets other threads run."""
    if not isinstance(first, int):
        first = ctypes.addressof(first)  # type: ignore[arg-type]
    if not isinstance(second, int):
        second = ctypes.addressof(second)  # type: ignore[arg-type]
    return int(_function_at(ctypes.addressof(code))(first, second))  # type: ignore[arg-type]


_function_at = lru_cache(maxsize=256)(ENTRY_POINT)


def callback(
    function: Callable[[Any, Any], int], first: type[Record], second: type[Record]
) -> Code:
    """Return code that calls a Python function on two records, which last only for the call."""
    first_at, second_at = layout(first).from_address, layout(second).from_address
    entry = ENTRY_POINT(lambda one, other: function(first_at(one), second_at(other)))
    code: Code = layout(Code).from_address(ctypes.c_void_p.from_buffer(entry).value)
    vars(code)["entry"] = entry
    return code


def _start_bits(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    walk = context.make_helper(builder, call.return_type)
    walk.mask = cgutils.alloca_once_value(builder, arguments[0])
    return walk._getvalue()


@primitive(lambda mask: _word_from_words(mask) and BitIterator(), _start_bits)
def each(mask: int) -> Iterator[int]:
    """Yield the members of a set held as a mask, lowest first."""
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
