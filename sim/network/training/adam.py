"""Adam, the optimiser. It is compiled, since numpy's passes would outlast the games.

A feature moves by its own gradient, and also with every feature of its block that shares one of
its values, such as the number of Keys held. So what is learned of a common position carries over to
a rare one. Only the sum is kept, so play costs no more.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.compiler import (
    Pointer,
    Record,
    Row,
    Rows,
    Short,
    call,
    compiled,
    each,
    inlined,
    program,
    shorts,
)
from sim.compiler.lanes import (
    Lanes,
    Vectors,
    add_to,
    aligned_zeros,
    broadcast,
    load,
    square_root,
    store,
)
from sim.game.features.blocks import AXES, SHAPES
from sim.network.handle import Network
from sim.network.model import (
    FEATURES,
    FIRST_SCALE,
    PART_ROWS,
    VECTORS_IN_A_PART,
    last_vectors,
    row,
    second_layer,
)
from sim.network.weights import Weights

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 0.001
# These are the rates of each kind of weight, as multiples of the step's.
OWN_RATE, FACTOR_RATE, ONWARD_RATE, SECOND_RATE, OUTPUT_RATE = 0.5, 0.8, 0.3, 1.5, 3.0
# The averages of an unused feature would decay into subnormal numbers, which are very slow.
NOT_QUITE_ZERO = 1e-12


class Factor(Record):
    """One value along one axis of a block. All the features that have it move together."""

    rate: float  # as a share of the usual one
    onward_rate: float  # for moving together with all the higher values too
    carry: float  # 0 for the first value of an axis, and otherwise 1


class Span(Record):
    """The features and the factors of one block."""

    first: int
    stop: int
    first_factor: int
    stop_factor: int


class Descent(Record):
    """What one step works on, for one vector of the hidden units."""

    network: Pointer[Network]
    gradients: Pointer[Vectors]  # one after another, for each shard
    momentum: Pointer[Vectors]  # for the weights, and then twice for the factors
    squares: Pointer[Vectors]
    shared: Pointer[Vectors]  # two for each factor: its gradient, and then its changes
    factors: Pointer[Rows[Factor]]
    factors_of: Pointer[Rows[Short]]  # AXES for each feature
    blocks: Pointer[Rows[Span]]
    used_by: Pointer[Row]  # for each feature, the set of shards that have a gradient for it
    vector: int
    factor_count: int
    vectors: int
    rate: float


BLOCKS = len(SHAPES)
# A batch is cut into the same shards on every machine, and their gradients are added in order. So
# the number of threads changes nothing.
SHARDS = 8
EVERY_SHARD = (1 << SHARDS) - 1
SHARD_NUMBERS = np.arange(SHARDS, dtype=np.uint8)[:, None]

RunAll = Callable[[Iterable[Callable[[], object]]], None]


def _factors() -> tuple[NDArray[Any], ...]:
    """Return every factor, the numbers of each feature's, and each block's span."""
    factors, numbers, spans, first = [(0.0, 0.0, 0.0)], [], [], 0  # factor 0 stands for no axis
    for shape in SHAPES.values():
        its, first_factor = np.zeros((AXES, *shape), np.int16), len(factors)
        for axis, size in enumerate(shape):
            its[axis] = len(factors) + np.indices(shape)[axis]
            rate = FACTOR_RATE if len(shape) > 1 else 0.0
            onward = ONWARD_RATE / size**0.5 if size > 2 else 0.0
            factors += [(rate, onward, value > 0) for value in range(size)]
        numbers.append(its.reshape(AXES, -1).T)
        spans.append((first, first := first + its[0].size, first_factor, len(factors)))
    return np.array(factors, Factor.dtype()), np.concatenate(numbers).copy(), np.array(spans)


class Adam:
    """Moves `weights` in place, against the sum of the shards' `gradients`, and clears those."""

    def __init__(self, weights: Weights, network: Network) -> None:
        self._weights, vectors = weights, len(weights.vectors)
        factors, factors_of, blocks = _factors()
        averaged = vectors + 2 * len(factors) * network._vectors
        self.gradients = aligned_zeros(SHARDS * vectors).reshape(SHARDS, vectors, -1)
        self.momentum, self.squares = aligned_zeros(averaged), aligned_zeros(averaged)
        self.is_used = np.zeros((SHARDS, FEATURES), np.uint8)
        self._used_by = np.zeros(FEATURES, np.uint8)
        self._descents: list[Any] = [Descent.new() for _ in range(network._vectors)]
        for vector, descent in enumerate(self._descents):
            descent.network, descent.vector, descent.vectors = network, vector, vectors
            descent.factors, descent.factors_of, descent.blocks = factors, factors_of, blocks
            descent.gradients, descent.used_by = self.gradients, self._used_by
            descent.momentum, descent.squares = self.momentum, self.squares
            descent.factor_count, descent.shared = len(factors), aligned_zeros(2 * len(factors))
        self._descend = program("the optimiser", _descend)

    def step(self, rate: float, number: int, run_all: RunAll) -> None:
        """Take the step of a number, counted from 1."""
        self._used_by[:] = np.bitwise_or.reduce(self.is_used << SHARD_NUMBERS, axis=0)
        self.is_used[:] = 0
        for descent in self._descents:
            descent.rate = rate * (1 - BETA_2**number) ** 0.5 / (1 - BETA_1**number)
        run_all(partial(call, self._descend, descent, 0) for descent in self._descents)
        if self._weights.fits_integers:
            self._weights.round_second_layer(self._weights.integers)


