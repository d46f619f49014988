"""Vectors of 32 floats, which always compile to vector instructions.

Every operation rounds as numpy does, with no fused or reordered sums, so compiled code and
Python agree to the last bit.
"""

import ctypes
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

from sim.compiler.functions import primitive
from sim.compiler.records import Record, address_of

Lanes = NDArray[np.float32]

LANES = 32
FLOAT_BYTES = 4
CACHE_LINE = 64
FLOAT = ir.FloatType()
VECTOR = ir.VectorType(FLOAT, LANES)
INDEX = ir.IntType(32)
ZERO = ir.Constant(VECTOR, None)

lanes_type = type("LanesType", (types.Type,), {})("lanes")
register_model(type(lanes_type))(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


class Arithmetic(templates.AbstractTemplate):
    """numba's typing rule for an operator on two vectors."""

    def generic(self, arguments: Any, keywords: Any) -> Any:
        return lanes_type(*arguments) if arguments == (lanes_type, lanes_type) else None


def _define(operation: Any, instruction: str) -> None:
    """Have an operator on two vectors compile to one LLVM instruction."""
    templates.infer_global(operation)(Arithmetic)
    lower_builtin(operation, lanes_type, lanes_type)(
        lambda context, builder, call, arguments: getattr(builder, instruction)(*arguments)
    )


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def aligned_zeros(vectors: int) -> Lanes:
    """Return room for some vectors, none of which straddles more cache lines than it must."""
    room = np.zeros(vectors * LANES + CACHE_LINE, np.float32)
    start = -room.ctypes.data % CACHE_LINE // FLOAT_BYTES
    return room[start : start + vectors * LANES].reshape(vectors, LANES)


def aligned_copy(vectors: Lanes) -> Lanes:
    """Copy vectors into memory that begins on a cache line."""
    copy = aligned_zeros(len(vectors))
    copy[:] = vectors
    return copy


class Vectors(Record):
    """The type of an array of vectors. A pointer to it is set to a numpy array."""


def _pointer(builder: Any, array: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(array, VECTOR.as_pointer()), [index])


def _at(array: Vectors, index: int) -> Lanes:
    """Return one vector of an array, sharing its memory."""
    address = address_of(array) + index * LANES * FLOAT_BYTES
    return np.ctypeslib.as_array((ctypes.c_float * LANES).from_address(address))


def _load(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.load(_pointer(builder, *arguments), align=FLOAT_BYTES)


@primitive(lambda array, index: lanes_type, _load)
def load(array: Vectors, index: int) -> Lanes:
    """Return the vector at an index of an array."""
    return _at(array, index)


def _add_to(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    pointer = _pointer(builder, *arguments[:2])
    before = builder.load(pointer, align=FLOAT_BYTES)
    builder.store(builder.fadd(before, arguments[2]), pointer, align=FLOAT_BYTES)
    return context.get_dummy_value()


@primitive(lambda array, index, vector: types.none, _add_to)
def add_to(array: Vectors, index: int, vector: Lanes) -> None:
    """Add a vector to the one at an index of an array."""
    _at(array, index)[:] += vector


def _store(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    builder.store(arguments[2], _pointer(builder, *arguments[:2]), align=FLOAT_BYTES)
    return context.get_dummy_value()


@primitive(lambda array, index, vector: types.none, _store)
def store(array: Vectors, index: int, vector: Lanes) -> None:
    """Replace the vector at an index of an array."""
    _at(array, index)[:] = vector


def intrinsic(builder: Any, name: str, *vectors: Any) -> Any:
    """Call one of LLVM's own functions, which takes and gives vectors of one type."""
    kind = vectors[0].type
    signature = ir.FunctionType(kind, [kind] * len(vectors))
    full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, signature, full_name)
    return builder.call(function, vectors)


@primitive(lambda vector: lanes_type, lambda _, builder, __, it: intrinsic(builder, "sqrt", *it))
def square_root(vector: Lanes) -> Lanes:
    """Return the square root of each lane."""
    return np.sqrt(vector)


def shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    """Emit a vector made of the lanes that `order` names."""
    mask = ir.Constant(ir.VectorType(INDEX, len(order)), [INDEX(place) for place in order])
    return builder.shuffle_vector(vector, vector, mask)


def _broadcast(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    number = context.cast(builder, arguments[0], call.args[0], types.float32)
    return shuffle(builder, builder.insert_element(ZERO, number, INDEX(0)), [0] * LANES)


@primitive(lambda number: lanes_type, _broadcast)
def broadcast(number: float) -> Lanes:
    """Return a vector with the same number in every lane."""
    return np.full(LANES, number, np.float32)


def _in_memory(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, arguments[0]), FLOAT.as_pointer())


@primitive(lambda vector: types.CPointer(types.float32), _in_memory)
def in_memory(vector: Lanes) -> Lanes:
    """Return a vector's lanes in memory, where they are cheap to read one by one."""
    return vector


def _active_lanes(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    is_active = builder.fcmp_unordered("!=", arguments[0], ZERO)
    return builder.zext(builder.bitcast(is_active, ir.IntType(LANES)), ir.IntType(64))


@primitive(lambda vector: types.int64, _active_lanes)
def active_lanes(vector: Lanes) -> int:
    """Return the set of lanes that are not 0."""
    return sum(1 << int(lane) for lane in np.flatnonzero(vector))


def _where_positive(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", arguments[0], ZERO), arguments[1], ZERO)


@primitive(lambda gate, vector: lanes_type, _where_positive)
def where_positive(gate: Lanes, vector: Lanes) -> Lanes:
    """Return the vector, with 0 in the lanes where the gate is not positive."""
    return np.where(gate > 0, vector, np.float32(0))


def _total(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    vector, width = arguments[0], LANES
    while width > 1:
        halves = list(range(width // 2)), list(range(width // 2, width))
        vector, width = builder.fadd(*(shuffle(builder, vector, h) for h in halves)), width // 2
    return builder.fpext(builder.extract_element(vector, INDEX(0)), ir.DoubleType())


@primitive(lambda vector: types.float64, _total)
def total(vector: Lanes) -> float:
    """Return the sum of the lanes, added half to half so that it always rounds alike."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])
