"""The network's layers, and the pass through them.

Each colour's features are added to the whole's, put through a ReLU, and summed over the colours.
One small layer then leads to the log-odds of winning. The weights are one array of vectors:

    first layer   for each feature, a vector for each 32 hidden units
    second layer  a vector for each hidden unit
    then          the second layer's bias, the output's weights, and the output's bias

Training uses those floats. Play uses both layers quantized to 16 bits, in parts of 128 hidden
units, each with a row for each feature and then its share of the second layer.
"""

import math

from sim.compiler import cold, compiled, each, inlined, is_expanded, shorts
from sim.compiler.lanes import (
    LANES,
    Lanes,
    Vectors,
    active_lanes,
    broadcast,
    in_memory,
    load,
    total,
    where_positive,
)
from sim.compiler.shorts import WIDTH, Shorts
from sim.game import zones
from sim.game.box import VITAL, Table
from sim.game.cards import COLOURS
from sim.game.features.base import describe
from sim.game.features.blocks import ALWAYS_ACTIVE, WHOLE, Features, Group, feature_count
from sim.network.handle import Network

CERTAIN = 100.0  # the log-odds of a game that is decided
DOOMED_CHANCE = 1e-20  # an estimate is lower only once the game `is_doomed`
NEARLY_CERTAIN = 40.0  # from here on, the chance rounds to 1
SECOND_BIAS, OUTPUT, OUTPUT_BIAS = range(3)
FIRST_SCALE, SECOND_SCALE = 1024, 4096  # what 1 becomes in each layer's whole numbers
VECTORS_IN_A_PART = WIDTH // LANES
FEATURES = feature_count()
PART_ROWS = FEATURES + LANES


@inlined
def second_layer(network: Network) -> int:
    """Return where the second layer begins among the vectors."""
    return network._vectors * FEATURES


@inlined
def last_vectors(network: Network) -> int:
    """Return where the second layer's bias and the output's vectors begin."""
    return second_layer(network) + network._vectors * LANES


def vector_count(units: int, features: int = FEATURES) -> int:
    """Count the vectors that hold a network."""
    return units // LANES * features + units + OUTPUT_BIAS + 1


@inlined
def relu(vector: Lanes) -> Lanes:
    """Return the vector with its negative lanes set to 0."""
    return where_positive(vector, vector)


@inlined
def row(network: Network, vector: int, feature: int) -> int:
    """Return where one vector of a feature's weights lies in the array."""
    return feature * network._vectors + vector


@inlined
def add_rows(units: Lanes, network: Network, vector: int, group: Group) -> Lanes:
    """Add one vector of the weights of each of a group's active features to some units."""
    for index in range(ALWAYS_ACTIVE):  # a fixed count unrolls
        units = units + load(network._weights, row(network, vector, group.active[index]))
    index = ALWAYS_ACTIVE
    while index < group.size:
        units = units + load(network._weights, row(network, vector, group.active[index]))
        index += 1
    return units


@inlined
def pooled_units(network: Network, vector: int, features: Features) -> Lanes:
    """Return one vector of the first layer's output, summed over the colours."""
    whole = add_rows(broadcast(0.0), network, vector, features.groups[WHOLE])
    pooled = broadcast(0.0)
    for colour in range(len(COLOURS)):
        pooled = pooled + relu(add_rows(whole, network, vector, features.groups[colour]))
    return pooled


@inlined
def times_matrix(vector: Lanes, matrix: Vectors, first: int) -> Lanes:
    """Multiply a vector by a matrix, skipping the rows of the many lanes that are 0."""
    product, lanes = broadcast(0.0), in_memory(vector)
    for lane in each(active_lanes(vector)):
        product = product + load(matrix, first + lane) * broadcast(lanes[lane])
    return product


@inlined
def second_units(network: Network, features: Features) -> Lanes:
    """Return the second layer's output for a position, after its ReLU."""
    weights, vectors = network._weights, network._vectors
    units = load(weights, last_vectors(network) + SECOND_BIAS)
    for vector in range(vectors):
        pooled = pooled_units(network, vector, features)
        units = units + times_matrix(pooled, weights, second_layer(network) + vector * LANES)
    return relu(units)


@inlined
def output(network: Network, units: Lanes) -> float:
    """Return the log-odds of winning that the second layer's units give."""
    weights, last = network._weights, last_vectors(network)
    return total(units * load(weights, last + OUTPUT) + load(weights, last + OUTPUT_BIAS))


@inlined
def _add_integer_rows(units: Shorts, integers: Vectors, first: int, group: Group) -> Shorts:
    for index in range(ALWAYS_ACTIVE):
        units = shorts.plus(units, integers, first + group.active[index])
    index = ALWAYS_ACTIVE
    while index < group.size:
        units = shorts.plus(units, integers, first + group.active[index])
        index += 1
    return units


@inlined
def _part_sums(network: Network, part: int, features: Features) -> Lanes:
    """Return what 128 hidden units add to the second layer, or NaN if they outgrow 16 bits."""
    integers, first = network._integers, part * PART_ROWS
    whole = _add_integer_rows(shorts.zeros(), integers, first, features.groups[WHOLE])
    pooled = shorts.zeros()
    for colour in range(len(COLOURS)):
        units = _add_integer_rows(whole, integers, first, features.groups[colour])
        pooled = shorts.plus_positive(pooled, units)
    if shorts.is_saturated(pooled):
        return broadcast(math.nan)
    return shorts.times_matrix(pooled, integers, first + FEATURES)


@compiled
def _with_later_parts(sums: Lanes, network: Network, features: Features) -> Lanes:
    for part in range(1, -(-network._vectors // VECTORS_IN_A_PART)):
        sums = sums + _part_sums(network, part, features)
    return sums


@cold
def _second_units_by_floats(network: Network, features: Features) -> Lanes:
    return second_units(network, features)


@inlined
def _second_units_by_integers(network: Network, features: Features) -> Lanes:
    sums = _part_sums(network, 0, features)
    if network._vectors > VECTORS_IN_A_PART:
        sums = _with_later_parts(sums, network, features)
    if math.isnan(in_memory(sums)[0]):
        return _second_units_by_floats(network, features)
    bias = load(network._weights, last_vectors(network) + SECOND_BIAS)
    return relu(sums * broadcast(1 / (FIRST_SCALE * SECOND_SCALE)) + bias)


@inlined
def is_doomed(table: Table) -> bool:
    """Return whether a card that a win needs has been discarded, or a rule has lost the game."""
    if is_expanded(table):
        if table.rules.new_cards and table._has_lost:
            return True
        return (zones.kinds_in(table.discards) | zones.kinds_in(table.removed)) & VITAL != 0
    return zones.doors_in(table.discards) != 0


@compiled
def log_odds(network: Network, table: Table, passed_over: int, features: Features) -> float:
    """Return the log-odds of winning from a table, and leave its active features in `features`."""
    if table.won:
        return CERTAIN
    describe(table, passed_over, features)
    if network._integers:
        units = _second_units_by_integers(network, features)
    else:
        units = _second_units_by_floats(network, features)
    estimate = output(network, units)
    if abs(estimate) > NEARLY_CERTAIN:
        estimate = _short_of_certain(estimate)
    return estimate - CERTAIN if is_doomed(table) else estimate


@cold
def _short_of_certain(estimate: float) -> float:
    """Squeeze extreme log-odds, in order, so that none outranks a win or a doomed game."""
    return math.copysign(NEARLY_CERTAIN + 1 - NEARLY_CERTAIN / abs(estimate), estimate)
