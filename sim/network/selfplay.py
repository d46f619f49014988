"""Plays games with the network, and works out how its weights should move: TD(λ), compiled."""

import math
from typing import Annotated

from sim.game import lookahead
from sim.game.batch import Batch
from sim.game.cards import COLOURS, PASS
from sim.game.decisions import DISCARD_CARD, PLAY_CARD
from sim.game.outcome import WON, Outcome
from sim.game.state import Seat, choice_at
from sim.game.table import BASE_BYTES, Table
from sim.native import (
    Record,
    Rows,
    address_of,
    call,
    caster,
    compiled,
    copy_bytes,
    each,
    inlined,
    temporary,
)
from sim.native.lanes import (
    LANES,
    Lanes,
    active_lanes,
    add_to,
    in_memory,
    load,
    spread,
    where_positive,
)
from sim.network import model
from sim.network.features import WHOLE, Features, Group, describe
from sim.network.model import OUTPUT, OUTPUT_BIAS, SECOND_BIAS, Network, last_vectors, second_layer

MAX_STEPS = 1024
NOT_PLANNED = -1
BINS = 10
FORECAST_STEPS = 48  # each game lends one forecast, from one of its first so many decisions


class Forecasts(Record):
    games: int
    wins: int
    expected_wins: float


class Learner(Record):
    """One share of a training step."""

    network: Network
    second_transposed: int  # an address, as are the next two
    gradient: int
    engine: int
    games: int
    trace_decay: float  # λ
    door_reward: float  # the share of the reward that is for Doors, not for the win
    wins: int
    calibration: Annotated[Rows[Forecasts], BINS]
    planned_discard: int
    steps: int
    positions: Annotated[Rows[Features], MAX_STEPS]
    outcome: Outcome
    batch: Batch


as_learner = caster(Learner)
new_table = temporary(Table)


@inlined
def _after(table: Table, option: int, later: Table) -> Table:
    copy_bytes(later, table, BASE_BYTES)
    lookahead.apply(later, choice_at(table, option))
    return later


@compiled
def _best(network: Network, table: Table, options: int) -> tuple[int, float]:
    best, top_score, later = PASS, -math.inf, new_table()
    for option in each(options):
        score = model.log_odds(network, _after(table, option, later))
        if score > top_score:
            best, top_score = option, score
    return best, top_score


@inlined
def _choose(learner: Learner, table: Table) -> int:
    planned, learner.planned_discard = learner.planned_discard, NOT_PLANNED
    if table.decision == DISCARD_CARD and planned != NOT_PLANNED:
        return planned
    if table.decision != PLAY_CARD:
        return _best(learner.network, table, table._options)[0]
    passed = _after(table, PASS, new_table())
    card, play_score = _best(learner.network, table, table._options ^ (1 << PASS))
    thrown, discard_score = _best(learner.network, passed, passed._options)
    if play_score >= discard_score:
        return card
    if passed._options != 1 << thrown:  # a forced discard is never asked for
        learner.planned_discard = thrown
    return PASS


@compiled
def decide(table: Table, seat: Seat) -> int:
    """The learner's policy for every slot: choose greedily, and remember where that led."""
    learner = as_learner(seat.params)
    option = _choose(learner, table)
    later = _after(table, option, new_table())
    is_open = later.decision != DISCARD_CARD and not (later.won or model.is_doomed(later))
    if is_open and learner.steps < MAX_STEPS:
        describe(later, learner.network._limits, learner.positions[learner.steps])
        learner.steps += 1
    return option


@compiled
def play_and_learn(learner: Learner) -> None:
    batch = learner.batch
    outcome = learner.outcome
    for _ in range(learner.games):
        learner.steps, learner.planned_discard = 0, NOT_PLANNED
        batch.stop, batch.outcomes = batch.index + 1, address_of(outcome)
        call(learner.engine, address_of(batch), 0)
        won = outcome.ending == WON
        learner.wins += won
        doors = outcome.doors / batch.first_table.rules.doors_to_win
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
    error = spread(chance - target)
    unit_errors = where_positive(units, error * load(network._weights, last + OUTPUT))
    add_to(gradient, last + OUTPUT_BIAS, error)
    add_to(gradient, last + OUTPUT, error * units)
    add_to(gradient, last + SECOND_BIAS, unit_errors)
    for block in range(network._blocks):
        _learn_block(learner, features, block, unit_errors)
    return chance


@inlined
def _learn_block(learner: Learner, features: Features, block: int, unit_errors: Lanes) -> None:
    network, gradient = learner.network, learner.gradient
    errors = model.times_matrix(unit_errors, learner.second_transposed, block * LANES)
    whole = model.add_rows(spread(0.0), network, block, features.groups[WHOLE])
    pooled = whole_errors = spread(0.0)
    for shade in range(len(COLOURS)):
        units = model.add_rows(whole, network, block, features.groups[shade])
        its_errors = where_positive(units, errors)
        _add_to_rows(learner, block, features.groups[shade], its_errors)
        pooled, whole_errors = pooled + model.rectified(units), whole_errors + its_errors
    _add_to_rows(learner, block, features.groups[WHOLE], whole_errors)
    first, lanes = second_layer(network._blocks) + block * LANES, in_memory(pooled)
    for lane in each(active_lanes(pooled)):
        add_to(gradient, first + lane, unit_errors * spread(lanes[lane]))


@inlined
def _add_to_rows(learner: Learner, block: int, group: Group, errors: Lanes) -> None:
    for index in range(group.size):
        add_to(learner.gradient, model.row(learner.network, block, group.active[index]), errors)
