"""The network's layers, and the pass through them.

Each colour's features are added to the whole's, put through a ReLU, and summed over the colours.
One small layer then leads to the log-odds of winning. The weights are one array of vectors:

    first layer   for each feature, a vector for each block of 32 hidden units
    second layer  a vector for each hidden unit
    then          the second layer's bias, the output's weights, and the output's bias

Training uses those floats. Play uses a copy of both layers in 16-bit integers, which is faster.
"""

import math

from sim.compiler import cold, compiled, each, inlined, shorts
from sim.compiler.lanes import (
    LANES,
    Lanes,
    active_lanes,
    broadcast,
    in_memory,
    load,
    total,
    where_positive,
)
from sim.compiler.shorts import MATRIX_BYTES, SHORTS_BYTES, WIDTH, Shorts
from sim.game import zones
from sim.game.cards import COLOURS, DOORS
from sim.game.table import Table
from sim.network.features import first_set, second_set
from sim.network.features.groups import ALWAYS_ACTIVE, WHOLE, Features, Group
from sim.network.handle import Network

CERTAIN = 100.0  # the log-odds of a game that is decided
NEARLY_CERTAIN = 40.0  # from here on, the chance rounds to 1
SECOND_BIAS, OUTPUT, OUTPUT_BIAS = range(3)
FIRST_SCALE, SECOND_SCALE = 1024, 4096  # what 1 becomes in each layer's whole numbers
BLOCKS_IN_A_PART = WIDTH // LANES


@inlined
def second_layer(network: Network) -> int:
    """Where the second layer begins among the vectors."""
    return network._blocks * network._features


@inlined
def last_vectors(network: Network) -> int:
    """Where the second layer's bias and the output's vectors begin."""
    return second_layer(network) + network._blocks * LANES


def vector_count(features: int, units: int) -> int:
    """How many vectors hold a network."""
    return units // LANES * features + units + OUTPUT_BIAS + 1


@inlined
def part_bytes(features: int) -> int:
    """The size in whole numbers of 128 hidden units' weights: the first layer, then the second."""
    return features * SHORTS_BYTES + MATRIX_BYTES


@inlined
def relu(vector: Lanes) -> Lanes:
    """The vector with its negative lanes set to 0."""
    return where_positive(vector, vector)


@inlined
def row(network: Network, block: int, feature: int) -> int:
    """Where a feature's weights for one block lie among the vectors."""
    return feature * network._blocks + block


@inlined
def add_rows(units: Lanes, network: Network, block: int, group: Group) -> Lanes:
    """`units` plus one block's weights for each of a group's active features."""
    for index in range(ALWAYS_ACTIVE):  # a fixed count unrolls
        units = units + load(network._weights, row(network, block, group.active[index]))
    index = ALWAYS_ACTIVE
    while index < group.size:
        units = units + load(network._weights, row(network, block, group.active[index]))
        index += 1
    return units


@inlined
def pooled_units(network: Network, block: int, features: Features) -> Lanes:
    """One block of the first layer's output, summed over the colours."""
    whole = add_rows(broadcast(0.0), network, block, features.groups[WHOLE])
    pooled = broadcast(0.0)
    for colour in range(len(COLOURS)):
        pooled = pooled + relu(add_rows(whole, network, block, features.groups[colour]))
    return pooled


@inlined
def times_matrix(vector: Lanes, matrix: int, first: int) -> Lanes:
    """Most lanes are 0 after the ReLU, so their rows are skipped."""
    product, lanes = broadcast(0.0), in_memory(vector)
    for lane in each(active_lanes(vector)):
        product = product + load(matrix, first + lane) * broadcast(lanes[lane])
    return product


@inlined
def second_units(network: Network, features: Features) -> Lanes:
    """The second layer's output for a position, after its ReLU."""
    weights, blocks = network._weights, network._blocks
    units = load(weights, last_vectors(network) + SECOND_BIAS)
    for block in range(blocks):
        pooled = pooled_units(network, block, features)
        units = units + times_matrix(pooled, weights, second_layer(network) + block * LANES)
    return relu(units)


@inlined
def output(network: Network, units: Lanes) -> float:
    """The log-odds of winning that the second layer's units give."""
    weights, last = network._weights, last_vectors(network)
    return total(units * load(weights, last + OUTPUT) + load(weights, last + OUTPUT_BIAS))


@inlined
def _add_integer_rows(units: Shorts, part: int, group: Group) -> Shorts:
    for index in range(ALWAYS_ACTIVE):
        units = shorts.plus(units, part + group.active[index] * SHORTS_BYTES)
    index = ALWAYS_ACTIVE
    while index < group.size:
        units = shorts.plus(units, part + group.active[index] * SHORTS_BYTES)
        index += 1
    return units


@inlined
def _part_sums(network: Network, part: int, features: Features) -> Lanes:
    """What 128 hidden units add to the second layer; NaN if their sums outgrow 16 bits."""
    first = network._integers + part * part_bytes(network._features)
    whole, pooled = _add_integer_rows(shorts.zeros(), first, features.groups[WHOLE]), shorts.zeros()
    for colour in range(len(COLOURS)):
        units = _add_integer_rows(whole, first, features.groups[colour])
        pooled = shorts.plus_positive(pooled, units)
    if shorts.is_saturated(pooled):
        return broadcast(math.nan)
    return shorts.times_matrix(pooled, first + network._features * SHORTS_BYTES)


@cold
def _with_later_parts(sums: Lanes, network: Network, features: Features) -> Lanes:
    for part in range(1, -(-network._blocks // BLOCKS_IN_A_PART)):
        sums = sums + _part_sums(network, part, features)
    return sums


@cold
def _second_units_by_floats(network: Network, features: Features) -> Lanes:
    return second_units(network, features)


@inlined
def _second_units_by_integers(network: Network, features: Features) -> Lanes:
    sums = _part_sums(network, 0, features)
    if network._blocks > BLOCKS_IN_A_PART:
        sums = _with_later_parts(sums, network, features)
    if math.isnan(in_memory(sums)[0]):
        return _second_units_by_floats(network, features)
    bias = load(network._weights, last_vectors(network) + SECOND_BIAS)
    return relu(sums * broadcast(1 / (FIRST_SCALE * SECOND_SCALE)) + bias)


@inlined
def is_doomed(table: Table) -> bool:
    """Whether a Door has been discarded, so that the game cannot be won."""
    return (zones.kinds_in(table.discards) | zones.kinds_in(table.removed)) & DOORS != 0


@compiled
def log_odds(network: Network, table: Table, features: Features) -> float:
    """Of winning, unless the game is already won or doomed. It leaves the table's `features`."""
    if table.won:
        return CERTAIN
    if network._features == first_set.FEATURES:
        first_set.describe(table, network._limits, features)
    else:
        second_set.describe(table, features)
    if network._integers:
        units = _second_units_by_integers(network, features)
    else:
        units = _second_units_by_floats(network, features)
    return _short_of_certain(output(network, units)) - CERTAIN * is_doomed(table)


@inlined
def _short_of_certain(estimate: float) -> float:
    """Squeeze extreme log-odds, in order, so that none outranks a win or a doomed game."""
    if abs(estimate) <= NEARLY_CERTAIN:
        return estimate
    return math.copysign(NEARLY_CERTAIN + 1 - NEARLY_CERTAIN / abs(estimate), estimate)
