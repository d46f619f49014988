"""Vectors of 128 16-bit integers.

They are written in LLVM's portable operations, which it turns into the best instructions that the
machine has. Whole numbers add exactly in any order, so every machine gives the same result.
"""

import ctypes
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model
from numpy.typing import NDArray

from sim.compiler.functions import primitive
from sim.compiler.lanes import INDEX, LANES, VECTOR, Lanes, Vectors, intrinsic, lanes_type, shuffle
from sim.compiler.records import address_of

Shorts = NDArray[np.int16]
WIDTH, SHORT_BYTES = 128, 2
BLOCK = 32  # the items that `widen` writes
SHORTS_BYTES = WIDTH * SHORT_BYTES
LARGEST = np.iinfo(np.int16).max
SHORT = ir.IntType(16)
SHORTS = ir.VectorType(SHORT, WIDTH)
PAIRS = ir.VectorType(SHORT, 2 * LANES)
SUMS = ir.VectorType(INDEX, LANES)

shorts_type = type("ShortsType", (types.Type,), {})("shorts")
register_model(type(shorts_type))(lambda maker, kind: models.PrimitiveModel(maker, kind, SHORTS))


def _pointer(builder: Any, array: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(array, SHORTS.as_pointer()), [index])


def _at(array: Vectors, index: int, count: int) -> Shorts:
    address = address_of(array) + index * SHORTS_BYTES
    return np.ctypeslib.as_array((ctypes.c_int16 * count).from_address(address))


@primitive(lambda: shorts_type, lambda *_: ir.Constant(SHORTS, None))
def zeros() -> Shorts:
    """Return a vector of nothing but 0."""
    return np.zeros(WIDTH, np.int16)


def _plus(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    pointer = _pointer(builder, *arguments[1:])
    return builder.add(arguments[0], builder.load(pointer, align=SHORT_BYTES))


@primitive(lambda vector, array, index: shorts_type, _plus)
def plus(vector: Shorts, array: Vectors, index: int) -> Shorts:
    """Return the sum of a vector and the one at an index of an array. It wraps round."""
    return vector + _at(array, index, WIDTH)


def _plus_positive(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    positive = intrinsic(builder, "smax", arguments[1], ir.Constant(SHORTS, None))
    return intrinsic(builder, "sadd.sat", arguments[0], positive)


@primitive(lambda total, vector: shorts_type, _plus_positive)
def plus_positive(total: Shorts, vector: Shorts) -> Shorts:
    """Return a total plus the positive lanes of a vector. It stops at the largest number."""
    return np.minimum(total + np.maximum(vector, 0, dtype=np.int32), LARGEST).astype(np.int16)


def _is_saturated(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    largest = ir.Constant(SHORTS, [int(LARGEST)] * WIDTH)
    lanes = builder.bitcast(builder.icmp_signed("==", arguments[0], largest), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", lanes, lanes.type(0))


@primitive(lambda vector: types.boolean, _is_saturated)
def is_saturated(vector: Shorts) -> bool:
    """Return whether any lane holds the largest number, where `plus_positive` stops."""
    return bool((vector == LARGEST).any())


def _pair_products(builder: Any, inputs: Any, matrix: Any, pair: Any) -> Any:
    """Emit what two neighbouring inputs add to each column, which is one instruction on x86."""
    wide = ir.VectorType(INDEX, 2 * LANES)
    both = builder.load(builder.gep(inputs, [pair]))
    first = builder.insert_element(ir.Constant(SUMS, None), both, INDEX(0))
    repeated = builder.bitcast(shuffle(builder, first, [0] * LANES), PAIRS)
    weights = builder.load(builder.gep(matrix, [pair]), align=SHORT_BYTES)
    products = builder.mul(builder.sext(repeated, wide), builder.sext(weights, wide))
    even, odd = (shuffle(builder, products, [*range(i, 2 * LANES, 2)]) for i in range(2))
    return builder.add(even, odd)


def _times_matrix(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    # Most inputs are 0, so only the pairs that are not are visited.
    inputs = builder.bitcast(cgutils.alloca_once_value(builder, arguments[0]), INDEX.as_pointer())
    matrix = builder.bitcast(_pointer(builder, *arguments[1:]), PAIRS.as_pointer())
    pairs = builder.bitcast(arguments[0], ir.VectorType(INDEX, WIDTH // 2))
    word = ir.IntType(WIDTH // 2)
    active = builder.bitcast(builder.icmp_unsigned("!=", pairs, pairs.type(None)), word)
    left = cgutils.alloca_once_value(builder, active)
    sums = cgutils.alloca_once_value(builder, SUMS(None))
    with cgutils.for_range(builder, builder.ctpop(active)):
        mask = builder.load(left)
        added = _pair_products(builder, inputs, matrix, builder.cttz(mask, cgutils.true_bit))
        builder.store(builder.add(builder.load(sums), added), sums)
        builder.store(builder.and_(mask, builder.sub(mask, word(1))), left)
    return builder.sitofp(builder.load(sums), VECTOR)


@primitive(lambda vector, array, index: lanes_type, _times_matrix)
def times_matrix(vector: Shorts, array: Vectors, index: int) -> Lanes:
    """Multiply by the matrix from an index on, which is stored as [row // 2, column, row % 2]."""
    paired = _at(array, index, WIDTH * LANES).reshape(-1, LANES, 2)
    matrix = paired.swapaxes(1, 2).reshape(WIDTH, LANES)
    return np.asarray(vector.astype(np.int32) @ matrix, np.float32)


def _store_rounded(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    narrow = ir.VectorType(SHORT, LANES)
    whole = builder.fptosi(intrinsic(builder, "rint", arguments[2]), SUMS)
    pointer = builder.gep(builder.bitcast(arguments[0], narrow.as_pointer()), [arguments[1]])
    builder.store(builder.trunc(whole, narrow), pointer, align=SHORT_BYTES)
    return context.get_dummy_value()


@primitive(lambda array, place, vector: types.none, _store_rounded)
def store_rounded(array: Vectors, place: int, vector: Lanes) -> None:
    """Write floats as the nearest 16-bit integers, at a place that counts in steps of 32."""
    _at(array, 0, (place + 1) * LANES)[-LANES:] = np.rint(vector)


def _widen(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    target, place, source, offset, count = arguments
    narrow, wide = ir.VectorType(ir.IntType(8), BLOCK), ir.VectorType(SHORT, BLOCK)
    items = builder.load(
        builder.bitcast(builder.gep(source, [offset]), narrow.as_pointer()), align=1
    )
    limit = builder.insert_element(ir.Constant(wide, None), builder.trunc(count, SHORT), INDEX(0))
    places = ir.Constant(wide, [SHORT(one) for one in range(BLOCK)])
    is_item = builder.icmp_signed("<", places, shuffle(builder, limit, [0] * BLOCK))
    filled = builder.select(is_item, builder.sext(items, wide), ir.Constant(wide, -1))
    first = builder.gep(builder.bitcast(target, SHORT.as_pointer()), [place])
    builder.store(filled, builder.bitcast(first, wide.as_pointer()), align=SHORT_BYTES)
    return context.get_dummy_value()


@primitive(lambda *_: types.none, _widen)
def widen(target: Any, place: int, source: Any, offset: int, count: int) -> None:
    """Fill a block of a row of shorts with the next `count` bytes of another row, and then −1."""
    for item in range(BLOCK):
        target[place + item] = source[offset + item] if item < count else -1
