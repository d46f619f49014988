"""This is Adam, the optimiser. It is compiled, since numpy's passes would outlast the games."""

from typing import cast

from sim.compiler import Pointer, Record, call, compiled, inlined, program, shorts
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
from sim.network.handle import Network
from sim.network.model import FEATURES, FIRST_SCALE, PART_ROWS, VECTORS_IN_A_PART, row
from sim.network.weights import Weights

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 0.002
# The averages of an unused feature would decay into subnormal numbers, which are very slow.
NOT_QUITE_ZERO = 1e-12


class Descent(Record):
    """This holds what one step works on."""

    network: Pointer[Network]
    gradient: Pointer[Vectors]
    other_gradient: Pointer[Vectors]
    momentum: Pointer[Vectors]
    squares: Pointer[Vectors]
    vectors: int
    rate: float


class Adam:
    """This moves `weights` in place, against the sum of its two `gradients`, and clears them."""

    def __init__(self, weights: Weights, network: Network) -> None:
        self._weights, vectors = weights, len(weights.vectors)
        self.gradients = aligned_zeros(vectors), aligned_zeros(vectors)
        self.momentum, self.squares = aligned_zeros(vectors), aligned_zeros(vectors)
        descent = self._descent = Descent.new()
        descent.network, descent.vectors = network, vectors
        arrays = cast(list[Vectors], [*self.gradients, self.momentum, self.squares])
        descent.gradient, descent.other_gradient, descent.momentum, descent.squares = arrays
        self._descend = program("the optimiser", _descend)

    def step(self, rate: float, number: int) -> None:
        """Take the step of a number, counted from 1."""
        self._descent.rate = rate * (1 - BETA_2**number) ** 0.5 / (1 - BETA_1**number)
        call(self._descend, self._descent, 0)
        if self._weights.fits_integers:
            self._weights.round_second_layer(self._weights.integers)


@compiled
def _descend(descent: Descent) -> None:
    network = descent.network
    for vector in range(descent.vectors):
        gradient = load(descent.gradient, vector) + load(descent.other_gradient, vector)
        gradient = gradient + broadcast(NOT_QUITE_ZERO)
        momentum = _average(descent.momentum, vector, gradient, BETA_1)
        squares = _average(descent.squares, vector, gradient * gradient, BETA_2)
        change = momentum * broadcast(-descent.rate) / (square_root(squares) + broadcast(EPSILON))
        add_to(network._weights, vector, change)
        store(descent.gradient, vector, broadcast(0.0))
        store(descent.other_gradient, vector, broadcast(0.0))
    if network._integers:
        _round_first_layer(network)


@inlined
def _average(averages: Vectors, place: int, latest: Lanes, beta: float) -> Lanes:
    average = load(averages, place) * broadcast(beta) + latest * broadcast(1 - beta)
    store(averages, place, average)
    return average


@inlined
def _round_first_layer(network: Network) -> None:
    for vector in range(network._vectors):
        part, within = divmod(vector, VECTORS_IN_A_PART)
        for feature in range(FEATURES):
            scaled = load(network._weights, row(network, vector, feature)) * broadcast(FIRST_SCALE)
            place = (part * PART_ROWS + feature) * VECTORS_IN_A_PART + within
            shorts.store_rounded(network._integers, place, scaled)