@compiled
def _descend(descent: Descent) -> None:
    network, vector = descent.network, descent.vector
    for number in range(BLOCKS):
        block, is_used = descent.blocks[number], 0
        for feature in range(block.first, block.stop):
            is_used |= descent.used_by[feature]
        if is_used:
            _add_own_changes(descent, vector, block)
            _find_shared_changes(descent, vector, block)
            _add_shared_changes(descent, vector, block)
    for place in range(second_layer(network) + vector, descent.vectors, network._vectors):
        rate = broadcast(SECOND_RATE if place < last_vectors(network) else OUTPUT_RATE)
        change = _change(descent, place, _take_gradient(descent, place, EVERY_SHARD))
        add_to(network._weights, place, rate * change)


@inlined
def _add_own_changes(descent: Descent, vector: int, block: Span) -> None:
    """Move each feature that has a gradient, and add that to its factors'."""
    for feature in range(block.first, block.stop):
        if descent.used_by[feature]:
            place = row(descent.network, vector, feature)
            gradient = _take_gradient(descent, place, descent.used_by[feature] & EVERY_SHARD)
            change = _change(descent, place, gradient) * broadcast(OWN_RATE)
            add_to(descent.network._weights, place, change)
            for axis in range(AXES):
                add_to(descent.shared, 2 * descent.factors_of[feature * AXES + axis], gradient)


@inlined
def _take_gradient(descent: Descent, place: int, shards: int) -> Lanes:
    gradient = broadcast(0.0)
    for shard in each(shards):
        gradient = gradient + load(descent.gradients, shard * descent.vectors + place)
        store(descent.gradients, shard * descent.vectors + place, broadcast(0.0))
    return gradient


@inlined
def _change(descent: Descent, place: int, gradient: Lanes) -> Lanes:
    """Bring the averages at a place up to date, and return the change that they call for."""
    gradient = gradient + broadcast(NOT_QUITE_ZERO)
    momentum = _average(descent.momentum, place, gradient, BETA_1)
    squares = _average(descent.squares, place, gradient * gradient, BETA_2)
    return momentum * broadcast(-descent.rate) / (square_root(squares) + broadcast(EPSILON))


@inlined
def _find_shared_changes(descent: Descent, vector: int, block: Span) -> None:
    """Turn each factor's gradient into the change for all of its features.

    Each factor has two weights: one for exactly its value, and one for its value or any higher. The
    second lets what is learned of three Keys carry on to four. Its gradient is thus a sum over the
    higher values, which the first loop builds downwards, and its change reaches the higher values,
    which the second loop sums upwards.
    """
    shared, first = descent.shared, descent.vectors + 2 * descent.factor_count * vector
    onward = broadcast(0.0)
    for number in range(block.stop_factor - 1, block.first_factor - 1, -1):
        factor, place = descent.factors[number], 2 * number
        gradient = load(shared, place)
        onward = onward + gradient
        store(shared, place, _change(descent, first + place, gradient) * broadcast(factor.rate))
        change = _change(descent, first + place + 1, onward)
        store(shared, place + 1, change * broadcast(factor.onward_rate))
        onward = onward * broadcast(factor.carry)
    for number in range(block.first_factor, block.stop_factor):
        onward = onward * broadcast(descent.factors[number].carry) + load(shared, 2 * number + 1)
        store(shared, 2 * number + 1, onward + load(shared, 2 * number))
        store(shared, 2 * number, broadcast(0.0))


@inlined
def _add_shared_changes(descent: Descent, vector: int, block: Span) -> None:
    """Move each feature with its factors, and quantize it."""
    network = descent.network
    part, within = divmod(vector, VECTORS_IN_A_PART)
    for feature in range(block.first, block.stop):
        weights = load(network._weights, row(network, vector, feature))
        for axis in range(AXES):
            factor = descent.factors_of[feature * AXES + axis]
            weights = weights + load(descent.shared, 2 * factor + 1)
        store(network._weights, row(network, vector, feature), weights)
        if network._integers:
            place = (part * PART_ROWS + feature) * VECTORS_IN_A_PART + within
            shorts.store_rounded(network._integers, place, weights * broadcast(FIRST_SCALE))


@inlined
def _average(averages: Vectors, place: int, latest: Lanes, beta: float) -> Lanes:
    average = load(averages, place) * broadcast(beta) + latest * broadcast(1 - beta)
    store(averages, place, average)
    return average
