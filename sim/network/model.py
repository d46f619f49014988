"""The network's layers, and the pass through them.

Each colour's features are added to the whole's, put through a ReLU, and summed over the colours.
One small layer then leads to the log-odds of winning. The weights are one array of vectors:

    first layer   for each feature, a vector for each block of 32 hidden units
    second layer  a vector for each hidden unit
    then          the second layer's bias, the output's weights, and the output's bias
"""

import math

from sim.game.cards import COLOURS, DOOR, card_of
from sim.game.table import Table
from sim.native import Record, address_of, caster, compiled, each, inlined, temporary
from sim.native.lanes import (
    LANES,
    Lanes,
    active_lanes,
    broadcast,
    in_memory,
    load,
    total,
    where_positive,
)
from sim.network.features import ALWAYS_ACTIVE, FEATURES, WHOLE, Features, Group, Limits, describe

CERTAIN = 100.0  # the log-odds of a game that is decided
SECOND_BIAS, OUTPUT, OUTPUT_BIAS = range(3)

new_features, as_table = temporary(Features), caster(Table)


class Network(Record):
    """A trained network, as a policy receives it."""

    _weights: int  # an address
    _blocks: int
    _limits: Limits

    @inlined
    def log_odds(self, view: Table) -> float:
        """Of winning from a view that `view.after` gave. It ranks as `win_chance` does."""
        return log_odds(self, as_table(address_of(view)))

    @inlined
    def win_chance(self, view: Table) -> float:
        """From 0 to 1, for a view that `view.after` gave."""
        return 1 / (1 + math.exp(-self.log_odds(view)))


@inlined
def second_layer(blocks: int) -> int:
    """Where the second layer begins among the vectors."""
    return blocks * FEATURES


@inlined
def last_vectors(blocks: int) -> int:
    """Where the second layer's bias and the output's vectors begin."""
    return second_layer(blocks) + blocks * LANES


def vector_count(blocks: int) -> int:
    """How many vectors hold a network with so many blocks of hidden units."""
    return last_vectors(blocks) + OUTPUT_BIAS + 1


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
    for shade in range(len(COLOURS)):
        pooled = pooled + relu(add_rows(whole, network, block, features.groups[shade]))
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
    units = load(weights, last_vectors(blocks) + SECOND_BIAS)
    for block in range(blocks):
        pooled = pooled_units(network, block, features)
        units = units + times_matrix(pooled, weights, second_layer(blocks) + block * LANES)
    return relu(units)


@inlined
def output(network: Network, units: Lanes) -> float:
    """The log-odds of winning that the second layer's units give."""
    weights, last = network._weights, last_vectors(network._blocks)
    return total(units * load(weights, last + OUTPUT) + load(weights, last + OUTPUT_BIAS))


@inlined
def is_doomed(table: Table) -> bool:
    """Whether a Door has been discarded, so that the game cannot be won."""
    discarded = 0
    for shade in range(len(COLOURS)):
        discarded += table.discards[card_of(shade, DOOR)]
    return discarded > 0


@compiled
def log_odds(network: Network, table: Table) -> float:
    """Of winning: the network's estimate, unless the game is already won or doomed."""
    if table.won:
        return CERTAIN
    features = new_features()
    describe(table, network._limits, features)
    return output(network, second_units(network, features)) - CERTAIN * is_doomed(table)
