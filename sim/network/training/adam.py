"""This is Adam, the optimiser. It is compiled, since numpy's passes would outlast the games.

A feature moves by its own gradient, and also with every feature of its block that shares one of
its values, such as the number of Keys held. So what is learned of a common position carries over to
a rare one. Only the sum is kept, so play costs no more.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.compiler import Pointer, Record, Row, Rows, Short, call, compiled, inlined, program, shorts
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
from sim.network.features.blocks import AXES, SHAPES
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
    """This is one value along one axis of a block. All the features that have it move together."""

    rate: float  # as a share of the usual one
    onward_rate: float  # for moving together with all the higher values too
    carry: float  # 0 for the first value of an axis, and otherwise 1


class Span(Record):
    """These are the features and the factors of one block."""

    first: int
    stop: int
    first_factor: int
    stop_factor: int


class Descent(Record):
    """This holds what one step works on."""

    network: Pointer[Network]
    gradient: Pointer[Vectors]
    other_gradient: Pointer[Vectors]
    momentum: Pointer[Vectors]  # for the weights, and then twice for the factors
    squares: Pointer[Vectors]
    shared: Pointer[Vectors]  # two for each factor: its gradient, and then its changes
    factors: Pointer[Rows[Factor]]
    factors_of: Pointer[Rows[Short]]  # AXES for each feature
    blocks: Pointer[Rows[Span]]
    is_used: Pointer[Row]  # for each feature, whether it has a gradient
    factor_count: int
    vectors: int
    rate: float


BLOCKS = len(SHAPES)


def _factors() -> tuple[NDArray[Any], ...]:
    """Return every factor, the numbers of each feature's, and each block's span."""
    factors, numbers, spans, first = [(0.0, 0.0, 0.0)], [], [], 0  # factor 0 stands for no axis
    for shape in SHAPES.values():
        its, first_factor = np.zeros((AXES, *shape), np.int16), len(factors)
        for axis, size in enumerate(shape):
            its[axis] = len(factors) + np.indices(shape)[axis]
            rate, onward = (
                FACTOR_RATE * (len(shape) > 1),
                ONWARD_RATE * (size > 2) / size**0.5,
            )
            factors += [(rate, onward, value > 0) for value in range(size)]
        numbers.append(its.reshape(AXES, -1).T)
        spans.append((first, first := first + its[0].size, first_factor, len(factors)))
    return np.array(factors, Factor.dtype()), np.concatenate(numbers).copy(), np.array(spans)


class Adam:
    """This moves `weights` in place, against the sum of its two `gradients`, and clears them."""

    def __init__(self, weights: Weights, network: Network) -> None:
        self._weights, vectors = weights, len(weights.vectors)
        descent: Any = Descent.new()
        descent.factors, descent.factors_of, descent.blocks = factors, _, _ = _factors()
        averaged = vectors + 2 * len(factors) * network._vectors
        self.gradients = aligned_zeros(vectors), aligned_zeros(vectors)
        self.momentum, self.squares = aligned_zeros(averaged), aligned_zeros(averaged)
        descent.network, descent.vectors, descent.factor_count = network, vectors, len(factors)
        descent.gradient, descent.other_gradient = self.gradients
        descent.momentum, descent.squares = self.momentum, self.squares
        descent.is_used = self.is_used = np.zeros(FEATURES, np.int8)
        descent.shared = aligned_zeros(2 * len(factors))
        self._descent, self._descend = descent, program("the optimiser", _descend)

    def step(self, rate: float, number: int) -> None:
        """Take the step of a number, counted from 1."""
        self._descent.rate = rate * (1 - BETA_2**number) ** 0.5 / (1 - BETA_1**number)
        call(self._descend, self._descent, 0)
        if self._weights.fits_integers:
            self._weights.round_second_layer(self._weights.integers)


@compiled
def _descend(descent: Descent) -> None:
    network = descent.network
    for number in range(BLOCKS):
        block, is_used = descent.blocks[number], 0
        for feature in range(block.first, block.stop):
            is_used |= descent.is_used[feature]
        for vector in range(network._vectors * is_used):
            _add_own_changes(descent, vector, block)
            _find_shared_changes(descent, vector, block)
            _add_shared_changes(descent, vector, block)
        for feature in range(block.first, block.stop):
            descent.is_used[feature] = 0
    for place in range(second_layer(network), descent.vectors):
        rate = broadcast(SECOND_RATE if place < last_vectors(network) else OUTPUT_RATE)
        add_to(
            network._weights, place, rate * _change(descent, place, _take_gradient(descent, place))
        )


@inlined
def _add_own_changes(descent: Descent, vector: int, block: Span) -> None:
    """Move each feature that has a gradient, and add that to its factors'."""
    for feature in range(block.first, block.stop):
        if descent.is_used[feature]:
            place = row(descent.network, vector, feature)
            gradient = _take_gradient(descent, place)
            change = _change(descent, place, gradient) * broadcast(OWN_RATE)
            add_to(descent.network._weights, place, change)
            for axis in range(AXES):
                add_to(descent.shared, 2 * descent.factors_of[feature * AXES + axis], gradient)


@inlined
def _take_gradient(descent: Descent, place: int) -> Lanes:
    gradient = load(descent.gradient, place) + load(descent.other_gradient, place)
    store(descent.gradient, place, broadcast(0.0))
    store(descent.other_gradient, place, broadcast(0.0))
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
    """Turn each factor's gradient into the change for all of its features."""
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
