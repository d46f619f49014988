"""Plays games with the network, and works out how its weights should move: TD(λ), compiled."""

import math
from typing import Annotated

from sim.game import lookahead
from sim.game.batch import Batch, advance
from sim.game.cards import COLOURS
from sim.game.decisions import DISCARD_CARD
from sim.game.outcome import PAUSED, WON
from sim.game.position import Position
from sim.game.state import State, choice_at, copy_state
from sim.game.table import Table, copy_table
from sim.native import (
    Record,
    Rows,
    compiled,
    each,
    inlined,
    temporary,
)
from sim.native.lanes import (
    LANES,
    Lanes,
    active_lanes,
    add_to,
    broadcast,
    in_memory,
    load,
    where_positive,
)
from sim.network import model
from sim.network.features import WHOLE, Features, Group, describe
from sim.network.model import OUTPUT, OUTPUT_BIAS, SECOND_BIAS, Network, last_vectors, second_layer

MAX_STEPS = 1024
BINS = 10
FORECAST_STEPS = 48  # each game gives one forecast, from one of its first so many decisions


class Forecasts(Record):
    """How the games turned out whose forecasts fell in one band."""

    games: int
    wins: int
    expected_wins: float


class Learner(Record):
    """One shard of a training step."""

    network: Network
    second_transposed: int  # an address, as is the next
    gradient: int
    games: int
    trace_decay: float  # λ
    door_reward: float  # the share of the reward that is for Doors, not for the win
    wins: int
    calibration: Annotated[Rows[Forecasts], BINS]
    steps: int
    positions: Annotated[Rows[Features], MAX_STEPS]
    opening: State
    position: Position


new_table = temporary(Table)


@inlined
def _play_game(learner: Learner, batch: Batch) -> None:
    """Step through a game of the batch's policies, keeping where each choice led."""
    position, later = learner.position, new_table()
    position.answers.size = learner.steps = 0
    copy_state(position.start, learner.opening)
    advance(batch, position, 0)
    while position.ending == PAUSED:
        copy_table(later, position.view)
        advance(batch, position, 1)
        lookahead.apply(later, choice_at(later, position.last_answer))
        is_open = later.decision != DISCARD_CARD and not (later.won or model.is_doomed(later))
        if is_open and learner.steps < MAX_STEPS:
            describe(later, learner.network._limits, learner.positions[learner.steps])
            learner.steps += 1


@compiled
def play_and_learn(learner: Learner, batch: Batch) -> None:
    """Play the learner's games, from the batch's `index` on, and add up their gradient."""
    for _ in range(learner.games):
        _play_game(learner, batch)
        batch.index += 1
        won, end = learner.position.ending == WON, learner.position.view
        learner.wins += won
        doors = end.door_count / end.rules.doors_to_win
        target = learner.door_reward * doors + (1 - learner.door_reward) * won
        for step in range(learner.steps - 1, -1, -1):
            chance = _learn(learner, learner.positions[step], target)
            target = learner.trace_decay * target + (1 - learner.trace_decay) * chance
            if step == batch.index % FORECAST_STEPS:
                forecasts = learner.calibration[min(int(chance * BINS), BINS - 1)]
                forecasts.games += 1
                forecasts.wins += won
                forecasts.expected_wins += chance


@inlined
def _learn(learner: Learner, features: Features, target: float) -> float:
    """Add one position's gradient of the cross-entropy, and return the network's estimate."""
    network, gradient = learner.network, learner.gradient
    last = last_vectors(network._blocks)
    units = model.second_units(network, features)
    chance = 1 / (1 + math.exp(-model.output(network, units)))
    error = broadcast(chance - target)
    unit_errors = where_positive(units, error * load(network._weights, last + OUTPUT))
    add_to(gradient, last + OUTPUT_BIAS, error)
    add_to(gradient, last + OUTPUT, error * units)
    add_to(gradient, last + SECOND_BIAS, unit_errors)
    for block in range(network._blocks):
        _learn_block(learner, features, block, unit_errors)
    return chance


@inlined
def _learn_block(learner: Learner, features: Features, block: int, unit_errors: Lanes) -> None:
    """Add one block's part of a position's gradient, in both layers."""
    network, gradient = learner.network, learner.gradient
    errors = model.times_matrix(unit_errors, learner.second_transposed, block * LANES)
    whole = model.add_rows(broadcast(0.0), network, block, features.groups[WHOLE])
    pooled = whole_errors = broadcast(0.0)
    for shade in range(len(COLOURS)):
        units = model.add_rows(whole, network, block, features.groups[shade])
        its_errors = where_positive(units, errors)
        _add_to_rows(learner, block, features.groups[shade], its_errors)
        pooled, whole_errors = pooled + model.relu(units), whole_errors + its_errors
    _add_to_rows(learner, block, features.groups[WHOLE], whole_errors)
    first, lanes = second_layer(network._blocks) + block * LANES, in_memory(pooled)
    for lane in each(active_lanes(pooled)):
        add_to(gradient, first + lane, unit_errors * broadcast(lanes[lane]))


@inlined
def _add_to_rows(learner: Learner, block: int, group: Group, errors: Lanes) -> None:
    """Add the errors to the gradient of each of a group's active features."""
    for index in range(group.size):
        add_to(learner.gradient, model.row(learner.network, block, group.active[index]), errors)
