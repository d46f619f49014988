"""This module plays games with the network, and works out by TD(λ) how its weights should move."""

from functools import cache
from typing import Annotated

from sim.compiler import Code, Pointer, Record, Rows, compiled, each, inlined, program
from sim.compiler.lanes import (
    LANES,
    Lanes,
    Vectors,
    active_lanes,
    add_to,
    broadcast,
    in_memory,
    load,
    where_positive,
)
from sim.game.box import Table
from sim.game.cards import COLOURS
from sim.game.driver import NO_LIMIT, Driver
from sim.game.outcome import WON
from sim.game.rng import branch
from sim.game.state import LiveGame, PolicySlot, State
from sim.network import model
from sim.network.features.blocks import WHOLE, Features, Group
from sim.network.features.expansions import best_stretch
from sim.network.handle import NO_CUT, TO_CHOOSE, Afterstates, Network, Trace, chance
from sim.network.model import OUTPUT, OUTPUT_BIAS, SECOND_BIAS, last_vectors, second_layer

EXPLORATION_STREAM = -3
BINS = 10
FORECAST_STEPS = 48  # each game gives one forecast, from one of its first so many decisions


class Forecasts(Record):
    """This counts how the games turned out whose forecasts fell in one band."""

    games: int
    wins: int
    expected_wins: float


class Learner(Record):
    """A learner plays one shard of a training step, and adds up its gradient."""

    network: Pointer[Network]
    second_transposed: Pointer[Vectors]
    gradient: Pointer[Vectors]
    base_driver: Pointer[Driver]
    expanded_driver: Pointer[Driver]
    openings: Pointer[Rows[State]]  # which the games take in turn
    opening_count: int
    first_game: int
    games: int
    trace_decay: float  # λ
    progress_reward: float  # the share of the reward that is for progress, not for the win
    wins: int
    calibration: Annotated[Rows[Forecasts], BINS]
    trace: Trace


class SelfPlaySlot(PolicySlot):
    """This is a slot of a training game."""

    network: Pointer[Network]
    search: Pointer[Afterstates]


@cache
def learner_program() -> Code:
    """Return the code that plays a learner's games and adds up their gradient."""
    return program("the learner", _play_and_learn)


@cache
def chooser() -> Code:
    """Return the policy that plays those games, in every slot."""
    return program("self-play", _choose)


@inlined
def _choose(view: Table, slot: SelfPlaySlot) -> int:
    slot.search.rate(slot.network, slot.search.game.position, view, TO_CHOOSE)
    return slot.search.best


@inlined
def _play_game(learner: Learner, number: int) -> LiveGame:
    """Play a game and return its end, leaving its steps in the trace."""
    opening, trace = learner.openings[number % learner.opening_count], learner.trace
    driver = learner.expanded_driver if opening.table.rules._has_modules else learner.base_driver
    driver.start = opening
    trace.size, trace.steps[0].cut = 0, NO_CUT
    trace.rng._state = branch(branch(driver.seed, number), EXPLORATION_STREAM)
    driver.play(number, number + 1, NO_LIMIT)
    return driver.game


@inlined
def _progress(end: Table) -> float:
    """Return the share of the Doors, Towers and Lost Dreams that a win takes."""
    rules, has_towers = end.rules, end.rules.towers > 0
    done = end.door_count + best_stretch(end)[0] + rules.lost_dreams - end.dreams_missing
    return done / (rules.doors_to_win + has_towers * len(COLOURS) + rules.lost_dreams)


@compiled
def _play_and_learn(learner: Learner) -> None:
    for number in range(learner.first_game, learner.first_game + learner.games):
        game, trace = _play_game(learner, number), learner.trace
        won, share = game.outcome.ending == WON, learner.progress_reward
        learner.wins += won
        target = share * _progress(game.table) + (1 - share) * won
        for step in range(trace.size - 1, -1, -1):
            cut = trace.steps[step + 1].cut  # what exploring led to says nothing of this step
            target = target if cut == NO_CUT else cut
            estimate = _learn(learner, trace.steps[step].features, target)
            target = learner.trace_decay * target + (1 - learner.trace_decay) * estimate
            if step == number % FORECAST_STEPS:
                forecasts = learner.calibration[min(int(estimate * BINS), BINS - 1)]
                forecasts.games += 1
                forecasts.wins += won
                forecasts.expected_wins += estimate


@inlined
def _learn(learner: Learner, features: Features, target: float) -> float:
    """Add one position's gradient of the cross-entropy, and return the network's estimate."""
    network, gradient = learner.network, learner.gradient
    last = last_vectors(network)
    units = model.second_units(network, features)
    estimate = chance(model.output(network, units))
    error = broadcast(estimate - target)
    unit_errors = where_positive(units, error * load(network._weights, last + OUTPUT))
    add_to(gradient, last + OUTPUT_BIAS, error)
    add_to(gradient, last + OUTPUT, error * units)
    add_to(gradient, last + SECOND_BIAS, unit_errors)
    for vector in range(network._vectors):
        _learn_vector(learner, features, vector, unit_errors)
    return estimate


@inlined
def _learn_vector(learner: Learner, features: Features, vector: int, unit_errors: Lanes) -> None:
    """Add one vector's part of a position's gradient, in both layers."""
    network, gradient = learner.network, learner.gradient
    errors = model.times_matrix(unit_errors, learner.second_transposed, vector * LANES)
    whole = model.add_rows(broadcast(0.0), network, vector, features.groups[WHOLE])
    pooled = whole_errors = broadcast(0.0)
    for colour in range(len(COLOURS)):
        units = model.add_rows(whole, network, vector, features.groups[colour])
        its_errors = where_positive(units, errors)
        _add_to_rows(learner, vector, features.groups[colour], its_errors)
        pooled, whole_errors = pooled + model.relu(units), whole_errors + its_errors
    _add_to_rows(learner, vector, features.groups[WHOLE], whole_errors)
    first, lanes = second_layer(network) + vector * LANES, in_memory(pooled)
    for lane in each(active_lanes(pooled)):
        add_to(gradient, first + lane, unit_errors * broadcast(lanes[lane]))


@inlined
def _add_to_rows(learner: Learner, vector: int, group: Group, errors: Lanes) -> None:
    """Add the errors to the gradient of each of a group's active features."""
    for index in range(group.size):
        add_to(learner.gradient, model.row(learner.network, vector, group.active[index]), errors)
