"""Plays games with the network, and works out how its weights should move: TD(λ), compiled."""

from functools import cache
from typing import Annotated

from sim.compiler import Record, Rows, address_of, call, caster, compiled, each, inlined
from sim.compiler.cache import entry_point
from sim.compiler.lanes import (
    LANES,
    Lanes,
    active_lanes,
    add_to,
    broadcast,
    in_memory,
    load,
    where_positive,
)
from sim.game.batch import NO_LIMIT, Batch, as_state
from sim.game.cards import COLOURS
from sim.game.outcome import WON
from sim.game.pieces import catchers
from sim.game.position import as_position
from sim.game.rng import branch
from sim.game.state import PolicySlot
from sim.game.table import Table
from sim.network import model
from sim.network.features.groups import WHOLE, Features, Group
from sim.network.features.modules import best_stretch
from sim.network.handle import Network, chance
from sim.network.model import OUTPUT, OUTPUT_BIAS, SECOND_BIAS, last_vectors, second_layer
from sim.network.paths import TO_CHOOSE
from sim.network.trace import NO_CUT, Trace
from sim.network.walk import as_game, as_slot, as_table, as_walk

MAX_OPENINGS = 20_000
EXPERIMENT_STREAM = -3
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
    batches: Annotated[Rows[int], 2]  # addresses: for base games, and for the rest
    first_game: int
    games: int
    trace_decay: float  # λ
    progress_reward: float  # the share of the reward that is for progress, not for the win
    wins: int
    calibration: Annotated[Rows[Forecasts], BINS]
    opening_count: int
    openings: Annotated[Rows[int], MAX_OPENINGS]  # addresses of states, which games take in turn
    trace: Trace


as_batch, as_network = caster(Batch, expanded=True), caster(Network)


@cache
def program() -> int:
    """The address of the code that plays a learner's games and adds up their gradient."""
    names = {"learn": _play_and_learn, "as_learner": caster(Learner)}
    return entry_point("the learner", "learn(as_learner(first))", names)


@cache
def chooser() -> int:
    """The address of the policy that plays those games, in every slot."""
    names = {"choose": _choose, "as_table": as_table, "as_slot": as_slot}
    return entry_point("self-play", "return choose(as_table(first), as_slot(second))", names)


@inlined
def _choose(view: Table, slot: PolicySlot) -> int:
    walk = as_walk(slot.search)
    walk.run(as_network(slot.network), as_position(as_game(walk.game).position), view, TO_CHOOSE)
    return walk.best


@inlined
def _play_game(learner: Learner, number: int) -> Batch:
    """Play a game, leaving its steps in the trace and its end in the batch."""
    opening, trace = learner.openings[number % learner.opening_count], learner.trace
    batch = as_batch(learner.batches[1 * as_state(opening).table.rules._has_modules])
    batch.start, batch.index, batch.stop, batch.decisions = opening, number, number + 1, NO_LIMIT
    batch.game.position = address_of(batch.position)
    trace.size, trace.steps[0].cut = 0, NO_CUT
    trace.rng._state = branch(branch(batch.seed, number), EXPERIMENT_STREAM)
    call(batch.engine, address_of(batch), 0)
    return batch


@inlined
def _progress(end: Table) -> float:
    """The share of the Doors, Towers and Lost Dreams that a win takes."""
    rules, has_towers = end.rules, end.rules.towers > 0
    done = end.door_count + best_stretch(end)[0] + rules.lost_dreams - catchers.dreams_missing(end)
    return done / (rules.doors_to_win + has_towers * len(COLOURS) + rules.lost_dreams)


@compiled
def _play_and_learn(learner: Learner) -> None:
    for number in range(learner.first_game, learner.first_game + learner.games):
        game, trace = _play_game(learner, number).game, learner.trace
        won, share = game.outcome.ending == WON, learner.progress_reward
        learner.wins += won
        target = share * _progress(game.table) + (1 - share) * won
        for step in range(trace.size - 1, -1, -1):
            cut = trace.steps[step + 1].cut  # what an experiment led to says nothing of this step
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
    for block in range(network._blocks):
        _learn_block(learner, features, block, unit_errors)
    return estimate


@inlined
def _learn_block(learner: Learner, features: Features, block: int, unit_errors: Lanes) -> None:
    """Add one block's part of a position's gradient, in both layers."""
    network, gradient = learner.network, learner.gradient
    errors = model.times_matrix(unit_errors, learner.second_transposed, block * LANES)
    whole = model.add_rows(broadcast(0.0), network, block, features.groups[WHOLE])
    pooled = whole_errors = broadcast(0.0)
    for colour in range(len(COLOURS)):
        units = model.add_rows(whole, network, block, features.groups[colour])
        its_errors = where_positive(units, errors)
        _add_to_rows(learner, block, features.groups[colour], its_errors)
        pooled, whole_errors = pooled + model.relu(units), whole_errors + its_errors
    _add_to_rows(learner, block, features.groups[WHOLE], whole_errors)
    first, lanes = second_layer(network) + block * LANES, in_memory(pooled)
    for lane in each(active_lanes(pooled)):
        add_to(gradient, first + lane, unit_errors * broadcast(lanes[lane]))


@inlined
def _add_to_rows(learner: Learner, block: int, group: Group, errors: Lanes) -> None:
    """Add the errors to the gradient of each of a group's active features."""
    for index in range(group.size):
        add_to(learner.gradient, model.row(learner.network, block, group.active[index]), errors)
