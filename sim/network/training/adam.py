"""Adam, the optimiser: compiled, since numpy's passes over the weights would outlast the games."""

from sim.compiler import Record, address_of, call, caster, compiled, inlined, shorts
from sim.compiler.cache import entry_point
from sim.compiler.lanes import (
    LANES,
    Lanes,
    add_to,
    aligned_zeros,
    broadcast,
    load,
    square_root,
    store,
)
from sim.network.handle import Network
from sim.network.model import BLOCKS_IN_A_PART, FIRST_SCALE, part_bytes, row
from sim.network.weights import Weights

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 0.002
# The averages of an unused feature would decay into subnormal numbers, which are very slow.
NOT_QUITE_ZERO = 1e-12


class Descent(Record):
    """One step. The four fields after the network are addresses."""

    network: Network
    gradient: int
    other_gradient: int
    momentum: int
    squares: int
    vectors: int
    rate: float


class Adam:
    """Moves `weights` in place, against the sum of its two `gradients`, which it then clears."""

    def __init__(self, weights: Weights) -> None:
        self._weights, vectors = weights, len(weights.vectors)
        self.gradients = aligned_zeros(vectors), aligned_zeros(vectors)
        self.momentum, self.squares = aligned_zeros(vectors), aligned_zeros(vectors)

        descent = self._descent = Descent.new()
        descent.network, descent.vectors = weights.network(), vectors
        descent.gradient, descent.other_gradient = (one.ctypes.data for one in self.gradients)
        descent.momentum, descent.squares = self.momentum.ctypes.data, self.squares.ctypes.data
        names = {"descend": _descend, "as_descent": caster(Descent)}
        self._descend = entry_point("the optimiser", "descend(as_descent(first))", names)

    def step(self, rate: float, number: int) -> None:
        """Take the step of a number, counted from 1."""
        self._descent.rate = rate * (1 - BETA_2**number) ** 0.5 / (1 - BETA_1**number)
        call(self._descend, address_of(self._descent), 0)
        if self._descent.network._integers:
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
def _average(averages: int, place: int, latest: Lanes, beta: float) -> Lanes:
    average = load(averages, place) * broadcast(beta) + latest * broadcast(1 - beta)
    store(averages, place, average)
    return average


@inlined
def _round_first_layer(network: Network) -> None:
    for block in range(network._blocks):
        part, within = divmod(block, BLOCKS_IN_A_PART)
        first = network._integers + part * part_bytes(network._features)
        first += within * LANES * shorts.SHORT_BYTES
        for feature in range(network._features):
            scaled = load(network._weights, row(network, block, feature)) * broadcast(FIRST_SCALE)
            shorts.store_rounded(first + feature * shorts.SHORTS_BYTES, scaled)
